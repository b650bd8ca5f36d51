//go:build cgo

package typescript_test

import (
	"fmt"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const (
	zod     = `import { z } from "zod"; const A = z.object({a: z.string(), b: z.number().optional()});` + "\n"
	typeBox = `import { Type, type Static } from "@sinclair/typebox"; const A = Type.Object({a: Type.String(), b: Type.Optional(Type.Number())});` + "\n"
)

func TestZod(t *testing.T) {
	run(t, zod, []example{
		{"scalars", `const T = z.object({i: z.number().int(), e: z.email(), d: z.iso.date(), n: z.null(), u: z.unknown()})`, `{d: string, e: string, i: integer, n: null, u?: any}`},
		{"absence", `const S = z.string(); const T = z.object({a: S.optional(), b: S.nullable(), c: S.nullish(), d: S.default("x"), e: z.optional(S)})`, `{a?: string, b: null | string, c?: null | string, d?: string, e?: string}`},
		{"checks", `const T = z.string().min(1).trim().describe("x").refine(ok).transform(f).array()`, `[string]`},
		{"enums", `enum E { X = "x" } const L = ["p", "q"] as const; const M = z.enum([...L, "r"]); const T = z.object({a: z.nativeEnum(E), b: M, c: z.literal(E.X), d: z.literal([1, 2]), e: z.literal(M.enum.q), f: z.enum(M.options)})`, `{a: "x", b: "p" | "q" | "r", c: "x", d: 1 | 2, e: "q", f: "p" | "q" | "r"}`},
		{"spreads", `const c = z.null(), more = {c, a: z.boolean()}; const T = z.object({...A.shape, ...more})`, `{a: boolean, b?: number, c: null}`},
		{"extend", `const T = A.extend({b: z.null()})`, `{a: string, b: null}`},
		{"merge", `const T = A.merge(z.object({c: z.null()}).passthrough())`, `{a: string, b?: number, c: null, *: any}`},
		{"pick and omit", `const T = A.pick({a: true}).or(A.omit({a: true}))`, `{a: string} | {b?: number}`},
		{"partial and required", `const T = z.union([A.partial(), A.required({b: true})])`, `{a: string, b: number} | {a?: string, b?: number}`},
		{"intersection", `const T = A.and(z.looseObject({c: A.keyof()}))`, `{a: string, b?: number, c: "a" | "b", *: any}`},
		{"records and tuples", `const T = z.object({a: z.record(z.null()), b: z.record(z.string(), z.null()), c: z.tuple([z.null()])})`, `{a: {*: null}, b: {*: null}, c: [null]}`},
		{"discriminated union", `const of = (k: string) => z.object({k: z.literal(k)}); const U = z.discriminatedUnion("k", [of("a"), of("b")]); const T = z.discriminatedUnion("k", [...U.options, of("c")])`, `{k: "a"} | {k: "b"} | {k: "c"}`},
		{"lazy", `const T: z.ZodType<Other> = z.lazy(() => z.object({next: T.optional()}))`, `{next?: …}`},
		{"getter", `const T = z.object({get kids() { return z.array(T) }})`, `{kids: […]}`},
		{"infer", `type Less<S> = Omit<z.input<S>, "a">; type T = z.infer<typeof A> | Less<typeof A>`, `{a: string, b?: number} | {b?: number}`},
		{"helper", "function tag(k, body = z.null()) { const name = `x.${k}`; return z.object({[name]: body}) } const T = tag('a').merge(tag('b', z.string()))", `{x.a: null, x.b: string}`},
		{"unknown spread", `const T = z.object({...lost(), own: z.null()})`, `{own: null, ...}`},
		{"unknown base", `const T = Lost.extend({own: Other.optional()})`, `{own?: unknown, ...}`},
		{"unknown mask", `const T = z.object({v: A.omit(lost), w: A.omit({a: flag})})`, `{v: unknown, w: unknown}`},
		{"unknown method", `const T = z.object({v: A.shuffle(), d: z.date(), p: z.preprocess(f, A)})`, `{d: unknown, p: unknown, v: unknown}`},
		{"helper that branches", `function f(x) { if (x) { return A } return z.null() } const T = z.object({v: f(1)})`, `{v: unknown}`},
		{"parameter hides the library", `const f = (z) => z.object({a: 1}); const T = z.object({v: f(other)})`, `{v: unknown}`},
	})
	run(t, "", []example{
		{"version 4", `import * as v from "zod/v4"; const T = v.strictObject({u: v.unknown(), r: v.record(v.enum(["k"]), v.int())})`, `{r: {k: integer}, u: any}`},
		{"named builders", `import {object, string as text} from "zod"; const T = object({a: text()})`, `{a: string}`},
		{"another library", `import {z} from "other"; const S = z.object({a: z.string()}); type T = {v: z.infer<typeof S>}`, `{v: unknown}`},
	})
}

func TestTypeBox(t *testing.T) {
	run(t, typeBox, []example{
		{"Static", `type T = Static<typeof A>`, `{a: string, b?: number}`},
		{"spreads", `const base = {id: Type.Integer()}; const T = Type.Object({...base, ...A.properties})`, `{a: string, b?: number, id: integer}`},
		{"helper", `const shut = <P>(p: P) => Type.Object(p, {additionalProperties: false}); const T = shut({a: Type.Array(Type.Unknown())})`, `{a: [any]}`},
		{"enums", `const L = ["a", "b"] as const, O = {X: "x"} as const; const T = Type.Object({a: Type.Union(L.map((v) => Type.Literal(v))), b: Type.Enum(O), c: Type.String({enum: [...L]}), d: Type.Unsafe<string>({type: "string", enum: Object.values(O)})})`, `{a: "a" | "b", b: "x", c: "a" | "b", d: "x"}`},
		{"helper that marks its schema", `function mark(k) { const s = Type.Object({}); Object.defineProperty(s, k, {value: 1}); return s } const T = Type.Object({a: mark("~id"), b: mark("properties")})`, `{a: {}, b: unknown}`},
		{"notes", `const T = Type.Object({a: Object.assign(Type.Optional(Type.Null()), {"x-since": 2}), b: Object.assign(Type.Null(), {type: "string"})})`, `{a?: null, b: unknown}`},
		{"Intersect", `const T = Type.Intersect([A, Type.Object({b: Type.Integer()})])`, `{a: string, b: integer}`},
		{"Pick and Omit", `const T = Type.Union([Type.Pick(A, ["a"]), Type.Required(Type.Omit(A, Type.Literal("a")))])`, `{a: string} | {b: number}`},
		{"Partial", `const T = Type.Partial(A)`, `{a?: string, b?: number}`},
		{"other keys", `const T = Type.Union([Type.Record(Type.String(), Type.Null()), Type.Object({}, {additionalProperties: Type.KeyOf(A)})])`, `{*: "a" | "b"} | {*: null}`},
		{"Recursive", `const T = Type.Recursive((Self) => Type.Object({kids: Type.Array(Self)}))`, `{kids: […]}`},
		{"unknown", `const T = Type.Object({...lost, r: Type.Ref("Other"), u: Type.Union([Type.Null(), ...lost])})`, `{r: unknown, u: unknown, ...}`},
	})
}

func TestSchemasKeepBoundsAndPlaces(t *testing.T) {
	for _, code := range []string{
		zod + "const MAX = 2 * 512, T = z.object({\n s: z.string().min(1).max(MAX).regex(/^a/),\n n: z.number().positive()}).strict()",
		typeBox + "const MAX = 2 * 512, T = Type.Object({\n s: Type.String({minLength: 1, maxLength: MAX, pattern: '^a'}),\n n: Type.Number({exclusiveMinimum: 0})}, {additionalProperties: false})",
	} {
		s := root(t, kit.Files{"a.ts": code}, "T")
		text, n := shape.Lookup(s, eventmap.Keys("s")), shape.Lookup(s, eventmap.Keys("n"))
		kit.Loose(t, text.Shape.Alts()[0].Limits, fmt.Sprint(shape.Limits{MinLength: "1", MaxLength: "1024", Pattern: "^a"}))
		kit.Loose(t, n.Shape.Alts()[0].Limits, fmt.Sprint(shape.Limits{Min: "0", AboveMin: true}))
		kit.Loose(t, []any{s.Alts()[0].Name, s.Alts()[0].Closed, s.At().Line, text.At().Line, n.At().Line}, "[T true 2 3 4]")
	}
}

func TestAHelpersObjectIsPlacedWhereItIsUsed(t *testing.T) {
	s := root(t, kit.Files{"a.ts": zod + `const shut = (p) => z.strictObject(p), tagged = (k) => shut({k: z.literal(k)});
const Named = tagged("a");
const T = z.union([Named,
  shut({k: z.literal("b")})])`}, "T")
	kit.Loose(t, []int{s.Alts()[0].At.Line, s.Alts()[1].At.Line}, "[3 5]")
}
