package shape_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func is(values ...any) eventmap.Match    { return eventmap.Match{Is: values} }
func isNot(values ...any) eventmap.Match { return eventmap.Match{Not: values} }

func TestNarrow(t *testing.T) {
	frames := shape.Union(
		object(tag("type", "text", "note"), optional("text", text)),
		object(tag("type", "end")),
		object(required("type", text)),
	)
	nested := object(optional("item", shape.Union(object(tag("kind", "call")), object(tag("kind", "note")), null)))
	errors := shape.Union(object(required("error", text)), object(required("error", null)), object(tag("ok", true)))

	for _, c := range []struct {
		name  string
		shape *shape.Shape
		path  string
		match eventmap.Match
		want  string
	}{
		{"a named constant leaves out the catch-all", frames, "type", is("text"), `{text?: string, type: "text"}`},
		{"another constant selects the catch-all", frames, "type", is("ping"), `{type: "ping"}`},
		{"each constant of a list selects its own", frames, "type", is("end", "ping"), `{type: "end"} | {type: "ping"}`},
		{"a refused constant leaves nothing", frames, "type", is(true), ""},
		{"an undeclared path leaves nothing", frames, "kind", is("text"), ""},
		{"a negation keeps the catch-all", frames, "type", isNot("text", "note"), `{type: "end"} | {type: string}`},
		{"presence makes a field required", frames, "text", isNot(nil), `{text: string, type: "note" | "text"}`},
		{"null is not present", errors, "error", isNot(nil), "{error: string}"},
		{"absence keeps null and the variants without it", errors, "error", is(nil), "{error: null} | {ok: true}"},
		{"absence empties an optional field", object(optional("a", text)), "a", is(nil), "{a?: }"},
		{"a boolean is fixed to the tested value", object(required("done", boolean)), "done", is(true), "{done: true}"},
		{"a deep test narrows each level", nested, "item.kind", is("call"), `{item: {kind: "call"}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := kit.Sketch(c.shape)
			kit.Equal(t, kit.Sketch(shape.Narrow(c.shape, path(c.path), c.match)), c.want)
			kit.Equal(t, kit.Sketch(c.shape), before)
		})
	}
}

func TestNarrowingOneElementLeavesTheOthers(t *testing.T) {
	parts := array(shape.Union(object(tag("is", "words")), object(tag("is", "image"))))
	narrowed := shape.Narrow(parts, path("0.is"), is("words"))

	kit.Equal(t, kit.Sketch(shape.Lookup(narrowed, path("0.is")).Shape), `"words"`)
	kit.Equal(t, kit.Sketch(shape.Lookup(narrowed, path("1.is")).Shape), `"image" | "words"`)
}

// branchingTree has two variants that both lead back to it, and a path through it with
// 2⁶⁰ ways to go. An operation that did not remember its results would never end.
func branchingTree() (*shape.Shape, eventmap.Path) {
	tree := declare("Tree", func(self *shape.Shape) *shape.Shape {
		return shape.Union(
			object(optional("next", self), optional("side", enum("left"))),
			object(optional("next", self), optional("side", enum("right"))),
		)
	})
	return tree, path(strings.Repeat("next.", 60) + "side")
}

func TestNarrowEndsOnARecursiveShape(t *testing.T) {
	tree, deep := branchingTree()
	narrowed := shape.Narrow(tree, deep, is("left"))
	kit.Equal(t, kit.Sketch(shape.Lookup(narrowed, deep).Shape), `"left"`)
}
