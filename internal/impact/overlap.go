package impact

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// compareOverlap compares the rule that a value must fit only one branch of a oneOf.
// The constraints are those of the kind [shape.Exclusive] in each shape.
func (d *differ) compareOverlap(before, after *shape.Shape, oldUnions, newUnions []shape.Constraint, at location) {
	gone, added := d.withoutTwins(oldUnions, newUnions)
	if added != nil {
		d.addNewOverlap(before, after, oldUnions, added, at)
	}
	if len(newUnions) >= len(oldUnions) {
		return
	}
	if fit := judgeFor(d.side, gone).Fits(after, before); overlaps(fit) {
		at.was = gone[0].At
		d.addEffect(effect{narrows: holds, widens: fit}, at, "is no longer held to one branch of a oneOf")
	}
}

// addNewOverlap looks for a value that was allowed, and now fits several branches of a new or changed oneOf.
//
// Where branches overlapped before, upstream does not hold values to the rule of
// one. A further overlap there is no break.
func (d *differ) addNewOverlap(before, after *shape.Shape, oldUnions, added []shape.Constraint, at location) {
	verdict := d.isExclusive(after, added)
	if verdict == shape.Yes || verdict >= d.isExclusive(before, oldUnions) {
		return
	}

	at.now = added[0].At
	fit := judgeFor(d.side, added).Fits(before, after)
	isWholeMessage := len(at.path) == 0
	if overlaps(fit) && !isWholeMessage && isOnlyASlip(after, fit.Example) {
		d.add(remarked, at, "now has oneOf branches that overlap, as on %s", shape.Excerpt(fit.Example))
		return
	}
	if fit.Verdict == shape.No && !overlaps(fit) {
		const says = "cannot be compared: another change rules out the values that were tried"
		fit = shape.Fit{Verdict: shape.CannotTell, Departure: shape.Departure{Kind: shape.Unchecked, Says: says}}
	}
	e := effect{narrows: fit, widens: holds, subject: before, demand: after}
	c := d.addEffect(e, at, "now has oneOf branches that may overlap")
	if c != nil {
		c.exclusive = added
	}
}

// isOnlyASlip reports whether upstream cannot mean to refuse a value that fits several branches. In
// oneOf: [{type: string}, {enum: [fast]}] it names the value. And a branch that takes
// any value, or any object, would void the others.
func isOnlyASlip(s *shape.Shape, example any) bool {
	constants, _ := s.Constants()
	isNamed := slices.ContainsFunc(constants, func(value shape.Value) bool { return eventmap.Equal(value.V, example) })
	return isNamed || isVague(s) || slices.ContainsFunc(s.Objects(), isBlank)
}

// overlaps reports whether an answer's example is refused only because it fits several branches.
func overlaps(fit shape.Fit) bool {
	return fit.Verdict == shape.No && fit.Departure.Kind == shape.Overlapping
}

// isExclusive answers whether each value that a shape describes fits only one branch of some of its unions.
func (d *differ) isExclusive(s *shape.Shape, unions []shape.Constraint) shape.Verdict {
	if unions == nil {
		return shape.Yes
	}
	fit := judgeFor(d.side, unions).Fits(shape.Of(s.Alts()...), s)
	if fit.Verdict == shape.No && !overlaps(fit) {
		return shape.CannotTell // the shape has a constraint, which its alternatives do not show
	}
	return fit.Verdict
}
