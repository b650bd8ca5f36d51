//go:build cgo

package code_test

import (
	"testing"

	"evidence/internal/code"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const (
	zodWord = `z.object({type: z.literal("word"), text: z.string()})`
	zodDone = `z.object({type: z.literal("done"), reason: z.string().optional()})`
	zodRest = `z.looseObject({type: z.string()})`
)

func zodUnion(members string) string { return "const T = z.union([" + members + "])" }

func TestAZodSchemaThatReads(t *testing.T) {
	nested := oneOf(variant("item", "item: "+wordOrDone, "size?: integer"), variant("ping"))
	runScenes(t, "t.ts", "events", []scene{
		{
			name: "null is refused unless it is allowed", schema: wordOrDone, source: zodUnion(zodWord + "," + zodDone),
			want: "code-too-strict reason refuses null",
		},
		{
			name: "a variant that is missing", schema: wordOrDone, source: "const T = " + zodWord,
			want: `code-too-strict type refuses the variant "done"`,
		},
		{name: "a catch-all takes any event", schema: wordOrDone, source: zodUnion(zodDone + "," + zodRest)},
		{
			name:   "one with a check takes only the variants that the type does not know",
			schema: nested,
			source: zodUnion(`z.object({type: z.literal("item"), size: z.number(), item: z.union([` + zodWord + `, ` + zodWord + `])}),
				` + zodRest + `.refine(isNew)`),
			want: "code-too-strict size must be there; warning check-partial cannot be checked",
		},
		{
			name:   "a check on a field leaves its type to be judged",
			schema: object("a?: [string, 'null']"),
			source: `const T = z.object({a: z.string().refine(f).optional()})`,
			want:   "code-too-strict a refuses null; warning check-partial a cannot be checked",
		},
		{
			name:   "catch takes anything, and its fields are still looked up",
			schema: object("a?: " + object("x?: string")),
			source: `const T = z.object({a: z.object({x: z.number(), y: z.string()}).catch(null)})`,
			want:   "field-absent a.y is not declared (required)",
		},
		{
			name:   "each value that an enum lacks",
			schema: object("status: {enum: [a, b, c]}"),
			source: `const T = z.object({status: z.enum(["a", "z"])})`,
			want:   `code-too-strict status refuses the value "b"; code-too-strict status refuses the value "c"`,
		},
		{
			name:   "limits, beside a fault inside",
			schema: object("list: {type: array, items: {type: string}}"),
			source: `const T = z.object({list: z.array(z.string().max(3)).min(1)})`,
			want: "code-too-strict list.* refuses some values of the type string; " +
				"code-too-strict list refuses some values of the type array",
		},
		{
			name:   "a strict object",
			schema: with(object("a: string", "b?: string"), "additionalProperties: true"),
			source: `const T = z.strictObject({a: z.string()})`,
			want:   "code-too-strict b refuses the key; code-too-strict {key} refuses the key",
		},
		{
			name:   "a required field that upstream lacks is one cause",
			schema: object("a: string"),
			source: `const T = z.object({b: z.string()})`,
			want:   "field-absent b is not declared (required)",
		},
		{
			name:   "one that only some variants have is too strict",
			schema: wordOrDone,
			source: `const T = z.object({text: z.string()})`,
			want:   "code-too-strict text must be there",
		},
		{
			name:   "a variant that upstream lacks, and not each of its fields",
			schema: wordOrDone,
			source: zodUnion(`z.object({type: z.literal("thought"), idea: z.string()}),` + zodRest),
			want:   `event-absent type has no variant "thought"`,
		},
		{
			name:   "a variant that upstream lacks under a second tag",
			schema: oneOf(variant("system", "step: {const: start}"), variant("ping")),
			source: zodUnion(`z.object({type: z.literal("system"), step: z.literal("start")}),
				z.object({type: z.literal("system"), step: z.literal("retry")}),` + zodRest),
			want: `event-absent step has no variant "retry"`,
		},
		{
			name:   "a field is not excused by one of its name on the same line",
			schema: object("a: "+object("x: string"), "b: "+object("z?: string")),
			source: `const T = z.object({a: z.object({x: z.string(), z: z.string().optional()}), b: z.object({z: z.string().optional()})})`,
			want:   "field-absent a.z is not declared",
		},
		{
			name:   "a field of another variant",
			schema: wordOrDone,
			source: zodUnion(`z.object({type: z.literal("done"), text: z.string().optional()}),` + zodRest),
			want:   "field-absent text is not declared",
		},
		{
			name:   "two members that share the values between them",
			schema: object("a: [string, 'null']"),
			source: zodUnion(`z.object({a: z.string()}), z.object({a: z.null()})`),
		},
		{
			name:   "a value that neither of two members takes",
			schema: object("a: [string, 'null']", "b: [string, 'null']"),
			source: zodUnion(`z.object({a: z.string(), b: z.any()}), z.object({a: z.any(), b: z.string()})`),
			want:   "code-too-strict a refuses null",
		},
		{
			name:   "a value that upstream's constraint rules out is not called refused",
			schema: with(object("a?: string"), "minProperties: 1, additionalProperties: false"),
			source: `const T = z.object({a: z.string()})`,
			want:   "warning check-partial a cannot be checked",
		},
		{
			name:   "two patterns cannot be compared",
			schema: object("id: {type: string, pattern: '^id_[a-z]+$'}"),
			source: `const T = z.object({id: z.string().startsWith("id_")})`,
			want:   "warning check-partial id cannot be checked",
		},
		{
			name:   "a value that upstream gives no type",
			schema: object("a: {}"),
			source: `const T = z.object({a: z.string()})`,
			want:   "warning code-too-strict a needs a type",
		},
		{
			name:   "a plain type checks nothing",
			schema: wordOrDone,
			source: `type T = {type: "word", text: string} | {type: "done", reason?: string}`,
			want:   "warning code-too-strict reason refuses null",
		},
	})
}

func TestATypeScriptTypeThatWrites(t *testing.T) {
	messages := oneOf(object("role: {const: user}", "text: string"), object("role: {const: tool}", "text: string", "id: string"))
	runScenes(t, "t.ts", "request", []scene{
		{
			name:   "each member of a union must be allowed",
			schema: object("a: string", "b: {enum: [x]}", "c: {const: true}"),
			source: `type T = {a: string | number | null, b: "x" | "y", c: boolean}`,
			want:   `type-mismatch a is written as number; type-mismatch a is written as null; value-absent b may not be "y"`,
		},
		{
			name:   "each tag has its own required fields",
			schema: messages,
			source: `type T = {role: "user" | "tool" | "bot", text?: string}`,
			want:   `required-unsent id lacks; value-absent role may not be "bot"; warning code-lossy text can be left out`,
		},
		{
			name:   "what is always written must suit each tag",
			schema: oneOf(variant("a", "x: string", "y: string", "z: "+object()), variant("b", "x: integer", "z: "+object("id: string"))),
			source: `type T = {type: "a" | "b", x: string, y: string, z: {}}`,
			want:   "required-unsent z.id lacks; type-mismatch x is written as string; field-absent y is not declared",
		},
		{
			name:   "what may be left out, or has a member for each tag, need not",
			schema: oneOf(variant("a", "x: string", "y?: string"), variant("b", "x: integer")),
			source: `type T = {type: "a" | "b", x: string | number, y?: string}`,
		},
		{
			name:   "each second tag has its own required fields",
			schema: oneOf(variant("a", "step: {const: start}"), variant("a", "step: {const: stop}", "why: string"), variant("b")),
			source: `type T = {type: "a", step: "start" | "stop"}`,
			want:   "required-unsent why lacks",
		},
		{
			name:   "a tag one level down selects the variant",
			schema: oneOf(object("delta: "+variant("text")), object("delta: "+variant("json"), "id: string")),
			source: `type T = {delta: {type: "json"}}`,
			want:   "required-unsent id lacks",
		},
		{
			name:   "closed variants with no tag must have room for all that is written",
			schema: oneOf(closed(object("a: string")), closed(object("b: string"))),
			source: `type T = {a: string, b: string}`,
			want:   "field-absent b is not declared",
		},
		{
			name:   "the values of a map must suit a required field",
			schema: object("a: "+object("n: integer", "m?: integer"), "b: "+object("text: string")),
			source: `type T = {a: Record<string, string>, b: Record<string, string>}`,
			want:   "type-mismatch a.n is written as string",
		},
		{
			name:   "other keys beside the fields may supply a required one",
			schema: object("a: string", "b: string"),
			source: `type T = {a: string, [key: string]: unknown}`,
			want:   "warning required-unsent b lacks",
		},
		{
			name:   "a tuple of the wrong length",
			schema: object("a: {type: array, minItems: 3}", "b: {type: array, minItems: 2}"),
			source: `type T = {a: [number, number], b: [number, number]}`,
			want:   "type-mismatch a is always past the limits of array",
		},
		{
			name:   "a type from another package",
			schema: object("a: string", "free: object"),
			source: `import {A, Free} from "elsewhere"; type T = {a: A, free: Free}`,
			want:   "warning check-partial a cannot be checked",
		},
	})
}

func TestAPlainTypeInAListLeavesTheOthersEnforced(t *testing.T) {
	upstream := kit.Files{"s.yaml": "$defs: {Root: " + oneOf(variant("word", "text?: string"), variant("done", "id?: string")) + "}"}
	own := kit.Files{"t.ts": `import {z} from "zod"; const A = ` + zodWord + `; type B = {type: "done", id: string}`}
	checked := check(t, upstream, own, "{event_schema: Root, code: {events: [t.ts#A, t.ts#B]}}", "")
	kit.Equal(t, lines(checked.Findings()), "code-too-strict text must be there; warning code-too-strict id must be there")
}

func TestOneUnknownBaseIsOneFinding(t *testing.T) {
	s := scene{
		schema: object("a: "+object("x: string"), "b: "+object("x: string")),
		source: "import {Base} from 'elsewhere'; type T = {a: A, b: B}\n" +
			"interface A extends Base {x: string}\ninterface B extends Base {x: string}",
	}
	checked := s.run(t, "t.ts", "events")
	folded := code.Fold(checked.Findings(), checked)
	kit.Equal(t, len(folded), 1)
	kit.Contains(t, folded[0].Message, "; likewise t.ts:3")
}

func TestOtherLimitsAreAnotherSubject(t *testing.T) {
	subjectWith := func(limit string) string {
		s := scene{schema: object("a: string"), source: "const T = z.object({a: z.string().max(" + limit + ")})"}
		return s.run(t, "t.ts", "events").Findings()[0].Subject
	}
	kit.Equal(t, subjectWith("5") == subjectWith("3"), false)
}

func TestARootThatIsNoType(t *testing.T) {
	for name, row := range map[string]struct{ file, source string }{
		"a TypeScript constant":  {"t.ts", `const T = {a: 1}`},
		"a TypeScript function":  {"t.ts", `function T(text: string) { return text }`},
		"a Python constant":      {"t.py", "T = 5\n"},
		"a Python function":      {"t.py", "def T(text):\n    return text\n"},
		"a class with no fields": {"t.py", "class T:\n    def send(self):\n        pass\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := scene{schema: object("a: string"), source: row.source}
			kit.Equal(t, lines(s.run(t, row.file, "events").Findings()), "input-invalid")
		})
	}
}

func TestOneCauseIsOneFinding(t *testing.T) {
	s := scene{
		schema: oneOf(variant("a", "size?: integer"), variant("b", "size?: integer"), variant("c"), variant("d"), variant("e")),
		source: "const T = z.object({type: z.enum([\"a\", \"b\"]),\n size: z.number(),\n extra: z.string().optional()})",
	}
	checked := s.run(t, "t.ts", "events")
	folded := code.Fold(checked.Findings(), checked)

	var got []finding.Finding
	for _, f := range folded {
		got = append(got, finding.Finding{Message: f.Message, Count: f.Count, At: f.At, Example: f.Example})
	}
	line := func(n int) finding.Place { return finding.Place{File: "t.ts", Line: n} }
	kit.Equal(t, got, []finding.Finding{
		{
			Message: `Root events: the type has no variant whose type is "c"; likewise "d", "e"`,
			Count:   3, At: line(1), Example: `{"type":"c"}`,
		},
		{
			Message: "Root events (type=a): size may be left out, and the type requires it",
			Count:   2, At: line(2), Example: `{"type":"a"}`,
		},
		{Message: "Root events (type=a): upstream declares no field extra", At: line(3)},
	})
}
