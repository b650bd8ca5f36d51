package typescript

import (
	"cmp"
	"slices"
	"strconv"

	"evidence/internal/shape"
)

// objects changes a copy of each object in a term, and leaves its other variants.
func (t *term) objects(at shape.Place, change func(*variant)) *term {
	return t.each(at, func(v *variant) *term {
		if v.Type != shape.Object {
			return of(v)
		}
		c := v.copy()
		c.At = at
		change(c)
		return c.done()
	})
}

// inherit gives an object what another term declares, over what it has.
func (v *variant) inherit(base *term, at shape.Place) {
	b := base.only(shape.Object)
	if b == nil {
		v.open(cmp.Or(base.doubt(), unsure(at, "it is built on something that is not one object").doubt()))
		return
	}
	for _, m := range b.members {
		v.set(m)
	}
	if b.Open {
		v.open(b)
	}
	v.extra, v.methods = cmp.Or(b.extra, v.extra), v.methods || b.methods
}

// keysIn lists the keys that a term names. The doubt is set when it may name others.
func keysIn(keys *term, at shape.Place) (names []string, doubt *term) {
	if v := keys.doubt(); v != nil {
		return nil, of(v)
	}
	for _, v := range keys.variants() {
		c, _ := v.constant()
		name, ok := keyOf(c)
		if !ok {
			return nil, unsure(at, "its keys are not constants")
		}
		names = append(names, name)
	}
	return names, nil
}

// withKeys is what f makes of the keys, if they can be known.
func withKeys(keys *term, at shape.Place, f func(names []string) *term) *term {
	return later(at, func() *term {
		names, doubt := keysIn(keys, at)
		if doubt != nil {
			return doubt
		}
		return f(names)
	})
}

func pick(t, keys *term, at shape.Place) *term {
	return withKeys(keys, at, func(names []string) *term {
		return t.objects(at, func(v *variant) {
			v.members = slices.DeleteFunc(v.members, func(m member) bool { return !slices.Contains(names, m.name) })
			if v.extra = nil; !slices.ContainsFunc(names, func(name string) bool { return v.find(name) < 0 }) {
				v.Open, v.Why = false, ""
			}
		})
	})
}

func omit(t, keys *term, at shape.Place) *term {
	return withKeys(keys, at, func(names []string) *term {
		return t.objects(at, func(v *variant) {
			v.members = slices.DeleteFunc(v.members, func(m member) bool { return slices.Contains(names, m.name) })
		})
	})
}

// require makes members required, or else optional: those that keys names, or all if it is nil.
func require(t, keys *term, required bool, at shape.Place) *term {
	return withKeys(cmp.Or(keys, of()), at, func(names []string) *term {
		return t.objects(at, func(v *variant) {
			for i, m := range v.members {
				switch {
				case keys != nil && !slices.Contains(names, m.name):
				case required:
					v.members[i].term = m.term.without(m.at, undefined)
				default:
					v.members[i].term = m.term.or(undefined, m.at)
				}
			}
		})
	})
}

// common is a union as keyof, Pick and Omit see it: one object, with the keys that every variant has.
func common(t *term, at shape.Place) *term {
	return later(at, func() *term {
		if v := t.doubt(); v != nil {
			return of(v)
		}
		list := slices.DeleteFunc(slices.Clone(t.variants()), func(v *variant) bool { return !v.possible() })
		if len(list) == 0 || slices.ContainsFunc(list, func(v *variant) bool { return v.Type != shape.Object }) {
			return unsure(at, "it takes the keys of something that is not an object")
		}
		c := list[0].copy()
		for _, v := range list[1:] {
			c.members = slices.DeleteFunc(c.members, func(m member) bool { return v.find(m.name) < 0 })
			for i, m := range c.members {
				c.members[i].term = union(m.at, m.term, v.members[v.find(m.name)].term)
			}
			if v.Open {
				c.open(v)
			}
			if c.extra != nil && v.extra != nil {
				c.extra = union(at, c.extra, v.extra)
			} else {
				c.extra = nil
			}
		}
		return of(c)
	})
}

func keysOf(t *term, at shape.Place) *term {
	return common(t, at).each(at, func(v *variant) *term {
		if v.Type != shape.Object {
			return of(v)
		}
		var keys []*term
		for _, m := range v.members {
			keys = append(keys, literal(m.name, m.at))
		}
		if v.extra != nil {
			keys = append(keys, plain(shape.String, at))
		}
		if v.Open {
			keys = append(keys, unsure(at, "%s", v.Why))
		}
		return union(at, keys...)
	})
}

// record is an object with a member for each constant among the keys, and with
// other keys if those are not all constants.
func record(keys *term, at shape.Place, valueAt func(key *variant) *term) *term {
	return later(at, func() *term {
		object := newVariant(shape.Object, at)
		for _, key := range keys.variants() {
			c, _ := key.constant()
			if name, ok := keyOf(c); ok {
				object.set(member{name: name, term: valueAt(key), at: key.At})
			} else if key.Type == shape.Unknown {
				object.open(key)
			} else {
				object.extra = valueAt(key)
			}
		}
		return object.done()
	})
}

func recordOf(keys, values *term, at shape.Place) *term {
	return record(keys, at, func(*variant) *term { return values })
}

// lookup is T[K].
func lookup(t, keys *term, at shape.Place) *term {
	return t.each(at, func(v *variant) *term {
		if v.Vague() {
			return of(v)
		}
		if !v.possible() {
			return of()
		}
		return keys.each(at, func(key *variant) *term {
			c, _ := key.constant()
			name, named := keyOf(c)
			index, err := strconv.Atoi(name)
			switch {
			case key.Type == shape.Unknown:
				return of(key)
			case named && v.find(name) >= 0:
				return v.members[v.find(name)].term
			case v.Open:
				return unsure(at, "%s", v.Why)
			case v.extra != nil:
				return v.extra
			case err == nil && index >= 0 && index < len(v.slots):
				return v.slots[index]
			case v.Type == shape.Array && err == nil:
				return v.items
			case v.Type == shape.Array && key.Type == shape.Number:
				return union(at, append(slices.Clip(v.slots), v.items)...)
			}
			return unsure(at, "it looks up a key that is not declared")
		})
	})
}
