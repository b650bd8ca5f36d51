// Package golang reads Go types as encoding/json writes them.
package golang

import (
	"go/token"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

type reader struct {
	imports   source.Imports
	packages  map[packageKey]*pkg
	imported  map[importKey]*pkg
	types     map[typeKey]*typ
	instances int // of generic types
	depth     int // of the type expressions and declarations being worked out
}

// New returns a reader.
func New(imports source.Imports) source.Reader {
	return &reader{imports: imports, packages: map[packageKey]*pkg{}, imported: map[importKey]*pkg{}, types: map[typeKey]*typ{}}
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
	f := open(src)
	if d := f.named[name]; d != nil {
		return r.shape(r.instance(d, nil)), nil
	}
	if fault := f.hides(name); fault != nil && token.IsIdentifier(name) {
		return nil, *fault
	}
	if others := r.packageOf(f).decls[name]; others != nil {
		return nil, src.Absent(name, nil).Fix("did you mean %s#%s?", others[0].at.File, name)
	}
	var names []string
	for _, d := range f.decls {
		names = append(names, d.name)
	}
	return nil, src.Absent(name, names)
}
