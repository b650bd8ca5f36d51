package shape_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestLookup(t *testing.T) {
	s := shape.Union(
		object(
			required("item", shape.Union(object(required("name", text)), object(required("id", integer)))),
			required("calls", array(object(required("name", text)))),
			optional("never", shape.Of()),
			optional("*", text),
		),
		object(optional("item", object(required("name", null)))),
	)

	for _, c := range []struct {
		name  string
		path  string
		steps int
		want  string // what the last of those steps leads to
	}{
		{"every variant adds its shape", "item.name", 2, "null | string"},
		{"one variant is enough", "item.id", 2, "integer"},
		{"it stops at the last declared step", "item.size.unit", 1, "{id: integer} | {name: null} | {name: string}"},
		{"an index leads to the items", "calls.0.name", 3, "string"},
		{"a star leads to the items", "calls.*.name", 3, "string"},
		{"an array has no keys", "calls.name", 1, "[{name: string}]"},
		{"an index has one spelling", "calls.01", 1, "[{name: string}]"},
		{"a field with no value is undeclared", "never", 0, kit.Sketch(s)},
		{"a star is never a key", "*", 0, kit.Sketch(s)},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := shape.Lookup(s, path(c.path))
			kit.Equal(t, len(found.Steps), c.steps)
			kit.Equal(t, found.Declared(), c.steps == len(path(c.path)))
			kit.Equal(t, kit.Sketch(found.Shape), c.want)
		})
	}
}

func TestWhatALookupSaysOfAStep(t *testing.T) {
	has := object(required("a", text))
	for _, c := range []struct {
		name  string
		shape *shape.Shape
		want  shape.StepInfo
	}{
		{"every variant requires it", has, shape.StepInfo{Required: true}},
		{"a variant leaves it optional", shape.Union(has, object(optional("a", text))), shape.StepInfo{Optional: true}},
		{"a variant lacks it", shape.Union(has, object()), shape.StepInfo{}},
		{"null is no variant that lacks it", shape.Union(has, null), shape.StepInfo{Required: true}},
		{"its value may be null", object(required("a", shape.Union(text, null))), shape.StepInfo{Required: true, Nullable: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.Lookup(c.shape, path("a")).Steps, []shape.StepInfo{c.want})
		})
	}
}

func TestALookupNamesTheFirstVariantThatLacksAStep(t *testing.T) {
	note := object(tag("kind", "note"))
	item := shape.Union(object(required("name", text)), note, object(tag("kind", "other")))

	found := shape.Lookup(object(required("item", item)), path("item.name"))
	kit.Equal(t, found.Lacking == note.Alts()[0], true)
	kit.Equal(t, found.LackingDepth, 1)
}

func TestALookupMeetsOnlyTheFaultsOnItsWay(t *testing.T) {
	s := object(optional("far", broken), optional("near", text))
	kit.Equal(t, shape.Lookup(s, path("far")).Fault, broken.Fault())
	kit.Equal(t, shape.Lookup(s, path("far.inside")).Fault, broken.Fault())
	kit.Equal(t, shape.Lookup(s, path("near")).Fault, nil)
}

func TestAnElementHasTheLineOfItsArraysField(t *testing.T) {
	s := object(shape.Field{Name: "list", Shape: shape.ArrayOf(text, line(9)), At: line(2)})
	kit.Equal(t, shape.Lookup(s, path("list.0")).At(), line(2))
}

func TestRequiredFrom(t *testing.T) {
	usage := object(required("tokens", integer))
	for _, c := range []struct {
		name  string
		usage shape.Field
		want  int
	}{
		{"always there", required("usage", usage), 0},
		{"null at the end is there", required("usage", object(required("tokens", shape.Union(integer, null)))), 0},
		{"below an optional field", optional("usage", usage), 1},
		{"below a field that may be null", required("usage", shape.Union(usage, null)), 1},
		{"optional itself", optional("usage", object(optional("tokens", integer))), 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.Lookup(object(c.usage), path("usage.tokens")).RequiredFrom(), c.want)
		})
	}
}

func TestTheShapeTellsAnIndexFromAKey(t *testing.T) {
	s := object(optional("list", array(text)), optional("table", object(optional("1", text))))
	for _, c := range []struct {
		name string
		path string
		want eventmap.Step
	}{
		{"digits in an array", "list.1", eventmap.Step{Index: 1}},
		{"digits in an object", "table.1", eventmap.Step{Key: "1"}},
		{"digits where the shape is silent", "other.1", eventmap.Step{Index: 1}},
		{"a star", "list.*", eventmap.Step{Key: eventmap.Each}},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.Lookup(s, path(c.path)).MapPath()[1], c.want)
		})
	}
}

func TestSamePath(t *testing.T) {
	for _, c := range []struct {
		name string
		a, b string
		want bool
	}{
		{"a star matches an index", "calls.*.name", "calls.0.name", true},
		{"two indexes differ", "calls.1.name", "calls.0.name", false},
		{"a star matches no key", "calls.*", "calls.name", false},
		{"a prefix is not the same", "calls", "calls.0", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.SamePath(path(c.a), path(c.b)), c.want)
			kit.Equal(t, shape.SamePath(path(c.b), path(c.a)), c.want)
		})
	}
}

func TestWalk(t *testing.T) {
	node := declare("Node", func(self *shape.Shape) *shape.Shape {
		return object(required("children", array(self)), required("meta", object(required("id", text))))
	})
	for _, c := range []struct {
		name    string
		stayOut string // the field that the walk does not go below
		want    []string
	}{
		{name: "it goes level by level, and ends", want: []string{"children", "meta", "children.*", "meta.id"}},
		{name: "it stays out where it is told to", stayOut: "meta", want: []string{"children", "meta", "children.*"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var visited []string
			shape.Walk(node, func(at eventmap.Path, field shape.Field) bool {
				visited = append(visited, at.String())
				return field.Name != c.stayOut
			})
			kit.Equal(t, visited, c.want)
		})
	}
}

func TestFirstFaultLooksBelowTheTop(t *testing.T) {
	s := object(optional("list", array(broken)))
	kit.Equal(t, s.Fault(), nil)
	kit.Equal(t, s.FirstFault(), broken.Fault())
}
