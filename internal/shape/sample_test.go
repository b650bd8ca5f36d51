package shape_test

import (
	"testing"

	"evidence/internal/doc"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestCompleteMakesTheBlandestValidValue(t *testing.T) {
	const (
		ping = "{required: [type], properties: {type: {const: ping}}}"
		word = "{required: [type, n], properties: {type: {const: word}, n: {type: integer}, note: {type: string}}}"
	)
	for _, c := range []struct{ name, schema, given, want string }{
		{"a string", "{type: string}", `null`, `""`},
		{"a boolean", "{type: boolean}", `null`, `false`},
		{"null where it is allowed", "{type: [string, 'null']}", `null`, `null`},
		{"the first constant", "{enum: [stop, cut]}", `null`, `"stop"`},
		{"a minimum", "{type: integer, minimum: 5}", `null`, `5`},
		{"an exclusive minimum", "{type: integer, exclusiveMinimum: 5}", `null`, `6`},
		{"an exclusive maximum", "{type: integer, exclusiveMaximum: -5}", `null`, `-6`},
		{"between two exclusive bounds", "{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}", `null`, `0.5`},
		{"a minimum length", "{type: string, minLength: 3}", `null`, `"xxx"`},
		{"a format", "{type: string, format: date}", `null`, `"2026-01-02"`},
		{"a pattern", "{type: string, pattern: '^(call|item)_[0-9]+x?$'}", `null`, `"call_9"`},
		{"a pattern with classes and a count", "{type: string, pattern: '^[0-9a-fx-z]{2}[b-d].$'}", `null`, `"aaba"`},
		{"a minimum of elements", "{type: array, minItems: 2, items: {type: integer}}", `[7]`, `[7, 0]`},
		{"only the required fields", word, `null`, `{"type": "word", "n": 0}`},
		{"the variant of a given tag", "{oneOf: [" + ping + ", " + word + "]}", `{"type": "word"}`,
			`{"type": "word", "n": 0}`},
		{"the variant that declares a given key", "{oneOf: [" + ping + ", " + word + "]}", `{"note": "a"}`,
			`{"type": "word", "n": 0, "note": "a"}`},
		{"the first variant, if none declares a given key", "{oneOf: [" + ping + ", " + word + "]}", `{"x": 1}`,
			`{"type": "ping", "x": 1}`},
		{"a way out of a recursive shape", `{anyOf: [{required: [a], properties: {a: {$ref: "#/$defs/Root"}}},
  {type: boolean}]}`, `{}`, `{"a": false}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var s shape.Sampler
			root := kit.Schema(t, c.schema)

			filled := s.Complete(root, kit.ParseJSON(t, c.given))
			kit.Equal(t, filled, kit.ParseJSON(t, c.want))
			kit.Equal(t, len(shape.Judge{}.Validate(root, filled).Faults()), 0)
		})
	}
}

func TestCompleteGivesUpOnAShapeThatRequiresItself(t *testing.T) {
	var s shape.Sampler
	root := kit.Schema(t, `{oneOf: [
  {required: [a], properties: {a: {$ref: "#/$defs/Root"}}},
  {required: [b], properties: {b: {$ref: "#/$defs/Root"}}}]}`)

	kit.Equal(t, s.Complete(root, nil), nil)
}

func TestCompleteLeavesReadOnlyFieldsOutOfRequests(t *testing.T) {
	root := kit.Schema(t, "{required: [id], properties: {id: {type: string, readOnly: true}}}")
	replies := shape.Sampler{}
	requests := shape.Sampler{Request: true}

	kit.Equal(t, doc.Compact(replies.Complete(root, nil)), `{"id":""}`)
	kit.Equal(t, doc.Compact(requests.Complete(root, nil)), `{}`)
}
