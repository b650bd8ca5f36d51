package shape_test

import (
	"fmt"
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// kinds is a union with one variant for each value of the tag "kind".
func kinds(values ...any) *shape.Shape {
	var variants []*shape.Shape
	for _, v := range values {
		variants = append(variants, object(tag("kind", v)))
	}
	return shape.Union(variants...)
}

func TestEvents(t *testing.T) {
	wrap := func(key string, s *shape.Shape) *shape.Shape { return object(required(key, s)) }

	for _, c := range []struct {
		name string
		root *shape.Shape
		want []string // each event's name and tags
	}{
		{
			name: "they keep upstream's order",
			root: kinds("z", "a"),
			want: []string{"z [kind=z]", "a [kind=a]"},
		},
		{
			name: "a variant with two tags is two events",
			root: shape.Union(object(tag("kind", "a", "b")), kinds("c")),
			want: []string{"a [kind=a]", "b [kind=b]", "c [kind=c]"},
		},
		{
			name: "a second tag splits variants that share the first",
			root: shape.Union(
				kinds("text"),
				object(tag("kind", "system"), tag("step", "start")),
				object(tag("kind", "system"), tag("step", "stop")),
			),
			want: []string{"text [kind=text]", "system/start [kind=system step=start]", "system/stop [kind=system step=stop]"},
		},
		{
			name: "they stay one event unless all have a second tag",
			root: shape.Union(kinds("text", "system"), object(tag("kind", "system"), tag("step", "start"))),
			want: []string{"text [kind=text]", "system [kind=system]"},
		},
		{
			name: "variants with no tag come last, named by their required keys",
			root: shape.Union(object(required("result", text), required("id", text), optional("meta", text)), kinds("a"), null),
			want: []string{"a [kind=a]", "{id, result} []"},
		},
		{
			name: "an envelope's own tag is left out of the names",
			root: object(tag("method", "update"), required("params", kinds("plan", "chunk"))),
			want: []string{"plan [method=update params.kind=plan]", "chunk [method=update params.kind=chunk]"},
		},
		{
			name: "a frame among others is no envelope",
			root: shape.Union(object(tag("type", "item"), required("item", kinds("a", "b"))), object(tag("type", "end"))),
			want: []string{"item [type=item]", "end [type=end]"},
		},
		{
			name: "the payload is the required field with the most events",
			root: object(required("a", kinds("p", "q")), required("b", kinds("x", "y", "z")), optional("c", kinds("1", "2", "3", "4"))),
			want: []string{"x [b.kind=x]", "y [b.kind=y]", "z [b.kind=z]"},
		},
		{
			name: "a tie between fields goes to the first name",
			root: object(required("b", kinds("x", "y")), required("a", kinds("p", "q"))),
			want: []string{"p [a.kind=p]", "q [a.kind=q]"},
		},
		{
			name: "a tag is found two levels down",
			root: wrap("a", wrap("b", kinds("x", "y"))),
			want: []string{"x [a.b.kind=x]", "y [a.b.kind=y]"},
		},
		{
			name: "a tag is not sought three levels down",
			root: wrap("a", wrap("b", wrap("c", kinds("x", "y")))),
			want: []string{"{a} []"},
		},
		{
			name: "a recursive envelope ends",
			root: declare("Loop", func(self *shape.Shape) *shape.Shape { return wrap("next", self) }),
			want: []string{"{next} []"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, event := range shape.Events(c.root) {
				got = append(got, fmt.Sprintf("%s %v", event.Name, event.Tags))
			}
			kit.Equal(t, got, c.want)
		})
	}
}

func TestAnEventsShapeIsTheWholeFrameWithItsTagFixed(t *testing.T) {
	payloads := shape.Union(object(tag("kind", "a", "b")), kinds("c"))
	events := shape.Events(object(required("id", integer), required("params", payloads)))
	kit.Equal(t, kit.Sketch(events[1].Shape), `{id: integer, params: {kind: "b"}}`)
}

func TestTagOf(t *testing.T) {
	version := tag("version", num("1"))
	layered := shape.Union(
		object(version, tag("sort", "text")),
		object(version, tag("sort", "system"), tag("step", "start")),
		object(version, tag("sort", "system"), tag("step", "retry")),
		object(version, tag("sort", "system"), tag("step", "stop")),
	)

	for _, c := range []struct {
		name     string
		variants *shape.Shape
		used     []string
		want     string
	}{
		{name: "the key that most variants have is the outer tag", variants: layered, want: "sort"},
		{name: "a key that tells some apart beats one that all share", variants: layered, used: []string{"sort"}, want: "step"},
		{name: "a key that all share is better than none", variants: layered, used: []string{"sort", "step"}, want: "version"},
		{
			name: "more values break a tie",
			variants: shape.Union(
				object(tag("type", "a"), tag("name", "x")),
				object(tag("type", "a"), tag("name", "y")),
				object(tag("type", "b"), tag("name", "z")),
			),
			want: "name",
		},
		{name: "then the more usual name", variants: object(tag("a", "x"), tag("type", "x"), tag("kind", "x")), want: "type"},
		{name: "then the alphabet", variants: object(tag("b", "x"), tag("a", "x")), want: "a"},
		{name: "an enum that no variant fixes is no tag", variants: object(tag("role", "user", "system"))},
		{name: "a constant that may be null is no tag", variants: object(tag("type", "a", nil))},
		{name: "a constant array is no tag", variants: object(tag("type", []any{"a"}))},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.TagOf(c.variants.Objects(), c.used...), c.want)
		})
	}
}
