//go:build cgo

package code_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

var seeds = flag.Int("seeds", 120, "how many pairs of a schema and a type are tried in each language")

// decoder is a real decoder, with the way to write types for it.
type decoder struct {
	name string
	file string

	// declare writes a file with the one type T.
	declare func(m *model) string

	// command prepares a program in a folder, which has the file of each type in a subfolder t0, t1 and so on. It reads
	// a list of texts for each type as JSON from its input, and writes whether each is accepted.
	command func(t *testing.T, dir string, types int) []string
}

var decoders = []decoder{
	{
		name:    "encoding/json",
		file:    "t.go",
		declare: func(m *model) string { return "package t\n\ntype T " + m.golang() + "\n" },
		command: func(t *testing.T, dir string, types int) []string {
			var imports, makers strings.Builder
			for i := range types {
				fmt.Fprintf(&imports, "import t%d \"trial/t%[1]d\"\n", i)
				fmt.Fprintf(&makers, "func() any { return new(t%d.T) },\n", i)
			}
			kit.Write(t, dir, kit.Files{"go.mod": "module trial\n\ngo 1.22\n", "main.go": fmt.Sprintf(goTrial, &imports, &makers)})
			return []string{kit.Program(t, "go"), "run", "."}
		},
	},
	{
		name:    "zod",
		file:    "t.mjs",
		declare: func(m *model) string { return "import {z} from 'zod';\nexport const T = " + m.zod() + ";\n" },
		command: func(t *testing.T, dir string, _ int) []string {
			kit.Check(t, os.Symlink(kit.NodeModules(t, "zod"), filepath.Join(dir, "node_modules")))
			return []string{kit.Program(t, "node"), "--input-type=module", "--eval", zodTrial}
		},
	},
	{
		name: "pydantic",
		file: "t.py",
		declare: func(m *model) string {
			var module strings.Builder
			module.WriteString("from typing import Literal, Optional, Union\nfrom pydantic import BaseModel, ConfigDict\n")
			root := m.pydantic(&module)
			return module.String() + "T = " + root + "\n"
		},
		command: func(t *testing.T, _ string, _ int) []string {
			return []string{kit.Pydantic(t), "-B", "-c", pydanticTrial}
		},
	},
}

const goTrial = `package main

import ("encoding/json"; "os")
%s
var makers = []func() any{
%s}

func main() {
	var texts [][]string
	json.NewDecoder(os.Stdin).Decode(&texts)
	accepted := make([][]bool, len(texts))
	for i := range texts {
		for _, text := range texts[i] {
			accepted[i] = append(accepted[i], json.Unmarshal([]byte(text), makers[i]()) == nil)
		}
	}
	json.NewEncoder(os.Stdout).Encode(accepted)
}
`

const zodTrial = `
import {readFileSync} from "node:fs";
const accepted = [];
for (const [i, texts] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const {T} = await import("./t" + i + "/t.mjs");
  accepted.push(texts.map((text) => T.safeParse(JSON.parse(text)).success));
}
console.log(JSON.stringify(accepted));
`

const pydanticTrial = `
import importlib, json, sys
from pydantic import TypeAdapter, ValidationError

def accepts(adapter, text):
    try:
        adapter.validate_json(text)
    except ValidationError:
        return False
    return True

accepted = []
for i, texts in enumerate(json.load(sys.stdin)):
    adapter = TypeAdapter(importlib.import_module(f"t{i}.t").T)
    accepted.append([accepts(adapter, text) for text in texts])
print(json.dumps(accepted))
`

// trial is one type, and the values that its decoder must all accept, or all refuse.
type trial struct {
	schema, source string
	texts          []string
	accepts        bool
}

// Upstream's schema is judged by another library, and the user's type by its real decoder. The
// first must accept each example, and the second refuse it. A type with no finding must accept every sample.
func TestTheRealDecodersAgree(t *testing.T) {
	for _, d := range decoders {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			command := d.command(t, dir, *seeds)

			var trials []trial
			var texts [][]string
			for seed := range *seeds {
				next := d.newTrial(t, seed)
				kit.Write(t, dir, kit.Files{fmt.Sprintf("t%d/%s", seed, d.file): next.source})
				trials = append(trials, next)
				texts = append(texts, next.texts)
			}

			tally := map[bool]int{}
			for seed, accepted := range decode(t, dir, command, texts) {
				tried := trials[seed]
				tally[tried.accepts]++
				if i := slices.Index(accepted, !tried.accepts); i >= 0 {
					t.Errorf("seed %d: accepted is %t for %s\n%s\n%s", seed, accepted[i], tried.texts[i], tried.schema, tried.source)
				}
			}
			t.Logf("%d types have no finding, and %d have some", tally[true], tally[false])
			if min(tally[true], tally[false]) < *seeds/10 {
				t.Error("too few types of one kind were tried")
			}
		})
	}
}

func (d decoder) newTrial(t *testing.T, seed int) trial {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	upstream := &model{kind: "object", fields: randomFields(random, 2)}
	if oneIn(random, 2) {
		upstream = randomUnion(random, 1)
	}
	own := upstream.retold(random)
	own.nullable = false
	next := trial{schema: doc.Compact(upstream.jsonSchema()), source: d.declare(own)}

	files := kit.Files{"s.json": `{"$defs": {"Root": ` + next.schema + `}}`}
	checked := check(t, files, kit.Files{d.file: next.source}, "{event_schema: Root, code: {events: '"+d.file+"#T'}}", "")
	for _, f := range checked.Findings() {
		if f.Rule != finding.CodeTooStrict || f.Severity != finding.Error {
			t.Fatalf("seed %d: %s\n%s\n%s", seed, f, next.schema, next.source)
		}
		next.texts = append(next.texts, string(f.Example))
	}

	next.accepts = next.texts == nil
	if next.accepts {
		for sample := range (shape.Sampler{}).Samples(kit.Schema(t, next.schema)) {
			next.texts = append(next.texts, doc.Compact(sample))
		}
		for range 40 {
			next.texts = append(next.texts, doc.Compact(upstream.value(random)))
		}
	}

	compiler := jsonschema.NewCompiler()
	kit.Check(t, compiler.AddResource("s.json", kit.ParseJSON(t, next.schema)))
	schema := compiler.MustCompile("s.json")
	for _, text := range next.texts {
		if err := schema.Validate(kit.ParseJSON(t, text)); err != nil {
			t.Errorf("seed %d: upstream refuses %s: %v", seed, text, err)
		}
	}
	return next
}

func decode(t *testing.T, dir string, command []string, texts [][]string) (accepted [][]bool) {
	t.Helper()
	var stderr strings.Builder
	cmd := subprocess.Command(t.Context(), []string{"PATH", "HOME", "GOCACHE", "GOROOT"}, command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(doc.Compact(texts))
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	kit.Check(t, json.Unmarshal(output, &accepted))
	kit.Equal(t, len(accepted), len(texts))
	return accepted
}
