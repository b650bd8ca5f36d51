package typescript

import (
	"slices"

	"evidence/internal/shape"
)

// comparisonDepth is how far into two types a comparison looks before it gives up.
const comparisonDepth = 4

// assignable answers the question of `From extends To`: whether each variant of from fits to.
//
//	"a" | "b"        to    string         yes
//	{kind: "cat"}    to    {kind: "dog"}  no
//	{kind: "cat"}    to    Unpinned       cannot tell
func assignable(from, to *term) shape.Verdict {
	all := shape.Yes
	for _, v := range from.variants() {
		all = min(all, fitsTerm(v, to))
		if all == shape.No {
			break
		}
	}
	return all
}

// fitsTerm answers whether one variant is assignable to a term, by putting the question to the judge.
func fitsTerm(from *variant, to *term) shape.Verdict {
	switch {
	case to.has(func(v *variant) bool { return v == from || v.Type == shape.Any }):
		return shape.Yes
	case isAnyBoolean(from) && to.has(isTrueOrFalse) && !to.has(isAnyBoolean):
		return shape.CannotTell // to the compiler boolean is true | false, so half of it may fit
	case from.Type == undefined && to.firstUnknown() != nil:
		return shape.CannotTell
	case from.Type == undefined && to.isOptional():
		return shape.Yes
	case from.Type == undefined:
		return shape.No
	}

	q := question{given: map[*variant][]*shape.Shape{}}
	given := q.givenVariant(from, to.variants(), comparisonDepth)
	return shape.Judge{Described: true}.Fits(given, q.wanted(to, comparisonDepth)).Verdict
}

func isAnyBoolean(v *variant) bool  { return v.Type == shape.Boolean && !v.isConstant() }
func isTrueOrFalse(v *variant) bool { return v.Type == shape.Boolean && v.isConstant() }

// question turns the two sides of an extends into shapes. They are not the shapes of the
// wire: wherever the compiler's rules are finer than those for values, they have an unknown.
//
// They also hold no more than the comparison needs. A type is often still being worked out
// when one of its members asks about it, so a member that is not compared must not be read.
type question struct {
	given map[*variant][]*shape.Shape // what each variant of the first side has become
}

func beyondReader(at shape.Place) *shape.Shape {
	return shape.Unresolved(at, "the compiler's rules are finer here")
}

// givenTerm is a term of the first side, as far as it is compared with the given variants of the second.
func (q question) givenTerm(from *term, to []*variant, depth int) *shape.Shape {
	var members []*shape.Shape
	for _, v := range from.variants() {
		if v.Type != undefined {
			members = append(members, q.givenVariant(v, to, depth))
		}
	}
	return shape.Union(members...)
}

func (q question) givenVariant(from *variant, to []*variant, depth int) *shape.Shape {
	alt := &shape.Alt{Type: from.Type, Values: from.Values, At: from.At}
	given := shape.Of(alt)
	switch {
	case from.Untyped(), depth == 0, slices.Contains(to, from):
		// The last of these fits by being the same type, whatever is in it.
		given = beyondReader(from.At)
	case from.Type == shape.Array:
		var items []*variant
		for _, v := range to {
			items = append(items, variantsOf(v.items)...)
		}
		if items != nil {
			alt.Items = q.givenTerm(from.items, items, depth-1)
		}
	case from.Type == shape.Object:
		// Whether an optional member may be missing turns on whether the two share any other.
		alt.Extra = beyondReader(from.At)
		alt.Fields = q.givenMembers(from, to, depth)
	}
	q.given[from] = append(q.given[from], given)
	return given
}

// variantsOf is the variants of a term that may be nil.
func variantsOf(t *term) []*variant {
	if t == nil {
		return nil
	}
	return t.variants()
}

// givenMembers is those of an object's members that some variant of the second side asks about.
func (q question) givenMembers(from *variant, to []*variant, depth int) []shape.Field {
	var names []string
	asked := map[string][]*variant{}
	for _, v := range to {
		for _, m := range v.members {
			if asked[m.name] == nil {
				names = append(names, m.name)
			}
			asked[m.name] = append(asked[m.name], m.term.variants()...)
		}
	}

	var fields []shape.Field
	for _, name := range names {
		if m, ok := from.member(name); ok {
			values := q.givenTerm(m.term, asked[name], depth-1)
			fields = append(fields, shape.Field{Name: name, Shape: values, Required: !m.term.isOptional()})
		} else if from.Open {
			// It may be among the members that are not known.
			fields = append(fields, shape.Field{Name: name, Shape: beyondReader(from.At), Required: true})
		}
	}
	return fields
}

// wanted is a term of the second side.
func (q question) wanted(to *term, depth int) *shape.Shape {
	if to == nil {
		return nil
	}
	return shape.Ref("", to.at, func() *shape.Shape {
		var members []*shape.Shape
		for _, v := range to.variants() {
			members = append(members, q.given[v]...)
			members = append(members, q.wantedVariant(v, depth)...)
		}
		return shape.Union(members...)
	})
}

func (q question) wantedVariant(to *variant, depth int) []*shape.Shape {
	alt := &shape.Alt{Type: to.Type, Values: to.Values, At: to.At}
	exact := shape.Of(alt)
	switch {
	case to.Type == undefined:
		return nil
	case to.Type == shape.Any, to.isConstant():
		// There is no more to these.
	case to.Type == shape.Unknown, depth == 0:
		return []*shape.Shape{beyondReader(to.At)}
	case to.Limits != shape.Limits{}, to.slots != nil:
		return []*shape.Shape{undecidedFor(to.At, to.Type)}
	case to.Type == shape.Integer:
		// A schema's integer is a number to the compiler.
		return []*shape.Shape{exact, undecidedFor(to.At, shape.Number)}
	case to.Type == shape.Array:
		alt.Items = q.wanted(to.items, depth-1)
	case to.Type == shape.Object:
		return q.wantedObject(to, depth)
	}
	return []*shape.Shape{exact}
}

func (q question) wantedObject(to *variant, depth int) []*shape.Shape {
	hasIndexSignature := to.extra != nil && to.extra.only(shape.Any) == nil
	object := &shape.Alt{Type: shape.Object, At: to.At, Open: to.Open || to.hasMethods || hasIndexSignature}

	// The language gives members to strings, numbers, booleans and arrays, so they can fit
	// an object type. Of those members only length is data.
	takesBuiltIns := true
	for _, m := range to.members {
		required := !m.term.isOptional()
		takesBuiltIns = takesBuiltIns && (!required || m.name == "length")
		field := shape.Field{Name: m.name, Shape: q.wanted(m.term, depth-1), Required: required}
		object.Fields = append(object.Fields, field)
	}

	if !takesBuiltIns {
		return []*shape.Shape{shape.Of(object)}
	}
	return []*shape.Shape{shape.Of(object), undecidedFor(to.At, shape.String, shape.Number, shape.Boolean, shape.Array)}
}

// undecidedFor is a shape that values of some types may or may not fit, and no others do.
func undecidedFor(at shape.Place, types ...shape.Type) *shape.Shape {
	var members []*shape.Shape
	for _, t := range types {
		if t == shape.Integer {
			t = shape.Number
		}
		members = append(members, shape.Plain(t, at))
	}
	return shape.Intersection(shape.Union(members...), beyondReader(at))
}

// extract returns Extract<T, U>: the variants of T that are assignable to U.
func extract(t, u *term, at shape.Place) *term { return filterVariants(t, u, shape.Yes, at) }

// exclude returns Exclude<T, U>: the variants of T that are not assignable to U.
func exclude(t, u *term, at shape.Place) *term { return filterVariants(t, u, shape.No, at) }

// filterVariants keeps the variants of t for which "is it assignable to u?" has
// the answer keep. One for which that cannot be told becomes an unknown.
func filterVariants(t, u *term, keep shape.Verdict, at shape.Place) *term {
	return t.mapVariants(at, func(v *variant) *term {
		answer := fitsTerm(v, u)
		if answer == keep || v.Type == shape.Unknown {
			return termOf(v)
		}
		if answer != shape.CannotTell {
			return never()
		}

		if unknown := u.firstUnknown(); unknown != nil {
			return termOf(unknown)
		}
		return unknownType(at, "whether Exclude or Extract keeps it cannot be worked out")
	})
}
