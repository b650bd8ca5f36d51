package impact

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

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
	d := &differ{
		side:     side,
		judge:    judgeFor(side, nil),
		seen:     map[visit]*comparison{},
		sameKeys: map[[2]*shape.Alt]bool{},
	}
	d.enqueue(before, after, at)
	for i := 0; i < len(d.comparisons); i++ { // the list grows on the way
		d.current = d.comparisons[i]
		d.compare(d.current.before, d.current.after, d.current.at)
	}
	d.addUnexplained()
	return d.changes
}

// differ is the state of one walk over two shapes.
type differ struct {
	side     *mapgen.Side // only its direction counts
	judge    shape.Judge
	likeness shape.Likeness
	changes  []change

	comparisons []*comparison // in the order of their turns
	current     *comparison
	seen        map[visit]*comparison

	sameKeys map[[2]*shape.Alt]bool // see [differ.sameInside]
}

// comparison is the old and the new shape of one location.
type comparison struct {
	before, after *shape.Shape
	at            location

	parents   []*comparison // those that lead to it; the first gave it its location
	children  []*comparison // those whose first parent it is
	explained direction     // what the changes at or below it account for
}

// andParents yields the comparison and those that lead to it, each once, with the number of
// steps from there. It goes only through the parents that leadsOn takes.
func (c *comparison) andParents(leadsOn func(*comparison) bool) iter.Seq2[*comparison, int] {
	return func(yield func(*comparison, int) bool) {
		steps := map[*comparison]int{c: 0}
		queue := []*comparison{c}
		for i := 0; i < len(queue); i++ { // the queue grows on the way
			next := queue[i]
			if !yield(next, steps[next]) {
				return
			}
			for _, parent := range next.parents {
				if _, isSeen := steps[parent]; !isSeen && leadsOn(parent) {
					steps[parent] = steps[next] + 1
					queue = append(queue, parent)
				}
			}
		}
	}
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
	before, after = known(before), known(after)
	key := visit{before: before.Identity(), after: after.Identity(), avoidable: at.avoidable}
	if key.before == key.after || len(at.path) >= doc.MaxDepth {
		return
	}
	unavoidable := visit{before: key.before, after: key.after}
	next := cmp.Or(d.seen[key], d.seen[unavoidable])
	if next == nil {
		next = &comparison{before: before, after: after, at: at}
		d.seen[key] = next
		d.comparisons = append(d.comparisons, next)
	}

	if d.current == nil {
		return // it is the root
	}
	if next.parents == nil && next != d.comparisons[0] {
		d.current.children = append(d.current.children, next)
	}
	next.parents = append(next.parents, d.current)
	d.current.explain(next.explained)
}

// known is what a shape stands for, if only a map calls it unknown. Otherwise it is the shape itself.
func known(s *shape.Shape) *shape.Shape {
	if alts := s.Alts(); len(alts) == 1 && alts[0].StandsFor != nil {
		return alts[0].StandsFor
	}
	return s
}

// add records a change. The caller may fill in more of it, until the next call.
func (d *differ) add(k kind, at location, format string, args ...any) *change {
	d.current.explain(k.direction())
	d.changes = append(d.changes, change{kind: k, location: at, in: d.current, says: fmt.Sprintf(format, args...)})
	return &d.changes[len(d.changes)-1]
}

// compare records the changes at one location, and enqueues what lies below it.
func (d *differ) compare(before, after *shape.Shape, at location) {
	d.compareTypes(before, after, at)
	d.compareConstraints(before, after, at)
	d.compareWithinType(before, after, at, shape.Any)

	if !isVague(before) && !isVague(after) {
		d.compareNull(before, after, at)
		d.compareWithinType(before, after, at, shape.String)
		d.compareWithinType(before, after, at, shape.Integer, shape.Number)
		d.compareWithinType(before, after, at, shape.Boolean)
		d.compareWithinType(before, after, at, shape.Array)
	}
	if len(before.Objects()) > 0 && len(after.Objects()) > 0 {
		d.compareObjects(before.Objects(), after.Objects(), at)
	} else if d.side.Request && len(at.path) == 0 {
		// A body that is no object has no room for the parameters among its fields.
		d.compareFields(before.Parameters(), after.Parameters(), at)
	}
}

// compareNull leaves out a null that only an implied type lets through, unless that keeps a writer from breaking.
func (d *differ) compareNull(before, after *shape.Shape, at location) {
	switch {
	case after.Nullable() && !before.Nullable() && d.judge.Allows(after, nil):
		d.add(newlyNullable, at, "may now be null")
	case before.Nullable() && !after.Nullable() && !d.judge.Allows(after, nil):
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

	isEnum := d.compareValues(shape.Of(oldAlts...), shape.Of(newAlts...), at)
	if !isEnum {
		d.compareLimits(oldAlts, newAlts, at)
		d.compareFormats(oldAlts, newAlts, at)
	}
	d.excuseInt64(oldAlts, newAlts)
	if slices.Contains(types, shape.Array) {
		d.enqueueElements(oldAlts, newAlts, at)
	}
}

// enqueueElements goes on to the elements of some arrays: first to all of them,
// and then to each position that has a shape of its own in either revision.
func (d *differ) enqueueElements(before, after []*shape.Alt, at location) {
	steps := map[string]bool{eventmap.Each: true}
	for _, array := range slices.Concat(before, after) {
		for step := range array.Slots {
			steps[step] = true
		}
	}
	for _, step := range slices.Sorted(maps.Keys(steps)) {
		d.enqueue(elementsOf(before, step), elementsOf(after, step), at.child(step, at.was, at.now))
	}
}

// elementsOf is what any of some arrays may hold at one step.
func elementsOf(arrays []*shape.Alt, step string) *shape.Shape {
	var shapes []*shape.Shape
	for _, array := range arrays {
		index, err := strconv.Atoi(step)
		if err != nil {
			index = len(array.Slots) // the first of the others
		}
		if !array.EndsBefore(index) {
			element, _ := array.Child(step)
			shapes = append(shapes, element.Shape)
		}
	}
	return shape.Union(shapes...)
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

// isVague reports whether a shape may hold a value of any type, for all that is known.
func isVague(s *shape.Shape) bool {
	return slices.ContainsFunc(s.Alts(), (*shape.Alt).Untyped)
}
