package shape_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// FuzzPattern holds a pattern as it is given to a map to the judge's own reading of it.
func FuzzPattern(f *testing.F) {
	f.Add(`^(call|item)_[0-9]+x?$`, "call_1")
	f.Add(`^\u00e9\u{1F600}\s[\S.]\cJ[[:alpha:]][^]*.$`, "é")
	f.Add(`(?s)(?!x)\ud800`, "")
	f.Fuzz(func(t *testing.T, pattern, value string) {
		matching := limited(shape.String, shape.Limits{Pattern: pattern})
		verdict := shape.Judge{}.Validate(matching, value).Verdict()
		isReadable := pattern == "" || shape.GoPattern(pattern) != ""
		kit.Equal(t, verdict != shape.CannotTell, isReadable)

		if fit := (shape.Judge{}).Fits(text, matching); fit.Holds() && verdict != shape.Yes {
			t.Errorf("every text is said to match %q, and %q does not", pattern, value)
		}
	})
}

func FuzzRoute(f *testing.F) {
	f.Add(" get  /runs/{id}/:step ")
	f.Add("Text/Event-Stream; charset=utf-8")
	f.Fuzz(func(t *testing.T, typed string) {
		shape.StreamOf(typed)
		shape.ParseTypedRoute(typed)
		route, ok := shape.ParseRoute(typed)
		if !ok {
			return
		}
		again, _ := shape.ParseRoute(route.String())
		kit.Equal(t, again.Key(), route.Key())
	})
}

// FuzzJudge puts any two schemas and any value to the judge, whose answers must agree with each other.
func FuzzJudge(f *testing.F) {
	f.Add(`{type: integer, minimum: 1, maximum: 9, multipleOf: 1.5}`, `{type: number, exclusiveMaximum: 1e2}`, `3`)
	f.Add(`{items: {enum: [a, 1]}, uniqueItems: true, minItems: 2}`, `{contains: {const: 1}}`, `["a", 1]`)
	f.Add(
		`{oneOf: [{required: [k], properties: {k: {const: a}, next: {$ref: '#/$defs/Root'}}}, {type: string}]}`,
		`{if: {required: [k]}, then: {propertyNames: {pattern: ^k}}, unevaluatedProperties: {not: {type: "null"}}}`,
		`{"k": "a", "next": "b"}`,
	)
	f.Fuzz(func(t *testing.T, first, second, frame string) {
		read := func(schema string) (*shape.Shape, error) {
			return kit.Library(kit.Files{"s.yaml": "$defs: {Root: " + schema + "}"}).Root("up", "Root")
		}
		a, firstErr := read(first)
		b, secondErr := read(second)
		value, frameErr := eventmap.ParseJSON([]byte(frame))
		if firstErr != nil || secondErr != nil || frameErr != nil {
			return
		}

		var judge shape.Judge
		inA := judge.Validate(a, value).Verdict()
		inB := judge.Validate(b, value).Verdict()
		if judge.Fits(a, b).Holds() && inA == shape.Yes && inB == shape.No {
			t.Errorf("%s refutes that the first fits the second", doc.Compact(value))
		}
		if judge.Disjoint(a, b) && min(inA, inB) == shape.Yes {
			t.Errorf("%s fits both, which are said to be disjoint", doc.Compact(value))
		}
	})
}
