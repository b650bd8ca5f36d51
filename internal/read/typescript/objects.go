package typescript

import (
	"cmp"
	"slices"

	"evidence/internal/shape"
)

// mapObjects returns the term with a changed clone, placed at at, for each of its objects. Its other variants stay.
func (t *term) mapObjects(at shape.Place, change func(object *variant)) *term {
	return t.mapVariants(at, func(v *variant) *term {
		if v.Type != shape.Object {
			return termOf(v)
		}

		object := v.clone()
		object.At = at
		change(object)
		return object.finish()
	})
}

// inherit gives an object the members of a base, which replace its own of the
// same names. A base that is not exactly one object leaves it open.
func (v *variant) inherit(base *term, at shape.Place) {
	object := base.only(shape.Object)
	if object == nil {
		cause := base.firstUnknown()
		if cause == nil {
			cause = unknownVariant(at, "it is built on something that is not one object")
		}
		v.markOpen(cause)
		return
	}

	for _, m := range object.members {
		v.setMember(m)
	}
	if object.Open {
		v.markOpen(object)
	}
	v.extra = cmp.Or(object.extra, v.extra)
	v.hasMethods = v.hasMethods || object.hasMethods
}

// keySet is the names of some keys.
type keySet struct {
	names []string // in their order
	has   map[string]bool
}

// mapObjectsByKeys is mapObjects for a change that needs the names of some
// keys. If those cannot all be known, neither can the result.
func (t *term) mapObjectsByKeys(keys *term, at shape.Place, change func(object *variant, keys keySet)) *term {
	return lazyTerm(at, func() *term {
		names, unknown := keyNames(keys, at)
		if unknown != nil {
			return termOf(unknown)
		}

		set := keySet{names: names, has: map[string]bool{}}
		for _, name := range names {
			set.has[name] = true
		}
		return t.mapObjects(at, func(object *variant) { change(object, set) })
	})
}

// pick keeps only the named members of each object.
func pick(t, keys *term, at shape.Place) *term {
	return t.mapObjectsByKeys(keys, at, func(object *variant, picked keySet) {
		object.removeMembers(func(name string) bool { return !picked.has[name] })
		object.extra = nil

		// An open object stays open only if a picked key may be among its unknown members.
		someMissing := slices.ContainsFunc(picked.names, func(name string) bool { return !object.hasMember(name) })
		if !someMissing {
			object.Open = false
			object.Why = ""
		}
	})
}

// declareKeys makes a member of each named key that an object has only by its index signature.
func declareKeys(t, keys *term, at shape.Place) *term {
	return t.mapObjectsByKeys(keys, at, func(object *variant, named keySet) {
		if object.extra == nil || object.Open {
			return
		}
		for _, name := range named.names {
			if !object.hasMember(name) {
				object.setMember(member{name: name, term: object.extra, at: at})
			}
		}
	})
}

// omit removes the named members from each object.
func omit(t, keys *term, at shape.Place) *term {
	return t.mapObjectsByKeys(keys, at, func(object *variant, omitted keySet) {
		object.removeMembers(func(name string) bool { return omitted.has[name] })
	})
}

// presence says whether a member must be there.
type presence uint8

const (
	optional presence = iota
	required
)

func (m *member) setPresence(p presence) {
	if p == required {
		m.term = m.term.without(m.at, undefined)
	} else {
		m.term = m.term.or(undefined, m.at)
	}
}

// makeAll makes every member of each object optional or required.
func makeAll(p presence, t *term, at shape.Place) *term {
	return t.mapObjects(at, func(object *variant) {
		for i := range object.members {
			object.members[i].setPresence(p)
		}
	})
}

// makeSome makes the named members of each object optional or required.
func makeSome(p presence, t, keys *term, at shape.Place) *term {
	return t.mapObjectsByKeys(keys, at, func(object *variant, chosen keySet) {
		for i, m := range object.members {
			if chosen.has[m.name] {
				object.members[i].setPresence(p)
			}
		}
	})
}

// commonObject returns a union as keyof, Pick and Omit see it: as one object,
// with the keys that every variant has. So
//
//	{kind: "cat", lives: number} | {kind: "dog", tricks: string[]}
//
// becomes {kind: "cat" | "dog"}.
func commonObject(t *term, at shape.Place) *term {
	return lazyTerm(at, func() *term {
		if unknown := t.firstUnknown(); unknown != nil {
			return termOf(unknown)
		}

		possible := slices.DeleteFunc(slices.Clone(t.variants()), (*variant).isImpossible)
		hasNonObject := slices.ContainsFunc(possible, func(v *variant) bool { return v.Type != shape.Object })
		if len(possible) == 0 || hasNonObject {
			return unknownType(at, "it takes the keys of something that is not an object")
		}

		common := possible[0].clone()
		common.dropLimits()
		for _, other := range possible[1:] {
			common.keepCommon(other, at)
		}
		return termOf(common)
	})
}

// keepCommon drops the keys that another object lacks, and lets the rest have that object's values too.
func (v *variant) keepCommon(other *variant, at shape.Place) {
	v.removeMembers(func(name string) bool { return !other.hasMember(name) })
	for i, m := range v.members {
		theirs, _ := other.member(m.name)
		v.members[i].term = union(m.at, m.term, theirs.term)
		v.members[i].marks &= theirs.marks
	}

	if other.Open {
		v.markOpen(other)
	}

	if v.extra != nil && other.extra != nil {
		v.extra = union(at, v.extra, other.extra)
	} else {
		v.extra = nil
	}
}
