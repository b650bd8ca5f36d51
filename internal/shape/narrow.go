package shape

import (
	"slices"

	"evidence/eventmap"
)

// Standing is what a shape says of a constant.
type Standing int

// The standings, from the weakest.
const (
	Refused  Standing = iota
	Possible          // a string or an untyped value lets it through, and nothing names it
	Named             // it is listed, or it is a boolean or a number of the declared type
)

// Judge says how the shape stands to a constant, and where.
func (s *Shape) Judge(v any) (Standing, Place) {
	best, at := Refused, s.At()
	for _, a := range s.Alts() {
		if standing := a.judge(v); standing > best {
			best, at = standing, a.At
			if listed, ok := a.Lists(v); ok {
				at = listed.At
			}
		}
	}
	return best, at
}

func (a *Alt) judge(v any) Standing {
	_, listed := a.Lists(v)
	switch {
	case listed:
		return Named
	case a.Values != nil, !a.Takes(Type(eventmap.TypeOf(v))), a.Breach(v) != "":
		return Refused
	case a.Type == String, a.Vague():
		return Possible
	}
	return Named
}

// Narrow is the part of s in which the value at path passes the test. A
// constant that some variant names selects those variants alone, so that a
// catch-all variant does not come along with every tag.
func Narrow(s *Shape, path eventmap.Path, m eventmap.Match) *Shape {
	n := narrowing{match: m, absentHolds: m.Holds(nil), done: map[visit]*Shape{}}
	if found := Lookup(s, path); found.Declared() {
		for _, v := range m.Is {
			if standing, _ := found.Shape.Judge(v); standing == Possible {
				n.unnamed = append(n.unnamed, v)
			}
		}
	}
	return n.apply(s, path)
}

type narrowing struct {
	match       eventmap.Match
	absentHolds bool
	unnamed     []any
	done        map[visit]*Shape // recursive variants lead to one shape many times
}

type visit struct {
	Identity
	left int // steps
}

func (n narrowing) apply(s *Shape, path eventmap.Path) *Shape {
	key := visit{s.Identity(), len(path)}
	if n.done[key] != nil {
		return n.done[key]
	}
	var kept []*Alt
	for _, a := range s.Alts() {
		if len(path) == 0 {
			kept = append(kept, n.leaf(a)...)
			continue
		}
		f, ok := a.Child(path[0].Name())
		if !ok {
			if n.absentHolds {
				kept = append(kept, a)
			}
			continue
		}
		f.Shape = n.apply(f.Shape, path[1:])
		if len(f.Shape.Alts()) > 0 || n.absentHolds && (!f.Required || a.Type == Array) {
			f.Required = f.Required || !n.absentHolds
			kept = append(kept, a.withChild(f))
		}
	}
	n.done[key] = Of(kept...)
	return n.done[key]
}

func (n narrowing) leaf(a *Alt) []*Alt {
	switch {
	case a.Type == Null:
		if n.absentHolds {
			return []*Alt{a}
		}
	case a.Values != nil:
		c := a.Copy()
		c.Values = slices.DeleteFunc(slices.Clone(a.Values), func(v Value) bool { return !n.match.Holds(v.V) })
		if len(c.Values) > 0 {
			return []*Alt{c}
		}
	case n.match.Is == nil:
		return []*Alt{a}
	default:
		var values []Value
		for _, v := range n.match.Is {
			if standing := a.judge(v); standing == Named || standing == Possible && eventmap.Contains(n.unnamed, v) {
				values = append(values, Value{v, a.At})
			}
		}
		return Enum(values...).Alts()
	}
	return nil
}

// Mount is s with inner in place of the value at path, in each variant that
// leaves room for it there. It is how an envelope gets its payload. It is nil if no variant does.
func Mount(s *Shape, path eventmap.Path, inner *Shape) *Shape {
	if len(path) == 0 {
		if slices.ContainsFunc(inner.Alts(), func(payload *Alt) bool { return !slices.ContainsFunc(s.Alts(), payload.suits) }) {
			return nil
		}
		return inner
	}
	alts, mounted := slices.Clone(s.Alts()), false
	for i, a := range alts {
		if f, ok := a.Child(path[0].Name()); ok {
			if f.Shape, f.Required = Mount(f.Shape, path[1:], inner), true; f.Shape != nil {
				alts[i], mounted = a.withChild(f), true
			}
		}
	}
	if !mounted {
		return nil
	}
	return Of(alts...)
}

// suits reports whether a payload is a special case of what its envelope declares.
func (a *Alt) suits(slot *Alt) bool {
	if a.Vague() || a.Type == Null || slot.Type != Object {
		return a.Vague() || a.Type == Null || slot.Takes(a.Type)
	}
	shared := 0
	for _, f := range slot.Fields {
		g, ok := a.Field(f.Name)
		if ok {
			shared++
		}
		if f.Required && !ok || ok && disjoint(f.Shape.Alts(), g.Shape.Alts()) {
			return false
		}
	}
	// A slot with many fields of its own describes something else.
	return a.Type == Object && (!slot.Closed || shared == len(a.Fields)) && len(slot.Fields)-shared <= 1
}
