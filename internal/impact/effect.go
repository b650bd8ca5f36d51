package impact

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// effect is the judge's account of a change.
type effect struct {
	narrows shape.Fit // whether every old value is still allowed
	widens  shape.Fit // whether every new value was allowed before

	// The old values were subject, and must now fit demand. With these, the question
	// can be asked again for only the values that an adapter writes.
	subject, demand *shape.Shape
}

// direction counts what the judge cannot tell as a change.
func (e effect) direction() direction {
	return direction{narrows: !e.narrows.Holds(), widens: !e.widens.Holds()}
}

var holds = shape.Fit{Verdict: shape.Yes}

// judgeFor is the judge of two revisions of a side. It lets the branches of a oneOf
// overlap, as those of real specs do, unless it is one of the given constraints.
func judgeFor(side *mapgen.Side, exclusive []shape.Constraint) shape.Judge {
	isExclusive := map[*shape.Shape]bool{}
	for _, c := range exclusive {
		isExclusive[c.Subject] = true
	}
	return shape.Judge{
		Request:   side.Request,
		Described: true,
		Revisions: true,
		Exclusive: func(oneOf *shape.Shape) bool { return isExclusive[oneOf] },
	}
}

// byTheLetter also asks about the keys that a shape allows and does not describe.
func byTheLetter(judge shape.Judge) shape.Judge {
	judge.Described = false
	return judge
}

// fitsByTheLetter prefers an example that keeps to the keys which a describes, since that is the plainer one.
func fitsByTheLetter(judge shape.Judge, a, b *shape.Shape) shape.Fit {
	if fit := judge.Fits(a, b); !fit.Holds() {
		return fit
	}
	return byTheLetter(judge).Fits(a, b)
}

// effectOf asks the judge about two shapes, in both directions.
func (d *differ) effectOf(before, after *shape.Shape) effect {
	return effect{
		narrows: fitsByTheLetter(d.judge, before, after),
		widens:  fitsByTheLetter(d.judge, after, before),
		subject: before,
		demand:  after,
	}
}

// addEffect records a change whose kind the judge has decided, and returns it. It returns nil if
// the same values are allowed as before. A change may both narrow and widen, as a new pattern does.
// Then the direction that can break the side counts.
func (d *differ) addEffect(e effect, at location, says string) *change {
	if e.narrows.Holds() && e.widens.Holds() {
		return nil
	}
	asNarrowing := !e.narrows.Holds() && (d.side.Writes || e.widens.Holds())

	c := d.add(loosened, at, "%s", says)
	c.fit = new(e.widens)
	if asNarrowing {
		c.kind = narrowed
		c.fit = new(e.narrows)
		c.subject = e.subject
		c.demand = e.demand
	} else if mayUnsettleReader(e.widens) {
		c.kind = unsettled
	}
	d.current.explain(e.direction())
	return c
}

// addValueEffect is [differ.addEffect] for a change to the constants or the limits of a
// type. Whatever more it lets in is a new value of that type, which a reader must expect.
func (d *differ) addValueEffect(e effect, at location, says string) {
	c := d.addEffect(e, at, says)
	if c != nil && c.kind == unsettled {
		c.kind = loosened
	}
}

// mayUnsettleReader reports whether a value that is newly allowed may lack a part, or have one of
// another type. A reader must expect any other, such as a new constant or a longer text.
func mayUnsettleReader(widens shape.Fit) bool {
	if widens.Verdict == shape.CannotTell {
		return true
	}
	return widens.Departure.Kind == shape.Missing || widens.Departure.Kind == shape.Mistyped
}

// departurePath is where in the message the example of a change departs, or else the change's own path.
func (c change) departurePath() eventmap.Path {
	return slices.Concat(c.path, cmp.Or(c.fit, &holds).Departure.Path)
}
