package impact

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// differ compares two shapes, shallow parts first, and each pair of declarations once.
type differ struct {
	changes []change
	queue   []pending
	seen    map[pairing]bool
}

// pairing is two declarations. They are compared again if they are also met where every value goes.
type pairing struct {
	before, after shape.Identity
	sometimes     bool
}

type pending struct {
	before, after *shape.Shape
	at            spot
}

func differences(before, after *shape.Shape, at spot) []change {
	d := &differ{seen: map[pairing]bool{}}
	for d.push(before, after, at); len(d.queue) > 0; d.queue = d.queue[1:] {
		d.compare(d.queue[0])
	}
	return d.changes
}

func (d *differ) push(before, after *shape.Shape, at spot) {
	key := pairing{before.Identity(), after.Identity(), at.sometimes}
	if key.before != key.after && !d.seen[key] && !d.seen[pairing{key.before, key.after, false}] && len(at.path) < doc.MaxDepth {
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
	allowed, closed := p.after.Constants()
	lost, gained := !covers(p.after, p.before), !covers(p.before, p.after)
	switch k := map[[2]bool]kind{{true, true}: retyped, {true, false}: typeRemoved, {false, true}: typeAdded}[[2]bool{lost, gained}]; {
	case was != now && now == string(shape.Unknown):
		// What could be read and no longer can is not known to be safe.
		d.add(typeAdded, p.at, "was %s, and can no longer be worked out (%s)", was, ofType(p.after, shape.Unknown)[0].Why)
	case was != now && was == string(shape.Unknown):
		d.add(loosened, p.at, "is now known to be %s", now)
	case ofVague(p.before) && closed:
		d.add(narrowed, p.at, "was %s, and now allows only %s", was, phrase.List(spell(allowed), 6))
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

func (d *differ) elements(before, after []*shape.Alt, at spot) {
	names := []string{eventmap.Each}
	for _, f := range before[0].Children() {
		if f.Name != eventmap.Each {
			names = append(names, f.Name)
		}
	}
	for _, name := range names {
		was, now := shape.Lookup(shape.Of(before...), eventmap.Keys(name)), shape.Lookup(shape.Of(after...), eventmap.Keys(name))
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
	// An object with fields and no word of other keys is not taken to invite them.
	if isMap := !before.Closed && (len(before.Fields) == 0 || before.Extra != nil); isMap && after.Closed {
		d.add(narrowed, at, "no longer takes keys of the writer's choosing")
	} else if isMap && (after.Extra != nil || len(after.Fields) == 0) {
		d.push(before.Extra, after.Extra, at.field("{key}", before.At, after.At))
	}
}
