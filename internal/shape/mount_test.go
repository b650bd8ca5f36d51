package shape_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestMount(t *testing.T) {
	payload := object(tag("kind", "delta"))
	for _, c := range []struct {
		name     string
		envelope *shape.Shape
		path     string
		want     string
	}{
		{
			name:     "the payload becomes required",
			envelope: object(required("event", text), optional("data", anything)),
			path:     "data",
			want:     `{data: {kind: "delta"}, event: string}`,
		},
		{
			name:     "variants with no room stay as they are",
			envelope: shape.Union(object(optional("data", anything)), object(optional("data", text)), object()),
			path:     "data",
			want:     `{data: {kind: "delta"}} | {data?: string} | {}`,
		},
		{
			name:     "a deep path is required at each level",
			envelope: object(optional("params", object(optional("update", unknown)))),
			path:     "params.update",
			want:     `{params: {update: {kind: "delta"}}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := kit.Sketch(c.envelope)
			kit.Equal(t, kit.Sketch(shape.Mount(c.envelope, path(c.path), payload)), c.want)
			kit.Equal(t, kit.Sketch(c.envelope), before)
		})
	}
}

func TestWhetherAnEnvelopeHasRoom(t *testing.T) {
	delta := object(tag("kind", "delta"), required("text", text))
	for _, c := range []struct {
		name              string
		declared, payload *shape.Shape
		want              bool
	}{
		{"an object with no fields", object(), delta, true},
		{"a wider tag", object(required("kind", text)), delta, true},
		{"one optional field of its own", object(optional("meta", text)), delta, true},
		{"a payload that may be null", object(), shape.Union(delta, null), true},
		{"a payload that is not known", integer, unknown, true},
		{"another type", integer, delta, false},
		{"a scalar for an object", object(), text, false},
		{"another tag", object(tag("kind", "final")), delta, false},
		{"a required field that the payload lacks", object(required("id", text)), delta, false},
		{"two optional fields of its own", object(optional("a", text), optional("b", text)), delta, false},
		{"a closed object that lacks a field", closedObject(required("kind", text)), delta, false},
		{"room for only one of the payload's variants", object(tag("kind", "delta")), shape.Union(delta, object()), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			mounted := shape.Mount(object(optional("data", c.declared)), path("data"), c.payload)
			kit.Equal(t, mounted != nil, c.want)
		})
	}

	t.Run("a path that it does not declare", func(t *testing.T) {
		kit.Equal(t, shape.Mount(object(), path("data"), delta) == nil, true)
	})
}
