package shape_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// grammar is a union of the given variants and of some operators, each of which holds
// the operand under a key of its own. The union itself is #/$defs/Root.
func grammar(t *testing.T, operators int, operand string, others ...string) *shape.Shape {
	variants := others
	for i := range operators {
		variants = append(variants, fmt.Sprintf("{required: [op%d], properties: {op%d: %s}}", i, i, operand))
	}
	return kit.Schema(t, "{oneOf: ["+strings.Join(variants, ", ")+"]}")
}

func TestSplittingARecursiveUnionTakesLinearWork(t *testing.T) {
	const self = "{$ref: '#/$defs/Root'}"
	tagged := []string{"{properties: {kind: {const: a}}}", "{properties: {kind: {const: b}}}"}
	for _, c := range []struct {
		name, operand string
		others        []string
	}{
		{name: "with no tags", operand: self},
		{name: "with an operand that may be null", operand: "{anyOf: [" + self + ", {type: 'null'}]}"},
		{name: "beside tagged variants", operand: self, others: tagged},
	} {
		t.Run(c.name, func(t *testing.T) {
			const operators = 150
			root := grammar(t, operators, c.operand, c.others...)
			kit.Equal(t, len(shape.Events(root)), operators+len(c.others))

			allocations := testing.AllocsPerRun(1, func() { shape.Events(root) })
			if each := allocations / operators; each > 100 {
				t.Errorf("%.0f allocations for each variant", each)
			}
		})
	}
}

func TestEnvelopesMayShareAPayload(t *testing.T) {
	payloads := kinds("x", "y")
	root := shape.Union(object(required("a", payloads)), object(required("b", payloads)))
	var tags []string
	for _, event := range shape.Events(root) {
		tags = append(tags, fmt.Sprint(event.Tags))
	}
	kit.Equal(t, tags, []string{"[a.kind=x]", "[a.kind=y]", "[b.kind=x]", "[b.kind=y]"})
}

func TestOnlyAPlainEnvelopeIsSplitForPeople(t *testing.T) {
	payload := required("choice", kinds("x", "y"))
	many := []shape.Field{payload}
	for i := range 8 {
		many = append(many, optional(fmt.Sprint("f", i), text))
	}
	for _, c := range []struct {
		name string
		root *shape.Shape
		want int
	}{
		{"an envelope", object(required("id", text), payload), 2},
		{"a field that may be text", object(required("choice", shape.Union(payload.Shape, text))), 1},
		{"a record of many fields", object(many...), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, len(shape.EvidentEvents(c.root)), c.want)
			kit.Equal(t, len(shape.Events(c.root)), 2) // a map's names do not change
		})
	}
}
