package typescript

import (
	"fmt"
	"slices"

	"evidence/internal/shape"
)

// variant is one alternative of a term. Terms share variants, so once a term
// holds one, only its name and place may change. Any other change is made to a clone.
type variant struct {
	// Alt holds the type, the place, the limits and at most one constant. What
	// lies below the variant is not there, but in the terms that follow.
	shape.Alt
	demands []*shape.Shape // what else its values must fit, such as a second pattern

	members    []member // of an object
	extra      *term    // the values of an object's other keys; nil when nothing is said
	hasMethods bool     // methods are not data, but they count when types are compared

	items *term   // the elements of an array
	slots []*term // the first elements of a tuple

	// These are set only in the user's own source.
	schemaTraits
	onWire    *variant // what JSON.stringify makes of an unknown
	hasToJSON bool     // it is unknown because a method decides what is written

	shape       *shape.Shape // kept by toShape
	memberIndex nameIndex
	contested   []*term // kept by isImpossible
}

// member is a key of an object. It is optional if its term allows undefined.
type member struct {
	name  string
	term  *term
	at    shape.Place
	marks marks  // its own; see allMarks
	doc   string // its JSDoc comment

	// intersected is set if both sides of an intersection declare the member. They may contradict each other.
	intersected bool
}

func newVariant(t shape.Type, at shape.Place) *variant {
	return &variant{Alt: shape.Alt{Type: t, At: at}}
}

func literalVariant(constant any, at shape.Place) *variant {
	return &variant{Alt: *shape.Enum(shape.Value{V: constant, At: at}).Alts()[0]}
}

func unknownVariant(at shape.Place, format string, args ...any) *variant {
	v := newVariant(shape.Unknown, at)
	v.Why = fmt.Sprintf(format, args...)
	return v
}

// clone returns a copy that may be changed. It has no name, since Partial<Cat> is not Cat.
func (v *variant) clone() *variant {
	c := *v
	c.Name = ""
	c.members = slices.Clone(v.members)
	c.shape = nil
	c.memberIndex = nil
	c.contested = nil
	return &c
}

// namedClone is clone for a change after which it is still the same type.
func (v *variant) namedClone() *variant {
	c := v.clone()
	c.Name = v.Name
	return c
}

// These select variants.
func everyVariant(*variant) bool { return true }
func isAbsence(v *variant) bool  { return v.Type == undefined }
func isChanged(v *variant) bool  { return v.changed }
func isAny(v *variant) bool      { return v.Type == shape.Any }
func isNull(v *variant) bool     { return v.Type == shape.Null }

// isConstant reports whether the variant is a literal such as "a", 1 or true. Null is a type, and not one of these.
func (v *variant) isConstant() bool { return v.Values != nil }

// constant returns the variant's one value, or nil if it is not a constant.
func (v *variant) constant() any {
	if !v.isConstant() {
		return nil
	}
	return v.Values[0].V
}

// member finds an object's member by its name.
func (v *variant) member(name string) (member, bool) {
	i, ok := positionOf(v.members, &v.memberIndex, name)
	if !ok {
		return member{}, false
	}
	return v.members[i], true
}

func (v *variant) hasMember(name string) bool {
	_, ok := v.member(name)
	return ok
}

// setMember adds a member, or replaces the one of the same name where it stands.
func (v *variant) setMember(m member) {
	v.members = put(v.members, &v.memberIndex, m)
}

// removeMembers removes the members whose names a function picks.
func (v *variant) removeMembers(picks func(name string) bool) {
	v.members = slices.DeleteFunc(v.members, func(m member) bool { return picks(m.name) })
	v.memberIndex = nil
}

// markOpen records that an object has more members, which cannot be known for
// the reason that cause gives. The first reason stays, unless a later one is broken.
//
// A broken cause breaks the whole object, since the members that it requires
// could have been found out and were not.
func (v *variant) markOpen(cause *variant) {
	if v.Fault != nil {
		return
	}
	if v.Open && cause.Fault == nil {
		return
	}

	v.Open = true
	v.Why = cause.Why
	v.Fault = cause.Fault
}

// finish returns the term of an object that has been put together. That is a broken term if markOpen broke it.
func (v *variant) finish() *term {
	if v.Fault != nil {
		return brokenType(v.Fault)
	}
	return termOf(v)
}

// isImpossible reports whether no value can have an object's members, as in {kind: "cat"} & {kind: "dog"}.
func (v *variant) isImpossible() bool {
	if v.contested == nil {
		v.contested = []*term{}
		for _, m := range v.members {
			if m.intersected {
				v.contested = append(v.contested, m.term)
			}
		}
	}
	return slices.ContainsFunc(v.contested, func(t *term) bool { return len(t.variants()) == 0 })
}
