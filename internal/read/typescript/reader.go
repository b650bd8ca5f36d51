// Package typescript reads TypeScript's types, and schemas that are built with
// zod or TypeBox. It runs nothing: it follows declarations, and what they do
// not settle is unknown.
//
// Types and schemas both become terms, which keep what a shape has no use for
// but the language does, such as undefined. A term becomes a shape last.
package typescript

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// Endings are those of the files that this package reads.
var Endings = []string{".ts", ".mts", ".cts"}

type reader struct {
	imports    source.Imports
	modules    map[*source.File]*scope
	types      map[site]*term
	instances  map[instance]*term
	meets      map[string]*term
	expansions map[*syntax.Node]int
	ids        map[*term]int
}

// New is a reader that finds imported packages in the given pins.
func New(imports source.Imports) source.Reader {
	return &reader{
		imports: imports, modules: map[*source.File]*scope{}, types: map[site]*term{}, instances: map[instance]*term{},
		meets: map[string]*term{}, expansions: map[*syntax.Node]int{}, ids: map[*term]int{},
	}
}

// Index lists a file's types, and those of its constants that are schemas.
func (r *reader) Index(f *source.File) (source.Index, error) {
	module, err := r.module(f)
	if err != nil {
		return source.Index{}, err
	}
	decls := r.declared(module, f.Path+"#")
	slices.SortStableFunc(decls, func(a, b shape.Decl) int { return a.At.Line - b.At.Line })
	return source.Index{Decls: decls}, nil
}

func (r *reader) declared(s *scope, prefix string) []shape.Decl {
	var decls []shape.Decl
	for _, name := range slices.Sorted(maps.Keys(s.symbols)) {
		sym := s.symbols[name]
		isType := slices.ContainsFunc(sym.types, func(n *syntax.Node) bool { return !isClass(n) })
		if isType || sym.variable.Is("variable_declarator") && r.valueOf(sym).isSchema() {
			decls = append(decls, shape.Decl{Root: prefix + name, At: sym.at})
		}
		if sym.space != nil {
			decls = append(decls, r.declared(sym.space, prefix+name+".")...)
		}
	}
	return decls
}

// Root resolves Name or Namespace.Name: a type if there is one, and else a constant.
func (r *reader) Root(f *source.File, name string) (*shape.Shape, error) {
	module, err := r.module(f)
	if err != nil {
		return nil, err
	}
	path := strings.Split(name, ".")
	asType, asValue := r.root(module, path, aType), r.root(module, path, aValue)
	if asType.symbol != nil {
		// A type that is derived from the schema of the same name may say less than the schema does.
		t := r.instantiate(asType.symbol, nil)
		if asValue.symbol == nil || !t.vague() || r.valueOf(asValue.symbol).kind != aSchema {
			return t.shape(), nil
		}
	}
	if asValue.symbol != nil {
		v := r.valueOf(asValue.symbol)
		if v.kind == aSchema || v.kind == unknowable {
			return v.term.shape(), nil
		}
		return shape.Unsure(asValue.symbol.at, name+" is neither a type nor a zod or TypeBox schema"), nil
	}
	if asType.failure != nil {
		return asType.failure.shape(), nil
	}
	if module.tree.Is("ERROR") {
		return nil, *syntaxError(f, module.tree, name)
	}
	var names []string
	for _, d := range r.declared(module, "") {
		names = append(names, d.Root)
	}
	if name == "" {
		return nil, finding.New(finding.RootAbsent, "a root in %s needs a name after the #", f.Path).From(f.At(0)).
			Fix("list them: evidence show %s", f.Pin.Name)
	}
	return nil, f.Absent(name, names)
}

// root follows a dotted name. Unlike an import, it may name what is not exported.
func (r *reader) root(s *scope, path []string, want meaning) target {
	first := want
	if len(path) > 1 {
		first = aSpace
	}
	found := target{symbol: s.symbols[path[0]]}
	if !found.symbol.has(first) {
		found = r.exported(s, path[0], first, trail{})
	}
	if space := found.scope(); space != nil && len(path) > 1 {
		return r.root(space, path[1:], want)
	}
	return r.descend(found, path[1:], want, trail{})
}
