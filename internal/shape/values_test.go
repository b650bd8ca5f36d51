package shape_test

import (
	"testing"

	"evidence/internal/doc"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestEditAt(t *testing.T) {
	const given = `{"a":{"b":1},"list":[1]}`
	for _, c := range []struct{ name, path, set, removed string }{
		{"a key", "a.b", `{"a":{"b":true},"list":[1]}`, `{"a":{},"list":[1]}`},
		{"a new key", "a.c", `{"a":{"b":1,"c":true},"list":[1]}`, given},
		{"an element", "list.0", `{"a":{"b":1},"list":[true]}`, given},
		{"past the end of a list", "list.1", given, given},
		{"below a key that is not there", "x.y", given, given},
	} {
		t.Run(c.name, func(t *testing.T) {
			value := kit.ParseJSON(t, given)
			kit.Equal(t, doc.Compact(shape.EditAt(value, path(c.path), new(any(true)))), c.set)
			kit.Equal(t, doc.Compact(shape.EditAt(value, path(c.path), nil)), c.removed)
			kit.Equal(t, doc.Compact(value), given)
		})
	}
}
