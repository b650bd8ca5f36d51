package suite

import (
	"cmp"
	"testing"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestFillMakesTheBlandestValidValue(t *testing.T) {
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
			var s sampler
			root := kit.Schema(t, c.schema)

			filled := s.fill(root, kit.ParseJSON(t, c.given), noWord)
			kit.Equal(t, filled, kit.ParseJSON(t, c.want))
			kit.Equal(t, len(s.validator.Faults(root, filled)), 0)
		})
	}
}

func TestFillGivesUpOnAShapeThatRequiresItself(t *testing.T) {
	var s sampler
	root := kit.Schema(t, `{oneOf: [
  {required: [a], properties: {a: {$ref: "#/$defs/Root"}}},
  {required: [b], properties: {b: {$ref: "#/$defs/Root"}}}]}`)

	kit.Equal(t, s.fill(root, nil, noWord), nil)
}

func TestFillLeavesReadOnlyFieldsOutOfRequests(t *testing.T) {
	root := kit.Schema(t, "{required: [id], properties: {id: {type: string, readOnly: true}}}")
	replies := sampler{}
	requests := sampler{validator: conform.Validator{Request: true}}

	kit.Equal(t, doc.Compact(replies.fill(root, nil, noWord)), `{"id":""}`)
	kit.Equal(t, doc.Compact(requests.fill(root, nil, noWord)), `{}`)
}

func TestASampleIsDistinctiveAndValidOnBothSides(t *testing.T) {
	for _, c := range []struct {
		name          string
		conversion    eventmap.Conversion
		wire          string     // a schema
		canonical     shape.Type // if it is not any
		wantWire      string
		wantCanonical string // if it is not wantWire
	}{
		{name: "a text has the field's name", wire: "{type: string}", wantWire: `"sample tag é"`},
		{name: "a number is not small", wire: "{type: integer}", wantWire: `19`},
		{name: "a boolean is true", wire: "{type: boolean}", wantWire: `true`},
		{name: "it is never null", wire: "{type: ['null', boolean]}", wantWire: `true`},
		{name: "it is never empty", wire: "{enum: ['', stop]}", wantWire: `"stop"`},
		{name: "the wire's limit", wire: "{type: integer, maximum: 2}", wantWire: `1`},
		{name: "the type that both have", wire: "{type: [string, integer]}", canonical: shape.Integer, wantWire: `19`},
		{name: "a free-form object", wire: "{type: object}", wantWire: `{"sample": ["tag"]}`},
		{
			name:     "an object gets one optional field that no other binding writes",
			wire:     "{properties: {taken: {type: integer}, a: {type: integer}, b: {type: integer}}}",
			wantWire: `{"a": 19}`,
		},
		{
			name:     "an array has two elements",
			wire:     "{type: array, items: {type: string}}",
			wantWire: `["sample tag é", "sample tag two é"]`,
		},
		{
			name:     "an array that takes only one",
			wire:     "{type: array, maxItems: 1, items: {type: string}}",
			wantWire: `["sample tag é"]`,
		},
		{
			name:          "a value that is renamed comes first",
			conversion:    eventmap.Conversion{Values: []eventmap.Pair{{Wire: "cut", Canonical: "length"}}},
			wire:          "{enum: [stop, cut]}",
			canonical:     shape.String,
			wantWire:      `"cut"`,
			wantCanonical: `"length"`,
		},
		{
			name:          "JSON in a text",
			conversion:    eventmap.Conversion{Codec: "json"},
			wire:          "{type: string}",
			wantWire:      `"{\"sample\":[\"tag\"]}"`,
			wantCanonical: `{"sample": ["tag"]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := sampler{reserved: map[string]bool{"taken": true}}
			field := eventmap.Field{Name: "tag", Conversion: c.conversion}
			want := fieldSample{wire: kit.ParseJSON(t, c.wantWire), canonical: kit.ParseJSON(t, c.wantWire)}
			if c.wantCanonical != "" {
				want.canonical = kit.ParseJSON(t, c.wantCanonical)
			}
			canonical := shape.Plain(cmp.Or(c.canonical, shape.Any), shape.Place{})

			got, ok := s.sample(field, kit.Schema(t, c.wire), canonical)
			kit.Equal(t, ok, true)
			kit.Equal(t, got, want)
		})
	}
}

func TestALargeSample(t *testing.T) {
	for _, c := range []struct{ name, wire, want string }{
		{"in an integer", "{type: integer}", `9007199254740993`},
		{"inside an object", "{type: object}", `{"sample": 9007199254740993}`},
		{"not past a maximum", "{type: integer, maximum: 100}", `null`},
		{"not in a text", "{type: string}", `null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var s sampler
			want := kit.ParseJSON(t, c.want)

			got, ok := s.largeSample(eventmap.Field{Name: "n"}, kit.Schema(t, c.wire), shape.Plain(shape.Any, shape.Place{}))
			kit.Equal(t, got.wire, want)
			kit.Equal(t, ok, want != nil)
		})
	}
}
