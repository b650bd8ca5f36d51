package shape_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestSupportForAConstant(t *testing.T) {
	for _, c := range []struct {
		name  string
		shape *shape.Shape
		value any
		want  shape.Support
	}{
		{"a listed value is named", enum("a"), "a", shape.Named},
		{"an enum refuses other values", enum("a"), "b", shape.Refused},
		{"numbers are compared by value", enum(num("1")), num("1.0"), shape.Named},
		{"a plain string only lets text through", text, "a", shape.Possible},
		{"an untyped value only lets it through", anything, true, shape.Possible},
		{"a boolean is named by its type", boolean, true, shape.Named},
		{"an integer is a number", number, num("3"), shape.Named},
		{"a fraction is no integer", integer, num("2.5"), shape.Refused},
		{"another type is refused", text, true, shape.Refused},
		{"a limit refuses it", limited(shape.Integer, shape.Limits{Min: "1"}), num("0"), shape.Refused},
		{"the strongest alternative counts", shape.Union(text, enum("a")), "a", shape.Named},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, _ := c.shape.SupportFor(c.value)
			kit.Equal(t, got, c.want)
		})
	}
}

func TestANamedConstantHasItsOwnLine(t *testing.T) {
	s := shape.Enum(shape.Value{V: "a", At: line(1)}, shape.Value{V: "b", At: line(2)})
	_, at := s.SupportFor("b")
	kit.Equal(t, at, line(2))
}

func TestDomain(t *testing.T) {
	for _, c := range []struct {
		name   string
		shape  *shape.Shape
		want   []shape.Value
		closed bool
	}{
		{name: "null leaves an enum closed", shape: enum("a", nil), want: []shape.Value{{V: "a"}}, closed: true},
		{name: "a plain string opens it", shape: shape.Union(enum("a"), text), want: []shape.Value{{V: "a"}}},
		{name: "null alone is no enum", shape: null},
		{name: "a boolean has two values", shape: boolean, want: []shape.Value{{V: true}, {V: false}}, closed: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			values, closed := c.shape.Domain()
			kit.Equal(t, values, c.want)
			kit.Equal(t, closed, c.closed)
		})
	}
}

func TestViolationsOfLimits(t *testing.T) {
	for _, c := range []struct {
		name   string
		limits shape.Limits
		value  any
		want   string
	}{
		{"on both included bounds", shape.Limits{Min: "1", Max: "1"}, num("1"), ""},
		{"below the minimum", shape.Limits{Min: "1"}, num("0.5"), "is below the minimum of 1"},
		{"on an excluded minimum", shape.Limits{Min: "1", AboveMin: true}, num("1"), "must be above 1"},
		{"above the maximum", shape.Limits{Max: "1"}, num("2"), "is above the maximum of 1"},
		{"on an excluded maximum", shape.Limits{Max: "1", BelowMax: true}, num("1"), "must be below 1"},
		{"too short", shape.Limits{MinLength: "2"}, "a", "has fewer than 2 characters"},
		{"length counts characters and not bytes", shape.Limits{MaxLength: "1"}, "é", ""},
		{"too many items", shape.Limits{MaxItems: "1"}, []any{"a", "b"}, "has more than 1 items"},
		{"another pattern", shape.Limits{Pattern: "^a"}, "b", "does not match the pattern ^a"},
		{"a pattern that Go cannot compile", shape.Limits{Pattern: "(?=a)"}, "b", ""},
		{"a limit of another type", shape.Limits{Min: "1"}, "0", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			alt := &shape.Alt{Type: shape.Any, Limits: c.limits}
			kit.Equal(t, alt.Violation(c.value), c.want)
		})
	}
}
