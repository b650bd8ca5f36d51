package typescript

import (
	"strings"

	"evidence/internal/read/source"
)

// CodeEndings are those of the user's own files that this package reads.
var CodeEndings = []string{".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"}

// NewCode returns a reader of the types in the user's own source.
func NewCode(imports source.Imports, _ source.Use) source.CodeReader {
	return newReader(imports)
}

// WireType resolves Name or Namespace.Name. If that is both a type and a schema, the schema is taken.
func (r *reader) WireType(f *source.File, name string) (source.WireType, error) {
	module, err := r.module(f)
	if err != nil {
		return source.WireType{}, err
	}
	asValue := r.findRoot(module, strings.Split(name, "."), valueMeaning)
	if asValue.symbol != nil && r.valueOf(asValue.symbol).kind == schemaKind {
		return source.WireType{Shape: r.valueOf(asValue.symbol).term.toShape(), Enforced: true}, nil
	}
	s, err := r.Root(f, name)
	return source.WireType{Shape: s}, err
}
