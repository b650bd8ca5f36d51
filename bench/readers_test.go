//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// sourceCode is a generated upstream of source files. Its root has the field text.
type sourceCode struct {
	name  string
	size  int
	root  string
	files func(size int) kit.Files
	exit  int // of every command that reads it
}

var sourceLoads = []sourceCode{
	{name: "proto-oneofs", size: 50, root: "a.proto#T", files: recursiveOneofs},
	{name: "proto-levels", size: 100_000, root: "a.proto#T", files: nestedMessages, exit: 2},
	{name: "go-levels", size: 100_000, root: "a.go#T", files: nestedStructs, exit: 2},
	{name: "go-packages", size: 1500, root: "a.go#T", files: manyPackages},
	{name: "python-comments", size: 4000, root: "a.py#T", files: manyComments},
	{name: "python-enum-values", size: 10_000, root: "a.py#T", files: largeEnum(`"v%"`)},
	{name: "python-enum-autos", size: 10_000, root: "a.py#T", files: largeEnum("auto()")},
	{name: "python-assignments", size: 1500, root: "a.py#events(type)", files: manyAssignments},
	{name: "typescript-members", size: 30_000, root: "a.ts#T", files: largeInterface},
	{name: "typescript-star-exports", size: 1500, root: "a.ts#T", files: manyStarExports},
}

// BenchmarkReaders is BenchmarkTenTimes for source files. Upstream has a second
// commit, so diff does all the work of a pin that moves, and can be run again.
func BenchmarkReaders(b *testing.B) {
	var loads []load
	for _, code := range sourceLoads {
		commands := [][]string{{"show", "p0", code.root}, {"generate"}, {"verify"}}
		if code.exit == 0 {
			commands = append(commands, []string{"diff", "p0"})
		}

		for _, args := range commands {
			loads = append(loads, load{
				name:    code.name + "-" + args[0],
				size:    code.size,
				project: code.project,
				command: command{program: evidence, args: args, exit: code.exit},
			})
		}
	}
	tenTimes(b, loads)
}

func (c sourceCode) project(b *testing.B, size int) *kit.Project {
	const definition = "surfaces:\n  s:\n    stream: jsonl\n    event_schema: %q\n" +
		"    events:\n      completed: {fields: {finish_reason: text}}\n"

	files := c.files(size)
	upstream := kit.NewRepo(b, b.TempDir())
	upstream.Commit(files)

	pin := []string{"pin", "p0", upstream.Dir}
	for name := range files {
		pin = append(pin, name)
	}
	p := kit.NewProject(b)
	p.Run(0, pin...)
	p.Write(kit.Files{"research/adapters/p0.yaml": fmt.Sprintf(definition, c.root)})
	p.Run(c.exit, "generate")

	rootFile, _, _ := strings.Cut(c.root, "#")
	upstream.Commit(kit.Files{rootFile: files[rootFile] + "\n"})
	return p
}

func recursiveOneofs(size int) kit.Files {
	oneofs := numbered(size, "oneof o% { T a% = 1%; T b% = 2%; }\n", "")
	return kit.Files{"a.proto": `syntax = "proto3"; message T { string text = 1;` + oneofs + "}"}
}

func nestedMessages(size int) kit.Files {
	return kit.Files{"a.proto": strings.Repeat("message T {", size) + strings.Repeat("}", size)}
}

func nestedStructs(size int) kit.Files {
	structs := strings.Repeat("struct { A ", size) + "int" + strings.Repeat("}", size)
	return kit.Files{"a.go": "package a\ntype T " + structs}
}

func manyPackages(size int) kit.Files {
	imports := numbered(size, `import "example.com/m%"`+"\n", "")
	fields := "Text string `json:\"text\"`\n" + numbered(size, "F% m%.M\n", "")
	files := kit.Files{"a.go": "package a\n" + imports + "type T struct {" + fields + "}"}
	for i := range size {
		files[fmt.Sprintf("m%d/m.go", i)] = fmt.Sprintf("package m%d\ntype M struct{ A int }", i)
	}
	return files
}

const pythonModel = "from enum import Enum, auto\nfrom pydantic import BaseModel\nclass T(BaseModel):\n    text: str\n"

func manyComments(size int) kit.Files {
	return kit.Files{"a.py": pythonModel + numbered(size, "    # comment %\n", "") + "    last: int\n"}
}

func largeEnum(value string) func(size int) kit.Files {
	return func(size int) kit.Files {
		enum := "class E(Enum):\n" + numbered(size, "    V% = "+value+"\n", "")
		return kit.Files{"a.py": pythonModel + "    kind: E\n" + enum}
	}
}

func manyAssignments(size int) kit.Files {
	const send = `    event = {"type": "v%", "text": "word"}` + "\n    send(event)\n"
	return kit.Files{"a.py": "def stream():\n" + numbered(size, send, "")}
}

func largeInterface(size int) kit.Files {
	return kit.Files{"a.ts": "interface T {\ntext: string\n" + numbered(size, "f%: string\n", "") + "}"}
}

func manyStarExports(size int) kit.Files {
	members := "text: string\n" + numbered(size, "f%: All.M%\n", "")
	files := kit.Files{
		"a.ts":     `import * as All from "./index"; interface T {` + members + "}",
		"index.ts": numbered(size, `export * from "./m%"`+"\n", ""),
	}
	for i := range size {
		files[fmt.Sprintf("m%d.ts", i)] = fmt.Sprintf("export interface M%d { a: 1 }", i)
	}
	return files
}
