package typescript

import (
	"fmt"
	"slices"
	"strconv"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// undefined is the type of a member that is left out. It never reaches a shape.
const undefined shape.Type = "undefined"

// maxSize bounds the variants of a type and the length of a list, either of
// which can double with every declaration.
const maxSize = 20_000

// term is a type, worked out one level deep when it is first needed.
type term struct {
	at       shape.Place
	load     func() *term
	list     []*variant
	depth    int     // how many generics or intersections it came through
	operands []*term // what it is the intersection of
	subject  *thunk  // what it is the typeof
	lazy     *shape.Shape
}

// variant is one alternative of a term. It is not changed once a term holds it, but for its name and place.
type variant struct {
	shape.Alt // with at most one constant, and without what is below it
	members   []member
	extra     *term
	items     *term
	slots     []*term
	methods   bool // it has some, which are not data but count when types are compared
	alt       *shape.Alt
}

// member is a key of an object. It is optional if its term may be undefined.
type member struct {
	name   string
	term   *term
	at     shape.Place
	shared bool // two intersected objects declare it, and may contradict each other
}

func of(variants ...*variant) *term { return &term{list: variants} }

func later(at shape.Place, load func() *term) *term { return &term{at: at, load: load} }

func newVariant(t shape.Type, at shape.Place) *variant {
	return &variant{Alt: shape.Alt{Type: t, At: at}}
}

func plain(t shape.Type, at shape.Place) *term { return of(newVariant(t, at)) }

func literal(v any, at shape.Place) *term {
	return of(&variant{Alt: *shape.Enum(shape.Value{V: v, At: at}).Alts()[0]})
}

func arrayOf(items *term, at shape.Place) *term {
	v := newVariant(shape.Array, at)
	v.items = items
	return of(v)
}

// tupleOf is an array whose first elements are the slots, and whose others, if there may be any, are rest.
func tupleOf(slots []*term, rest *term, at shape.Place) *term {
	v := newVariant(shape.Array, at)
	v.slots, v.items = slots, rest
	if rest == nil {
		v.items = union(at, slots...)
		v.Limits.MaxItems, _ = number(float64(len(slots)))
	}
	return of(v)
}

func unsure(at shape.Place, format string, args ...any) *term {
	return of(&variant{Alt: shape.Alt{Type: shape.Unknown, At: at, Why: fmt.Sprintf(format, args...)}})
}

func broken(f *finding.Finding) *term { return of(&variant{Alt: *shape.Broken(*f).Alts()[0]}) }

func tooLarge(at shape.Place) *term {
	f := finding.New(finding.LimitExceeded, "a type or a constant grows past the limit of %d parts", maxSize).From(at)
	return broken(&f)
}

func (t *term) variants() []*variant {
	if load := t.load; load != nil {
		t.load, t.list = nil, unsure(t.at, "it is defined in terms of itself").list
		t.list = load().variants()
	}
	return t.list
}

// only is the term's variant if it has just one, and that of the type.
func (t *term) only(kind shape.Type) *variant {
	if list := t.variants(); len(list) == 1 && list[0].Type == kind {
		return list[0]
	}
	return nil
}

func (t *term) optional() bool {
	return slices.ContainsFunc(t.variants(), func(v *variant) bool { return v.Type == undefined })
}

func (t *term) vague() bool {
	return !slices.ContainsFunc(t.variants(), func(v *variant) bool { return !v.Vague() })
}

// doubt is the variant that says why a term is unknown, a broken one before any other, or nil.
func (t *term) doubt() *variant {
	var first *variant
	for _, v := range t.variants() {
		if v.Fault != nil {
			return v
		}
		if first == nil && v.Type == shape.Unknown {
			first = v
		}
	}
	return first
}

// named gives a declaration's name to the one object that it stands for.
func (t *term) named(name string) *term {
	if v := t.only(shape.Object); v != nil && v.Name == "" {
		v.Name = name
	}
	return t
}

func union(at shape.Place, terms ...*term) *term {
	return later(at, func() *term {
		var all []*variant
		seen := map[*variant]bool{}
		for _, t := range terms {
			for _, v := range t.variants() {
				if !seen[v] {
					seen[v], all = true, append(all, v)
				}
			}
			if len(all) > maxSize {
				return tooLarge(at)
			}
		}
		return of(all...)
	})
}

// each is the union of what f makes of the variants.
func (t *term) each(at shape.Place, f func(*variant) *term) *term {
	return later(at, func() *term {
		var terms []*term
		for _, v := range t.variants() {
			terms = append(terms, f(v))
		}
		return union(at, terms...)
	})
}

// or adds null or undefined to a term.
func (t *term) or(kind shape.Type, at shape.Place) *term { return union(at, t, plain(kind, at)) }

func (t *term) without(at shape.Place, kinds ...shape.Type) *term {
	return t.each(at, func(v *variant) *term {
		if slices.Contains(kinds, v.Type) {
			return of()
		}
		return of(v)
	})
}

// copy is a variant that may be changed.
func (v *variant) copy() *variant {
	c := *v
	c.members, c.alt, c.Name = slices.Clone(v.members), nil, ""
	return &c
}

func (v *variant) constant() (any, bool) {
	if v.Values == nil {
		return nil, false
	}
	return v.Values[0].V, true
}

func (v *variant) find(name string) int {
	return slices.IndexFunc(v.members, func(m member) bool { return m.name == name })
}

// set adds a member, or replaces the one of its name.
func (v *variant) set(m member) {
	if i := v.find(m.name); i >= 0 {
		v.members[i] = m
	} else {
		v.members = append(v.members, m)
	}
}

// open records that the object has members which cannot be known, for the
// reason that cause gives. If the cause is broken then so is the object, since
// the members that it requires could be found out and were not.
func (v *variant) open(cause *variant) {
	if v.Fault == nil && (!v.Open || cause.Fault != nil) {
		v.Open, v.Why, v.Fault = true, cause.Why, cause.Fault
	}
}

// done is the term of an object that has been put together.
func (v *variant) done() *term {
	if v.Fault != nil {
		return broken(v.Fault)
	}
	return of(v)
}

// possible reports whether any value can have the object's members.
func (v *variant) possible() bool {
	return !slices.ContainsFunc(v.members, func(m member) bool { return m.shared && len(m.term.variants()) == 0 })
}

func (t *term) shape() *shape.Shape {
	if t == nil {
		return nil
	}
	if t.lazy == nil {
		t.lazy = shape.Ref("", t.at, func() *shape.Shape {
			var members []*shape.Shape
			for _, v := range t.variants() {
				if v.Type != undefined && v.possible() {
					members = append(members, shape.Of(v.asAlt()))
				}
			}
			if members == nil {
				return shape.Of()
			}
			return shape.Union(members...)
		})
	}
	return t.lazy
}

func (v *variant) asAlt() *shape.Alt {
	if v.alt != nil {
		return v.alt
	}
	a := v.Copy()
	a.Closed = a.Closed && !a.Open
	a.Extra, a.Items = v.extra.shape(), v.items.shape()
	for _, m := range v.members {
		// `key?: never` says that the key is not there.
		if slices.ContainsFunc(m.term.variants(), func(v *variant) bool { return v.Type != undefined }) {
			a.Fields = append(a.Fields, shape.Field{Name: m.name, Shape: m.term.shape(), Required: !m.term.optional(), At: m.at})
		}
	}
	for i, slot := range v.slots {
		if i == 0 {
			a.Slots = map[string]*shape.Shape{}
		}
		a.Slots[strconv.Itoa(i)] = slot.shape()
	}
	v.alt = a
	return a
}
