package schema_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestAPropertyHasTheMarksOfEveryValue(t *testing.T) {
	cases := []struct {
		name, property string
		marked         bool
	}{
		{"its own", "*marked", true},
		{"by a reference", "{$ref: '#/$defs/Marked'}", true},
		{"halfway along references", "{$ref: '#/$defs/Halfway'}", true},
		{"under allOf", "{allOf: [{type: string}, {$ref: '#/$defs/Marked'}]}", true},
		{"beside null", "{anyOf: [{type: 'null'}, {$ref: '#/$defs/Marked'}]}", true},
		{"in one variant of two", "{oneOf: [{$ref: '#/$defs/Marked'}, {type: integer}]}", false},
		{"only null", "{oneOf: [{type: 'null'}]}", false},
		{"on its elements", "{items: *marked}", false},
		{"switched off", "{readOnly: false, writeOnly: false, deprecated: false}", false},
		{"a loop", "{$ref: '#/$defs/Loop'}", false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s, err := kit.Library(kit.Files{"s.yaml": `
$defs:
  Marked: &marked {type: string, readOnly: true, writeOnly: true, deprecated: true}
  Halfway: {$ref: '#/$defs/Plain', readOnly: true, writeOnly: true, deprecated: true}
  Plain: {type: string}
  Loop: {allOf: [{$ref: '#/$defs/Loop'}]}
  Owner: {properties: {a: ` + c.property + `}}
`}).Root("up", "Owner")
			kit.Check(t, err)
			a, _ := s.Objects()[0].Field("a")
			kit.Equal(t, []bool{a.ReadOnly, a.WriteOnly, a.Deprecated}, []bool{c.marked, c.marked, c.marked})
		})
	}
}
