package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// mapping is the parts of a mapped type, {[K in Keys]: Value}.
type mapping struct {
	parameter  string       // K
	keys       *syntax.Node // Keys
	annotation *syntax.Node // Value, with the `:`, `?:` or `-?:` before it
	at         shape.Place
}

// mappedType reads {[K in Keys]: Value}.
//
// The form {[K in keyof X]: Value} is special in two ways. A member that is
// optional in X stays optional. And if X is a type parameter, each of its
// variants is mapped alone. So with
//
//	type Flags<X> = {[K in keyof X]: boolean}
//
// Flags<{a?: 1} | {b: 2} | null> is {a?: boolean} | {b: boolean} | null.
func (r *reader) mappedType(signature, clause *syntax.Node, e *env) *term {
	m := mapping{
		parameter:  clause.Get("name").Str(),
		keys:       clause.Get("type"),
		annotation: signature.Get("type"),
		at:         e.at(signature),
	}
	if hasToken(clause, "as") || m.annotation == nil {
		return unknownType(m.at, "it is a mapped type that renames its keys")
	}
	if !m.keys.Is("index_type_query") {
		return r.mappedObject(m, nil, e)
	}

	originalNode := part(m.keys, 0)
	original := r.typeAt(originalNode, e)
	isParameter := e.typeArgument(originalNode.Str()) != nil
	if !isParameter {
		return r.mappedObject(m, original, e)
	}

	return original.mapVariants(m.at, func(v *variant) *term {
		switch v.Type {
		case shape.Object:
			return r.mappedObject(m, termOf(v), e.withVariant(originalNode.Text, v))
		case shape.Array:
			return unknownType(m.at, "it is a mapped type over an array")
		}
		return termOf(v)
	})
}

// mappedObject returns the object that a mapping makes. If its keys are `keyof X`
// then original is X, and otherwise it is nil.
func (r *reader) mappedObject(m mapping, original *term, e *env) *term {
	mapped := objectWithKeys(r.typeAt(m.keys, e), m.at, func(key *variant) *term {
		t := r.typeAt(part(m.annotation, 0), e.withVariant(m.parameter, key))
		if m.annotation.Is("omitting_type_annotation") { // -?:
			return t.without(m.at, undefined)
		}

		// To ask whether the original's member is optional works that member out, so it waits until it is needed.
		return lazyTerm(m.at, func() *term {
			if m.isOptional(key, original) {
				return t.or(undefined, m.at)
			}
			return t
		})
	})
	if original == nil {
		return mapped
	}

	return mapped.mapObjects(m.at, func(object *variant) { object.copyMarks(original) })
}

// copyMarks gives each member of an object the marks of the original's member of that name.
func (v *variant) copyMarks(original *term) {
	from := commonObject(original, v.At).only(shape.Object)
	if from == nil {
		return
	}
	for i, m := range v.members {
		theirs, _ := from.member(m.name)
		v.members[i].marks = theirs.marks
	}
}

// isOptional reports whether the mapping makes a key optional, or the original already has it so.
func (m mapping) isOptional(key *variant, original *term) bool {
	if !m.annotation.Is("type_annotation") { // ?: or +?:
		return true
	}
	return original != nil && indexedAccess(original, termOf(key), m.at).isOptional()
}

// conditionalType reads A extends B ? X : Y. If A is a type parameter, the
// question is asked of each of its variants alone. So with
//
//	type Wrap<A> = A extends string ? A[] : A
//
// Wrap<"a" | 1> is "a"[] | 1.
func (r *reader) conditionalType(n *syntax.Node, e *env) *term {
	at := e.at(n)
	if containsInfer(n.Get("right")) {
		return unknownType(at, "it is a conditional type that infers")
	}

	checked := n.Get("left")
	argument := e.typeArgument(checked.Str())
	if argument == nil {
		return r.chooseBranch(n, e)
	}
	return argument.mapVariants(at, func(v *variant) *term {
		return r.chooseBranch(n, e.withVariant(checked.Text, v))
	})
}

// chooseBranch returns the branch that a conditional type takes, or an unknown if that is not certain.
func (r *reader) chooseBranch(conditional *syntax.Node, e *env) *term {
	checked := r.typeAt(conditional.Get("left"), e)
	bound := r.typeAt(conditional.Get("right"), e)

	switch assignable(checked, bound) {
	case shape.Yes:
		return r.typeAt(conditional.Get("consequence"), e)
	case shape.No:
		return r.typeAt(conditional.Get("alternative"), e)
	}

	at := e.at(conditional)
	if unknown := union(at, checked, bound).firstUnknown(); unknown != nil {
		return termOf(unknown)
	}
	return unknownType(at, "its condition cannot be worked out")
}

func containsInfer(n *syntax.Node) bool {
	return n.Is("infer_type") || slices.ContainsFunc(n.Parts(), containsInfer)
}
