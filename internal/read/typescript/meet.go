package typescript

import (
	"cmp"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// maxMeets bounds the intersections that recursive ones lead to.
const maxMeets = 200_000

// key is the same for the same terms in the same order.
func (r *reader) key(terms []*term) string {
	var key []byte
	for _, t := range terms {
		if r.ids[t] == 0 {
			r.ids[t] = len(r.ids) + 1
		}
		key = append(strconv.AppendInt(key, int64(r.ids[t]), 36), ' ')
	}
	return string(key)
}

// meet is the intersection of terms; nil ones are left out. The same terms
// give the same result, so that recursive types stay finite.
func (r *reader) meet(at shape.Place, terms ...*term) *term {
	var flat []*term
	for _, t := range terms {
		operands := []*term{t}
		if t != nil && t.operands != nil {
			operands = t.operands
		}
		for _, o := range operands {
			if o != nil && !slices.Contains(flat, o) {
				flat = append(flat, o)
			}
		}
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	}
	key := r.key(flat)
	if r.meets[key] == nil {
		if len(r.meets) > maxMeets || len(flat) > 10*maxDepth {
			return unsure(at, "its intersections grow without end")
		}
		r.meets[key] = later(at, func() *term { return r.product(at, flat) })
		r.meets[key].operands = flat
	}
	return r.meets[key]
}

func (r *reader) product(at shape.Place, terms []*term) *term {
	list := terms[0].variants()
	for _, t := range terms[1:] {
		if len(list)*len(t.variants()) > maxSize {
			return tooLarge(at)
		}
		var next []*variant
		for _, a := range list {
			for _, b := range t.variants() {
				if both := r.both(a, b); both != nil && !slices.Contains(next, both) {
					next = append(next, both)
				}
			}
		}
		list = next
	}
	return of(list...)
}

// both is the intersection of two variants, or nil when it is empty.
func (r *reader) both(a, b *variant) *variant {
	if a.Type == shape.Object && b.Type == shape.Object && a != b {
		return r.merge(a, b)
	}
	if rank(b) < rank(a) {
		a, b = b, a
	}
	switch {
	case a == b, a.Fault != nil:
		return a
	case a.Type == undefined && b.Type != undefined:
		return nil // the member is required where the other side requires it
	case b.Type == shape.Unknown && a.Type == shape.Object:
		c := a.copy()
		c.open(b)
		return c
	case b.Vague():
		return a
	case b.Type == shape.Object && a.Type != shape.Null:
		return a // string & {}, or a brand
	case !a.Takes(b.Type) && !b.Takes(a.Type):
		return nil
	case a.Values != nil && b.Values != nil && !eventmap.Equal(a.Values[0].V, b.Values[0].V):
		return nil
	case a.Values != nil && b.Type == shape.Integer && a.Type != shape.Integer:
		return nil
	case a.Type == shape.Array:
		c := a.copy()
		c.items = r.meet(a.At, a.items, b.items)
		return c
	case a.Values == nil && b.Type == shape.Integer:
		return b
	}
	return a
}

// rank orders variants from the one that says most.
func rank(v *variant) int {
	switch {
	case v.Fault != nil:
		return 0
	case v.Values != nil, v.Type == undefined:
		return 1
	case v.Type == shape.Object:
		return 3
	case v.Type == shape.Unknown:
		return 4
	case v.Type == shape.Any:
		return 5
	}
	return 2
}

func (r *reader) merge(a, b *variant) *variant {
	c := a.copy()
	c.Closed, c.Open, c.Why = a.Closed || b.Closed, a.Open || b.Open, cmp.Or(a.Why, b.Why)
	c.extra, c.methods = r.meet(a.At, a.extra, b.extra), a.methods || b.methods
	for _, m := range b.members {
		if i := a.find(m.name); i >= 0 {
			m.term, m.shared = r.meet(m.at, a.members[i].term, m.term), true
		}
		c.set(m)
	}
	return c
}
