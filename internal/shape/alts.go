package shape

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// MaxAlts bounds the product of intersected unions.
const MaxAlts = 200_000

// Alts is the shape as a flat list of alternatives. Those of a nil shape are
// every value.
func (s *Shape) Alts() []*Alt {
	if s == nil {
		return anything
	}
	if s.done {
		return s.alts
	}
	if s.busy {
		return brokenLoop([]*Shape{s, s}).alts
	}
	s.busy = true
	if s.op == opAll {
		s.alts = intersect(s.members)
	} else if target, name := s.target(); target != nil && target != s {
		if s.alts = named(target.Alts(), name); target.done {
			s.same = target
		}
	} else {
		s.alts = flatten(s)
	}
	s.busy, s.done = false, true
	return s.alts
}

var anything = []*Alt{{Type: Any}}

// loaded is what a reference leads to.
func (s *Shape) loaded() *Shape {
	if load := s.load; load != nil {
		s.load, s.members = nil, []*Shape{Unsure(s.at, "it is defined in terms of itself")}
		s.members[0] = load()
	}
	return s.members[0]
}

// target is the end of a chain of references, with the last name on it, or nil
// for a loop. Every reference to one declaration shares its alternatives.
func (s *Shape) target() (*Shape, string) {
	var chain []*Shape
	name := ""
	for ; s.op == opRef && !s.done; s = s.loaded() {
		if slices.Contains(chain, s) {
			return nil, ""
		}
		chain, name = append(chain, s), cmp.Or(s.name, name)
	}
	return s, name
}

// flatten gathers what a tree of unions and references leads to.
func flatten(root *Shape) []*Alt {
	var (
		alts  []*Alt
		seen  = map[*Shape]bool{} // true while the shape is on the trail
		taken = map[Identity]bool{}
		trail []*Shape
		loop  []*Shape
		visit func(s *Shape, name string)
	)
	visit = func(s *Shape, name string) {
		if onTrail, met := seen[s]; met {
			if onTrail && loop == nil {
				loop = append(slices.Clone(trail[slices.Index(trail, s):]), s)
			}
			return
		}
		seen[s] = true
		trail = append(trail, s)
		switch {
		case s.done || s.op == opAll:
			if !taken[s.Identity()] {
				taken[s.Identity()], alts = true, append(alts, named(s.Alts(), name)...)
			}
		case s.op == opRef:
			visit(s.loaded(), cmp.Or(s.name, name))
		default:
			for _, m := range s.members {
				visit(m, "")
			}
		}
		trail = trail[:len(trail)-1]
		seen[s] = false
	}
	visit(root, "")
	if len(alts) == 0 && loop != nil {
		return brokenLoop(loop).alts
	}
	return tidy(alts)
}

// named gives a declaration's name to the one object that it stands for.
func named(alts []*Alt, name string) []*Alt {
	if name != "" && len(alts) == 1 && alts[0].Type == Object && alts[0].Name == "" {
		alts[0].Name = name
	}
	return alts
}

func brokenLoop(loop []*Shape) *Shape {
	var names []string
	at := loop[0].at
	for _, s := range loop {
		if s.name != "" {
			names, at = append(names, s.name), s.at
		}
	}
	if len(names) == 0 {
		names = []string{"an intersection holds itself"}
		for _, m := range loop[0].members {
			at = cmp.Or(at, m.at)
		}
	} else if loop[0].name == "" {
		names = append(names, names[0])
	}
	return Broken(finding.New(finding.SourceUnreadable, "a reference leads only to itself: %s", strings.Join(names, " → ")).
		From(at).Fix("pin a revision in which upstream has mended it, or name another root"))
}

// tidy drops repeats and joins the constants of each type into one
// alternative, so that every way to write an enum comes out the same.
func tidy(alts []*Alt) []*Alt {
	if len(alts) < 2 {
		return alts
	}
	type plain struct {
		t Type
		l Limits
	}
	var (
		out    []*Alt
		seen   = map[any]bool{}
		enums  = map[Type]*Alt{}
		listed = map[any]bool{}
	)
	for _, a := range alts {
		var key any = a
		switch {
		case a.Values != nil:
			if enums[a.Type] == nil {
				enums[a.Type] = &Alt{Type: a.Type, At: a.At}
				out = append(out, enums[a.Type])
			}
			for _, v := range a.Values {
				if a.Type == Array || a.Type == Object || !listed[v.V] {
					enums[a.Type].Values = append(enums[a.Type].Values, v)
				}
				if a.Type != Array && a.Type != Object {
					listed[v.V] = true
				}
			}
			continue
		case a.Type != Object && a.Type != Array && a.Type != Unknown && a.Except == nil:
			key = plain{a.Type, a.Limits}
		}
		if !seen[key] {
			seen[key] = true
			out = append(out, a)
		}
	}
	return out
}

func intersect(members []*Shape) []*Alt {
	alts := members[0].Alts()
	for _, m := range members[1:] {
		others := m.Alts()
		if len(alts)*len(others) > MaxAlts {
			return Broken(finding.New(finding.LimitExceeded, "intersected unions come to more than the limit of %d variants", MaxAlts).From(others[0].At)).alts
		}
		var next []*Alt
		for _, a := range alts {
			for _, b := range others {
				if both := meet(a, b); both != nil {
					next = append(next, both)
				}
			}
		}
		alts = next
	}
	return tidy(alts)
}

// meet is the intersection of two alternatives, or nil when it is empty.
func meet(a, b *Alt) *Alt {
	if a == b {
		return a
	}
	if b.Fault != nil || a.Fault == nil && a.Vague() && (!b.Vague() || b.Type == Unknown) {
		a, b = b, a
	}
	switch {
	case a.Fault != nil, b.Type == Any && b.Limits == (Limits{}) && b.Except == nil:
		return a
	case b.Type == Unknown && a.Type == Object:
		c := a.Copy()
		c.Open, c.Why = true, b.Why
		return c
	case !a.Takes(b.Type) && !b.Takes(a.Type):
		if b.Implied {
			return a
		}
		if a.Implied {
			return b
		}
		return nil
	}
	c := a.Copy()
	if b.Type == Integer {
		c.Type = Integer
	}
	c.Name, c.Except = "", slices.Concat(a.Except, b.Except)
	c.Limits = a.Limits.meet(b.Limits)
	c.Implied, c.Closed, c.Open = a.Implied && b.Implied, a.Closed || b.Closed, a.Open || b.Open
	c.Items, c.Extra = All(a.Items, b.Items), All(a.Extra, b.Extra)
	if c.Slots == nil {
		c.Slots = b.Slots
	}
	if c.Why == "" {
		c.Why = b.Why
	}
	if a.Values == nil {
		c.Values = b.Values
	} else if b.Values != nil {
		c.Values = slices.DeleteFunc(slices.Clone(a.Values), func(v Value) bool { _, ok := b.Lists(v.V); return !ok })
	}
	if c.Values != nil {
		c.Values = slices.DeleteFunc(slices.Clone(c.Values), func(v Value) bool { return c.Breach(v.V) != "" })
		if len(c.Values) == 0 {
			return nil
		}
	}
	if !meetFields(c, a, b) {
		return nil
	}
	return c
}

// meetFields gives c the fields of both, and reports whether any value can have them.
func meetFields(c, a, b *Alt) bool {
	for i, f := range a.Fields {
		g, shared := b.Field(f.Name)
		if !shared {
			continue
		}
		if f.Listed {
			f, g = g, f
		}
		f.Required, f.ReadOnly = f.Required || g.Required, f.ReadOnly || g.ReadOnly
		if _, own := Of(f.Shape.scalars()...).Constants(); !g.Listed && (!g.Fallback || !own) {
			if f.Required && disjoint(f.Shape.scalars(), g.Shape.scalars()) {
				return false
			}
			f.Shape = All(f.Shape, g.Shape)
		}
		c.Fields[i] = f
	}
	for _, g := range b.Fields {
		if _, shared := a.Field(g.Name); !shared {
			c.Fields = append(c.Fields, g)
		}
	}
	return true
}

// scalars is Alts for a small shape that does not lead back to one that is
// being worked out, as a tag never does. For any other it is nil.
func (s *Shape) scalars() []*Alt {
	budget := 200
	var plain func(s *Shape) bool
	plain = func(s *Shape) bool {
		if budget--; budget < 0 || s.busy {
			return false
		}
		if s.op == opRef && !s.done {
			return plain(s.loaded())
		}
		return s.done || !slices.ContainsFunc(s.members, func(m *Shape) bool { return !plain(m) })
	}
	if !plain(s) {
		return nil
	}
	return s.Alts()
}

// disjoint reports whether two enums have no constant in common.
func disjoint(a, b []*Alt) bool {
	if len(a) != 1 || len(b) != 1 || a[0].Values == nil || b[0].Values == nil {
		return false
	}
	return !slices.ContainsFunc(a[0].Values, func(v Value) bool { _, ok := b[0].Lists(v.V); return ok })
}

func (l Limits) meet(m Limits) Limits {
	if Tighter(m.Min, l.Min, 1) || m.Min == l.Min && m.AboveMin {
		l.Min, l.AboveMin = m.Min, m.AboveMin
	}
	if Tighter(m.Max, l.Max, -1) || m.Max == l.Max && m.BelowMax {
		l.Max, l.BelowMax = m.Max, m.BelowMax
	}
	tighten := func(bound *json.Number, other json.Number, sign int) {
		if Tighter(other, *bound, sign) {
			*bound = other
		}
	}
	tighten(&l.MinLength, m.MinLength, 1)
	tighten(&l.MaxLength, m.MaxLength, -1)
	tighten(&l.MinItems, m.MinItems, 1)
	tighten(&l.MaxItems, m.MaxItems, -1)
	if l.Pattern == "" {
		l.Pattern = m.Pattern
	}
	if l.Format == "" {
		l.Format = m.Format
	}
	return l
}

// Tighter reports whether bound a allows less than b. The sign is 1 for lower
// bounds and -1 for upper ones.
func Tighter(a, b json.Number, sign int) bool {
	return a != "" && (b == "" || eventmap.CompareNumbers(a, b) == sign)
}
