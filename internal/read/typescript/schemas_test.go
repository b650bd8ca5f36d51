//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// Each prelude imports a library and declares the same schema A. It takes one
// line, so the code after it starts on line 2.
const (
	zodPrelude = `import { z } from "zod"; ` +
		`const A = z.object({a: z.string(), b: z.number().optional()});` + "\n"

	typeBoxPrelude = `import { Type, type Static } from "@sinclair/typebox"; ` +
		`const A = Type.Object({a: Type.String(), b: Type.Optional(Type.Number())});` + "\n"
)

func TestZod(t *testing.T) {
	checkExamples(t, zodPrelude, []example{
		{
			name: "scalars",
			code: `
				const T = z.object({
					i: z.number().int(),
					e: z.email(),
					d: z.iso.date(),
					n: z.null(),
					u: z.unknown(),
				})`,
			want: `{d: string, e: string, i: integer, n: null, u?: any}`,
		},
		{
			name: "absence",
			code: `
				const S = z.string();
				const T = z.object({
					a: S.optional(),
					b: S.nullable(),
					c: S.nullish(),
					d: S.default("x"),
					e: z.optional(S),
				})`,
			want: `{a?: string, b: null | string, c?: null | string, d?: string, e?: string}`,
		},
		{
			name: "checks",
			code: `const T = z.string().min(1).trim().describe("x").refine(ok).transform(f).array()`,
			want: `[string]`,
		},
		{
			name: "enums",
			code: `
				enum E { X = "x" }
				const L = ["p", "q"] as const;
				const M = z.enum([...L, "r"]);
				const T = z.object({
					a: z.nativeEnum(E),
					b: M,
					c: z.literal(E.X),
					d: z.literal([1, 2]),
					e: z.literal(M.enum.q),
					f: z.enum(M.options),
				})`,
			want: `{a: "x", b: "p" | "q" | "r", c: "x", d: 1 | 2, e: "q", f: "p" | "q" | "r"}`,
		},
		{
			name: "spreads",
			code: `
				const c = z.null(), more = {c, a: z.boolean()};
				const T = z.object({...A.shape, ...more})`,
			want: `{a: boolean, b?: number, c: null}`,
		},
		{
			name: "extend",
			code: `const T = A.extend({b: z.null()})`,
			want: `{a: string, b: null}`,
		},
		{
			name: "merge",
			code: `const T = A.merge(z.object({c: z.null()}).passthrough())`,
			want: `{a: string, b?: number, c: null, *: any}`,
		},
		{
			name: "pick and omit",
			code: `const T = A.pick({a: true}).or(A.omit({a: true}))`,
			want: `{a: string} | {b?: number}`,
		},
		{
			name: "partial and required",
			code: `const T = z.union([A.partial(), A.required({b: true})])`,
			want: `{a: string, b: number} | {a?: string, b?: number}`,
		},
		{
			name: "intersection",
			code: `const T = A.and(z.looseObject({c: A.keyof()}))`,
			want: `{a: string, b?: number, c: "a" | "b", *: any}`,
		},
		{
			name: "records and tuples",
			code: `
				const T = z.object({
					a: z.record(z.null()),
					b: z.record(z.string(), z.null()),
					c: z.tuple([z.null()]),
				})`,
			want: `{a: {*: null}, b: {*: null}, c: [null]}`,
		},
		{
			name: "discriminated union",
			code: `
				const of = (k: string) => z.object({k: z.literal(k)});
				const U = z.discriminatedUnion("k", [of("a"), of("b")]);
				const T = z.discriminatedUnion("k", [...U.options, of("c")])`,
			want: `{k: "a"} | {k: "b"} | {k: "c"}`,
		},
		{
			name: "lazy",
			code: `const T: z.ZodType<Other> = z.lazy(() => z.object({next: T.optional()}))`,
			want: `{next?: …}`,
		},
		{
			name: "getter",
			code: `const T = z.object({get kids() { return z.array(T) }})`,
			want: `{kids: […]}`,
		},
		{
			name: "infer",
			code: `
				type Less<S> = Omit<z.input<S>, "a">;
				type T = z.infer<typeof A> | Less<typeof A>`,
			want: `{a: string, b?: number} | {b?: number}`,
		},
		{
			name: "helper",
			code: "function tag(k, body = z.null()) { const name = `x.${k}`; return z.object({[name]: body}) } " +
				"const T = tag('a').merge(tag('b', z.string()))",
			want: `{x.a: null, x.b: string}`,
		},
		{
			name: "unknown spread",
			code: `const T = z.object({...lost(), own: z.null()})`,
			want: `{own: null, ...}`,
		},
		{
			name: "unknown base",
			code: `const T = Lost.extend({own: Other.optional()})`,
			want: `{own?: unknown, ...}`,
		},
		{
			name: "unknown mask",
			code: `const T = z.object({v: A.omit(lost), w: A.omit({a: flag})})`,
			want: `{v: unknown, w: unknown}`,
		},
		{
			name: "unknown method",
			code: `const T = z.object({v: A.shuffle(), d: z.date(), p: z.preprocess(f, A)})`,
			want: `{d: unknown, p: unknown, v: unknown}`,
		},
		{
			name: "helper that branches",
			code: `
				function f(x) { if (x) { return A } return z.null() }
				const T = z.object({v: f(1)})`,
			want: `{v: unknown}`,
		},
		{
			name: "parameter hides the library",
			code: `
				const f = (z) => z.object({a: 1});
				const T = z.object({v: f(other)})`,
			want: `{v: unknown}`,
		},
	})
}

func TestWaysToImportZod(t *testing.T) {
	checkExamples(t, "", []example{
		{
			name: "version 4",
			code: `
				import * as v from "zod/v4";
				const T = v.strictObject({u: v.unknown(), r: v.record(v.enum(["k"]), v.int())})`,
			want: `{r: {k: integer}, u: any}`,
		},
		{
			name: "named builders",
			code: `
				import {object, string as text} from "zod";
				const T = object({a: text()})`,
			want: `{a: string}`,
		},
		{
			name: "another library",
			code: `
				import {z} from "other";
				const S = z.object({a: z.string()});
				type T = {v: z.infer<typeof S>}`,
			want: `{v: unknown}`,
		},
	})
}

func TestTypeBox(t *testing.T) {
	checkExamples(t, typeBoxPrelude, []example{
		{
			name: "Static",
			code: `type T = Static<typeof A>`,
			want: `{a: string, b?: number}`,
		},
		{
			name: "spreads",
			code: `
				const base = {id: Type.Integer()};
				const T = Type.Object({...base, ...A.properties})`,
			want: `{a: string, b?: number, id: integer}`,
		},
		{
			name: "helper",
			code: `
				const shut = <P>(p: P) => Type.Object(p, {additionalProperties: false});
				const T = shut({a: Type.Array(Type.Unknown())})`,
			want: `{a: [any]}`,
		},
		{
			name: "enums",
			code: `
				const L = ["a", "b"] as const, O = {X: "x"} as const;
				const T = Type.Object({
					a: Type.Union(L.map((v) => Type.Literal(v))),
					b: Type.Enum(O),
					c: Type.String({enum: [...L]}),
					d: Type.Unsafe<string>({type: "string", enum: Object.values(O)}),
				})`,
			want: `{a: "a" | "b", b: "x", c: "a" | "b", d: "x"}`,
		},
		{
			name: "helper that marks its schema",
			code: `
				function mark(k) {
					const s = Type.Object({});
					Object.defineProperty(s, k, {value: 1});
					return s
				}
				const T = Type.Object({a: mark("~id"), b: mark("properties")})`,
			want: `{a: {}, b: unknown}`,
		},
		{
			name: "notes",
			code: `
				const T = Type.Object({
					a: Object.assign(Type.Optional(Type.Null()), {"x-since": 2}),
					b: Object.assign(Type.Null(), {type: "string"}),
				})`,
			want: `{a?: null, b: unknown}`,
		},
		{
			name: "Intersect",
			code: `const T = Type.Intersect([A, Type.Object({b: Type.Integer()})])`,
			want: `{a: string, b: integer}`,
		},
		{
			name: "Pick and Omit",
			code: `const T = Type.Union([Type.Pick(A, ["a"]), Type.Required(Type.Omit(A, Type.Literal("a")))])`,
			want: `{a: string} | {b: number}`,
		},
		{
			name: "Partial",
			code: `const T = Type.Partial(A)`,
			want: `{a?: string, b?: number}`,
		},
		{
			name: "other keys",
			code: `
				const T = Type.Union([
					Type.Record(Type.String(), Type.Null()),
					Type.Object({}, {additionalProperties: Type.KeyOf(A)}),
				])`,
			want: `{*: "a" | "b"} | {*: null}`,
		},
		{
			name: "Recursive",
			code: `const T = Type.Recursive((Self) => Type.Object({kids: Type.Array(Self)}))`,
			want: `{kids: […]}`,
		},
		{
			name: "unknown",
			code: `const T = Type.Object({...lost, r: Type.Ref("Other"), u: Type.Union([Type.Null(), ...lost])})`,
			want: `{r: unknown, u: unknown, ...}`,
		},
	})
}

func TestSchemasKeepBoundsAndPlaces(t *testing.T) {
	tests := []struct {
		name string
		code string
	}{
		{
			name: "zod",
			code: zodPrelude + `const MAX = 2 * 512, T = z.object({
				s: z.string().min(1).max(MAX).regex(/^a/),
				n: z.number().positive()}).strict()`,
		},
		{
			name: "TypeBox",
			code: typeBoxPrelude + `const MAX = 2 * 512, T = Type.Object({
				s: Type.String({minLength: 1, maxLength: MAX, pattern: '^a'}),
				n: Type.Number({exclusiveMinimum: 0})}, {additionalProperties: false})`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			object := root(t, kit.Files{"a.ts": test.code}, "T")
			kit.Equal(t, object.Alts()[0].Name, "T")
			kit.Equal(t, object.Alts()[0].Closed, true)
			kit.Equal(t, object.At().Line, 2)

			text := shape.Lookup(object, eventmap.Keys("s"))
			kit.Equal(t, text.Shape.Alts()[0].Limits, shape.Limits{MinLength: "1", MaxLength: "1024", Pattern: "^a"})
			kit.Equal(t, text.At().Line, 3)

			number := shape.Lookup(object, eventmap.Keys("n"))
			kit.Equal(t, number.Shape.Alts()[0].Limits, shape.Limits{Min: "0", AboveMin: true})
			kit.Equal(t, number.At().Line, 4)
		})
	}
}

func TestLimits(t *testing.T) {
	tests := []struct {
		name    string
		prelude string
		schema  string
		want    shape.Limits
	}{
		{
			name:    "gte and lte include their bounds",
			prelude: zodPrelude,
			schema:  `z.number().gte(1).lte(5)`,
			want:    shape.Limits{Min: "1", Max: "5"},
		},
		{
			name:    "gt and lt exclude their bounds",
			prelude: zodPrelude,
			schema:  `z.number().gt(1).lt(5)`,
			want:    shape.Limits{Min: "1", AboveMin: true, Max: "5", BelowMax: true},
		},
		{
			name:    "a looser bound changes nothing",
			prelude: zodPrelude,
			schema:  `z.string().min(3).min(1).max(5).max(9)`,
			want:    shape.Limits{MinLength: "3", MaxLength: "5"},
		},
		{
			name:    "the length of an array",
			prelude: zodPrelude,
			schema:  `z.array(A).length(2)`,
			want:    shape.Limits{MinItems: "2", MaxItems: "2"},
		},
		{
			name:    "a bound that is not known is left out",
			prelude: zodPrelude,
			schema:  `z.email().max(lost)`,
			want:    shape.Limits{Format: "email"},
		},
		{
			name:    "of two equal bounds the exclusive one counts",
			prelude: typeBoxPrelude,
			schema:  `Type.Number({maximum: 5, exclusiveMaximum: 5})`,
			want:    shape.Limits{Max: "5", BelowMax: true},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.ts": test.prelude + "const T = " + test.schema}, "T")
			kit.Equal(t, s.Alts()[0].Limits, test.want)
		})
	}
}

func TestWhetherAnObjectIsClosed(t *testing.T) {
	const shut = `Type.Object({}, {additionalProperties: false})`
	tests := []struct {
		name       string
		prelude    string
		schema     string
		wantClosed bool
	}{
		{name: "zod's default", prelude: zodPrelude, schema: `A`, wantClosed: false},
		{name: "strip undoes strict", prelude: zodPrelude, schema: `A.strict().strip()`, wantClosed: false},
		{name: "extend keeps the policy", prelude: zodPrelude, schema: `A.strict().extend({})`, wantClosed: true},
		{name: "merge drops its own policy", prelude: zodPrelude, schema: `A.strict().merge(A)`, wantClosed: false},
		{name: "merge takes the other's", prelude: zodPrelude, schema: `A.merge(A.strict())`, wantClosed: true},
		{name: "unknown members", prelude: zodPrelude, schema: `z.strictObject({...lost})`, wantClosed: false},
		{name: "Intersect", prelude: typeBoxPrelude, schema: `Type.Intersect([A, ` + shut + `])`, wantClosed: true},
		{name: "Composite", prelude: typeBoxPrelude, schema: `Type.Composite([A, ` + shut + `])`, wantClosed: false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.ts": test.prelude + "const T = " + test.schema}, "T")
			kit.Equal(t, s.Alts()[0].Closed, test.wantClosed)
		})
	}
}

func TestAHelpersObjectIsPlacedWhereItIsUsed(t *testing.T) {
	const code = zodPrelude + `const shut = (p) => z.strictObject(p), tagged = (k) => shut({k: z.literal(k)});
const Named = tagged("a");
const T = z.union([Named,
  shut({k: z.literal("b")})])`

	alts := root(t, kit.Files{"a.ts": code}, "T").Alts()
	kit.Equal(t, alts[0].At.Line, 3)
	kit.Equal(t, alts[1].At.Line, 5)
}
