package typescript

import (
	"slices"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// A generic or a helper may lead to itself with ever new arguments. It is cut
// off at a depth and, since it may also branch, at a count. Shallow uses are
// not counted, so that ordinary code never depends on what was read before it.
const (
	maxDepth      = 12
	freeDepth     = 2
	maxExpansions = 2000
)

func (r *reader) mayExpand(declaration *syntax.Node, depth int) bool {
	if depth <= freeDepth {
		return true
	}
	r.expansions[declaration]++
	return depth <= maxDepth && r.expansions[declaration] <= maxExpansions
}

// instance is a declaration with its type arguments.
type instance struct {
	symbol    *symbol
	arguments string
}

// reference is the type that a name stands for.
func (r *reader) reference(name *syntax.Node, arguments []*syntax.Node, e *env) *term {
	at, path := e.at(name), dotted(name)
	switch found := r.resolve(e.scope, path, aType, at.Line, trail{}); {
	case found.failure != nil:
		return found.failure
	case found.library != nil:
		if args := r.typesAt(arguments, e); len(args) > 0 && args[0].subject != nil && slices.Contains(inferring, found.library.name()) {
			return args[0].subject.schema()
		}
		return unsure(at, "%s is a type of the schema library's own", excerpt(name))
	case found.member != "":
		return r.typeOf(r.property(r.valueOf(found.symbol), found.member, at), true)
	case found.symbol != nil:
		return r.instantiate(found.symbol, r.typesAt(arguments, e))
	}
	if len(path) == 1 && !e.scope.binds(path[0]) {
		if t := builtIn(path[0], r.typesAt(arguments, e), at); t != nil {
			return t
		}
	}
	return unsure(at, "the pinned files declare no type %s", excerpt(name))
}

// binds reports whether a name is imported, so that it cannot be the language's own.
func (s *scope) binds(name string) bool {
	_, ok := s.links[name]
	return ok || s.parent != nil && s.parent.binds(name)
}

// inferring names the types by which the libraries turn a schema into a type.
var inferring = []string{"infer", "input", "output", "TypeOf", "Static", "StaticEncode"}

// builtIn is one of the language's own generics, or nil.
func builtIn(name string, args []*term, at shape.Place) *term {
	switch name + "<" + strings.Repeat(",", len(args)) {
	case "Array<,", "ReadonlyArray<,":
		return arrayOf(args[0], at)
	case "Readonly<,", "NoInfer<,":
		return args[0]
	case "Partial<,", "Required<,":
		return require(args[0], nil, name == "Required", at)
	case "NonNullable<,":
		return args[0].without(at, shape.Null, undefined)
	case "Pick<,,":
		return pick(common(args[0], at), args[1], at)
	case "Omit<,,":
		return omit(common(args[0], at), args[1], at)
	case "Record<,,":
		return recordOf(args[0], args[1], at)
	case "Extract<,,":
		return filter(args[0], args[1], yes, at)
	case "Exclude<,,":
		return filter(args[0], args[1], no, at)
	case "PropertyKey<":
		return plain(shape.String, at).or(shape.Number, at)
	}
	return nil
}

// instantiate is the one term of a declaration with the given arguments.
func (r *reader) instantiate(sym *symbol, args []*term) *term {
	if sym.fault != nil {
		return broken(sym.fault)
	}
	key := instance{sym, r.key(args)}
	if r.instances[key] == nil {
		depth := 0
		for _, arg := range args {
			depth = max(depth, arg.depth+1)
		}
		if !r.mayExpand(sym.types[0], depth) {
			return unsure(sym.at, "the generic %s expands without end", sym.name)
		}
		r.instances[key] = later(sym.at, func() *term { return r.declaration(sym, args, depth).named(sym.name) })
	}
	return r.instances[key]
}

// bind gives a declaration's parameters their arguments, or their defaults.
func (r *reader) bind(n *syntax.Node, s *scope, args []*term, depth int) *env {
	parameters := n.Get("type_parameters").Parts()
	if parameters == nil {
		return s.env
	}
	e := s.env.inner(max(depth, 1))
	for i, p := range parameters {
		name := p.Get("name").Str()
		switch {
		case i < len(args):
			e.types[name] = args[i]
		case p.Get("value") != nil:
			e.types[name] = r.typeAt(p.Get("value"), e)
		default:
			e.types[name] = unsure(e.at(p), "it is the type parameter %s, which has no argument", name)
		}
	}
	return e
}

func (r *reader) declaration(sym *symbol, args []*term, depth int) *term {
	first := sym.types[0]
	switch {
	case first.Is("type_alias_declaration"):
		return r.typeAt(first.Get("value"), r.bind(first, sym.scope, args, depth))
	case first.Is("enum_declaration"):
		return r.valueOf(sym).choices()
	case slices.ContainsFunc(sym.types, isClass):
		return unsure(sym.at, "%s is a class, which does not say what it becomes as JSON", sym.name)
	}
	// Every block of a merged interface overrides every base.
	object := newVariant(shape.Object, sym.scope.env.at(first))
	envs := make([]*env, len(sym.types))
	for i, n := range sym.types {
		envs[i] = r.bind(n, sym.scope, args, depth)
		for _, base := range r.typesAt(n.Find("extends_type_clause").Parts(), envs[i]) {
			if base.only(shape.Array) != nil {
				return base
			}
			object.inherit(base, object.At)
		}
	}
	for i, n := range sym.types {
		r.addMembers(object, n.Get("body"), envs[i])
	}
	return object.done()
}

// enum is the value of an enum: a record of constants.
func (r *reader) enum(sym *symbol) *value {
	v := &value{kind: aRecord, at: sym.at, frozen: true}
	e := sym.scope.env.inner(0)
	for _, declaration := range sym.types {
		next := constant(zero, sym.at)
		for _, n := range declaration.Get("body").Parts() {
			at, name, member := e.at(n), word(n), next
			if n.Is("enum_assignment") {
				name, member = word(n.Get("name")), r.evaluate(n.Get("value"), e)
			}
			if member.kind == aConstant {
				member = constant(member.constant, at)
			}
			member = member.asConst()
			e.values[name] = ready(member)
			v.set(entry{name, e.values[name], at})
			next = arithmetic("+", member, constant(one, at), at)
		}
	}
	return v
}

// typeOf is typeof a value. Constants keep their values only where exact says so, or `as const` does.
func (r *reader) typeOf(v *value, exact bool) *term {
	if v.declared != nil {
		return v.declared
	}
	exact = exact || v.frozen
	below := func(t *thunk) *term { return later(v.at, func() *term { return r.typeOf(t.get(), exact) }) }
	if v.types[exact] != nil {
		return v.types[exact]
	}
	var t *term
	switch v.kind {
	case nothing:
		t = plain(undefined, v.at)
	case aConstant:
		if t = literal(v.constant, v.at); !exact {
			if t.list[0].Values = nil; t.list[0].Type == shape.Integer {
				t.list[0].Type = shape.Number
			}
		}
	case aList:
		var slots []*term
		for _, item := range v.items {
			slots = append(slots, below(item))
		}
		if t = tupleOf(slots, nil, v.at); !exact {
			t = arrayOf(union(v.at, slots...), v.at)
		}
	case aRecord:
		t = v.object(below)
	case unknowable:
		t = v.term
	default:
		t = unsure(v.at, "it is the type of something that is not data")
	}
	if v.types == nil {
		v.types = map[bool]*term{}
	}
	v.types[exact] = t
	return t
}
