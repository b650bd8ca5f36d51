// Package proto reads protobuf definitions as their JSON mapping writes them,
// with HTTP annotations as routes.
//
// It does not compile a file, which would need all of its imports, while a pin
// may hold only some. It works out as much as a root needs, in three steps:
//
//  1. parse.go parses a file, even one with a syntax error. declarations.go,
//     options.go and service.go copy what matters from the syntax tree into the
//     model that file.go defines.
//  2. imports.go finds the pinned files that a file imports, and names.go resolves
//     a type's name among them. builtin.go has the types that need no declaration.
//  3. message.go turns messages and enums into shapes. routes.go turns HTTP rules
//     into routes, and request.go shares out their fields among path, body and query.
package proto

import (
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

type reader struct {
	imports source.Imports
	shapes  map[shapeKey]*shape.Shape
	scopes  map[*file]*scope
}

// New returns a reader.
func New(imports source.Imports) source.Reader {
	return &reader{
		imports: imports,
		shapes:  map[shapeKey]*shape.Shape{},
		scopes:  map[*file]*scope{},
	}
}

// Index lists the file's messages, enums and routes. A syntax error is
// reported here only if it may hide a route.
func (r *reader) Index(src *source.File) (source.Index, error) {
	f := open(src)
	var index source.Index
	for _, d := range f.decls {
		index.Decls = append(index.Decls, shape.Decl{Root: src.Path + "#" + d.name, At: d.at})
	}
	for _, method := range f.rpcs {
		for _, rule := range method.rules {
			index.Routes = append(index.Routes, r.route(method, rule))
		}
	}

	if fault := f.faultHiding("rpc"); fault != nil {
		return index, *fault
	}
	return index, nil
}

// Root resolves Message or Outer.Inner, with or without the file's package. It
// is not known which way the message travels, so it has all of its fields.
func (r *reader) Root(src *source.File, name string) (*shape.Shape, error) {
	f := open(src)
	for _, fullName := range []string{join(f.packageName, name), strings.TrimPrefix(name, ".")} {
		if d := f.find(fullName); d != nil {
			return r.declShape(d, inRequest), nil
		}
	}

	if fault := f.faultHiding(lastName(name)); fault != nil {
		return nil, *fault
	}
	var declared []string
	for _, d := range f.decls {
		if lastName(d.name) == name {
			return nil, src.Absent(name, nil).Fix("did you mean %s#%s?", src.Path, d.name)
		}
		declared = append(declared, d.name)
	}
	return nil, src.Absent(name, declared)
}
