package shape_test

import (
	"fmt"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestAlts(t *testing.T) {
	mode := declare("Mode", func(*shape.Shape) *shape.Shape { return enum("fast", "slow") })
	point := object(required("x", integer))

	for _, c := range []struct {
		name  string
		shape *shape.Shape
		want  string
		count int // of alternatives, which the sketch does not show
	}{
		{"a nil shape allows everything", nil, "any", 1},
		{"no alternatives allow nothing", shape.Of(), "", 0},
		{"nested unions are spread", shape.Union(text, shape.Union(integer, null)), "integer | null | string", 3},
		{"constants are joined across references", shape.Union(mode, enum("auto")), `"auto" | "fast" | "slow"`, 1},
		{"each type has its own constants", enum("a", num("1"), "b", nil), `"a" | "b" | 1 | null`, 3},
		{"a repeated scalar is dropped", shape.Union(text, shape.Plain(shape.String, line(2))), "string", 1},
		{"other limits are no repeat", shape.Union(text, limited(shape.String, shape.Limits{MinLength: "1"})), "string", 2},
		{"an object that is reached twice counts once", shape.Union(point, shape.Union(point, null)), "null | {x: integer}", 2},
		{"a constant object has constant fields", enum(map[string]any{"k": "v"}), `{k: "v"}`, 1},
		{"constant arrays are listed", enum([]any{"a"}, []any{"b"}), `["a"] | ["b"]`, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(c.shape), c.want)
			kit.Equal(t, len(c.shape.Alts()), c.count)
		})
	}
}

func TestARepeatedConstantKeepsItsFirstPlace(t *testing.T) {
	first := shape.Value{V: "a", At: line(1)}
	values, _ := shape.Union(shape.Enum(first), shape.Enum(shape.Value{V: "a", At: line(2)})).Constants()
	kit.Equal(t, values, []shape.Value{first})
}

func TestAReferenceIsLoadedOnceAndOnlyWhenNeeded(t *testing.T) {
	loads := 0
	inner := shape.Ref("Inner", nowhere, func() *shape.Shape {
		loads++
		return text
	})
	outer := shape.Union(object(required("a", inner), required("b", inner)), null)

	outer.Alts()
	kit.Equal(t, loads, 0)
	kit.Equal(t, kit.Sketch(outer), "null | {a: string, b: string}")
	kit.Equal(t, loads, 1)
}

func TestReferencesShareTheirDeclaration(t *testing.T) {
	point := object(required("x", integer))
	direct := shape.Ref("Point", nowhere, func() *shape.Shape { return point })
	alias := shape.Ref("Alias", nowhere, func() *shape.Shape { return direct })

	kit.Equal(t, alias.Alts()[0].Name, "Point")
	kit.Equal(t, alias.Identity() == direct.Identity(), true)
	kit.Equal(t, alias.Identity() == object(required("x", integer)).Identity(), false)
}

func TestRecursiveShapes(t *testing.T) {
	node := func(name, key string) *shape.Shape {
		return declare(name, func(self *shape.Shape) *shape.Shape {
			return object(required(key, text), optional("next", self))
		})
	}
	tree := declare("Tree", func(self *shape.Shape) *shape.Shape { return shape.Union(text, array(self)) })
	ownMember := declare("A", func(self *shape.Shape) *shape.Shape { return shape.Union(text, self) })
	// Both sides declare next, so merging them looks at Chain while it is being worked out.
	chain := declare("Chain", func(self *shape.Shape) *shape.Shape {
		return shape.Intersection(object(required("next", self)), object(required("next", anything)))
	})

	for _, c := range []struct {
		name  string
		shape *shape.Shape
		want  string
	}{
		{"an object holds itself", node("A", "a"), "{a: string, next?: …}"},
		{"an array holds itself", tree, "[string | …] | string"},
		{"a union that holds itself is its other members", ownMember, "string"},
		{"an intersection of recursive objects ends", shape.Intersection(node("A", "a"), node("B", "b")), "{a: string, b: string, next?: …}"},
		{"a field may lead back to its intersection", chain, "{next: …}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(c.shape), c.want)
			kit.Equal(t, c.shape.FirstFault(), nil)
		})
	}
}

func TestACycleWithNoValueIsBroken(t *testing.T) {
	for _, c := range []struct {
		name  string
		body  func(self *shape.Shape) *shape.Shape
		cycle string
	}{
		{
			name:  "a reference to itself",
			body:  func(a *shape.Shape) *shape.Shape { return a },
			cycle: "A → A",
		},
		{
			name: "two references to each other",
			body: func(a *shape.Shape) *shape.Shape {
				return shape.Ref("B", nowhere, func() *shape.Shape { return a })
			},
			cycle: "A → B → A",
		},
		{
			name:  "a union of nothing else",
			body:  func(a *shape.Shape) *shape.Shape { return shape.Union(a, a) },
			cycle: "A → A",
		},
		{
			name:  "an intersection with itself",
			body:  func(a *shape.Shape) *shape.Shape { return shape.Intersection(a, object()) },
			cycle: "A → A",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			fault := declare("A", c.body).Fault()
			if fault == nil {
				t.Fatal("the shape is not broken")
			}
			kit.Equal(t, fault.Rule, finding.SourceUnreadable)
			kit.Equal(t, fault.Message, "a reference leads only to itself: "+c.cycle)
		})
	}
}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		name     string
		shape    *shape.Shape
		want     string
		nullable bool
	}{
		{name: "they are sorted", shape: shape.Union(text, boolean), want: "boolean|string"},
		{name: "null is left out beside another", shape: shape.Union(text, null), want: "string", nullable: true},
		{name: "null is listed when it is alone", shape: null, want: "null", nullable: true},
		{name: "number covers integer", shape: shape.Union(integer, number), want: "number"},
		{name: "any covers the declared types", shape: shape.Union(text, anything), want: "any"},
		{name: "unknown covers any", shape: shape.Union(anything, unknown), want: "unknown"},
		{name: "a nil shape is any", shape: nil, want: "any"},
		{name: "an empty shape is never", shape: shape.Of(), want: "never"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, c.shape.TypeName(), c.want)
			kit.Equal(t, c.shape.Nullable(), c.nullable)
		})
	}
}

func TestACopyOfALargeObjectFindsItsOwnFields(t *testing.T) {
	large := &shape.Alt{Type: shape.Object}
	for i := range 40 {
		large.Fields = append(large.Fields, optional(fmt.Sprint("f", i), text))
	}
	field, _ := large.Field("f39")
	kit.Equal(t, field.Name, "f39")

	_, inCopy := large.With(optional("added", text)).Field("added")
	_, inOriginal := large.Field("added")
	kit.Equal(t, inCopy, true)
	kit.Equal(t, inOriginal, false)
}
