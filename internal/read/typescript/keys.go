package typescript

import (
	"slices"
	"strconv"

	"evidence/internal/shape"
)

// keyNames lists the keys that a term such as "a" | "b" names. If the term may
// name others too, it returns a variant that says why instead.
func keyNames(keys *term, at shape.Place) (names []string, unknown *variant) {
	if unknown := keys.firstUnknown(); unknown != nil {
		return nil, unknown
	}

	for _, key := range keys.variants() {
		name, ok := asKey(key.constant())
		if !ok {
			return nil, unknownVariant(at, "its keys are not constants")
		}
		names = append(names, name)
	}
	return names, nil
}

// keyOf returns `keyof T`.
func keyOf(t *term, at shape.Place) *term {
	return commonObject(t, at).mapVariants(at, func(v *variant) *term {
		if v.Type != shape.Object {
			return termOf(v) // the unknown that says why there is no common object
		}

		var keys []*term
		for _, m := range v.members {
			keys = append(keys, literal(m.name, m.at))
		}
		if v.extra != nil {
			keys = append(keys, plain(shape.String, at))
		}
		if v.Open {
			keys = append(keys, unknownType(at, "%s", v.Why))
		}
		return union(at, keys...)
	})
}

// objectWithKeys returns an object that has the given keys, with valueOf for
// their types. A constant such as "a" becomes a member. A wider key, such as
// string, stands for all the other keys.
func objectWithKeys(keys *term, at shape.Place, valueOf func(key *variant) *term) *term {
	return lazyTerm(at, func() *term {
		object := newVariant(shape.Object, at)
		for _, key := range keys.variants() {
			name, isNamed := asKey(key.constant())
			switch {
			case isNamed:
				object.setMember(member{name: name, term: valueOf(key), at: key.At})
			case key.Type == shape.Unknown:
				object.markOpen(key)
			default:
				object.extra = valueOf(key)
			}
		}
		return object.finish()
	})
}

// recordOf returns Record<K, V>.
func recordOf(keys, values *term, at shape.Place) *term {
	return objectWithKeys(keys, at, func(*variant) *term { return values })
}

// indexedAccess returns T[K]. Both may be unions, and each key is looked up in each variant:
//
//	({a: 1, b: 2} | {a: 3, b: 4})["a" | "b"]    is    1 | 2 | 3 | 4
func indexedAccess(t, keys *term, at shape.Place) *term {
	return t.mapVariants(at, func(v *variant) *term {
		if v.Untyped() {
			return termOf(v)
		}
		if v.isImpossible() {
			return never()
		}
		return keys.mapVariants(at, func(key *variant) *term { return v.lookUp(key, at) })
	})
}

// lookUp returns the type that an object or an array has under one key.
func (v *variant) lookUp(key *variant, at shape.Place) *term {
	if key.Type == shape.Unknown {
		return termOf(key)
	}

	name, isNamed := asKey(key.constant())
	if m, ok := v.member(name); ok && isNamed {
		return m.term
	}
	if v.Open {
		return unknownType(at, "%s", v.Why)
	}
	if v.extra != nil {
		return v.extra
	}

	index, err := strconv.Atoi(name)
	isIndex := err == nil
	switch {
	case isIndex && index >= 0 && index < len(v.slots):
		return v.slots[index]
	case v.Type == shape.Array && isIndex:
		return v.items
	case v.Type == shape.Array && key.Type == shape.Number:
		return union(at, append(slices.Clip(v.slots), v.items)...)
	}
	return unknownType(at, "it looks up a key that is not declared")
}
