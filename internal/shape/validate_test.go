package shape_test

import (
	"encoding/json"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// departure is what most tests compare of a [shape.Departure].
type departure struct {
	kind shape.DepartureKind
	text string
}

func summarize(departures []shape.Departure) []departure {
	var summary []departure
	for _, d := range departures {
		summary = append(summary, departure{d.Kind, d.String()})
	}
	return summary
}

func TestKindsOfDeparture(t *testing.T) {
	for _, c := range []struct {
		name, schema, value string
		want                []departure
	}{
		{
			name:   "a value that fits",
			schema: "{required: [a], properties: {a: {type: string}, b: {type: integer}}}",
			value:  `{"a": "x"}`,
		},
		{
			name:   "a required field is missing",
			schema: "{required: [a], properties: {a: {type: string}}}",
			value:  `{}`,
			want:   []departure{{shape.Missing, "a is missing, and upstream requires it"}},
		},
		{
			name:   "the root has another type",
			schema: "{type: object}",
			value:  `[]`,
			want:   []departure{{shape.Mistyped, "it is array, and upstream says object"}},
		},
		{
			name:   "null where it is not allowed",
			schema: "{properties: {a: {type: string}}}",
			value:  `{"a": null}`,
			want:   []departure{{shape.Mistyped, "a is null, and upstream says string"}},
		},
		{
			name:   "an integer is a number",
			schema: "{type: number}",
			value:  `3`,
		},
		{
			name:   "a fraction is not an integer",
			schema: "{type: integer}",
			value:  `1.5`,
			want:   []departure{{shape.Mistyped, "it is number, and upstream says integer"}},
		},
		{
			name:   "a constant outside an enum",
			schema: "{enum: [stop, cut]}",
			value:  `"full"`,
			want:   []departure{{shape.Disallowed, "it is full, and upstream allows only stop, cut"}},
		},
		{
			name:   "a number past a limit",
			schema: "{type: integer, maximum: 9}",
			value:  `10`,
			want:   []departure{{shape.Disallowed, "it is above the maximum of 9"}},
		},
		{
			name:   "an array that is too short still has its elements checked",
			schema: "{type: array, minItems: 3, items: {type: string}}",
			value:  `["a", 1]`,
			want: []departure{
				{shape.Disallowed, "it has fewer than 3 items"},
				{shape.Mistyped, "1 is integer, and upstream says string"},
			},
		},
		{
			name:   "a key in a closed object",
			schema: "{properties: {a: {}}, additionalProperties: false}",
			value:  `{"b": 1}`,
			want:   []departure{{shape.Forbidden, "b is there, and upstream allows no other keys"}},
		},
		{
			name:   "undeclared keys come after the fields, in order",
			schema: "{required: [z], properties: {z: {}}}",
			value:  `{"c": 1, "a.b": 1}`,
			want: []departure{
				{shape.Missing, "z is missing, and upstream requires it"},
				{shape.Undeclared, `a\.b is not declared`},
				{shape.Undeclared, "c is not declared"},
			},
		},
		{
			name:   "a free-form object takes any key",
			schema: "{type: object}",
			value:  `{"b": 1}`,
		},
		{
			name:   "the values of a map have a shape",
			schema: "{type: object, additionalProperties: {type: string}}",
			value:  `{"a": "x", "b": 1}`,
			want:   []departure{{shape.Mistyped, "b is integer, and upstream says string"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var judge shape.Judge
			kit.Equal(t, summarize(judge.Validate(kit.Schema(t, c.schema), kit.ParseJSON(t, c.value))), c.want)
		})
	}
}

func TestChoosingAVariant(t *testing.T) {
	const (
		word = "{required: [type, text], properties: {type: {const: word}, text: {type: string}}}"
		ping = "{required: [type], properties: {type: {const: ping}}}"
		// Its tag may be left out.
		tick    = "{properties: {type: {const: tick}, n: {type: integer}}}"
		result  = "{required: [result], properties: {result: {properties: {ok: {type: boolean}}}}}"
		failure = "{required: [error], properties: {error: {type: string}}}"
	)
	for _, c := range []struct {
		name     string
		variants []string
		value    string
		want     []departure
	}{
		{
			name:     "the tag selects its variant, though another would fit better",
			variants: []string{ping, word},
			value:    `{"type": "word"}`,
			want:     []departure{{shape.Missing, "text is missing, and upstream requires it"}},
		},
		{
			name:     "a tag that no variant has",
			variants: []string{word, ping},
			value:    `{"type": "image"}`,
			want:     []departure{{shape.Untagged, "type is image, which no variant has"}},
		},
		{
			name:     "a tag that is a list",
			variants: []string{word, ping},
			value:    `{"type": ["word"]}`,
			want:     []departure{{shape.Untagged, `type is ["word"], which no variant has`}},
		},
		{
			name:     "no tag, where every variant requires one",
			variants: []string{word, ping},
			value:    `{"text": "a"}`,
			want:     []departure{{shape.Missing, "type is missing, so no variant fits"}},
		},
		{
			name:     "no tag selects the variant that can do without",
			variants: []string{word, tick},
			value:    `{"n": "one"}`,
			want:     []departure{{shape.Mistyped, "n is string, and upstream says integer"}},
		},
		{
			name:     "no tag selects an untagged variant",
			variants: []string{word, ping, failure},
			value:    `{"error": "busy"}`,
		},
		{
			name:     "an unknown tag falls to an untagged variant",
			variants: []string{word, ping, failure},
			value:    `{"type": "image", "error": "busy"}`,
			want:     []departure{{shape.Undeclared, "type is not declared"}},
		},
		{
			name:     "a fault deep inside counts less than a missing field",
			variants: []string{failure, result},
			value:    `{"result": {"ok": 1}}`,
			want:     []departure{{shape.Mistyped, "result.ok is integer, and upstream says boolean"}},
		},
		{
			name: "a wrong constant counts more than two missing fields",
			variants: []string{
				"{properties: {mode: {enum: [a, b]}}}",
				"{required: [x, y], properties: {mode: {type: string}, x: {}, y: {}}}",
			},
			value: `{"mode": "c"}`,
			want: []departure{
				{shape.Missing, "x is missing, and upstream requires it"},
				{shape.Missing, "y is missing, and upstream requires it"},
			},
		},
		{
			name:     "a variant that declares a key beats one that lets it through",
			variants: []string{"{properties: {a: {}}}", "{properties: {b: {}}}"},
			value:    `{"b": 1}`,
		},
		{
			name:     "the first variant wins a tie",
			variants: []string{failure, result},
			value:    `{}`,
			want:     []departure{{shape.Missing, "error is missing, and upstream requires it"}},
		},
		{
			name:     "the value's type selects among scalars",
			variants: []string{"{type: string, minLength: 3}", "{type: integer, minimum: 3}"},
			value:    `1`,
			want:     []departure{{shape.Disallowed, "it is below the minimum of 3"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			union := kit.Schema(t, "{anyOf: ["+strings.Join(c.variants, ", ")+"]}")
			var judge shape.Judge
			kit.Equal(t, summarize(judge.Validate(union, kit.ParseJSON(t, c.value))), c.want)
		})
	}
}

func TestADepartureHasItsPathValueAndLine(t *testing.T) {
	root := kit.Schema(t, "{properties: {\n  other: {},\n  names: {items: {type: string}}}}")
	var judge shape.Judge

	departures := judge.Validate(root, kit.ParseJSON(t, `{"names": ["a", 7]}`))
	kit.Equal(t, summarize(departures), []departure{{shape.Mistyped, "names.1 is integer, and upstream says string"}})
	kit.Equal(t, departures[0].Path, eventmap.Keys("names", "1"))
	kit.Equal[any](t, departures[0].Value, json.Number("7"))
	kit.Equal(t, departures[0].Upstream, shape.Place{Pin: "up", File: "s.yaml", Line: 3})
}

func TestAReadOnlyFieldIsRequiredOnlyOfReplies(t *testing.T) {
	root := kit.Schema(t, "{required: [id], properties: {id: {type: string, readOnly: true}}}")
	replies := shape.Judge{}
	requests := shape.Judge{Request: true}

	kit.Equal(t, len(replies.Validate(root, kit.ParseJSON(t, `{}`))), 1)
	kit.Equal(t, len(requests.Validate(root, kit.ParseJSON(t, `{}`))), 0)
}

func TestFaultsLeavesOutUndeclaredKeys(t *testing.T) {
	root := kit.Schema(t, "{properties: {a: {type: string}}}")
	var judge shape.Judge

	faults := judge.Validate(root, kit.ParseJSON(t, `{"a": 1, "b": 1}`)).Faults()
	kit.Equal(t, summarize(faults), []departure{{shape.Mistyped, "a is integer, and upstream says string"}})
}

// Both variants lead to the union again, so there are 2⁶⁰ ways down this value.
func TestNestedUnionsAreNotTriedInEveryCombination(t *testing.T) {
	const depth = 60
	root := kit.Schema(t, `{anyOf: [
  {type: object, properties: {a: {}, next: {$ref: "#/$defs/Root"}}},
  {type: object, properties: {b: {}, next: {$ref: "#/$defs/Root"}}}]}`)
	value := kit.ParseJSON(t, strings.Repeat(`{"next": `, depth)+"1"+strings.Repeat("}", depth))
	var judge shape.Judge

	departures := judge.Validate(root, value)
	if len(departures) != 1 {
		t.Fatalf("want one departure, got %v", departures)
	}
	kit.Equal(t, len(departures[0].Path), depth)
}
