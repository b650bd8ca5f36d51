//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/internal/read/source"
	kit "evidence/internal/testkit"
)

func TestCodeFollowsImports(t *testing.T) {
	const (
		plain  = `export type U = null`
		schema = `import {z} from "zod"; export const U = z.null()`
		zod    = `const {z} = require("zod");`
	)
	uses := func(module string) string { return `import {U} from "` + module + `"; export type T = U` }
	requires := func(code string) string { return zod + code + `; exports.T = z.optional(U)` }

	for _, row := range []struct {
		name, from, code string
		files            kit.Files
		want             string
	}{
		{"a compiled name", "a.ts", uses("./u.js"), kit.Files{"u.ts": plain}, "null"},
		{"an index", "a.mts", uses("./u"), kit.Files{"u/index.ts": `export * from "./v"`, "u/v.tsx": plain}, "null"},
		{"markup", "a.tsx", "const v = <a b={1}>it's</a>\ntype T = null", nil, "null"},
		{"a script", "a.jsx", `export {U as T} from "./u.mjs"`, kit.Files{"u.mjs": schema}, "null"},
		{"types beside a script", "a.ts", uses("./u"), kit.Files{"u.js": "", "u.d.ts": plain}, "null"},
		{
			"values beside their types", "a.ts", `import {U} from "./u"; const T = U`,
			kit.Files{"u.js": schema, "u.d.ts": `export declare const U: Schema`}, "null",
		},
		{"node_modules", "a.ts", uses("./node_modules/u"), kit.Files{"node_modules/u.ts": plain}, "unknown"},
		{"a package", "a.ts", uses("u"), kit.Files{"node_modules/u/index.ts": plain}, "unknown"},

		{
			"exports of CommonJS", "a.js", requires(`const {V: U} = require("./u")`),
			kit.Files{"u.js": zod + `exports.W = z.null(); module.exports.V = exports.W`}, "null",
		},
		{
			"an object of CommonJS", "a.cjs", requires(`const u = require("./u.cjs"); const U = u.U`),
			kit.Files{
				"u.cjs": `module.exports = {...require("./v")}`,
				"v.js":  zod + `const U = z.null(); module.exports = {U}`,
			}, "null",
		},
		{
			"a whole module of CommonJS", "a.js", requires(`const U = require("./u")`),
			kit.Files{"u.js": `module.exports = require("zod").z.null()`}, "null",
		},

		{"paths", "app/src/a.ts", uses("@/u"), kit.Files{"app/src/u.ts": plain, "app/tsconfig.json": `{
			// A comment, and a comma at the end.
			"compilerOptions": {"paths": {"@/*": ["./gone/*", "./src/*"],}},
		}`}, "null"},
		{"paths for every module", "a.ts", uses("u"), kit.Files{
			"lib/u.ts": plain, "tsconfig.json": `{"compilerOptions": {"paths": {"*": ["lib/*"]}}}`,
		}, "null"},
		{"baseUrl", "a.ts", uses("u"), kit.Files{
			"lib/u.ts": plain, "jsconfig.json": `{"compilerOptions": {"baseUrl": "lib"}}`,
		}, "null"},
		{"extends", "app/a.ts", uses("wire"), kit.Files{
			"app/tsconfig.json": `{"extends": ["@strict/base", "../config/base"]}`,
			"config/base.json":  `{"extends": "./base", "compilerOptions": {"paths": {"wire": ["../u.ts"]}}}`,
			"u.ts":              plain,
		}, "null"},
		{"only the nearest config", "app/a.ts", uses("u"), kit.Files{
			"u.ts": plain, "app/tsconfig.json": `{}`, "tsconfig.json": `{"compilerOptions": {"baseUrl": "."}}`,
		}, "unknown"},
		{"imports of a package.json", "src/a.ts", uses("#wire/u"), kit.Files{
			"src/u.ts": plain, "package.json": `{"imports": {"#wire/*": {"default": "./src/*.js"}}}`,
		}, "null"},
	} {
		t.Run(row.name, func(t *testing.T) {
			files := kit.Files{row.from: row.code}
			for name, text := range row.files {
				files[name] = text
			}
			kit.Equal(t, kit.Sketch(wireType(t, files, row.from+"#T", source.Decodes).Shape), row.want)
		})
	}
}

func TestCodeFollowsImportsIntoPins(t *testing.T) {
	pin := source.NewPin("sdk", map[string][]byte{
		"index.d.ts": []byte(`export type U = null; export {V} from "./gone"`),
	})
	files := kit.Files{"a.ts": `import {U, V} from "sdk"; type T = U | V`}

	found, err := readCode(files, source.Imports{"sdk": pin}, "a.ts#T", source.Decodes)
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(found.Shape), "null | unknown")
	for _, alt := range found.Shape.Alts() {
		kit.Equal(t, alt.Fault, nil)
	}
}

func TestCodeReportsSettingsThatCannotBeRead(t *testing.T) {
	files := kit.Files{"a.ts": `import {U} from "@/u"; type T = U`, "tsconfig.json": "/* a\nb */ {\n\"a\" 1}"}
	fault := wireType(t, files, "a.ts#T", source.Decodes).Shape.Alts()[0].Fault
	kit.Contains(t, fault.Message, "tsconfig.json, line 3")
}
