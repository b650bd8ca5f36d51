// Package golang reads Go types as encoding/json writes them.
//
// It does not use the type checker, which would need every imported package,
// while a pin may hold only one file. It works out as much as a root needs, in
// four steps:
//
//  1. parse.go lists what a file declares, and recover.go saves what it can from
//     a file with a syntax error.
//  2. packages.go joins files into packages, and imports.go finds the pinned
//     folder behind an import.
//  3. types.go turns a type expression into a goType, and names.go resolves the
//     names in it. builtin.go has the types that need no declaration.
//  4. shapes.go turns a goType into the shape of its JSON. It leaves a struct's
//     fields to fields.go and embedding.go, and asks marshalers.go whether a type
//     writes its own JSON.
//
// That is for upstream's pins. The user's own types share the first three steps,
// and code.go says what takes the place of the fourth.
package golang

import (
	"go/token"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

type reader struct {
	imports source.Imports
	forCode bool // it serves a [codeReader], and so knows more of the standard library

	packages   map[packageKey]*goPackage
	imported   map[importKey]*goPackage    // nil for an import that is not pinned
	qualifiers map[*file]map[string]string // see importsByQualifier
	types      map[typeKey]*goType

	instances int // how many instances of generic types have been made
	depth     int // how many calls of typeOf are under way
}

// New returns a reader.
func New(imports source.Imports) source.Reader {
	return newReader(imports)
}

func newReader(imports source.Imports) *reader {
	return &reader{
		imports:    imports,
		packages:   map[packageKey]*goPackage{},
		imported:   map[importKey]*goPackage{},
		qualifiers: map[*file]map[string]string{},
		types:      map[typeKey]*goType{},
	}
}

// Index lists the file's types, those with a syntax error too.
func (r *reader) Index(src *source.File) (source.Index, error) {
	var index source.Index
	for _, d := range open(src).decls {
		index.Decls = append(index.Decls, shape.Decl{Root: src.Path + "#" + d.name, At: d.at})
	}
	return index, nil
}

// Root resolves the name of a type. The parameters of a generic one are unknown.
func (r *reader) Root(src *source.File, name string) (*shape.Shape, error) {
	t, err := r.rootType(src, name)
	if err != nil {
		return nil, err
	}
	return r.shapeOf(t), nil
}

// rootType is the type that a file declares under a name.
func (r *reader) rootType(src *source.File, name string) (*goType, error) {
	f := open(src)
	if d := f.byName[name]; d != nil {
		return r.instantiate(d, nil), nil
	}

	if fault := f.faultHiding(name); fault != nil && token.IsIdentifier(name) {
		return nil, *fault
	}
	if elsewhere := r.packageOf(f).decls[name]; elsewhere != nil {
		return nil, src.Absent(name, nil).Fix("did you mean %s#%s?", elsewhere[0].at.File, name)
	}
	var declared []string
	for _, d := range f.decls {
		declared = append(declared, d.name)
	}
	return nil, src.Absent(name, declared)
}
