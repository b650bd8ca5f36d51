package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// identifier returns the value of a name: a parameter or a local constant if there is one, and else a declaration.
func (r *reader) identifier(n *syntax.Node, e *env) *value {
	if local := e.localValue(n.Text); local != nil {
		return local.get()
	}
	found := r.resolve(e.scope, []string{n.Text}, valueMeaning, n.Line, visited{})
	v := r.valueOfTarget(found, n.Text, e.at(n))
	if r.readsCode() && !found.isFound() {
		v.outside = &outsideName{dotted: n.Text}
	}
	return v
}

// valueOfTarget returns the value of what a name was resolved to.
func (r *reader) valueOfTarget(found target, name string, at shape.Place) *value {
	switch {
	case found.failure != nil:
		v := unknownBecause(found.failure, at)
		v.outside = found.outside
		return v
	case found.isEnumMember():
		return r.property(r.valueOf(found.symbol), found.enumMember, at)
	case found.symbol != nil:
		return r.valueOf(found.symbol)
	case found.module != nil && found.module.symbols[wholeExport] != nil:
		return r.valueOf(found.module.symbols[wholeExport])
	case found.isFound():
		return &value{kind: moduleKind, at: at, module: found}
	}
	return unknownValue(at, "%s", r.undeclared("constant", restoreImports(name)))
}

// valueOf returns the value of a symbol, the same one every time.
func (r *reader) valueOf(sym *symbol) *value {
	if sym.value == nil {
		sym.value = lazyValue(sym.at, func() *value { return r.declaredValue(sym) })
	}
	return sym.value.get()
}

// declaredValue evaluates the declaration of a symbol.
func (r *reader) declaredValue(sym *symbol) *value {
	declaration := sym.valueDecl
	switch {
	case sym.fault != nil:
		return unknownBecause(brokenType(sym.fault), sym.at)
	case declaration == nil: // it is only a namespace
		return &value{kind: moduleKind, at: sym.at, module: target{symbol: sym}}
	case sym.isAnonymous():
		return r.evaluate(declaration, sym.scope.env)
	case sym.isEnum():
		return r.enumValue(sym)
	case declaration.Is("function_declaration"):
		return functionValue(declaration, sym.scope.env, sym.at)
	case declaration.Is("variable_declarator") && r.readsCode():
		return r.variableValue(sym)
	case declaration.Is("variable_declarator") && !sym.mutable:
		return r.declaredConstant(sym)
	}
	return unknownValue(sym.at, "%s is not a constant", sym.name)
}

// declaredConstant evaluates `const name: Type = initializer`, where the type or the initializer may be missing.
func (r *reader) declaredConstant(sym *symbol) *value {
	e := sym.scope.env
	initializer := sym.valueDecl.Get("value")
	annotation := sym.valueDecl.Get("type")

	var v *value
	statedType := part(annotation, 0)
	switch {
	case initializer != nil:
		v = r.evaluate(initializer, e)
	case statedType.Is("literal_type"): // declare const name: "a"
		v = r.evaluate(part(statedType, 0), e)
	default:
		v = unknownValue(sym.at, "%s is declared without its value", sym.name)
	}

	if v.kind == schemaKind {
		// The user's own object stays where it is written, since calls without arguments share it.
		v = namedSchema(v, sym, initializer.Is("call_expression") && !r.readsCode())
	}
	if annotation != nil {
		v = v.withStatedType(r.typeAt(annotation, e))
	}
	return v
}

// namedSchema returns a schema whose object, if it is one and has no name yet,
// takes the name of the constant that holds it.
//
// After `const Ping = event("ping")`, the object moves to that line too. A
// user would look for Ping there, and not in the body of the function event.
func namedSchema(schema *value, sym *symbol, moves bool) *value {
	t := schema.term
	named := *schema
	named.term = lazyTerm(sym.at, func() *term {
		object := t.only(shape.Object)
		if object == nil || object.Name != "" {
			return t
		}

		object.Name = sym.name
		if moves {
			object.At = sym.at
		}
		return t
	})
	return &named
}

// enumValue returns an enum as a record of constants. A member may use the ones
// before it, and one without a value counts on from the last:
//
//	enum E {A, B = 5, C, D = B * 2}    is    {A: 0, B: 5, C: 6, D: 10}
func (r *reader) enumValue(sym *symbol) *value {
	enum := &value{kind: recordKind, at: sym.at, isConst: true}
	e := sym.scope.env.inner(0)

	for _, declaration := range sym.typeDecls {
		next := constantValue(zero, sym.at)
		for _, n := range declaration.Get("body").Parts() {
			at := e.at(n)
			name := unquoted(n)
			v := next
			if n.Is("enum_assignment") {
				name = unquoted(n.Get("name"))
				v = r.evaluate(n.Get("value"), e)
			}

			// Wherever the constant came from, its place is the member's own line.
			if v.kind == constantKind {
				v = constantValue(v.constant, at)
			}
			v = v.asConst()

			e.values[name] = readyValue(v)
			enum.setEntry(entry{name: name, value: e.values[name], at: at})
			next = binaryOperation("+", v, constantValue(one, at), at)
		}
	}
	return enum
}
