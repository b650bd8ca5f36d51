package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// widening says how exact the type of a value is. The type of ["a", 1] is
// (string | number)[] if its literals are widened, and ["a", 1] if they are kept.
type widening uint8

const (
	widenLiterals widening = iota
	keepLiterals
)

// typeQuery reads `typeof x`. After `const x = "a"` that is "a". But after
// `const x = {k: "a"}` it is {k: string}, since k can still be assigned to.
func (r *reader) typeQuery(n *syntax.Node, e *env) *term {
	v := r.evaluate(part(n, 0), e)
	if v.kind == constantKind {
		return r.typeOfValue(v, keepLiterals)
	}
	return r.typeOfValue(v, widenLiterals)
}

// typeOfValue returns the type of a value, the same term every time. A type that
// the code states comes first, and a value that is `as const` always keeps its literals.
func (r *reader) typeOfValue(v *value, w widening) *term {
	if v.statedType != nil {
		return v.statedType
	}
	if v.isConst {
		w = keepLiterals
	}
	if known := v.inferredTypes[w]; known != nil {
		return known
	}

	t := r.inferType(v, w)
	if v.inferredTypes == nil {
		v.inferredTypes = map[widening]*term{}
	}
	v.inferredTypes[w] = t
	return t
}

// inferType works out the type of a value, one level deep.
func (r *reader) inferType(v *value, w widening) *term {
	typeOfPart := func(inner *thunk) *term {
		return lazyTerm(v.at, func() *term { return r.typeOfValue(inner.get(), w) })
	}

	switch v.kind {
	case unknownKind:
		return v.term
	case undefinedKind:
		return plain(undefined, v.at)
	case constantKind:
		if w == keepLiterals {
			return literal(v.constant, v.at)
		}
		return widenedLiteral(v.constant, v.at)
	case recordKind:
		return v.toObject(typeOfPart)
	case listKind:
		var items []*term
		for _, item := range v.items {
			items = append(items, typeOfPart(item))
		}
		if w == keepLiterals {
			return tupleOf(items, v.at)
		}
		return arrayOf(union(v.at, items...), v.at)
	}
	return unknownType(v.at, "it is the type of something that is not data")
}

// widenedLiteral returns string for "a", and number for 1. The language has no type for integers.
func widenedLiteral(constant any, at shape.Place) *term {
	v := literalVariant(constant, at)
	v.Values = nil
	if v.Type == shape.Integer {
		v.Type = shape.Number
	}
	return termOf(v)
}
