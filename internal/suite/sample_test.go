package suite

import (
	"cmp"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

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
