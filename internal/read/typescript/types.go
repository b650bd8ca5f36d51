package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// typeAt returns the term of a type in the source, without working it out yet.
//
// It gives the same term wherever it can, so that a recursive generic comes back
// to an instance that is already known. In
//
//	interface Tree<T> { children: Tree<T>[]; labels: Tree<string> }
//
// the T of Tree<T> is the very term that was given as the argument. And string
// uses no parameter, so it is one term in every instance of Tree.
func (r *reader) typeAt(n *syntax.Node, e *env) *term {
	if n.Is("type_annotation") || n.Is("default_type") { // `: T` or `= T`
		n = part(n, 0)
	}
	if argument := e.typeArgument(n.Str()); argument != nil {
		return argument
	}
	if e.outer != nil && !e.isUsedBy(n) {
		e = e.scope.env
	}
	if n == nil {
		return unknownType(e.at(n), "a type is missing")
	}

	key := closure{node: n, env: e}
	if known := r.types[key]; known != nil {
		return known
	}

	t := lazyTerm(e.at(n), func() *term { return r.readType(n, e) })
	t.depth = e.depth
	if n.Is("type_query") {
		t.typeOf = r.evaluateLater(part(n, 0), e)
	} else if r.readsCode() {
		t.typeOf = r.returnedValue(n, e)
	}
	r.types[key] = t
	return t
}

func (r *reader) typesAt(nodes []*syntax.Node, e *env) []*term {
	terms := make([]*term, len(nodes))
	for i, n := range nodes {
		terms[i] = r.typeAt(n, e)
	}
	return terms
}

// keywordTypes gives the type for each of the language's keywords, but for never.
var keywordTypes = map[string]shape.Type{
	"string":    shape.String,
	"number":    shape.Number,
	"boolean":   shape.Boolean,
	"object":    shape.Object,
	"any":       shape.Any,
	"unknown":   shape.Any, // upstream allows anything, whereas shape.Unknown means that the reader cannot tell
	"null":      shape.Null,
	"undefined": undefined,
	"void":      undefined,
}

// readType works out the outermost form of a type. Everyone else goes through typeAt, which remembers the result.
func (r *reader) readType(n *syntax.Node, e *env) *term {
	at := e.at(n)
	operand := func(i int) *term { return r.typeAt(part(n, i), e) }

	switch n.Kind {
	case "predefined_type":
		if t, ok := keywordTypes[n.Text]; ok {
			return plain(t, at)
		}
		if n.Text == "never" {
			return never()
		}
	case "literal_type":
		return r.typeOfValue(r.evaluate(part(n, 0), e), keepLiterals)
	case "template_literal_type":
		return r.templateType(n, e)

	case "parenthesized_type", "readonly_type":
		return operand(0)
	case "union_type":
		return union(at, r.operandTypes(n, e)...)
	case "intersection_type":
		if t := r.intersect(at, r.operandTypes(n, e)...); t != nil {
			return t
		}

	case "array_type":
		return arrayOf(r.elementType(operand(0), at), at)
	case "tuple_type":
		return r.tupleType(n, e)
	case "object_type":
		return r.objectType(n, e)

	case "index_type_query": // keyof T
		return keyOf(operand(0), at)
	case "lookup_type": // T[K]
		return indexedAccess(operand(0), operand(1), at)
	case "type_query": // typeof x
		return r.typeQuery(n, e)
	case "conditional_type":
		return r.conditionalType(n, e)

	case "type_identifier", "nested_type_identifier", "member_expression":
		return r.reference(n, nil, e)
	case "generic_type":
		return r.reference(n.Get("name"), n.Get("type_arguments").Parts(), e)

	case "function_type", "constructor_type":
		return r.functionType(at)
	}
	return unknownType(at, "the type %s cannot be worked out", excerpt(n))
}

// operandTypes returns A, B and C for A | B | C, and likewise for an intersection.
func (r *reader) operandTypes(n *syntax.Node, e *env) []*term {
	return r.typesAt(appendOperands(nil, n, n.Kind), e)
}

// appendOperands flattens nodes of one kind. The grammar nests A | B | C as (A | B) | C.
func appendOperands(operands []*syntax.Node, n *syntax.Node, kind string) []*syntax.Node {
	if !n.Is(kind) {
		return append(operands, n)
	}
	for _, child := range n.Parts() {
		operands = appendOperands(operands, child, kind)
	}
	return operands
}

// tupleType reads a tuple. An element has a slot of its own only if its index is
// fixed: [A, ...B[], C] has the slot A, and then any number of B | C.
func (r *reader) tupleType(n *syntax.Node, e *env) *term {
	at := e.at(n)

	var slots, rest []*term
	for _, element := range n.Parts() {
		t, isSpread := r.tupleElement(element, e, at)
		switch {
		case isSpread:
			rest = append(rest, indexedAccess(t, plain(shape.Number, at), at))
		case len(rest) > 0:
			rest = append(rest, t)
		default:
			slots = append(slots, t)
		}
	}

	if len(rest) == 0 {
		return tupleOf(slots, at)
	}
	return tupleWithRest(slots, union(at, rest...), at)
}

// tupleElement reads T, T? or ...T, or the same with a label: `a: T`, `a?: T` or `...a: T`.
func (r *reader) tupleElement(element *syntax.Node, e *env, at shape.Place) (t *term, isSpread bool) {
	isSpread = element.Is("rest_type") || element.Get("name").Is("rest_pattern")
	isOptional := element.Is("optional_type") || element.Is("optional_parameter")

	typeNode := element
	if afterLabel := element.Get("type"); afterLabel.Is("type_annotation") {
		typeNode = afterLabel
	} else if isSpread || isOptional {
		typeNode = part(element, 0)
	}

	t = r.typeAt(typeNode, e)
	if isOptional {
		t = t.or(undefined, at)
	}
	return t, isSpread
}
