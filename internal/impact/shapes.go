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
	"evidence/internal/shape"
	"evidence/internal/suggest"
)

// differ compares two shapes, shallow parts first, and each pair of declarations once.
type differ struct {
	changes []change
	queue   []pending
	seen    map[[2]shape.Identity]bool
}

type pending struct {
	before, after *shape.Shape
	at            spot
}

func differences(before, after *shape.Shape, at spot) []change {
	d := &differ{seen: map[[2]shape.Identity]bool{}}
	for d.push(before, after, at); len(d.queue) > 0; d.queue = d.queue[1:] {
		d.compare(d.queue[0])
	}
	return d.changes
}

func (d *differ) push(before, after *shape.Shape, at spot) {
	if key := [2]shape.Identity{before.Identity(), after.Identity()}; key[0] != key[1] && !d.seen[key] && len(at.path) < doc.MaxDepth {
		d.seen[key] = true
		d.queue = append(d.queue, pending{before, after, at})
	}
}

func (d *differ) add(k kind, at spot, format string, args ...any) *change {
	d.changes = append(d.changes, change{kind: k, spot: at, says: fmt.Sprintf(format, args...)})
	return &d.changes[len(d.changes)-1]
}

func ofType(s *shape.Shape, types ...shape.Type) []*shape.Alt {
	return slices.DeleteFunc(slices.Clone(s.Alts()), func(a *shape.Alt) bool { return !slices.Contains(types, a.Type) })
}

// covers reports whether s takes every type that other has, null aside.
func covers(s, other *shape.Shape) bool {
	return !slices.ContainsFunc(other.Types(), func(t shape.Type) bool { return t != shape.Null && !s.Takes(t) })
}

func (d *differ) compare(p pending) {
	was, now := p.before.TypeName(), p.after.TypeName()
	lost, gained := !covers(p.after, p.before), !covers(p.before, p.after)
	switch k := map[[2]bool]kind{{true, true}: retyped, {true, false}: typeRemoved, {false, true}: typeAdded}[[2]bool{lost, gained}]; {
	case was != now && now == string(shape.Unknown):
		// What could be read and no longer can is not known to be safe.
		d.add(typeAdded, p.at, "was %s, and can no longer be worked out (%s)", was, ofType(p.after, shape.Unknown)[0].Why)
	case was != now && was == string(shape.Unknown):
		d.add(loosened, p.at, "is now known to be %s", now)
	case lost || gained:
		c := d.add(k, p.at, "was %s, and is now %s", was, now)
		c.before, c.after = p.before, p.after
	}
	if ofVague(p.before) || ofVague(p.after) {
		if len(p.before.Objects()) == 0 || len(p.after.Objects()) == 0 {
			return
		}
	} else if was, now := p.before.Nullable(), p.after.Nullable(); now && !was {
		d.add(newlyNullable, p.at, "may now be null")
	} else if was && !now {
		d.add(nullRemoved, p.at, "may no longer be null")
	}
	for _, types := range [][]shape.Type{{shape.String}, {shape.Integer, shape.Number}, {shape.Boolean}, {shape.Array}} {
		if before, after := ofType(p.before, types...), ofType(p.after, types...); len(before) > 0 && len(after) > 0 {
			d.values(shape.Of(before...), shape.Of(after...), p.at)
			d.limits(before, after, p.at)
			if types[0] == shape.Array {
				d.elements(before, after, p.at)
			}
		}
	}
	if before, after := p.before.Objects(), p.after.Objects(); len(before) > 0 && len(after) > 0 {
		d.variants(before, after, p.at)
	}
}

func ofVague(s *shape.Shape) bool { return slices.ContainsFunc(s.Alts(), (*shape.Alt).Vague) }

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
		d.add(narrowed, at, "now allows only %s", suggest.List(spell(now), 6))
		return
	case wasClosed && !isClosed:
		d.add(loosened, at, "is no longer limited to %s", suggest.List(spell(old), 6))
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
		d.add(valueAdded, at, "may now be %s", suggest.List(spell(added), 6))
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
		return slices.DeleteFunc(slices.Clone(alts), func(a *shape.Alt) bool { return a.Values != nil })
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

func (d *differ) elements(before, after []*shape.Alt, at spot) {
	names := []string{eventmap.Each}
	for _, f := range before[0].Children() {
		if f.Name != eventmap.Each {
			names = append(names, f.Name)
		}
	}
	for _, name := range names {
		was, now := shape.Lookup(shape.Of(before...), []string{name}), shape.Lookup(shape.Of(after...), []string{name})
		if was.Declared() && now.Declared() {
			d.push(was.Shape, now.Shape, at.field(name, at.was, at.now))
		}
	}
}

func (d *differ) fields(before, after *shape.Alt, at spot) {
	var gone, added []shape.Field
	for _, f := range after.Fields {
		if _, known := before.Field(f.Name); !known {
			added = append(added, f)
		}
	}
	for _, was := range before.Fields {
		now, kept := after.Field(was.Name)
		if !kept {
			gone = append(gone, was)
			continue
		}
		here := at.field(was.Name, was.At, now.At)
		if now.Required && !was.Required {
			d.add(newlyRequired, here, "is now required").readOnly = now.ReadOnly
		} else if was.Required && !now.Required {
			d.add(newlyOptional, here, "is now optional")
		}
		here.sometimes = here.sometimes || !was.Required
		d.push(was.Shape, now.Shape, here)
	}
	for _, was := range gone {
		here := at.field(was.Name, was.At, after.At)
		here.sometimes = here.sometimes || !was.Required
		c := d.add(fieldRemoved, here, "is gone")
		alike := slices.DeleteFunc(slices.Clone(added), func(f shape.Field) bool { return f.Shape.TypeName() != was.Shape.TypeName() })
		var names []string
		for _, f := range alike {
			names = append(names, f.Name)
		}
		if i := likeliest(was.Name, names, len(gone) == 1); i >= 0 {
			c.hint, c.now = "likely renamed to "+at.field(names[i], was.At, was.At).wire(), alike[i].At
			added = slices.DeleteFunc(added, func(f shape.Field) bool { return f.Name == names[i] })
		}
	}
	for _, f := range added {
		if here := at.field(f.Name, shape.Place{}, f.At); f.Required {
			d.add(newlyRequired, here, "is a new required field (%s)", f.Shape.TypeName()).readOnly = f.ReadOnly
		} else {
			d.add(fieldAdded, here, "is a new optional field (%s)", f.Shape.TypeName())
		}
	}
	if after.Closed && !before.Closed && len(before.Fields) == 0 {
		d.add(narrowed, at, "no longer takes keys of the writer's choosing")
	}
	if before.Extra != nil && after.Extra != nil {
		at.sometimes = true
		d.push(before.Extra, after.Extra, at.field("{key}", before.At, after.At))
	}
}
