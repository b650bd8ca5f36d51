package shape_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func write(dotted string) shape.Write { return shape.Write{Path: path(dotted)} }

func set(dotted string, v any) shape.Write {
	return shape.Write{Path: path(dotted), Constant: true, Value: v}
}

func TestChooseVariant(t *testing.T) {
	const (
		image = `{size: integer, type: "image", url: string}`
		words = `{text: string, type: "text"}`
	)
	parts := shape.Union(
		object(tag("type", "image"), required("url", text), required("size", integer)),
		object(tag("type", "text"), required("text", text)),
	)

	for _, c := range []struct {
		name   string
		shape  *shape.Shape
		writes []shape.Write
		want   string
	}{
		{"by its tag", parts, []shape.Write{set("type", "image")}, image},
		{"by a field", parts, []shape.Write{write("url")}, image},
		{"by its tag, against one field", parts, []shape.Write{set("type", "image"), write("text")}, image},
		{"by what is missing, if the writes suit both", parts, []shape.Write{write("type")}, words},
		{"below the top", object(required("part", parts)), []shape.Write{write("part.url")}, "{part: " + image + "}"},
		{
			name:   "the first, if nothing tells them apart",
			shape:  shape.Union(object(optional("b", text)), object(optional("a", text))),
			writes: []shape.Write{write("a"), write("b")},
			want:   "{b?: string}",
		},
		{
			name:   "none, for a value that is written whole",
			shape:  object(required("part", parts)),
			writes: []shape.Write{write("part")},
			want:   "{part: " + image + " | " + words + "}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			chosen, _ := shape.ChooseVariant(c.shape, c.writes, false)
			kit.Equal(t, kit.Sketch(chosen), c.want)
		})
	}
}

func TestChooseVariantListsWhatIsMissing(t *testing.T) {
	think := object(optional("think", object(required("effort", text), optional("budget", integer))))
	readOnly := object(shape.Field{Name: "id", Shape: text, Required: true, ReadOnly: true})
	pair := limited(shape.Array, shape.Limits{MinItems: "2"})

	for _, c := range []struct {
		name    string
		shape   *shape.Shape
		writes  []shape.Write
		request bool
		want    []string
	}{
		{name: "a required field", shape: object(required("a", text), optional("b", text)), want: []string{"a"}},
		{name: "nothing in an object that is left out", shape: think},
		{name: "nothing in an object that is written whole", shape: think, writes: []shape.Write{write("think")}},
		{
			name:   "the rest of an object that is written in part",
			shape:  think,
			writes: []shape.Write{write("think.budget")},
			want:   []string{"think.effort"},
		},
		{
			name:   "the fields of an object that is written empty",
			shape:  think,
			writes: []shape.Write{set("think", map[string]any{})},
			want:   []string{"think.effort"},
		},
		{name: "a read-only field of a reply", shape: readOnly, want: []string{"id"}},
		{name: "no read-only field of a request", shape: readOnly, request: true},
		{name: "a gap in an array", shape: array(text), writes: []shape.Write{write("0"), write("2")}, want: []string{"1"}},
		{name: "an element below the minimum", shape: pair, writes: []shape.Write{write("0")}, want: []string{"1"}},
		{name: "no element if each is written", shape: pair, writes: []shape.Write{write("*")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, missing := shape.ChooseVariant(c.shape, c.writes, c.request)
			var got []string
			for _, field := range missing {
				got = append(got, field.Path.String())
			}
			kit.Equal(t, got, c.want)
		})
	}
}

func TestChooseVariantLeavesNoElementPastTheMaximum(t *testing.T) {
	single := limited(shape.Array, shape.Limits{MaxItems: "1"})
	chosen, _ := shape.ChooseVariant(single, []shape.Write{write("0"), write("1")}, false)

	kit.Equal(t, shape.Lookup(chosen, path("0")).Declared(), true)
	kit.Equal(t, shape.Lookup(chosen, path("1")).Declared(), false)
}

func TestChooseVariantEndsOnARecursiveShape(t *testing.T) {
	tree, deep := branchingTree()
	chosen, _ := shape.ChooseVariant(tree, []shape.Write{{Path: deep, Constant: true, Value: "right"}}, false)
	kit.Equal(t, kit.Sketch(shape.Lookup(chosen, deep).Shape), `"right"`)
}
