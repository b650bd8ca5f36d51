//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// withModules returns a.ts with the given code, and the modules that it may import.
func withModules(code string) kit.Files {
	return kit.Files{
		"a.ts": code,
		"one.ts": `
			export interface One { n: 1 }
			export default interface Main { n: 0 }
			interface Two { private: true }`,
		"two.d.ts":    `interface Two { n: 2 }`,
		"three.d.mts": `export type Three = 3`,
		"lib/index.ts": `
export * from '../gone.js';
export * from '../one.js';
export type * from '../two';
export * from '.';
export * as all from '../one.js';
export { Three as Drei } from '../three.mjs'`,
		"schemas.ts": `
			export { z } from "zod";
			import { z } from "zod";
			export const Id = z.string()`,
	}
}

func TestImports(t *testing.T) {
	examples := []example{
		{
			name: "renamed",
			code: `import type { One as X } from "./one.js"; type T = X`,
			want: `{n: 1}`,
		},
		{
			name: "default",
			code: `import X from "./one"; type T = X`,
			want: `{n: 0}`,
		},
		{
			name: "a declaration file exports everything",
			code: `import * as N from "./two.js"; type T = N.Two`,
			want: `{n: 2}`,
		},
		{
			name: "re-exports in a folder's index",
			code: `import { Drei, all } from "./lib"; type T = Drei | all.One`,
			want: `3 | {n: 1}`,
		},
		{
			name: "a star export beside one that is not pinned",
			code: `import { Two } from "./lib/index.js"; type T = Two`,
			want: `{n: 2}`,
		},
		{
			name: "not exported",
			code: `import { Two } from "./one.js"; type T = {v: Two}`,
			want: `{v: unknown}`,
		},
		{
			name: "a re-export as the root",
			code: `export { One as T } from "./one.ts"`,
			want: `{n: 1}`,
		},
		{
			name: "inline, and the same text in a string",
			code: `type T = import("./three.mjs").Three[] | "import('./text')"`,
			want: `"import('./text')" | [3]`,
		},
		{
			name: "a re-exported schema library",
			code: `import { z, Id } from "./schemas.js"; const T = z.object({ Id })`,
			want: `{Id: string}`,
		},
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got := root(t, withModules(e.code), "a.ts#T")
			kit.Equal(t, kit.Sketch(got), e.want)
		})
	}
}

// packageUser imports from the top of a package, and from a subpath of it.
const packageUser = `
	import { A } from "@acme/kit";
	import { B } from "@acme/kit/parts/b.mjs";
	interface T { a: A; b: B }`

func TestPackages(t *testing.T) {
	const (
		declaresA = `export type A = 1`
		declaresB = `export type B = 2`
	)
	tests := []struct {
		name  string
		files kit.Files
	}{
		{
			name: "guessed",
			files: kit.Files{
				"kit:index.d.ts":    declaresA,
				"kit:parts/b.d.mts": declaresB,
			},
		},
		{
			name: "types",
			files: kit.Files{
				"kit:package.json":      `{"types": "out/main.d.ts"}`,
				"kit:out/main.d.ts":     declaresA,
				"kit:dist/parts/b.d.ts": declaresB,
			},
		},
		{
			name: "exports",
			files: kit.Files{
				"kit:package.json": `{"exports": {
					".": {"import": {"types": "./x/a.d.mts"}},
					"./*": "./no/*",
					"./parts/*": "./x/*"
				}}`,
				"kit:x/a.d.mts": declaresA,
				"kit:x/b.d.mts": declaresB,
			},
		},
		{
			name: "repository",
			files: kit.Files{
				"kit:kit/package.json":   `{"name": "@acme/kit", "main": "dist/index.js"}`,
				"kit:kit/src/index.ts":   declaresA,
				"kit:kit/src/parts/b.ts": declaresB,
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.files["a.ts"] = packageUser
			library := kit.Library(test.files).With(map[string]string{"@acme/kit": "kit"})

			s, err := library.Root("up", "a.ts#T")
			kit.Check(t, err)
			kit.Equal(t, kit.Sketch(s), "{a: 1, b: 2}")
			kit.Equal(t, shape.Lookup(s, eventmap.Keys("b")).Shape.At().Pin, "kit")
		})
	}
}

func TestAPackageWithoutAPinIsUnknownButNoError(t *testing.T) {
	s := root(t, kit.Files{"a.ts": packageUser}, "T")

	b := shape.Lookup(s, eventmap.Keys("b"))
	const why = "it comes from the package @acme/kit: pin that, and add it to the definition's imports"
	kit.Equal(t, b.Shape.Alts()[0].Why, why)
	kit.Equal(t, b.Fault, nil)
}

func TestAnUnpinnedFileFailsOnlyWhatNeedsIt(t *testing.T) {
	files := kit.Files{"src/a.ts": `
		import { Far } from './far.js';
		interface T { near: 1; far: Far }
		interface Heir extends Far {}`}
	s := root(t, files, "T")

	near := shape.Lookup(s, eventmap.Keys("near"))
	kit.Equal(t, near.Fault, nil)

	far := shape.Lookup(s, eventmap.Keys("far", "x"))
	kit.Equal(t, far.Fault.Rule, finding.SourceUnpinned)
	kit.Equal(t, far.Fault.Upstream.Line, 2)
	kit.Equal(t, far.Fault.Hint, "add it: evidence pin up src/far.ts")

	_, err := kit.Library(files).Root("up", "Heir")
	kit.Equal(t, finding.Is(err, finding.SourceUnpinned), true)
}

func TestASyntaxErrorFailsOnlyWhatItTouches(t *testing.T) {
	const twoGoodLines = "interface Good { a: 1 }\ninterface User { bad: Bad }\n"
	tests := []struct {
		name string
		bad  string
	}{
		{name: "in an interface", bad: "interface Bad { a: 1; b: %% ; }"},
		{name: "in the middle of a union", bad: "type Bad = { a: 1 } %% | { b: 1 };"},
		{name: "in a schema", bad: "export const Bad = z.object({ a: %% });"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := kit.Files{"a.ts": twoGoodLines + test.bad + "\n"}
			kit.Equal(t, kit.Sketch(root(t, files, "Good")), "{a: 1}")

			_, err := kit.Library(files).Root("up", "a.ts#Bad")
			found := finding.Of(err, finding.RootAbsent)
			if len(found) != 1 {
				t.Fatalf("want one finding, got %v", err)
			}
			kit.Equal(t, found[0].Rule, finding.SourceUnreadable)
			kit.Equal(t, found[0].Upstream.Line, 3)
		})
	}
}

// mixedDeclarations has a schema A on line 1, and then declarations of which only some describe data.
const mixedDeclarations = zodPrelude + `const LIMIT = Math.max(1, 2);
class C {}
export declare namespace N {
 interface I { a: 1 }
}
enum E { X }`

func TestIndexListsTypesAndSchemas(t *testing.T) {
	index, err := kit.Library(kit.Files{"a.ts": mixedDeclarations}).Index("up")
	kit.Check(t, err)

	type listed struct {
		root string
		line int
	}
	var got []listed
	for _, decl := range index.Decls {
		got = append(got, listed{root: decl.Root, line: decl.At.Line})
	}
	kit.Equal(t, got, []listed{
		{root: "a.ts#A", line: 1},
		{root: "a.ts#N.I", line: 5},
		{root: "a.ts#E", line: 7},
	})
}

func TestWhichNamesAreRoots(t *testing.T) {
	library := kit.Library(kit.Files{"a.ts": mixedDeclarations})
	tests := []struct {
		name       string
		root       string
		wantAbsent bool
	}{
		{name: "a type with its namespace", root: "a.ts#N.I", wantAbsent: false},
		{name: "a type without its namespace", root: "a.ts#I", wantAbsent: true},
		{name: "a constant that is no schema", root: "a.ts#LIMIT", wantAbsent: true},
		{name: "no name", root: "a.ts#", wantAbsent: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := library.Root("up", test.root)
			kit.Equal(t, finding.Is(err, finding.RootAbsent), test.wantAbsent)
		})
	}
}
