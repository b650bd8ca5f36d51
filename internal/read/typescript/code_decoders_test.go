//go:build cgo

package typescript_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// certainty says whether the judge must decide every value for a schema.
type certainty bool

const (
	exact   certainty = true
	guarded certainty = false // it may also say that it cannot tell
)

// decoderCase is a schema that is both read and run.
type decoderCase struct {
	name      string
	schema    string
	certainty certainty
}

// wireValues are given to every schema, under a key. The judge's formats
// are looser than zod's, so no text here is a near miss of one. See the docs.
var wireValues = strings.Fields(`
	null true false 0 1 -1 2 1.5 10 4294967296
	"" "\t" "a" "b" "\ta\t" "A" "abc" "1" "\t12\t" "1.5" "0x1f" "1e3" "Infinity" "true" "YQ==" "me@example.com"
	"2026-01-02" "2026-01-02T03:04:05Z" "2026-01-02T03:04:05.678Z" "2026-01-02T03:04:05+02:00"
	"123e4567-e89b-42d3-a456-426614174000"
	[] [1] [1,1] ["a"] ["1"] ["a",1] ["a",1,2] [null] [[]]
	{} {"a":"a"} {"a":""} {"a":1} {"a":null} {"b":1} {"b":"b"} {"1":1} {"1":"a"} {"a":1,"b":1}
	{"a":"a","b":1} {"a":"a","b":"b"} {"a":"b","b":1} {"a":"a","b":null} {"a":"a","b":1,"c":1}
	{"a":{}} {"a":{"a":"a"}} {"a":{"a":{}}} {"a":{"a":1}} {"a":[{"a":[]}]} {"a":[{"a":1}]}
`)

const zodHelpers = `
const A = z.object({a: z.string()})
const B = z.object({b: z.number()})
const tree = () => z.object({a: z.array(z.lazy(tree))})
const chain = z.lazy(() => z.object({a: chain.optional()}))
let cached
const json = () => (cached ??= z.lazy(() => z.union([
	z.string(), z.number(), z.boolean(), z.null(), z.array(json()), z.record(z.string(), json().optional()),
])))
function fail(text) { if (text !== "a") throw new Error(text) }
`

// zodCases hold for versions 3 and 4.
var zodCases = []decoderCase{
	{"a string", `z.string()`, exact},
	{"a length", `z.string().min(1).max(2)`, exact},
	{"a length from a function", `z.string().max(Math.min(1, 2))`, guarded},
	{"a pattern", `z.string().regex(/^a/i).endsWith("c")`, exact},
	{"an integer", `z.number().int().nonnegative().lt(10)`, exact},
	{"a multiple", `z.number().finite().multipleOf(2)`, exact},
	{"constants", `z.union([z.literal(1), z.literal(null), z.enum(["a", "b"]), z.boolean()])`, exact},
	{"part of an enum", `z.enum(["a", "b", "abc"]).exclude(["a"]).extract(["b"])`, exact},
	{"optional", `z.string().optional()`, exact},
	{"nullable", `z.string().nullable()`, exact},
	{"nullish", `z.string().nullish()`, exact},
	{"anything", `z.any()`, exact},
	{"unknown", `z.unknown()`, exact},
	{"undefined", `z.undefined()`, exact},
	{"a union with undefined", `z.union([z.string(), z.undefined()])`, exact},
	{"never", `z.never().optional()`, exact},
	{"a Date", `z.date().optional()`, exact},
	{"a bigint", `z.bigint()`, exact},
	{"an instance", `z.instanceof(Uint8Array).or(z.string())`, exact},
	{"an instance of Object", `z.instanceof(Object)`, guarded},

	{"a default", `z.string().min(1).default("a")`, exact},
	{"a default that is a list", `z.array(z.string()).default([])`, exact},
	{"a default that is too short", `z.string().min(1).default("")`, guarded},
	{"catch", `z.string().catch("a")`, exact},
	{"catch in an object", `z.object({a: z.enum(["a"]).catch("a"), b: z.number()})`, exact},
	{"a check after catch", `z.string().catch("b").refine(s => s === "a")`, guarded},

	{"a coerced string", `z.coerce.string()`, exact},
	{"a coerced string with a length", `z.coerce.string().min(3)`, guarded},
	{"a coerced boolean", `z.coerce.boolean()`, exact},
	{"a coerced number", `z.coerce.number()`, guarded},
	{"a coerced integer", `z.coerce.number().int().positive()`, guarded},
	{"a number with the option coerce", `z.number({coerce: true}).max(1)`, guarded},
	{"a string with the option coerce", `z.string({coerce: true})`, guarded},
	{"a date with the option coerce", `z.date({coerce: true})`, guarded},
	{"the option coerce, turned off", `z.boolean({coerce: false})`, exact},
	{"a coerced bigint", `z.coerce.bigint()`, guarded},
	{"a coerced date", `z.coerce.date()`, guarded},

	{"a transform", `z.string().transform(s => s.length)`, exact},
	{"a transform of what is optional", `z.string().nullish().transform(String)`, exact},
	{"a transform that catches", `z.string().transform(s => { try { return JSON.parse(s) } catch {} })`, exact},
	{"a transform that parses", `z.string().transform(s => JSON.parse(s))`, guarded},
	{"a transform that calls what throws", `z.string().transform(s => fail(s))`, guarded},
	{"a transform with a context", `z.string().transform((s, c) => c.addIssue({code: "custom"}))`, guarded},
	{"refine", `z.string().refine(s => s === "a")`, guarded},
	{"refine after optional", `z.string().optional().refine(s => s !== undefined)`, guarded},
	{"superRefine", `A.superRefine((v, c) => { if (!v.a) c.addIssue({code: "custom"}) })`, guarded},
	{"custom", `z.custom(v => v === 1)`, guarded},
	{"custom without a check", `z.custom()`, exact},
	{"preprocess", `z.preprocess(v => String(v), z.string().min(2))`, guarded},
	{"trim", `z.string().min(1).trim()`, exact},
	{"a length after trim", `z.string().trim().length(1)`, guarded},

	{"a pipe", `z.string().pipe(z.enum(["a", "b"]))`, exact},
	{"a pipe from anything", `z.unknown().pipe(A)`, exact},
	{"a pipe of what is optional", `z.string().optional().pipe(z.string().min(1))`, exact},
	{"a pipe into anything", `z.string().optional().pipe(z.any())`, exact},
	{"a pipe into a coercion", `z.string().pipe(z.coerce.boolean())`, exact},
	{"a pipe of objects", `A.pipe(z.object({a: z.string().min(1)}))`, exact},
	{"a pipe after keys are stripped", `A.pipe(A.strict())`, guarded},
	{"a pipe to a key that is stripped", `A.pipe(B)`, guarded},
	{"a pipe after a transform", `z.string().transform(s => s.length).pipe(z.literal(1))`, guarded},
	{"a pipe after an inner transform", `z.array(z.string().transform(Number)).pipe(z.array(z.number()))`, guarded},
	{"a pipe after a default", `z.string().default("a").pipe(z.string())`, guarded},

	{"an email address", `z.string().email()`, exact},
	{"a UUID", `z.string().uuid()`, exact},
	{"a date", `z.string().date()`, exact},
	{"a date-time", `z.string().datetime()`, exact},
	{"a date-time with an offset", `z.string().datetime({offset: true})`, exact},
	{"a date-time with a precision", `z.string().datetime({precision: 3})`, guarded},
	{"a format that is not judged", `z.string().ulid()`, guarded},

	{"an object", `A`, exact},
	{"strict", `A.strict()`, exact},
	{"passthrough", `A.strict().passthrough()`, exact},
	{"catchall", `A.catchall(z.number())`, exact},
	{"extend", `A.strict().extend({b: z.number().optional()})`, exact},
	{"merge", `A.merge(B.strict())`, exact},
	{"pick", `A.extend(B.shape).catchall(z.string()).pick({a: true})`, exact},
	{"omit", `A.extend(B.shape).strict().omit({a: true})`, exact},
	{"partial", `A.extend(B.shape).partial({a: true})`, exact},
	{"required", `A.extend(B.shape).partial().required({a: true})`, exact},
	{"required of what is lenient", `z.object({a: z.string().default("a"), b: z.any()}).required()`, guarded},
	{"required of what is nullish", `z.object({a: z.string().nullish()}).required()`, guarded},

	{"a record", `z.record(z.string(), z.number())`, exact},
	{"a record of listed keys", `z.record(z.enum(["a", "b"]), z.number())`, exact},
	{"a record of anything under listed keys", `z.record(z.enum(["a", "b"]), z.any())`, exact},
	{"a record of refined keys", `z.record(z.enum(["a", "b"]).refine(k => k === "a"), z.number())`, guarded},
	{"a record with a pattern", `z.record(z.string().regex(/^a/), z.number())`, exact},
	{"a record of numbered keys", `z.record(z.number(), z.number())`, guarded},
	{"an array", `z.array(z.number()).nonempty().max(1)`, exact},
	{"a tuple", `z.tuple([z.string(), z.number()])`, exact},
	{"a tuple with a rest", `z.tuple([z.string()]).rest(z.number())`, exact},
	{"a tuple with an optional end", `z.tuple([z.string(), z.number().optional()])`, exact},
	{"a tuple that ends in anything", `z.tuple([z.string(), z.any()])`, guarded},

	{"a catch-all member", `z.union([B, A.passthrough().refine(v => v.a !== "a")])`, guarded},
	{"a tag", `z.discriminatedUnion("a", [z.object({a: z.literal("a")}), B.extend({a: z.literal("b")})])`, exact},
	{"a tag with catch", `z.discriminatedUnion("a", [z.object({a: z.literal("a").catch("a")})])`, guarded},
	{"a tag with a default", `z.discriminatedUnion("a", [z.object({a: z.literal("a").default("a")})])`, guarded},

	{"an intersection", `z.intersection(A, B)`, exact},
	{"a record and an object", `z.record(z.string(), z.number()).and(z.object({a: z.number().nullish()}))`, exact},
	{"any JSON and an object", `z.intersection(z.record(z.string(), json().optional()), A)`, exact},
	{"any JSON and a recursive object", `z.intersection(z.record(z.string(), json()), chain)`, exact},
	{"a string and an object", `z.string().and(z.object({}))`, exact},
	{"a check on one side", `z.string().and(z.any().refine(s => s === "a"))`, guarded},
	{"a strict side", `A.strict().and(B)`, guarded},
	{"a side that transforms", `A.and(z.object({a: z.string().transform(s => s.length)}))`, guarded},

	{"recursion through a function", `tree()`, exact},
	{"recursion through a cache", `json()`, exact},
}

var zod4Cases = []decoderCase{
	{"int32", `z.int32()`, exact},
	{"json", `z.json()`, exact},
	{"a list of literals", `z.literal(["a", 1])`, exact},
	{"a strict object", `z.strictObject({a: z.string()})`, exact},
	{"a loose object", `z.looseObject({a: z.string()})`, exact},
	{"a getter", `(() => { const t = z.object({get a() { return t.optional() }}); return t })()`, guarded},
	{"a partial record", `z.partialRecord(z.enum(["a", "b"]), z.number())`, exact},
	{"an ISO date-time", `z.iso.datetime()`, exact},
	{"an ISO time", `z.iso.time()`, guarded},
	{"checks that are limits", `z.string().check(z.minLength(1), z.maxLength(2))`, exact},
	{"a check that is a function", `z.string().check(c => { c.issues.push({code: "custom"}) })`, guarded},
	{"a check that refines", `z.string().check(z.refine(s => s === "a"))`, guarded},
	{"a check after a rewrite", `z.string().check(z.trim(), z.length(1))`, guarded},
	{"lowercase", `z.string().lowercase()`, guarded},
	{"a pipe into a transform", `z.pipe(z.string(), z.transform(s => s.length))`, exact},
	{"prefault", `z.string().min(1).prefault("")`, guarded},
	{"nonoptional", `z.string().optional().nonoptional()`, exact},
	{"stringbool", `z.stringbool()`, guarded},
	{"a template", `z.templateLiteral(["a", z.string()])`, guarded},
	{"xor", `z.xor([A, B])`, guarded},
	{"a codec", `z.codec(z.string(), z.int(), {decode: Number, encode: String})`, guarded},
	{"merge of what is refined", `B.merge(A.refine(v => v.a === "a"))`, guarded},
	{"safeExtend", `A.refine(v => v.a === "a").safeExtend(B.shape)`, guarded},
}

var zodMiniCases = []decoderCase{
	{"wrappers", `z.optional(z.nullable(z.array(z.number())))`, exact},
	{"checks", `z.number().check(z.gte(1), z.multipleOf(2))`, exact},
	{"a default", `z._default(z.string(), "a")`, exact},
	{"catch", `z.catch(z.string(), "a")`, exact},
	{"objects", `z.partial(z.extend(z.strictObject({a: z.string()}), {b: z.number()}), {b: true})`, exact},
	{"a pipe after a transform", `z.pipe(z.pipe(z.string(), z.transform(Number)), z.literal(1))`, guarded},
	{"superRefine", `z.string().check(z.superRefine((s, c) => c.addIssue("no")))`, guarded},
}

const typeBoxHelpers = `
const A = Type.Object({a: Type.String()})
const B = Type.Object({b: Type.Number()})
const Closed = Type.Object({a: Type.String()}, {additionalProperties: false})
`

var typeBoxCases = []decoderCase{
	{"a string", `Type.String({minLength: 1, pattern: "^a"})`, exact},
	{"an integer", `Type.Integer({minimum: 0, exclusiveMaximum: 10})`, exact},
	{"an enum among the options", `Type.String({enum: ["a"]})`, exact},
	{"a format", `Type.String({format: "email"})`, guarded},
	{"options from a function", `Type.String(JSON.parse('{"minLength": 2}'))`, guarded},
	{"options from a method", `Type.String(Object({merge: o => o}).merge({minLength: 2}))`, guarded},
	{"a bound from a function", `Type.Number({maximum: Math.max(1, 2)})`, guarded},
	{"optional", `Type.Optional(Type.Union([Type.Literal("a"), Type.Null()]))`, exact},
	{"a default", `Type.String({default: "a"})`, exact},
	{"anything", `Type.Any()`, exact},
	{"undefined", `Type.Undefined()`, exact},
	{"a union with undefined", `Type.Union([Type.String(), Type.Undefined()])`, exact},
	{"a Date", `Type.Optional(Type.Date())`, exact},
	{"not", `Type.Not(Type.String())`, guarded},
	{"an array", `Type.Array(Type.Number(), {uniqueItems: true, minItems: 1})`, exact},
	{"a tuple", `Type.Tuple([Type.String(), Type.Optional(Type.Number())])`, exact},
	{"a closed object", `Closed`, exact},
	{"other keys", `Type.Object({a: Type.String()}, {additionalProperties: Type.Number()})`, exact},
	{"an option that objects do not have", `Type.Object({a: Type.String()}, {unevaluatedProperties: false})`, exact},
	{"a record", `Type.Record(Type.String(), Type.Number())`, exact},
	{"a record of numbered keys", `Type.Record(Type.Integer(), Type.Number())`, exact},
	{"a closed record", `Type.Record(Type.String({pattern: "^a"}), A, {additionalProperties: false})`, exact},
	{"a record of listed keys", `Type.Record(Type.KeyOf(Type.Composite([A, B])), Type.Number())`, exact},
	{"an intersection", `Type.Intersect([A, B], {unevaluatedProperties: false})`, exact},
	{"an intersection with a closed side", `Type.Intersect([Closed, B])`, guarded},
	{"a composite", `Type.Composite([Closed, B])`, exact},
	{"a composite with other keys", `Type.Composite([Type.Object({}, {additionalProperties: Type.Null()}), B])`, exact},
	{"partial", `Type.Partial(Closed)`, exact},
	{"partial of what counts its keys", `Type.Partial(Type.Object({a: Type.String()}, {minProperties: 1}))`, guarded},
	{"pick", `Type.Pick(Type.Composite([A, B]), ["a"])`, exact},
	{"recursion", `Type.Recursive(Self => Type.Object({a: Type.Array(Self)}))`, exact},
	{"a transform", `Type.Transform(Type.String()).Decode(Number).Encode(String)`, exact},
}

// decoder is a library that runs the cases.
type decoder struct {
	prelude string // imports it, and declares accepts(schema, value) and holder(schema)
	cases   []decoderCase
}

func zodDecoder(module, helpers string, cases []decoderCase) decoder {
	return decoder{cases: cases, prelude: `import * as z from "` + module + `"
		const accepts = (schema, value) => schema.safeParse(value).success
		const holder = key => z.object({key});` + helpers}
}

func TestCodeAcceptsWhatTheDecoderDoes(t *testing.T) {
	modules := kit.NodeModules(t, "zod", "@sinclair/typebox")
	var installed struct{ Version string }
	kit.Check(t, json.Unmarshal([]byte(kit.Read(t, modules, "zod", "package.json")), &installed))
	manifest := fmt.Sprintf(`{"dependencies": {"zod": %q}}`, installed.Version)

	decoders := map[string]decoder{
		"zod 3":    zodDecoder("zod/v3", zodHelpers, zodCases),
		"zod 4":    zodDecoder("zod", zodHelpers, slices.Concat(zodCases, zod4Cases)),
		"zod/mini": zodDecoder("zod/mini", "", zodMiniCases),
		"TypeBox": {cases: typeBoxCases, prelude: `import {Type} from "@sinclair/typebox"
			import {Value} from "@sinclair/typebox/value"
			const accepts = (schema, value) => Value.Check(schema, value)
			const holder = key => Type.Object({key})` + typeBoxHelpers},
	}
	for name, d := range decoders {
		t.Run(name, func(t *testing.T) {
			accepted := d.run(t, modules)
			pinned := rootsOf(kit.Files{"a.mjs": d.program(), "package.json": manifest})
			unpinned := rootsOf(kit.Files{"a.mjs": d.program()})
			for i, c := range d.cases {
				t.Run(c.name, func(t *testing.T) {
					agree(t, pinned(t, i), accepted[i], c.certainty)

					// Where nothing says which version runs, the judge may be less sure, but never wrong.
					agree(t, unpinned(t, i), accepted[i], guarded)
				})
			}
		})
	}
}

// rootsOf returns a function that reads case i from a project with a decoder's program.
func rootsOf(files kit.Files) func(t *testing.T, i int) *shape.Shape {
	file := source.NewWorkTree(kit.Folder(files)).Lookup("a.mjs")
	reader := typescript.NewCode(nil, source.Decodes)
	return func(t *testing.T, i int) *shape.Shape {
		t.Helper()
		found, err := reader.WireType(file, fmt.Sprint("S", i))
		kit.Check(t, err)
		return found.Shape
	}
}

// heldValues is an object without the key, and one with each of the values under it.
func heldValues() []string {
	held := []string{"{}"}
	for _, value := range wireValues {
		held = append(held, `{"key":`+value+`}`)
	}
	return held
}

// program declares each case under a key as S0, S1 and so on, and prints which values each accepts.
func (d decoder) program() string {
	var code strings.Builder
	var names []string
	code.WriteString(d.prelude)
	for i, c := range d.cases {
		names = append(names, fmt.Sprint("S", i))
		fmt.Fprintf(&code, "const S%d = holder(%s);\n", i, c.schema)
	}
	fmt.Fprintf(&code, `const values = [%s]
		function tries(schema, value) { try { return accepts(schema, value) } catch { return false } }
		console.log(JSON.stringify([%s].map(schema => values.map(value => tries(schema, value)))))
	`, strings.Join(heldValues(), ","), strings.Join(names, ","))
	return code.String()
}

// run says, for each case and each of the held values, whether the real library accepts it.
func (d decoder) run(t *testing.T, modules string) [][]bool {
	t.Helper()
	dir := t.TempDir()
	kit.Write(t, dir, kit.Files{"a.mjs": d.program()})
	kit.Check(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))

	var stderr strings.Builder
	node := exec.CommandContext(t.Context(), kit.Program(t, "node"), "a.mjs")
	node.Dir = dir
	node.Env = []string{"PATH=" + os.Getenv("PATH")}
	node.Stderr = &stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}

	var accepted [][]bool
	kit.Check(t, json.Unmarshal(output, &accepted))
	return accepted
}

func agree(t *testing.T, s *shape.Shape, accepted []bool, c certainty) {
	t.Helper()
	for i, value := range heldValues() {
		want := shape.No
		if accepted[i] {
			want = shape.Yes
		}
		got := verdict(t, s, value)
		isExcused := got == shape.CannotTell && c == guarded
		if got != want && !isExcused {
			t.Errorf("%s: the judge says %s, and the library %s", value, got, want)
		}
	}
}
