package schema_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// spelling is one way to write a schema. The test puts it at #/properties/v.
type spelling struct{ name, schema string }

// meanings each have the spellings that must be read as one shape.
var meanings = []struct {
	name      string
	want      string
	spellings []spelling
}{
	{
		name: "a nullable enum",
		want: `"a" | "b" | null`,
		spellings: []spelling{
			{"nullable", `{type: string, enum: [a, b], nullable: true}`},
			{"nullable beside a reference", `{$ref: "#/$defs/AB", nullable: true}`},
			{"null only among the types", `{type: [string, "null"], enum: [a, b]}`},
			{"null without quotes", `{type: [string, null], enum: [a, b, null]}`},
			{"anyOf", `{anyOf: [{$ref: "#/$defs/AB"}, {type: "null"}]}`},
			{"nullable in an allOf", `{allOf: [{$ref: "#/$defs/AB"}, {nullable: true}]}`},
			{"oneOf constants", `{oneOf: [{const: a}, {const: b}, {const: null}]}`},
		},
	},
	{
		name: "an object",
		want: `{x: string, y?: integer}`,
		spellings: []spelling{
			{"plain", `{type: object, required: [x], properties: {x: {type: string}, y: {type: integer}}}`},
			{"with no type", `{required: [x], properties: {x: {type: string}, y: {type: integer}}}`},
			{"allOf", `{allOf: [{$ref: "#/$defs/Base"}, {required: [x], properties: {y: {type: integer}}}]}`},
			{
				"required before it is declared",
				`{allOf: [{required: [x]}, {properties: {y: {type: integer}}}, {$ref: "#/$defs/Base"}]}`,
			},
			{
				"keywords beside a reference",
				`{$ref: "#/$defs/Base", required: [x], properties: {y: {type: number, allOf: [{type: integer}]}}}`,
			},
			{"a YAML merge", `{<<: {required: [x]}, properties: {x: {type: string}, y: {type: integer}}}`},
		},
	},
	{
		name: "a constant",
		want: `"a"`,
		spellings: []spelling{
			{"narrowed from an enum", `{const: a, allOf: [{$ref: "#/$defs/AB"}]}`},
		},
	},
	{
		name: "fields",
		want: `{items?: [string], type?: integer}`,
		spellings: []spelling{
			{"named like keywords", `{properties: {type: {type: integer}, items: {items: {type: string}}}}`},
		},
	},
	{
		name: "an integer",
		want: `integer`,
		spellings: []spelling{
			{"with bounds past 64 bits", `{type: integer, minimum: -9223372036854776000, maximum: 18446744073709551616}`},
		},
	},
	{
		name: "strings",
		want: `"2025-06-18" | "n" | "on" | "y"`,
		spellings: []spelling{
			{"that older YAML takes for booleans and dates", `{enum: [y, n, on, 2025-06-18]}`},
		},
	},
	{
		name: "a string",
		want: `"2.0"`,
		spellings: []spelling{
			{"that looks like a number", `{type: string, enum: [2.0]}`},
		},
	},
	{
		name: "a map",
		want: `{*: integer}`,
		spellings: []spelling{
			{"additionalProperties", `{additionalProperties: {type: integer}}`},
		},
	},
	{
		name: "a map with keys of one form",
		want: `{/^.*$/: integer}`,
		spellings: []spelling{
			{"patternProperties", `{patternProperties: {"^.*$": {type: integer}}, additionalProperties: false}`},
		},
	},
	{
		name: "recursion",
		want: `{next?: …}`,
		spellings: []spelling{
			{"a pointer", `{properties: {next: {$ref: "#/properties/v"}}}`},
			{"a recursive anchor", `{$recursiveAnchor: true, properties: {next: {$recursiveRef: "#"}}}`},
			{"an anchor", `{$anchor: me, properties: {next: {$ref: "#me"}}}`},
			{"a dynamic anchor", `{$dynamicAnchor: me, properties: {next: {$dynamicRef: "#me"}}}`},
			{"an id of draft 4", `{id: "#me", properties: {next: {$ref: "#me"}}}`},
		},
	},
	{
		name: "a conditional field",
		want: `{a?: string, b?: unknown}`,
		spellings: []spelling{
			{"if and then", `{
				properties: {a: {type: string}},
				if: {required: [a]},
				then: {required: [b], properties: {b: {type: string}}}}`},
		},
	},
	{
		name: "a union",
		want: `number | string`,
		spellings: []spelling{
			{"that holds itself", `{anyOf: [{type: string}, {anyOf: [{type: number}, {$ref: "#/properties/v"}]}]}`},
		},
	},
	{
		name: "two variants",
		want: `{k: "a", p?: any} | {k: "a", q?: any}`,
		spellings: []spelling{
			{"with one tag", `{oneOf: [
				{required: [k], properties: {k: {const: a}, p: {}}},
				{required: [k], properties: {k: {enum: [a]}, q: true}}]}`},
		},
	},
}

func TestEachSpellingReadsAsMeant(t *testing.T) {
	const defs = "$defs: {AB: {enum: [a, b]}, Base: {properties: {x: {type: string}}}}"
	for _, meaning := range meanings {
		for _, spelling := range meaning.spellings {
			t.Run(meaning.name+"/"+spelling.name, func(t *testing.T) {
				text := "properties: {v: " + spelling.schema + "}\n" + defs
				s, err := kit.Library(kit.Files{"s.yaml": text}).Root("up", "s.yaml#")
				kit.Check(t, err)
				kit.Equal(t, kit.Sketch(shape.Lookup(s, eventmap.Keys("v")).Shape), meaning.want)
			})
		}
	}
}
