package shape_test

import (
	"strconv"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestIntersection(t *testing.T) {
	impliedObject := shape.Of(&shape.Alt{Type: shape.Object, Implied: true})
	notB := shape.Of(&shape.Alt{Type: shape.Any, Except: []any{"b"}})
	listed := shape.Field{Name: "id", Shape: anything, Required: true, NameOnly: true}
	fallback := shape.Field{Name: "type", Shape: enum("Cat"), Required: true, Mapped: map[string]bool{"Cat": true}}

	for _, c := range []struct {
		name string
		a, b *shape.Shape
		want string
	}{
		{"different types leave nothing", text, integer, ""},
		{"an integer is a number", number, integer, "integer"},
		{"any adds nothing", anything, text, "string"},
		{"unknown leaves a scalar as it is", unknown, text, "string"},
		{"unknown opens an object", unknown, object(required("a", text)), "{a: string, ...}"},
		{"an implied type rules out no other", impliedObject, text, "string"},
		{"enums keep what they share", enum("a", "b"), enum("b", "c"), `"b"`},
		{"a type keeps the constants of that type", text, enum("a", num("1")), `"a"`},
		{"limits filter constants", enum(num("1"), num("9")), limited(shape.Number, shape.Limits{Max: "5"}), "1"},
		{"exclusions filter constants", notB, enum("a", "b"), `"a"`},
		{"items are intersected", array(number), array(integer), "[integer]"},
		{"fields are joined", object(required("a", text)), object(optional("b", null)), "{a: string, b?: null}"},
		{"either side may require a field", object(optional("a", number)), object(required("a", integer)), "{a: integer}"},
		{"a list of required names gives no shape", object(listed), object(optional("id", text)), "{id: string}"},
		{"an optional field may have no value", object(optional("k", enum("a"))), object(optional("k", enum("b"))), "{k?: }"},
		{
			name: "variants with another tag drop out",
			a:    shape.Union(object(tag("type", "a"), required("x", text)), object(tag("type", "b")), null),
			b:    object(tag("type", "a", "c"), required("id", integer)),
			want: `{id: integer, type: "a", x: string}`,
		},
		{
			name: "two unions are multiplied out",
			a:    shape.Union(object(required("a", null)), object(required("b", null))),
			b:    shape.Union(object(required("c", null)), object(required("d", null))),
			want: "{a: null, c: null} | {a: null, d: null} | {b: null, c: null} | {b: null, d: null}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(shape.Intersection(c.a, c.b)), c.want)
			kit.Equal(t, kit.Sketch(shape.Intersection(c.b, c.a)), c.want)
		})
	}

	t.Run("a fallback tag yields to the variant's own", func(t *testing.T) {
		kit.Equal(t, kit.Sketch(shape.Intersection(object(tag("type", "cat")), object(fallback))), `{type: "cat"}`)
	})
	t.Run("a fallback tag narrows a plain string", func(t *testing.T) {
		kit.Equal(t, kit.Sketch(shape.Intersection(object(required("type", text)), object(fallback))), `{type: "Cat"}`)
	})
	t.Run("a fault survives on either side", func(t *testing.T) {
		kit.Equal(t, shape.Intersection(text, broken).Fault(), broken.Fault())
		kit.Equal(t, shape.Intersection(broken, text).Fault(), broken.Fault())
	})
}

func TestAnIntersectionTakesTheTighterLimits(t *testing.T) {
	for _, c := range []struct {
		name       string
		a, b, want shape.Limits
	}{
		{
			name: "the higher minimum and the lower maximum",
			a:    shape.Limits{Min: "1", Max: "5"},
			b:    shape.Limits{Min: "2", Max: "9"},
			want: shape.Limits{Min: "2", Max: "5"},
		},
		{
			name: "an excluded bound over the same included one",
			a:    shape.Limits{Min: "0", Max: "1"},
			b:    shape.Limits{Min: "0", AboveMin: true, Max: "1", BelowMax: true},
			want: shape.Limits{Min: "0", AboveMin: true, Max: "1", BelowMax: true},
		},
		{
			name: "any limit over none",
			a:    shape.Limits{MinLength: "1", MaxItems: "3", Pattern: "^a"},
			b:    shape.Limits{MaxLength: "9", MinItems: "2", Format: "uri"},
			want: shape.Limits{MinLength: "1", MaxLength: "9", MinItems: "2", MaxItems: "3", Pattern: "^a", Format: "uri"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := limited(shape.Number, c.a)
			b := limited(shape.Number, c.b)
			kit.Equal(t, shape.Intersection(a, b).Alts()[0].Limits, c.want)
			kit.Equal(t, shape.Intersection(b, a).Alts()[0].Limits, c.want)
		})
	}
}

func TestTheSameMembersGiveTheSameIntersection(t *testing.T) {
	a := object(required("a", text))
	b := object(required("b", text))
	both := shape.Intersection(a, b)

	kit.Equal(t, shape.Intersection(a, b) == both, true)
	kit.Equal(t, shape.Intersection(both, nil, a) == both, true)
	kit.Equal(t, shape.Intersection(nil, a) == a, true)
	kit.Equal(t, shape.Intersection(nil, nil) == nil, true)
}

func TestAnIntersectionThatIsTooLargeIsBroken(t *testing.T) {
	variants := func(key string, count int) *shape.Shape {
		alts := make([]*shape.Alt, count)
		for i := range alts {
			alts[i] = &shape.Alt{Type: shape.Object, Fields: []shape.Field{tag(key, strconv.Itoa(i))}}
		}
		return shape.Of(alts...)
	}
	fault := shape.Intersection(variants("a", 1000), variants("b", shape.MaxAlts/1000+1)).Fault()
	if fault == nil {
		t.Fatal("the shape is not broken")
	}
	kit.Equal(t, fault.Rule, finding.LimitExceeded)
}
