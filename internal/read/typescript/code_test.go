//go:build cgo

package typescript_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// codePrelude takes up no line of its own.
const codePrelude = `import {z} from "zod/v4"; import {Type, type Static} from "@sinclair/typebox"; `

// codeShape reads T from one file of a project.
func codeShape(t *testing.T, code string, use source.Use) *shape.Shape {
	t.Helper()
	return wireType(t, kit.Files{"a.ts": codePrelude + code}, "a.ts#T", use).Shape
}

func checkCodeExamples(t *testing.T, use source.Use, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) { kit.Equal(t, kit.Sketch(codeShape(t, e.code, use)), e.want) })
	}
}

func TestCodeRoots(t *testing.T) {
	const wrappers = `import {lazySchema, zodSchema, type InferSchema} from "@ai-sdk/provider-utils"; `
	for _, row := range []struct {
		name, code, root, want string
		enforced               bool
	}{
		{"a plain type", `type T = {a: string}`, "T", "{a: string}", false},
		{"a class", `class T {a = 1}`, "T", "{a: number}", false},
		{"a schema", `const T = z.string()`, "T", "string", true},
		{"a type and a schema", `type T = number; const T = z.string()`, "T", "string", true},
		{"an inferred type", `const S = z.string(); type U = z.infer<typeof S>; type T = U`, "T", "string", true},
		{"a static type", `const S = Type.String(); type T = Static<typeof S>`, "T", "string", true},
		{"a type around one", `const S = z.string(); type T = z.infer<typeof S>[]`, "T", "[string]", false},
		{"a function", `function T() { return z.string() }`, "T", "string", true},
		{"its result", `const f = () => z.null(); type T = z.infer<ReturnType<typeof f>>`, "T", "null", true},
		{"an entry", `const all = {reply: z.string()}`, "all.reply", "string", true},
		{"a default export", `export default z.string()`, "default", "string", true},
		{"a variable", `var T = z.string()`, "T", "string", true},
		{"wrappers", wrappers + `const T = lazySchema(() => zodSchema(z.string()))`, "T", "string", true},
		{
			"a wrapper's type", wrappers + `const S = lazySchema(() => z.null()); type T = InferSchema<typeof S>`,
			"T", "null", true,
		},
		{
			"a compiled schema",
			`import {TypeCompiler} from "@sinclair/typebox/compiler"; const T = TypeCompiler.Compile(Type.Null())`,
			"T", "null", true,
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			got := wireType(t, kit.Files{"a.ts": codePrelude + row.code}, "a.ts#"+row.root, source.Decodes)
			kit.Equal(t, kit.Sketch(got.Shape), row.want)
			kit.Equal(t, got.Enforced, row.enforced)
		})
	}
}

func TestCodeEncodes(t *testing.T) {
	checkCodeExamples(t, source.Encodes, []example{
		{"undefined", `type T = {a: undefined, b: 1 | undefined, c: (1 | undefined)[]}`, "{b?: 1, c: [1 | null]}"},
		{"a Date", `type T = {a: Date}`, "{a: string}"},
		{"a string is no Date", `type T = string extends Date ? 1 : 2`, "unknown"},
		{"functions", `interface T {a: () => void; b(): void; c: Function; d: 1 | (() => 1)}`, "{d?: 1}"},
		{"toJSON", `interface U {toJSON(): string}; interface T extends U {a: 1}`, "unknown"},

		{"catch", `const T = z.object({a: z.string().catch("")})`, "{a: string}"},
		{"a default", `const T = z.object({a: z.string().default("")})`, "{a?: string}"},
		{"coercions", `const T = z.object({a: z.coerce.number(), b: z.coerce.date()})`, "{a: number, b: string}"},
		{"a transform", `const T = z.object({a: z.string().optional().transform(Number)})`, "{a?: unknown}"},
		{"a pipe", `const T = z.string().trim().pipe(z.enum(["a"]))`, `"a"`},
		{"a pipe that converts", `const T = z.string().pipe(z.coerce.number())`, "unknown"},
		{"TypeBox", `const T = Type.Object({a: Type.Date(), b: Type.String({enum: ["b"]})})`, `{a: string, b: "b"}`},
	})

	refined := codeShape(t, `const T = z.string().refine(f).ulid()`, source.Encodes)
	kit.Equal(t, verdict(t, refined, `"a"`), shape.Yes)
	kit.Equal(t, verdict(t, codeShape(t, `type T = Date`, source.Encodes), `"a"`), shape.No)
}

func TestCodeClasses(t *testing.T) {
	checkCodeExamples(t, source.Encodes, []example{
		{"fields", `class T {a!: 1; b?: 2; private c = "c"; readonly d = "d"}`, `{a: 1, b?: 2, c: string, d: "d"}`},
		{"what is not data", `class T {static a = 1; #b = 1; c() {}; get d() {}; e = () => 1}`, "{}"},
		{"parameters", `class T {constructor(public a: 1, readonly b?: 2, c: 3) {}}`, "{a: 1, b?: 2}"},
		{"a base", `abstract class U<V> {a!: V}; class T extends U<1> {b!: 2}`, "{a: 1, b: 2}"},
		{"a base from outside", `import {U} from "u"; class T extends U {b!: 2}`, "{b: 2, ...}"},
		{"an interface beside it", `interface T {a: 1}; class T {b!: 2}`, "{a: 1, b: 2}"},
		{"a field without a type", `class T {a = null}`, "{a: unknown}"},
		{"a member that is only assigned", `class T {a = 1; constructor() { this.b = 1 }}`, "{a: number, ...}"},
		{"a decorator", `class T {@Expose({name: "b"}) a!: 1}`, "unknown"},
		{"toJSON", `class U {toJSON() {}}; class T extends U {a!: 1}`, "unknown"},
	})
	checkCodeExamples(t, source.Decodes, []example{
		{"toJSON says nothing of what is read", `class T {a!: 1; toJSON() {}}`, "{a: 1}"},
	})
}

func TestCodeNeverGuesses(t *testing.T) {
	checkCodeExamples(t, source.Decodes, []example{
		{"a variable that is assigned to", `let T = z.string(); T = z.null()`, "unknown"},
		{"an object that is added to", `const o = {}; o.a = z.null(); const T = z.object(o)`, "{...}"},
		{"a list that is added to", `const l = ["a"]; l.push("b"); const T = z.enum(l)`, "unknown"},
		{"a cache with two writers", `let c; c = z.null(); const T = () => (c ??= z.string())`, "unknown"},
		{"a cache of an argument", `let c; const f = s => (c ??= s); const T = f(z.string())`, "unknown"},
		{"a Date that is read", `type T = Date`, "unknown"},
		{"a schema from outside may be optional", `import {S} from "s"; const T = z.object({a: S})`, "{a?: unknown}"},
		{"catch keeps the fields", `const T = z.object({a: z.null()}).catch({a: null})`, "any | {a: null}"},
	})

	for name, code := range map[string]string{
		"a member from outside": `import {S} from "s"; const T = z.object({a: S})`,
		"a base from outside":   `import {S} from "s"; const T = S.extend({})`,
		"a side from outside":   `import {S} from "s"; const T = z.object({}).and(S)`,
		"a transform from it":   `import {f} from "s"; const T = z.object({}).transform(f)`,
	} {
		t.Run(name, func(t *testing.T) {
			kit.Equal(t, verdict(t, codeShape(t, code, source.Decodes), `{}`), shape.CannotTell)
		})
	}
}

func TestCodeDoubtsARegExpThatIsBuilt(t *testing.T) {
	written := codeShape(t, `const T = Type.RegExp(/^a/)`, source.Decodes)
	kit.Equal(t, verdict(t, written, `"b"`), shape.No)

	built := codeShape(t, `const T = Type.RegExp(new RegExp("^a"))`, source.Decodes)
	kit.Equal(t, verdict(t, built, `"b"`), shape.CannotTell)
}

func TestCodeGuardStaysOnItsMember(t *testing.T) {
	s := codeShape(t, `const T = z.object({event: z.union([
		z.object({type: z.literal("text")}),
		z
			.object({type: z.string()})
			.loose()
			.refine(isNew)
			.transform(event => event.type),
	]).nullish()})`, source.Decodes)

	for _, value := range []string{`{}`, `{"event": null}`, `{"event": {"type": "text"}}`} {
		kit.Equal(t, verdict(t, s, value), shape.Yes)
	}
	kit.Equal(t, verdict(t, s, `{"event": {"type": 1}}`), shape.No)

	doubts := shape.Judge{}.Validate(s, kit.ParseJSON(t, `{"event": {"type": "new"}}`)).OfKind(shape.Unchecked)
	kit.Equal(t, len(doubts), 1)
	kit.Equal(t, doubts[0].Says, "cannot be checked: refine checks it with a function")
	kit.Equal(t, doubts[0].Upstream, shape.Place{File: "a.ts", Line: 6})
}

func TestCodeDoubtsAMissingKeyOnly(t *testing.T) {
	own := codeShape(t, `const T = z.object({a: z.unknown()})`, source.Decodes)
	judge := shape.Judge{Described: true}
	always := kit.Schema(t, `{type: object, properties: {a: {}}, required: [a]}`)
	sometimes := kit.Schema(t, `{type: object, properties: {a: {}}}`)
	kit.Equal(t, judge.Fits(always, own).Verdict, shape.Yes)
	kit.Equal(t, judge.Fits(sometimes, own).Verdict, shape.CannotTell)
}

func TestCodeZodVersions(t *testing.T) {
	for _, row := range []struct {
		name, module, versions string
		want                   shape.Verdict // for an object that lacks the key of a z.any()
	}{
		{"3", "zod", "^3.23.8", shape.Yes},
		{"the 4 inside 3", "zod/v4", "3.25.76", shape.Yes},
		{"the 3 inside 4", "zod/v3", "^4.6.0", shape.Yes},
		{"an early 4", "zod", "~4.3.1", shape.Yes},
		{"a later 4", "zod/mini", "^4.4.0", shape.No},
		{"any 4", "zod", "^4.1.0", shape.CannotTell},
		{"3 or 4", "zod", "^3.25 || ^4.5", shape.CannotTell},
		{"a catalog", "zod", "catalog:", shape.CannotTell},
	} {
		t.Run(row.name, func(t *testing.T) {
			files := kit.Files{
				"package.json":     fmt.Sprintf(`{"devDependencies": {"zod": %q}}`, row.versions),
				"app/package.json": `{}`,
				"app/a.ts":         fmt.Sprintf(`import * as z from %q; const T = z.object({a: z.any()})`, row.module),
			}
			kit.Equal(t, verdict(t, wireType(t, files, "app/a.ts#T", source.Decodes).Shape, `{}`), row.want)
		})
	}
}

func TestCodePlaces(t *testing.T) {
	s := codeShape(t, `const KIND = "text"
		const make = () => z
			.object({
				kind: z.enum([
					KIND,
					"image",
				]).refine(f),
			})
		const T = make()`, source.Decodes)

	kind, _ := s.Alts()[0].Field("kind")
	kit.Equal(t, kind.At, shape.Place{File: "a.ts", Line: 4})
	var lines []int
	for _, alt := range kind.Shape.Alts() {
		for _, constant := range alt.Values {
			lines = append(lines, constant.At.Line)
		}
	}
	kit.Equal(t, fmt.Sprint(lines), "[1 6]")
}

func TestCodeReasons(t *testing.T) {
	for _, row := range []struct{ name, code, want string }{
		{"a package", `import {U} from "u"; type T = U`, "it comes from u, which is outside the project"},
		{"a missing file", `import {U} from "./u"; type T = U`, "./u, which is no source file of the project"},
		{"a file above the project", `import {U} from "../u"; type T = U`, "no source file of the project"},
		{"a global", `type T = Response`, "neither declares nor imports a type Response"},
		{"a wrapper", `import * as u from "u"; const T = u.wrap(z.null())`, "through wrap of u, which is not read"},
	} {
		t.Run(row.name, func(t *testing.T) {
			alt := codeShape(t, row.code, source.Decodes).Alts()[0]
			kit.Contains(t, alt.Why, row.want)
			kit.Equal(t, alt.Fault, nil)
		})
	}
}

func TestCodeFaults(t *testing.T) {
	files := kit.Files{"a.ts": codePrelude + "const replySchema = () => z.null()\nclass Turn {}\ntype Bad = {a: %};"}

	for name, meant := range map[string]string{"replyShema": "replySchema", "Trun": "Turn"} {
		_, err := readCode(files, nil, "a.ts#"+name, source.Decodes)
		absent := finding.Of(err, finding.InputInvalid)[0]
		kit.Equal(t, absent.Rule, finding.RootAbsent)
		kit.Contains(t, absent.Hint, meant)
	}

	fault := wireType(t, files, "a.ts#Bad", source.Decodes).Shape.Alts()[0].Fault
	kit.Contains(t, fault.Message, "a.ts, line 3: a syntax error")
	kit.Equal(t, strings.Contains(fault.Hint, "pin"), false)
}
