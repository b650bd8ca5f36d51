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
	return new(evaluation).alts(s)
}

var anything = []*Alt{{Type: Any}}

// evaluation works out one shape. A shape that is met again while it is being
// worked out adds no constraint; results that relied on that are not kept.
type evaluation struct {
	depth   int
	leanest int // the shallowest unfinished shape that the current result relied on; 0 for none
}

func (e *evaluation) alts(s *Shape) []*Alt {
	if s.done {
		return s.alts
	}
	if s.depth > 0 {
		if e.leanest == 0 || s.depth < e.leanest {
			e.leanest = s.depth
		}
		return anything
	}
	outer := e.leanest
	e.depth++
	s.depth, e.leanest = e.depth, 0
	var alts []*Alt
	if s.op == opAll {
		alts = e.intersect(s.members)
	} else if target, name := s.target(); target != nil && target != s {
		alts = named(e.alts(target), name)
	} else {
		alts = e.flatten(s)
	}
	if e.leanest == 0 || e.leanest >= s.depth {
		s.alts, s.done, e.leanest = alts, true, 0
	}
	if outer != 0 && (e.leanest == 0 || outer < e.leanest) {
		e.leanest = outer
	}
	s.depth = 0
	e.depth--
	return alts
}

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
func (e *evaluation) flatten(root *Shape) []*Alt {
	var (
		alts  []*Alt
		seen  = map[*Shape]bool{} // true while the shape is on the trail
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
			alts = append(alts, named(e.alts(s), name)...)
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
	var at Place
	for _, s := range loop {
		if s.name != "" {
			names, at = append(names, s.name), s.at
		}
	}
	if len(names) > 0 && loop[0].name == "" {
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
		case a.Type != Object && a.Type != Array && a.Type != Unknown:
			key = plain{a.Type, a.Limits}
		}
		if !seen[key] {
			seen[key] = true
			out = append(out, a)
		}
	}
	return out
}

func (e *evaluation) intersect(members []*Shape) []*Alt {
	alts := e.alts(members[0])
	for _, m := range members[1:] {
		others := e.alts(m)
		if len(alts)*len(others) > MaxAlts {
			return Broken(finding.New(finding.LimitExceeded, "intersected unions come to more than the limit of %d variants", MaxAlts).From(others[0].At)).alts
		}
		var next []*Alt
		for _, a := range alts {
			for _, b := range others {
				if both := e.meet(a, b); both != nil {
					next = append(next, both)
				}
			}
		}
		alts = next
	}
	return tidy(alts)
}

// meet is the intersection of two alternatives, or nil when it is empty.
func (e *evaluation) meet(a, b *Alt) *Alt {
	if a == b {
		return a
	}
	if b.Fault != nil || a.Fault == nil && a.Vague() && (!b.Vague() || b.Type == Unknown) {
		a, b = b, a
	}
	switch {
	case a.Fault != nil, b.Type == Any && b.Limits == (Limits{}):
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
	c.Name = ""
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
		if len(c.Values) == 0 {
			return nil
		}
	}
	if !e.meetFields(c, a, b) {
		return nil
	}
	return c
}

// meetFields gives c the fields of both, and reports whether any value can have them.
func (e *evaluation) meetFields(c, a, b *Alt) bool {
	for i, f := range a.Fields {
		g, shared := b.Field(f.Name)
		if !shared {
			continue
		}
		if f.Listed {
			f, g = g, f
		}
		f.Required, f.ReadOnly = f.Required || g.Required, f.ReadOnly || g.ReadOnly
		if _, own := Of(e.alts(f.Shape)...).Constants(); !g.Listed && (!g.Fallback || !own) {
			if f.Required && disjoint(e.alts(f.Shape), e.alts(g.Shape)) {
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
