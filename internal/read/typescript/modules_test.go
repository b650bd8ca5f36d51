//go:build cgo

package typescript_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestImports(t *testing.T) {
	files := kit.Files{
		"one.ts":       `export interface One { n: 1 } export default interface Main { n: 0 } interface Two { private: true }`,
		"two.d.ts":     `interface Two { n: 2 }`,
		"three.d.mts":  `export type Three = 3`,
		"lib/index.ts": "export * from '../gone.js';\nexport * from '../one.js';\nexport type * from '../two';\nexport * from '.';\nexport * as all from '../one.js'; export { Three as Drei } from '../three.mjs'",
		"schemas.ts":   `export { z } from "zod"; import { z } from "zod"; export const Id = z.string()`,
	}
	for code, want := range map[string]string{
		`import type { One as X } from "./one.js"; type T = X`:             `{n: 1}`,
		`import X from "./one"; type T = X`:                                `{n: 0}`,
		`import * as N from "./two.js"; type T = N.Two`:                    `{n: 2}`,
		`import { Drei, all } from "./lib"; type T = Drei | all.One`:       `3 | {n: 1}`,
		`import { Two } from "./lib/index.js"; type T = Two`:               `{n: 2}`,
		`import { Two } from "./one.js"; type T = {v: Two}`:                `{v: unknown}`,
		`export { One as T } from "./one.ts"`:                              `{n: 1}`,
		`type T = import("./three.mjs").Three[] | "import('./text')"`:      `"import('./text')" | [3]`,
		`import { z, Id } from "./schemas.js"; const T = z.object({ Id })`: `{Id: string}`,
	} {
		files["a.ts"] = code
		kit.Equal(t, code+" → "+kit.Sketch(root(t, files, "a.ts#T")), code+" → "+want)
	}
}

func TestPackages(t *testing.T) {
	const code = `import { A } from "@acme/kit"; import { B } from "@acme/kit/parts/b.mjs"; interface T { a: A; b: B }`
	const a, b = `export type A = 1`, `export type B = 2`
	for name, files := range map[string]kit.Files{
		"guessed":    {"kit:index.d.ts": a, "kit:parts/b.d.mts": b},
		"types":      {"kit:package.json": `{"types": "out/main.d.ts"}`, "kit:out/main.d.ts": a, "kit:dist/parts/b.d.ts": b},
		"exports":    {"kit:package.json": `{"exports": {".": {"import": {"types": "./x/a.d.mts"}}, "./*": "./no/*", "./parts/*": "./x/*"}}`, "kit:x/a.d.mts": a, "kit:x/b.d.mts": b},
		"repository": {"kit:kit/package.json": `{"name": "@acme/kit", "main": "dist/index.js"}`, "kit:kit/src/index.ts": a, "kit:kit/src/parts/b.ts": b},
	} {
		files["a.ts"] = code
		s, err := kit.Library(files).With(map[string]string{"@acme/kit": "kit"}).Root("up", "a.ts#T")
		kit.Check(t, err)
		kit.Equal(t, name+" "+kit.Sketch(s)+" "+shape.Lookup(s, eventmap.Keys("b")).Shape.At().Pin, name+" {a: 1, b: 2} kit")
	}
	unmapped := shape.Lookup(root(t, kit.Files{"a.ts": code}, "T"), eventmap.Keys("b"))
	kit.Equal(t, unmapped.Shape.Alts()[0].Why, "it comes from the package @acme/kit: pin that, and add it to the definition's imports")
	kit.Loose(t, unmapped.Fault == nil, "true")
}

func TestAnUnpinnedFileFailsOnlyWhatNeedsIt(t *testing.T) {
	files := kit.Files{"src/a.ts": "\nimport { Far } from './far.js'; interface T { near: 1; far: Far } interface Heir extends Far {}"}
	s := root(t, files, "T")
	kit.Loose(t, shape.Lookup(s, eventmap.Keys("near")).Fault == nil, "true")
	fault := shape.Lookup(s, eventmap.Keys("far", "x")).Fault
	kit.Loose(t, []any{fault.Rule, fault.Upstream.Line, fault.Hint}, "[source-unpinned 2 add it: evidence pin up src/far.ts]")
	_, err := kit.Library(files).Root("up", "Heir")
	kit.Loose(t, finding.Is(err, finding.SourceUnpinned), "true")
}

func TestASyntaxErrorFailsOnlyWhatItTouches(t *testing.T) {
	for _, bad := range []string{
		"interface Bad { a: 1; b: %% ; }",
		"type Bad = { a: 1 } %% | { b: 1 };",
		"export const Bad = z.object({ a: %% });",
	} {
		files := kit.Files{"a.ts": "interface Good { a: 1 }\ninterface User { bad: Bad }\n" + bad + "\n"}
		kit.Equal(t, kit.Sketch(root(t, files, "Good")), "{a: 1}")
		_, err := kit.Library(files).Root("up", "a.ts#Bad")
		found := finding.Of(err, finding.RootAbsent)
		if len(found) != 1 || found[0].Rule != finding.SourceUnreadable || found[0].Upstream.Line != 3 {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestIndexListsTypesAndSchemas(t *testing.T) {
	library := kit.Library(kit.Files{"a.ts": zod + "const LIMIT = Math.max(1, 2);\nclass C {}\nexport declare namespace N {\n interface I { a: 1 }\n}\nenum E { X }"})
	index, err := library.Index("up")
	kit.Check(t, err)
	var listed []string
	for _, d := range index.Decls {
		listed = append(listed, fmt.Sprint(d.Root, ":", d.At.Line))
	}
	kit.Equal(t, strings.Join(listed, " "), "a.ts#A:1 a.ts#N.I:5 a.ts#E:7")
	for name, found := range map[string]bool{"N.I": true, "I": false, "LIMIT": false, "": false} {
		_, err := library.Root("up", "a.ts#"+name)
		kit.Equal(t, fmt.Sprint(name, finding.Is(err, finding.RootAbsent)), fmt.Sprint(name, !found))
	}
}
