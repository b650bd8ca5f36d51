//go:build cgo

package typescript_test

import (
	"strings"
	"testing"

	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// readCode reads a root such as "a.ts#T" from the files of a project.
func readCode(files kit.Files, imports source.Imports, root string, use source.Use) (source.WireType, error) {
	file, name, _ := strings.Cut(root, "#")
	tree := source.NewWorkTree(kit.Folder(files))
	return typescript.NewCode(imports, use).WireType(tree.Lookup(file), name)
}

// wireType is readCode that stops the test if the root cannot be read.
func wireType(t *testing.T, files kit.Files, root string, use source.Use) source.WireType {
	t.Helper()
	found, err := readCode(files, nil, root, use)
	kit.Check(t, err)
	return found
}

// verdict says whether a decoder of the shape accepts some JSON.
func verdict(t *testing.T, s *shape.Shape, value string) shape.Verdict {
	t.Helper()
	return shape.Judge{Formats: true}.Validate(s, kit.ParseJSON(t, value)).Verdict()
}
