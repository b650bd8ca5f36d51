package survey_test

import (
	"testing"

	"evidence/internal/shape/survey"
	kit "evidence/internal/testkit"
)

func TestFields(t *testing.T) {
	const self = "{$ref: '#/$defs/Root'}"
	for _, c := range []struct {
		name, schema string
		want         []string
	}{
		{
			name: "a field is required only if every variant requires it",
			schema: "{oneOf: [{required: [a, b], properties: {a: {type: string}, b: {type: string}}}," +
				" {required: [a], properties: {a: {type: integer}, never: false}}, {type: 'null'}]}",
			want: []string{"a integer|string, required", "b string"},
		},
		{
			name: "likewise its marks",
			schema: "{oneOf: [{properties: {a: {readOnly: true, deprecated: true}, b: {writeOnly: true}}}," +
				" {properties: {a: {readOnly: true}, c: {deprecated: true}}}]}",
			want: []string{"a any, read-only", "b any, write-only", "c any, deprecated"},
		},
		{
			name:   "a union is not entered inside itself",
			schema: "{oneOf: [{properties: {a: " + self + "}}, {properties: {a: " + self + ", b: " + self + "}}]}",
			want:   []string{"a object", "b object"},
		},
		{
			name:   "nor is an object where it may be null",
			schema: "{properties: {next: {anyOf: [" + self + ", {type: 'null'}]}}}",
			want:   []string{"next object|null"},
		},
		{
			name:   "one object or a list of them is no recursion",
			schema: "{oneOf: [&one {properties: {a: {type: string}}}, {items: *one}]}",
			want:   []string{"a string", "*.a string"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var rows []string
			for _, field := range survey.Fields(kit.Schema(t, c.schema), survey.Nested) {
				rows = append(rows, field.Wire+" "+field.Kind())
			}
			kit.Equal(t, rows, c.want)
		})
	}
}

func TestARecordWithATaggedFieldIsOneEvent(t *testing.T) {
	record := kit.Schema(t, "{required: [choice], properties: {choice: {oneOf: "+
		"[{enum: [auto]}, {properties: {type: {const: a}}}, {properties: {type: {const: b}}}]}}}")
	kit.Equal(t, len(survey.Events(record)), 1)
	kit.Equal(t, survey.Fields(record, survey.Nested)[0].Remark(), "one of choice.type=a, b")
}
