package main

import (
	"go/build"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evidence/internal/read/syntax"
	kit "evidence/internal/testkit"
)

// testdata/format1 is what a user stored with the first release. Never regenerate it.
func TestAProjectInFormat1Verifies(t *testing.T) {
	p := kit.NewProject(t)
	p.Write(kit.Tree(t, kit.Repository("testdata", "format1")))
	p.Run(0, "verify", "--offline")
	p.Unchanged(func() { p.Run(0, "generate") })
	kit.Contains(t, p.Run(0, "translate", "parrot/say", "research/captures/parrot/say/hello.sse"), `"type":"completed"`)
	p.Run(0, "contract", "check")
}

func TestVersionAndCompletion(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "docs", w.url, "docs")
	kit.Contains(t, w.Run(0, "--version"), "evidence version ")
	for line, want := range map[string]string{"verify": "docs parrot", "generate": "parrot", "conform": "parrot/say", "draft x --pin": "docs parrot"} {
		offered, _, _ := strings.Cut(w.Run(0, append(strings.Fields("__complete "+line), "")...), "\n:")
		kit.Equal(t, strings.Join(strings.Fields(offered), " "), want)
	}
}

func TestASourceRootIsReadOrRefusedByName(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"a.ts": "export interface A { word: string }", "a.py": "from typing import TypedDict\nclass A(TypedDict):\n    word: str\n"})
	w.Run(0, "pin", "p", w.url, "a.ts", "a.py")
	for root, language := range map[string]string{"a.ts#A": "TypeScript", "a.py#A": "Python"} {
		if syntax.Available {
			kit.Contains(t, w.Run(0, "show", "p", root), "word  string, required")
		} else {
			kit.Contains(t, w.Run(3, "show", "p", root), "no "+language+" reader")
		}
	}
}

var fenced = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// TestTheReadmeRuns does the first five minutes as they are written. A YAML
// block is saved under the name in its first line.
func TestTheReadmeRuns(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	_, section, _ := strings.Cut(kit.Read(t, kit.Repository("README.md")), "## Your first five minutes")
	section, _, _ = strings.Cut(section, "\n## ")
	blocks, printed := fenced.FindAllStringSubmatch(section, -1), ""
	for _, block := range blocks {
		switch language, text := block[1], block[2]; language {
		case "yaml":
			name, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			p.Write(kit.Files{name: text})
		case "text":
			kit.Contains(t, printed, text)
		case "sh":
			cmd := exec.Command("sh", "-ec", regexp.MustCompile(`(?m)^(.*?) +# exits (\d).*$`).ReplaceAllString(text, `code=0; $1 || code=$$?; test $$code = $2`))
			cmd.Dir, cmd.Env = p.Dir, p.Command().Env
			out, err := cmd.CombinedOutput()
			if printed = string(out); err != nil {
				t.Fatalf("%v from:\n%s\n%s", err, text, out)
			}
		}
	}
	if len(blocks) < 4 {
		t.Error("the section was not found")
	}
}

// layers is the order of the internal packages: each imports only from its own layer and those before it.
var layers = [][]string{
	{"finding", "doc", "subprocess", "digest", "fetch/address", "ledger", "shape", "report/textdiff"},
	{"fetch", "project/workspace", "mapgen/witness"},
	{"read"},
	{"adapter"},
	{"mapgen"},
	{"impact", "conform", "suite", "clihelp"},
	{"project"},
	{"report"},
	{"command"},
	{"cli", "testkit"},
}

func TestImportsRunOneWayAndNoSourceNamesAnUpstream(t *testing.T) {
	layer := func(path string) int {
		_, rest, _ := strings.Cut(filepath.ToSlash(path), "internal/")
		if i := slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, rest) }); i >= 0 {
			return i
		}
		name, _, _ := strings.Cut(rest, "/")
		return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
	}
	upstreams := regexp.MustCompile(`(?i)openai|ollama|openclaw|hermes|codex|anthropic|claude|\bacp\b`)
	for _, top := range []string{"internal", "eventmap", "cmd"} {
		kit.Check(t, filepath.WalkDir(kit.Repository(top), func(dir string, d fs.DirEntry, err error) error {
			pkg, notGo := build.ImportDir(dir, 0)
			if err != nil || !d.IsDir() || notGo != nil {
				return err
			}
			for _, imported := range pkg.Imports {
				if top == "internal" && strings.HasPrefix(imported, "evidence/internal/") && (layer(dir) < layer(imported) || layer(imported) < 0) {
					t.Errorf("%s imports %s", dir, imported)
				}
			}
			for _, file := range pkg.GoFiles {
				kit.Equal(t, file+upstreams.FindString(kit.Read(t, dir, file)), file)
			}
			return nil
		}))
	}
}
