package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// maxInstances stops a generic type that instantiates itself without end.
const maxInstances = 10_000

type kind uint8

const (
	kindUnknown kind = iota
	kindBasic        // a boolean, a number or a string
	kindInterface
	kindPointer
	kindSlice
	kindArray
	kindMap
	kindStruct
	kindDefined
)

// typ is a Go type, worked out as far as its next declaration or struct.
type typ struct {
	kind      kind
	at        shape.Place
	name      string   // of a defined or a predeclared type
	key, elem *typ     // elem is also what a defined type is declared as, once that is known
	node      ast.Expr // a struct, an interface, an array, or a defined type's right-hand side
	scope     *scope
	marshaler string // its own marshalling method

	shape  *shape.Shape // set from the start where the declaration does not describe the JSON
	fields []structField
}

// scope is where a type expression is written.
type scope struct {
	file   *file
	params map[string]*typ
	depth  int // how many structs and interfaces lie around it
}

// typeKey gives one type for one expression with the same parts, so that a
// recursive generic type closes on itself.
type typeKey struct {
	origin    any // a node or a declaration
	key, elem *typ
	args      string
}

func unknown(at shape.Place, format string, args ...any) *typ {
	return &typ{at: at, shape: shape.Unsure(at, fmt.Sprintf(format, args...))}
}

func broken(fault *finding.Finding) *typ {
	return &typ{at: fault.Upstream, shape: shape.Broken(*fault)}
}

func (r *reader) once(key typeKey, build func() *typ) *typ {
	if r.types[key] == nil {
		t := build()
		r.types[key] = t
	}
	return r.types[key]
}

func (r *reader) typeOf(s *scope, e ast.Expr) *typ {
	at := s.file.at(e)
	if r.depth+s.depth >= doc.MaxDepth {
		return broken(source.TooDeep(at))
	}
	r.depth++
	defer func() { r.depth-- }()
	composite := func(k kind, key, elem *typ) *typ {
		if elem.kind == kindUnknown && elem.shape.Fault() != nil {
			return elem
		}
		return r.once(typeKey{origin: e, key: key, elem: elem}, func() *typ { return &typ{kind: k, at: at, key: key, elem: elem, node: e} })
	}
	switch n := e.(type) {
	case *ast.ParenExpr:
		return r.typeOf(s, n.X)
	case *ast.Ident, *ast.SelectorExpr:
		return r.named(s, n, nil)
	case *ast.IndexExpr:
		return r.named(s, n.X, []ast.Expr{n.Index})
	case *ast.IndexListExpr:
		return r.named(s, n.X, n.Indices)
	case *ast.StarExpr:
		return composite(kindPointer, nil, r.typeOf(s, n.X))
	case *ast.MapType:
		return composite(kindMap, r.typeOf(s, n.Key), r.typeOf(s, n.Value))
	case *ast.ArrayType:
		if n.Len != nil {
			return composite(kindArray, nil, r.typeOf(s, n.Elt))
		}
		return composite(kindSlice, nil, r.typeOf(s, n.Elt))
	case *ast.StructType:
		return &typ{kind: kindStruct, at: at, node: n, scope: &scope{s.file, s.params, s.depth + 1}}
	case *ast.InterfaceType:
		return &typ{kind: kindInterface, at: at, node: n, scope: &scope{s.file, s.params, s.depth + 1}}
	}
	return unknown(at, "encoding/json cannot write a value of this type")
}

// named resolves T or p.T, with its type arguments.
func (r *reader) named(s *scope, e ast.Expr, arguments []ast.Expr) *typ {
	if id, ok := e.(*ast.Ident); ok && s.params[id.Name] != nil {
		return s.params[id.Name]
	}
	d, t := r.lookup(s.file, e)
	if d == nil {
		return r.once(typeKey{origin: e}, func() *typ { return t })
	}
	var args []*typ
	for _, a := range arguments {
		args = append(args, r.typeOf(s, a))
	}
	return r.instance(d, args)
}

// lookup gives the declaration that a name stands for, or else its type.
func (r *reader) lookup(f *file, e ast.Expr) (*decl, *typ) {
	at, name := f.at(e), baseName(e)
	var packages []*pkg
	var known *typ
	switch n := e.(type) {
	case *ast.Ident:
		if d := f.named[name]; d != nil {
			return d, nil
		}
		packages, known = []*pkg{r.packageOf(f)}, predeclared(name, at)
		for _, dep := range f.imports {
			if dep.name == "." && token.IsExported(name) {
				packages = append(packages, r.load(f, dep.path))
			}
		}
	case *ast.SelectorExpr:
		qualifier, ok := n.X.(*ast.Ident)
		if !ok {
			return nil, unknown(at, "it is not a type")
		}
		importPath, p := r.dependency(f, qualifier)
		if fault := f.hides("import"); importPath == "" && fault != nil {
			return nil, broken(fault)
		}
		if t := library(importPath, name, at); t != nil {
			return nil, t
		}
		packages = []*pkg{p}
	}
	packages = slices.DeleteFunc(packages, func(p *pkg) bool { return p == nil })
	for _, p := range packages {
		if decls := p.decls[name]; len(decls) == 1 {
			return decls[0], nil
		} else if decls != nil {
			return nil, unknown(at, "%s is declared in both %s and %s", name, decls[0].at.File, decls[1].at.File)
		}
	}
	if known != nil {
		return nil, known
	}
	for _, p := range packages {
		for _, g := range p.files {
			if fault := g.hides(name); fault != nil {
				return nil, broken(fault)
			}
		}
	}
	return nil, unknown(at, "%s is not declared in the pinned files", types.ExprString(e))
}

// instance is a declared type with its arguments. An alias is the type that it names.
func (r *reader) instance(d *decl, args []*typ) *typ {
	key := typeKey{origin: d}
	for _, a := range args {
		key.args += fmt.Sprintf("%p ", a)
	}
	return r.once(key, func() *typ {
		if d.fault != nil {
			return broken(d.fault)
		}
		if args != nil {
			if r.instances++; r.instances > maxInstances {
				fault := finding.New(finding.LimitExceeded, "generic types come to more than the limit of %d instances", maxInstances).From(d.at)
				return broken(&fault)
			}
		}
		s := &scope{file: d.file, params: parameters(d, args)}
		if d.spec.Assign.IsValid() {
			r.types[key] = broken(source.Unreadable(d.at, d.name+" is defined in terms of itself"))
			return r.typeOf(s, d.spec.Type)
		}
		return &typ{kind: kindDefined, at: d.at, name: d.name, node: d.spec.Type, scope: s, marshaler: r.packageOf(d.file).marshalers[d.name]}
	})
}

func parameters(d *decl, args []*typ) map[string]*typ {
	if d.spec.TypeParams == nil {
		return nil
	}
	params := map[string]*typ{}
	for _, group := range d.spec.TypeParams.List {
		for _, name := range group.Names {
			if len(args) > 0 {
				params[name.Name], args = args[0], args[1:]
			} else {
				params[name.Name] = unknown(d.file.at(name), "%s is a type parameter", name.Name)
			}
		}
	}
	return params
}

// underlying is the type behind a chain of definitions, without their methods.
func (r *reader) underlying(t *typ) *typ {
	var chain []*typ
	for ; t.kind == kindDefined; t = t.elem {
		if slices.Contains(chain, t) {
			return broken(source.Unreadable(t.at, t.name+" is defined in terms of itself"))
		}
		if chain = append(chain, t); len(chain) > doc.MaxDepth {
			return broken(source.TooDeep(t.at))
		}
		if t.elem == nil {
			t.elem = r.typeOf(t.scope, t.node)
		}
	}
	return t
}
