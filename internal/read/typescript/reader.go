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

// reader remembers everything that it has worked out. That is not only for
// speed: a recursive type is finite because asking for it again gives the very
// same term.
type reader struct {
	imports source.Imports
	code    *codeState // nil in a reader of upstream's pins

	modules       map[*source.File]*scope
	types         map[closure]*term
	instances     map[instance]*term
	intersections map[string]*term // by the cacheKey of their operands

	expansions map[*syntax.Node]int // how often each generic or function was expanded; see mayExpand
	termIDs    map[*term]int        // the numbers that cacheKey has given out
}

// New returns a reader that finds imported packages in the given pins.
func New(imports source.Imports) source.Reader { return newReader(imports) }

func newReader(imports source.Imports) *reader {
	return &reader{
		imports:       imports,
		modules:       map[*source.File]*scope{},
		types:         map[closure]*term{},
		instances:     map[instance]*term{},
		intersections: map[string]*term{},
		expansions:    map[*syntax.Node]int{},
		termIDs:       map[*term]int{},
	}
}

// Index lists a file's types, and those of its constants that are schemas, in the order of their lines.
func (r *reader) Index(f *source.File) (source.Index, error) {
	module, err := r.module(f)
	if err != nil {
		return source.Index{}, err
	}

	decls := r.listRoots(module, f.Path+"#")
	slices.SortStableFunc(decls, func(a, b shape.Decl) int { return a.At.Line - b.At.Line })
	return source.Index{Decls: decls}, nil
}

// listRoots lists the types and schemas in a scope and in its namespaces, with prefix before each name.
func (r *reader) listRoots(s *scope, prefix string) []shape.Decl {
	var decls []shape.Decl
	for _, name := range slices.Sorted(maps.Keys(s.symbols)) {
		sym := s.symbols[name]
		if r.describesData(sym) {
			decls = append(decls, shape.Decl{Root: prefix + name, At: sym.at})
		}
		if sym.namespace != nil {
			decls = append(decls, r.listRoots(sym.namespace, prefix+name+".")...)
		}
	}
	return decls
}

// describesData reports whether a symbol is a schema, or a type other than a class with more than data.
func (r *reader) describesData(sym *symbol) bool {
	for _, declaration := range sym.typeDecls {
		if !isClass(declaration) || isDataClass(declaration) {
			return true
		}
	}
	return sym.valueDecl.Is("variable_declarator") && r.valueOf(sym).isCertainlySchema()
}

// Root resolves Name or Namespace.Name. One name can be both a type and a
// constant, and then the type is taken, unless it says nothing.
func (r *reader) Root(f *source.File, name string) (*shape.Shape, error) {
	module, err := r.module(f)
	if err != nil {
		return nil, err
	}

	path := strings.Split(name, ".")
	asType := r.findRoot(module, path, typeMeaning)
	asValue := r.findRoot(module, path, valueMeaning)

	if asType.isEnumMember() {
		return r.enumMemberRoot(module, asType, name)
	}
	if asType.symbol != nil {
		t := r.instantiate(asType.symbol, nil)

		// In `type Pet = Wrapped<typeof Pet>` the type may be beyond the reader, while the schema is not.
		schemaSaysMore := asValue.symbol != nil && t.isVague() && r.valueOf(asValue.symbol).kind == schemaKind
		if !schemaSaysMore {
			return t.toShape(), nil
		}
	}
	if asValue.symbol != nil {
		v := r.valueOf(asValue.symbol)
		if v.mayBeSchema() {
			return v.term.toShape(), nil
		}
		return shape.Unresolved(asValue.symbol.at, name+" is neither a type nor a zod or TypeBox schema"), nil
	}
	if asType.failure != nil {
		return asType.failure.toShape(), nil
	}
	return nil, r.missingRoot(module, name)
}

// enumMemberRoot resolves a root such as Color.Red, which is that one constant.
func (r *reader) enumMemberRoot(module *scope, found target, name string) (*shape.Shape, error) {
	enum := r.valueOf(found.symbol)
	if constant := enum.entry(found.enumMember); constant != nil {
		return constant.toLiteral().toShape(), nil
	}

	var names []string
	for _, e := range enum.entries {
		names = append(names, strings.TrimSuffix(name, found.enumMember)+e.name)
	}
	return nil, module.file.Absent(name, names)
}

// findRoot follows a dotted name from the top of a scope. Unlike an import, a
// root may name something that is not exported.
func (r *reader) findRoot(s *scope, path []string, want meaning) target {
	wantFirst := meaningOfFirst(path, want)
	found := target{symbol: s.symbols[path[0]]}
	if !found.symbol.has(wantFirst) {
		found = r.exported(s, path[0], wantFirst, visited{})
	}

	rest := path[1:]
	if inner := found.scope(); inner != nil && len(rest) > 0 {
		return r.findRoot(inner, rest, want)
	}
	return r.descend(found, rest, want, visited{})
}

// missingRoot explains why a module has no root of a name.
func (r *reader) missingRoot(module *scope, name string) finding.Finding {
	f := module.file
	if module.tree.Is("ERROR") {
		return *syntaxError(f, module.tree, name)
	}

	var names []string
	for _, decl := range r.listRoots(module, "") {
		names = append(names, decl.Root)
	}
	if name == "" {
		return finding.New(finding.RootAbsent, "a root in %s needs a name after the #", f.Path).
			From(f.At(0)).
			Fix("list them: evidence show %s", f.Pin.Name)
	}
	return f.Absent(name, names)
}
