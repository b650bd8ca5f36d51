// Package proto reads protobuf definitions as their JSON mapping writes them,
// with HTTP annotations as routes.
package proto

import (
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

type reader struct {
	imports source.Imports
	shapes  map[use]*shape.Shape
	scopes  map[*file]*scope
}

// use is a declaration in one direction. A reply has no INPUT_ONLY fields.
type use struct {
	decl  *decl
	reply bool
}

// New returns a reader.
func New(imports source.Imports) source.Reader {
	return &reader{imports, map[use]*shape.Shape{}, map[*file]*scope{}}
}

// Index lists the file's messages, enums and routes. A syntax error is
// reported here only if it may hide a route.
func (r *reader) Index(src *source.File) (source.Index, error) {
	f := open(src)
	var index source.Index
	for _, d := range f.decls {
		index.Decls = append(index.Decls, shape.Decl{Root: src.Path + "#" + d.name, At: d.at})
	}
	for _, m := range f.methods {
		for _, b := range m.bindings {
			index.Routes = append(index.Routes, r.route(f, m, b))
		}
	}
	if fault := f.hides("rpc"); fault != nil {
		return index, *fault
	}
	return index, nil
}

// Root resolves Message or Outer.Inner, with or without the file's package.
func (r *reader) Root(src *source.File, name string) (*shape.Shape, error) {
	f := open(src)
	for _, full := range []string{join(f.pkg, name), strings.TrimPrefix(name, ".")} {
		if d := f.find(full); d != nil {
			return r.declared(d, false), nil
		}
	}
	if fault := f.hides(lastName(name)); fault != nil {
		return nil, *fault
	}
	var names []string
	for _, d := range f.decls {
		if names = append(names, d.name); lastName(d.name) == name {
			return nil, src.Absent(name, nil).Fix("did you mean %s#%s?", src.Path, d.name)
		}
	}
	return nil, src.Absent(name, names)
}

func join(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "." + name
}

func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func parent(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }
