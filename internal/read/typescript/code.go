package typescript

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// CodeEndings are those of the user's own files that this package reads.
var CodeEndings = []string{".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"}

// codeState is what a reader has only if it reads the user's own source.
type codeState struct {
	use source.Use

	results  map[closure]*thunk // of functions that are called without arguments
	settings map[*source.File]settingsFile
}

// NewCode returns a reader of the types in the user's own source.
func NewCode(imports source.Imports, use source.Use) source.CodeReader {
	r := newReader(imports)
	r.code = &codeState{
		use:      use,
		results:  map[closure]*thunk{},
		settings: map[*source.File]settingsFile{},
	}
	return r
}

func (r *reader) readsCode() bool { return r.code != nil }
func (r *reader) decodes() bool   { return r.readsCode() && r.code.use == source.Decodes }
func (r *reader) encodes() bool   { return r.readsCode() && r.code.use == source.Encodes }

// WireType resolves Name or Namespace.Name. If that is both a type and a schema, the schema is taken.
func (r *reader) WireType(f *source.File, name string) (source.WireType, error) {
	module, err := r.module(f)
	if err != nil {
		return source.WireType{}, err
	}

	path := strings.Split(name, ".")
	constant := r.rootValue(module, path)
	if constant != nil && constant.isCertainlySchema() {
		return source.WireType{Shape: constant.term.toShape(), Enforced: true}, nil
	}

	asType := r.findRoot(module, path, typeMeaning)
	switch {
	case asType.isEnumMember():
		s, err := r.enumMemberRoot(module, asType, name)
		return source.WireType{Shape: s}, err
	case asType.symbol != nil:
		t := r.instantiate(asType.symbol, nil)
		return source.WireType{Shape: t.toShape(), Enforced: t.isInferred()}, nil
	case constant != nil && constant.mayBeSchema():
		return source.WireType{Shape: constant.term.toShape()}, nil
	case constant != nil:
		return source.WireType{}, finding.New(finding.InputInvalid, "%s is not a type or a schema", name).
			From(constant.at).
			Fix("name a type, a zod or TypeBox schema, or a function of no arguments that returns one")
	case asType.failure != nil:
		return source.WireType{Shape: asType.failure.toShape()}, nil
	case module.tree.Is("ERROR"):
		return source.WireType{}, *syntaxError(f, module.tree, name)
	}
	return source.WireType{}, f.Absent(name, r.wireTypeNames(module, ""))
}

// rootValue returns the value of a root, or nil if it has none. A root may
// go on into an object literal, as schemas.reply does in `const schemas = {reply: ...}`.
func (r *reader) rootValue(module *scope, path []string) *value {
	found := r.findRoot(module, path, valueMeaning)
	if found.symbol != nil && !found.isEnumMember() {
		return r.schemaBehind(r.valueOf(found.symbol))
	}

	last := len(path) - 1
	if last == 0 {
		return nil
	}
	holder := r.rootValue(module, path[:last])
	if holder == nil || holder.entry(path[last]) == nil {
		return nil
	}
	return r.schemaBehind(holder.entry(path[last]))
}

// schemaBehind returns what a function of no parameters returns. Any other value stays as it is.
func (r *reader) schemaBehind(v *value) *value {
	for range maxDepth {
		if v.kind != functionKind || len(parametersOf(v.function.node)) > 0 {
			break
		}
		v = r.apply(v.function, call{at: v.at})
	}
	return v
}

// wireTypeNames lists the names in a scope that may be roots, with prefix before each.
func (r *reader) wireTypeNames(s *scope, prefix string) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.exports)) {
		names = append(names, prefix+name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.symbols)) {
		sym := s.symbols[name]
		if sym.isAnonymous() {
			continue
		}
		if sym.typeDecls != nil || r.schemaBehind(r.valueOf(sym)).mayBeSchema() {
			names = append(names, prefix+name)
		}
		if sym.namespace != nil {
			names = append(names, r.wireTypeNames(sym.namespace, prefix+name+".")...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
