package conform_test

import (
	"encoding/json"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// departure is what most tests compare of a [conform.Departure].
type departure struct {
	kind conform.Kind
	text string
}

func summarize(departures []conform.Departure) []departure {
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
			want:   []departure{{conform.Missing, "a is missing, and upstream requires it"}},
		},
		{
			name:   "the root has another type",
			schema: "{type: object}",
			value:  `[]`,
			want:   []departure{{conform.Mistyped, "it is array, and upstream says object"}},
		},
		{
			name:   "null where it is not allowed",
			schema: "{properties: {a: {type: string}}}",
			value:  `{"a": null}`,
			want:   []departure{{conform.Mistyped, "a is null, and upstream says string"}},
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
			want:   []departure{{conform.Mistyped, "it is number, and upstream says integer"}},
		},
		{
			name:   "a constant outside an enum",
			schema: "{enum: [stop, cut]}",
			value:  `"full"`,
			want:   []departure{{conform.Disallowed, "it is full, and upstream allows only stop, cut"}},
		},
		{
			name:   "a number past a limit",
			schema: "{type: integer, maximum: 9}",
			value:  `10`,
			want:   []departure{{conform.Disallowed, "it is above the maximum of 9"}},
		},
		{
			name:   "an array that is too short still has its elements checked",
			schema: "{type: array, minItems: 3, items: {type: string}}",
			value:  `["a", 1]`,
			want: []departure{
				{conform.Disallowed, "it has fewer than 3 items"},
				{conform.Mistyped, "1 is integer, and upstream says string"},
			},
		},
		{
			name:   "a key in a closed object",
			schema: "{properties: {a: {}}, additionalProperties: false}",
			value:  `{"b": 1}`,
			want:   []departure{{conform.Forbidden, "b is there, and upstream allows no other keys"}},
		},
		{
			name:   "undeclared keys come after the fields, in order",
			schema: "{required: [z], properties: {z: {}}}",
			value:  `{"c": 1, "a.b": 1}`,
			want: []departure{
				{conform.Missing, "z is missing, and upstream requires it"},
				{conform.Undeclared, `a\.b is not declared`},
				{conform.Undeclared, "c is not declared"},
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
			want:   []departure{{conform.Mistyped, "b is integer, and upstream says string"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var validator conform.Validator
			kit.Equal(t, summarize(validator.Check(kit.Schema(t, c.schema), kit.ParseJSON(t, c.value))), c.want)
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
			want:     []departure{{conform.Missing, "text is missing, and upstream requires it"}},
		},
		{
			name:     "a tag that no variant has",
			variants: []string{word, ping},
			value:    `{"type": "image"}`,
			want:     []departure{{conform.Untagged, "type is image, which no variant has"}},
		},
		{
			name:     "a tag that is a list",
			variants: []string{word, ping},
			value:    `{"type": ["word"]}`,
			want:     []departure{{conform.Untagged, `type is ["word"], which no variant has`}},
		},
		{
			name:     "no tag, where every variant requires one",
			variants: []string{word, ping},
			value:    `{"text": "a"}`,
			want:     []departure{{conform.Missing, "type is missing, so no variant fits"}},
		},
		{
			name:     "no tag selects the variant that can do without",
			variants: []string{word, tick},
			value:    `{"n": "one"}`,
			want:     []departure{{conform.Mistyped, "n is string, and upstream says integer"}},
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
			want:     []departure{{conform.Undeclared, "type is not declared"}},
		},
		{
			name:     "a fault deep inside counts less than a missing field",
			variants: []string{failure, result},
			value:    `{"result": {"ok": 1}}`,
			want:     []departure{{conform.Mistyped, "result.ok is integer, and upstream says boolean"}},
		},
		{
			name: "a wrong constant counts more than two missing fields",
			variants: []string{
				"{properties: {mode: {enum: [a, b]}}}",
				"{required: [x, y], properties: {mode: {type: string}, x: {}, y: {}}}",
			},
			value: `{"mode": "c"}`,
			want: []departure{
				{conform.Missing, "x is missing, and upstream requires it"},
				{conform.Missing, "y is missing, and upstream requires it"},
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
			want:     []departure{{conform.Missing, "error is missing, and upstream requires it"}},
		},
		{
			name:     "the value's type selects among scalars",
			variants: []string{"{type: string, minLength: 3}", "{type: integer, minimum: 3}"},
			value:    `1`,
			want:     []departure{{conform.Disallowed, "it is below the minimum of 3"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			union := kit.Schema(t, "{anyOf: ["+strings.Join(c.variants, ", ")+"]}")
			var validator conform.Validator
			kit.Equal(t, summarize(validator.Check(union, kit.ParseJSON(t, c.value))), c.want)
		})
	}
}

func TestADepartureHasItsPathValueAndLine(t *testing.T) {
	root := kit.Schema(t, "{properties: {\n  other: {},\n  names: {items: {type: string}}}}")
	var validator conform.Validator

	kit.Equal(t, validator.Check(root, kit.ParseJSON(t, `{"names": ["a", 7]}`)), []conform.Departure{{
		Kind:     conform.Mistyped,
		Path:     eventmap.Keys("names", "1"),
		Says:     "is integer, and upstream says string",
		Value:    json.Number("7"),
		Upstream: shape.Place{Pin: "up", File: "s.yaml", Line: 3},
	}})
}

func TestAReadOnlyFieldIsRequiredOnlyOfReplies(t *testing.T) {
	root := kit.Schema(t, "{required: [id], properties: {id: {type: string, readOnly: true}}}")
	replies := conform.Validator{}
	requests := conform.Validator{Request: true}

	kit.Equal(t, len(replies.Check(root, kit.ParseJSON(t, `{}`))), 1)
	kit.Equal(t, len(requests.Check(root, kit.ParseJSON(t, `{}`))), 0)
}

func TestFaultsLeavesOutUndeclaredKeys(t *testing.T) {
	root := kit.Schema(t, "{properties: {a: {type: string}}}")
	var validator conform.Validator

	faults := validator.Faults(root, kit.ParseJSON(t, `{"a": 1, "b": 1}`))
	kit.Equal(t, summarize(faults), []departure{{conform.Mistyped, "a is integer, and upstream says string"}})
}

func TestAChoiceIsNotCarriedOverToTheNextValue(t *testing.T) {
	root := kit.Schema(t, "{anyOf: [{required: [a], properties: {a: {}}}, {required: [b], properties: {b: {}}}]}")
	var validator conform.Validator

	kit.Equal(t, len(validator.Check(root, kit.ParseJSON(t, `{}`))), 1)
	kit.Equal(t, len(validator.Check(root, kit.ParseJSON(t, `{"b": 1}`))), 0)
}

// Both variants lead to the union again, so there are 2⁶⁰ ways down this value.
func TestNestedUnionsAreNotTriedInEveryCombination(t *testing.T) {
	const depth = 60
	root := kit.Schema(t, `{anyOf: [
  {type: object, properties: {a: {}, next: {$ref: "#/$defs/Root"}}},
  {type: object, properties: {b: {}, next: {$ref: "#/$defs/Root"}}}]}`)
	value := kit.ParseJSON(t, strings.Repeat(`{"next": `, depth)+"1"+strings.Repeat("}", depth))
	var validator conform.Validator

	departures := validator.Check(root, value)
	if len(departures) != 1 {
		t.Fatalf("want one departure, got %v", departures)
	}
	kit.Equal(t, len(departures[0].Path), depth)
}
