package typescript

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// comparisonDepth is how far into two types a comparison looks before it gives up.
const comparisonDepth = 4

// verdict is the answer to a question that may be beyond the reader. The
// answers are ordered so that min is "and", and max is "or".
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

// assignable answers the question of `From extends To`: whether each variant of
// from fits some variant of to.
//
//	"a" | "b"        to    string         yes
//	{kind: "cat"}    to    {kind: "dog"}  no
//	{kind: "cat"}    to    Unpinned       maybe
//
// It answers maybe wherever the compiler's own rules are finer than these.
func assignable(from, to *term, depth int) verdict {
	all := yes
	for _, v := range from.variants() {
		all = min(all, fitsTerm(v, to, depth))
		if all == no {
			break
		}
	}
	return all
}

// fitsTerm answers whether a variant is assignable to some variant of a term.
func fitsTerm(from *variant, to *term, depth int) verdict {
	best := no
	for _, candidate := range to.variants() {
		best = max(best, fitsVariant(from, candidate, depth))
	}
	return best
}

// fitsVariant answers whether one variant is assignable to another.
func fitsVariant(from, to *variant, depth int) verdict {
	switch {
	case from == to, to.Type == shape.Any:
		return yes
	case from.Untyped(), to.Untyped(), depth == 0:
		return maybe
	case to.Type == shape.Object && hasBuiltInMembers(from):
		return builtInFitsObject(to)
	case from.Type == shape.Number && to.Type == shape.Integer && !to.isConstant():
		return maybe // a schema's integer is a number to the compiler
	case !to.Takes(from.Type):
		return no
	case to.isConstant():
		return fitsConstant(from, to)
	case to.Limits != shape.Limits{}, to.slots != nil:
		return maybe
	case to.Type == shape.Array:
		return assignable(from.items, to.items, depth-1)
	case to.Type == shape.Object:
		return fitsObject(from, to, depth)
	}
	return yes
}

// hasBuiltInMembers reports whether a variant is a string, a number, a boolean
// or an array. The language gives those members, so they can fit an object type.
func hasBuiltInMembers(v *variant) bool {
	return v.Type != shape.Object && v.Type != shape.Null && v.Type != undefined
}

// builtInFitsObject answers for something like `string extends {...}`. Of the
// built-in members only length is data, so any other required member rules it out.
func builtInFitsObject(to *variant) verdict {
	requiresOther := slices.ContainsFunc(to.members, func(m member) bool {
		return m.name != "length" && !m.term.isOptional()
	})
	if requiresOther {
		return no
	}
	return maybe
}

// fitsConstant answers for a variant that is of the constant's own type.
func fitsConstant(from, to *variant) verdict {
	switch {
	case from.isConstant() && eventmap.Equal(from.constant(), to.constant()):
		return yes
	case !from.isConstant() && from.Type == shape.Boolean:
		return maybe // boolean is true | false, so half of it fits
	}
	return no
}

// fitsObject answers whether one object has every member that another asks for.
func fitsObject(from, to *variant, depth int) verdict {
	all := yes
	if asksMoreThanMembers(to) {
		all = maybe
	}

	for _, wanted := range to.members {
		given, isGiven := from.member(wanted.name)
		switch {
		case isGiven:
			all = min(all, assignable(given.term, wanted.term, depth-1))
		case from.Open:
			all = min(all, maybe) // it may be among the members that are not known
		case wanted.term.isOptional():
			all = min(all, maybe) // for the compiler, it turns on whether the two share any member
		default:
			return no
		}
	}
	return all
}

// asksMoreThanMembers reports whether an object type makes demands that fitsObject does not compare.
func asksMoreThanMembers(object *variant) bool {
	if object.Open || object.hasMethods {
		return true
	}
	return object.extra != nil && object.extra.only(shape.Any) == nil
}

// extract returns Extract<T, U>: the variants of T that are assignable to U.
func extract(t, u *term, at shape.Place) *term { return filterVariants(t, u, yes, at) }

// exclude returns Exclude<T, U>: the variants of T that are not assignable to U.
func exclude(t, u *term, at shape.Place) *term { return filterVariants(t, u, no, at) }

// filterVariants keeps the variants of t for which "is it assignable to u?" has
// the answer keep. One for which the answer is maybe becomes an unknown.
func filterVariants(t, u *term, keep verdict, at shape.Place) *term {
	return t.mapVariants(at, func(v *variant) *term {
		answer := fitsTerm(v, u, comparisonDepth)
		if answer == keep || v.Type == shape.Unknown {
			return termOf(v)
		}
		if answer != maybe {
			return never()
		}

		if unknown := u.firstUnknown(); unknown != nil {
			return termOf(unknown)
		}
		return unknownType(at, "whether Exclude or Extract keeps it cannot be worked out")
	})
}
