package impact

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// differences lists the changes from one shape to another. Given
//
//	before: {id: string, meta: {trace: string}}
//	after:  {id?: string, meta: {trace: integer}}
//
// it gives "id is now optional" and "meta.trace was string, and is now integer".
//
// The walk is breadth first, and compares each pair of declarations once. So it
// ends on a recursive shape, and a change to a schema that many fields share is
// reported under the shortest path to it.
func differences(before, after *shape.Shape, at location, side *mapgen.Side) []change {
	d := &differ{side: side, seen: map[visit]bool{}}
	d.enqueue(before, after, at)
	for len(d.queue) > 0 {
		next := d.queue[0]
		d.queue = d.queue[1:]
		d.compare(next.before, next.after, next.at)
	}
	return d.changes
}

// differ is the state of one walk over two shapes.
type differ struct {
	side    *mapgen.Side // only its direction counts
	changes []change
	queue   []comparison
	seen    map[visit]bool
}

// comparison is two shapes that wait their turn.
type comparison struct {
	before, after *shape.Shape
	at            location
}

// visit identifies a comparison. Two declarations that were first met at an
// avoidable location are compared again at an unavoidable one, because their
// changes matter more there.
type visit struct {
	before, after shape.Identity
	avoidable     bool
}

// enqueue asks for two shapes to be compared, unless that would tell nothing new.
func (d *differ) enqueue(before, after *shape.Shape, at location) {
	key := visit{before: before.Identity(), after: after.Identity(), avoidable: at.avoidable}
	if key.before == key.after || len(at.path) >= doc.MaxDepth {
		return
	}
	unavoidable := visit{before: key.before, after: key.after}
	if d.seen[key] || d.seen[unavoidable] {
		return
	}

	d.seen[key] = true
	d.queue = append(d.queue, comparison{before: before, after: after, at: at})
}

// add records a change. The caller may fill in more of it, until the next call.
func (d *differ) add(k kind, at location, format string, args ...any) *change {
	d.changes = append(d.changes, change{kind: k, location: at, says: fmt.Sprintf(format, args...)})
	return &d.changes[len(d.changes)-1]
}

// compare records the changes at one location, and enqueues what lies below it.
func (d *differ) compare(before, after *shape.Shape, at location) {
	d.compareTypes(before, after, at)

	bothHaveObjects := len(before.Objects()) > 0 && len(after.Objects()) > 0
	eitherIsVague := isVague(before) || isVague(after)
	if eitherIsVague && !bothHaveObjects {
		return
	}
	if !eitherIsVague {
		d.compareNull(before, after, at)
	}

	d.compareWithinType(before, after, at, shape.String)
	d.compareWithinType(before, after, at, shape.Integer, shape.Number)
	d.compareWithinType(before, after, at, shape.Boolean)
	d.compareWithinType(before, after, at, shape.Array)
	if bothHaveObjects {
		d.compareObjects(before.Objects(), after.Objects(), at)
	}
}

// compareTypes records the JSON types that were gained or lost, null aside.
func (d *differ) compareTypes(before, after *shape.Shape, at location) {
	const unknown = string(shape.Unknown)
	was := before.TypeName()
	now := after.TypeName()
	constants, onlyConstants := after.Constants()

	switch {
	case was != unknown && now == unknown:
		// What could be read and no longer can is not known to be safe.
		why := altsOfType(after, shape.Unknown)[0].Why
		d.add(typeAdded, at, "was %s, and can no longer be worked out (%s)", was, why)
	case was == unknown && now != unknown:
		d.add(loosened, at, "is now known to be %s", now)
	case isVague(before) && onlyConstants:
		d.add(narrowed, at, "was %s, and now allows only %s", was, listValues(constants))
	default:
		if k, changed := typeChange(before, after); changed {
			c := d.add(k, at, "was %s, and is now %s", was, now)
			c.before = before
			c.after = after
		}
	}
}

// typeChange tells whether a shape has lost types, gained them, or both.
func typeChange(before, after *shape.Shape) (k kind, changed bool) {
	lost := !takesTypesOf(after, before)
	gained := !takesTypesOf(before, after)
	switch {
	case lost && gained:
		return retyped, true
	case lost:
		return typeRemoved, true
	case gained:
		return typeAdded, true
	default:
		return kind{}, false
	}
}

func (d *differ) compareNull(before, after *shape.Shape, at location) {
	switch {
	case after.Nullable() && !before.Nullable():
		d.add(newlyNullable, at, "may now be null")
	case before.Nullable() && !after.Nullable():
		d.add(nullRemoved, at, "may no longer be null")
	}
}

// compareWithinType compares the alternatives of the given types, if both shapes have some.
func (d *differ) compareWithinType(before, after *shape.Shape, at location, types ...shape.Type) {
	oldAlts := altsOfType(before, types...)
	newAlts := altsOfType(after, types...)
	if len(oldAlts) == 0 || len(newAlts) == 0 {
		return
	}

	d.compareValues(shape.Of(oldAlts...), shape.Of(newAlts...), at)
	d.compareLimits(oldAlts, newAlts, at)
	if slices.Contains(types, shape.Array) {
		d.enqueueElements(oldAlts, newAlts, at)
	}
}

// enqueueElements goes on to the elements of two arrays: first to all of them,
// and then to each position that has a shape of its own.
func (d *differ) enqueueElements(before, after []*shape.Alt, at location) {
	steps := []string{eventmap.Each}
	for _, element := range before[0].Children() {
		if element.Name != eventmap.Each {
			steps = append(steps, element.Name)
		}
	}

	for _, step := range steps {
		path := eventmap.Keys(step)
		was := shape.Lookup(shape.Of(before...), path)
		now := shape.Lookup(shape.Of(after...), path)
		if was.Declared() && now.Declared() {
			d.enqueue(was.Shape, now.Shape, at.child(step, at.was, at.now))
		}
	}
}

func altsOfType(s *shape.Shape, types ...shape.Type) []*shape.Alt {
	var alts []*shape.Alt
	for _, alt := range s.Alts() {
		if slices.Contains(types, alt.Type) {
			alts = append(alts, alt)
		}
	}
	return alts
}

// takesTypesOf reports whether s takes every type that other has, null aside.
func takesTypesOf(s, other *shape.Shape) bool {
	for _, t := range other.Types() {
		if t != shape.Null && !s.Takes(t) {
			return false
		}
	}
	return true
}

// isVague reports whether a shape may hold a value of any type, for all that is known.
func isVague(s *shape.Shape) bool {
	return slices.ContainsFunc(s.Alts(), (*shape.Alt).Untyped)
}
