//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// example is code that declares T, and the shape of T as kit.Sketch writes it.
type example struct {
	name string
	code string
	want string
}

// checkExamples reads each example as a file that starts with the prelude.
func checkExamples(t *testing.T, prelude string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got := root(t, kit.Files{"a.ts": prelude + e.code}, "a.ts#T")
			kit.Equal(t, kit.Sketch(got), e.want)
		})
	}
}

// root reads a root from some files, and stops the test if it cannot.
func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}
