package impact

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

func spell(values []shape.Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = doc.Spell(v.V)
	}
	return names
}

func without(values, others []shape.Value) []shape.Value {
	known := map[string]bool{}
	for _, name := range spell(others) {
		known[name] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(v shape.Value) bool {
		_, isNumber := v.V.(json.Number)
		return known[doc.Spell(v.V)] || isNumber && slices.ContainsFunc(others, func(o shape.Value) bool { return eventmap.Equal(o.V, v.V) })
	})
}

func (d *differ) values(before, after *shape.Shape, at spot) {
	old, wasClosed := before.Domain()
	now, isClosed := after.Domain()
	gone, added := without(old, now), without(now, old)
	switch {
	case isClosed && !wasClosed:
		d.add(narrowed, at, "now allows only %s", phrase.List(spell(now), 6))
		return
	case wasClosed && !isClosed:
		for _, v := range gone {
			if standing, _ := after.Judge(v.V); standing == shape.Refused {
				d.add(narrowed, at, "now has limits that rule out %s", doc.Spell(v.V))
				return
			}
		}
		d.add(loosened, at, "is no longer limited to %s", phrase.List(spell(old), 6))
		return
	case isClosed:
		for _, v := range gone {
			here := at
			here.was = v.At
			c := d.add(valueRemoved, here, "can no longer be %s", doc.Spell(v.V))
			if i := likeliest(doc.Spell(v.V), spell(added), len(gone) == 1); i >= 0 {
				c.hint, c.now = "likely renamed to "+doc.Spell(added[i].V), added[i].At
				added = slices.Delete(added, i, i+1)
			}
		}
	}
	if len(added) > 0 {
		at.was, at.now = shape.Place{}, added[0].At
		d.add(valueAdded, at, "may now be %s", phrase.List(spell(added), 6))
	}
}

// likeliest picks the new name that an old one became, or -1. If the old name
// is the only one gone, the only new one will do.
func likeliest(name string, added []string, alone bool) int {
	if near := suggest.Nearest(name, added, 1); near != nil {
		return slices.Index(added, near[0])
	}
	if alone && len(added) == 1 {
		return 0
	}
	return -1
}

// limits compares the loosest bounds on each side. Listed constants have none to compare.
func (d *differ) limits(before, after []*shape.Alt, at spot) {
	open := func(alts []*shape.Alt) []*shape.Alt {
		alts = slices.DeleteFunc(slices.Clone(alts), func(a *shape.Alt) bool { return a.Values != nil })
		for i, a := range alts {
			alts[i] = inclusive(a)
		}
		return alts
	}
	if before, after = open(before), open(after); len(before) == 0 || len(after) == 0 {
		return
	}
	var tighter, looser []string
	for _, bound := range []struct {
		name string
		sign int
		of   func(shape.Limits) json.Number
	}{
		{"minimum", 1, func(l shape.Limits) json.Number { return l.Min }},
		{"maximum", -1, func(l shape.Limits) json.Number { return l.Max }},
		{"minimum length", 1, func(l shape.Limits) json.Number { return cmp.Or(l.MinLength, l.MinItems, "0") }},
		{"maximum length", -1, func(l shape.Limits) json.Number { return cmp.Or(l.MaxLength, l.MaxItems) }},
	} {
		loosest := func(alts []*shape.Alt) json.Number {
			n := bound.of(alts[0].Limits)
			for _, a := range alts {
				if shape.Tighter(n, bound.of(a.Limits), bound.sign) {
					n = bound.of(a.Limits)
				}
			}
			if f, _ := n.Float64(); math.Abs(f) >= math.MaxInt64 {
				return "" // a generator spelling out int64 narrows nothing
			}
			return n
		}
		was, now := loosest(before), loosest(after)
		text := fmt.Sprintf("%s %s (was %s)", bound.name, cmp.Or(now, "none"), cmp.Or(was, "none"))
		if shape.Tighter(now, was, bound.sign) {
			tighter = append(tighter, text)
		} else if shape.Tighter(was, now, bound.sign) {
			looser = append(looser, text)
		}
	}
	if was, now := before[0].Limits, after[0].Limits; len(before) == 1 && len(after) == 1 {
		if now.Pattern != "" && now.Pattern != was.Pattern {
			tighter = append(tighter, "the pattern "+now.Pattern)
		}
		if now.AboveMin && !was.AboveMin && now.Min == was.Min || now.BelowMax && !was.BelowMax && now.Max == was.Max {
			tighter = append(tighter, "an exclusive bound")
		}
	}
	if tighter != nil {
		d.add(narrowed, at, "now has %s", strings.Join(tighter, " and "))
	} else if looser != nil {
		d.add(loosened, at, "now has %s", strings.Join(looser, " and "))
	}
}

// inclusive gives an integer's exclusive bounds as the inclusive ones that mean the same.
func inclusive(a *shape.Alt) *shape.Alt {
	if a.Type != shape.Integer || !a.Limits.AboveMin && !a.Limits.BelowMax {
		return a
	}
	a = a.Copy()
	if n, err := a.Limits.Min.Int64(); err == nil && a.Limits.AboveMin {
		a.Limits.Min, a.Limits.AboveMin = json.Number(fmt.Sprint(n+1)), false
	}
	if n, err := a.Limits.Max.Int64(); err == nil && a.Limits.BelowMax {
		a.Limits.Max, a.Limits.BelowMax = json.Number(fmt.Sprint(n-1)), false
	}
	return a
}
