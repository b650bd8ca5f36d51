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
	case a.Values != nil, !a.Takes(Type(eventmap.TypeOf(v))), a.Limits.Breach(v) != "":
		return Refused
	case a.Type == String, a.Vague():
		return Possible
	}
	return Named
}

// Narrow is the part of s in which the value at path passes the test. A
// constant that some variant names selects those variants alone, so that a
// catch-all variant does not come along with every tag.
func Narrow(s *Shape, path []string, m eventmap.Match) *Shape {
	n := narrowing{match: m, absentHolds: m.Holds(nil)}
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
}

func (n narrowing) apply(s *Shape, path []string) *Shape {
	var kept []*Alt
	for _, a := range s.Alts() {
		if len(path) == 0 {
			kept = append(kept, n.leaf(a)...)
			continue
		}
		f, ok := a.Child(path[0])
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
	return Of(kept...)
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
// declares the path. It is how an envelope gets its payload.
func Mount(s *Shape, path []string, inner *Shape) *Shape {
	if len(path) == 0 {
		return inner
	}
	alts := slices.Clone(s.Alts())
	for i, a := range alts {
		if f, ok := a.Child(path[0]); ok {
			f.Shape, f.Required = Mount(f.Shape, path[1:], inner), true
			alts[i] = a.withChild(f)
		}
	}
	return Of(alts...)
}
