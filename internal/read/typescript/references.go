package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
)

// reference returns the type that a name stands for, with its type arguments if it has any.
func (r *reader) reference(name *syntax.Node, arguments []*syntax.Node, e *env) *term {
	at := e.at(name)
	path := dottedName(name)

	found := r.resolve(e.scope, path, typeMeaning, at.Line, visited{})
	if r.readsCode() {
		if t := r.schemaOfType(found, r.typesAt(arguments, e)); t != nil {
			return t
		}
	}

	switch {
	case found.failure != nil:
		return found.failure
	case found.library != nil:
		if t := found.library.inferredType(r.typesAt(arguments, e)); t != nil {
			return t
		}
		return unknownType(at, "%s is a type of the schema library's own", excerpt(name))
	case found.isEnumMember():
		enum := r.valueOf(found.symbol)
		return r.typeOfValue(r.property(enum, found.enumMember, at), keepLiterals)
	case found.symbol != nil:
		return r.instantiate(found.symbol, r.typesAt(arguments, e))
	}

	// An import hides a built-in of its name, even if the import leads nowhere.
	mayBeBuiltIn := len(path) == 1 && !e.scope.isImported(path[0])
	if mayBeBuiltIn {
		if t := r.builtInType(path[0], r.typesAt(arguments, e), at); t != nil {
			return t
		}
	}
	return unknownType(at, "%s", r.undeclared("type", excerpt(name)))
}

// instance is a declared type with its type arguments, such as Box<string>.
type instance struct {
	symbol    *symbol
	arguments string // their cacheKey
}

// instantiate returns the term of a declared type with the given arguments, the same one every time.
func (r *reader) instantiate(sym *symbol, args []*term) *term {
	if sym.fault != nil {
		return brokenType(sym.fault)
	}

	key := instance{symbol: sym, arguments: r.cacheKey(args)}
	if known := r.instances[key]; known != nil {
		return known
	}

	depth := 0
	for _, arg := range args {
		depth = max(depth, arg.depth+1)
	}
	if !r.mayExpand(sym.typeDecls[0], depth) {
		return unknownType(sym.at, "the generic %s expands without end", sym.name)
	}

	r.instances[key] = lazyTerm(sym.at, func() *term {
		t := r.declaredType(sym, args, depth)
		t.nameObject(sym.name)
		return t
	})
	return r.instances[key]
}

// declaredType reads the declarations of a type alias, an enum, a class or an interface.
func (r *reader) declaredType(sym *symbol, args []*term, depth int) *term {
	first := sym.typeDecls[0]
	hasClass := slices.ContainsFunc(sym.typeDecls, isClass)
	switch {
	case first.Is("type_alias_declaration"):
		return r.typeAt(first.Get("value"), r.bindTypeParameters(first, sym.scope, args, depth))
	case first.Is("enum_declaration"):
		return r.valueOf(sym).toLiterals()
	case hasClass && r.readsCode(), slices.ContainsFunc(sym.typeDecls, isDataClass):
		return r.classType(sym, args, depth)
	case hasClass:
		const why = "%s is a class with more than data, which does not say what it becomes as JSON"
		return unknownType(sym.at, why, sym.name)
	}
	return r.interfaceType(sym, args, depth)
}

// bindTypeParameters returns the env for the body of a declaration in a scope.
// There each type parameter stands for its argument, or else for its default.
func (r *reader) bindTypeParameters(declaration *syntax.Node, s *scope, args []*term, depth int) *env {
	parameters := declaration.Get("type_parameters").Parts()
	if len(parameters) == 0 {
		return s.env
	}

	// The body lies within one generic even if no argument was given.
	e := s.env.inner(max(depth, 1))
	for i, parameter := range parameters {
		name := parameter.Get("name").Str()
		defaultType := parameter.Get("value")
		switch {
		case i < len(args):
			e.types[name] = args[i]
		case defaultType != nil:
			e.types[name] = r.typeAt(defaultType, e)
		default:
			e.types[name] = unknownType(e.at(parameter), "it is the type parameter %s, which has no argument", name)
		}
	}
	return e
}
