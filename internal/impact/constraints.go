package impact

import (
	"slices"

	"evidence/internal/shape"
)

// constraintNames is what a message calls each kind of constraint.
var constraintNames = map[shape.Keyword]string{
	shape.Not:                   "rule of what it may not be",
	shape.If:                    "conditional rule",
	shape.Contains:              "rule of what it must contain",
	shape.PropertyNames:         "rule for the names of its keys",
	shape.UnevaluatedProperties: "rule for its other keys",
	shape.UnevaluatedItems:      "rule for its other items",
}

// maxJudgedConstraints is how many changed constraints of one place are judged one by
// one. More are judged together, since each question may have to look at all the others.
const maxJudgedConstraints = 16

// compareConstraints compares what two shapes demand beyond their alternatives, such as not and if.
//
// A constraint that both have is left alone, whether or not the judge could evaluate it. Each
// of the others is judged by itself, so that no other change to the shapes can hide it.
func (d *differ) compareConstraints(before, after *shape.Shape, at location) {
	if d.likeness.Same(before, after) {
		return
	}
	oldOnes, oldUnions := splitConstraints(before)
	newOnes, newUnions := splitConstraints(after)
	d.compareOverlap(before, after, oldUnions, newUnions, at)

	gone, added := d.withoutTwins(oldOnes, newOnes)
	if len(gone)+len(added) > maxJudgedConstraints {
		e := effect{subject: before, demand: after}
		e.narrows = d.fitsTogether(before, added, after)
		e.widens = d.fitsTogether(after, gone, before)
		d.addEffect(e, at, "has other rules than before")
		return
	}

	for _, now := range added {
		e := effect{widens: holds, subject: before}
		e.narrows, e.demand = d.fitsConstraint(before, now, after)
		here := at
		here.now = now.At

		// An old constraint of the same kind is taken for its earlier self.
		says := "has a new "
		if i := slices.IndexFunc(gone, func(was shape.Constraint) bool { return was.Keyword == now.Keyword }); i >= 0 {
			says = "has a changed "
			here.was = gone[i].At
			e.widens, _ = d.fitsConstraint(after, gone[i], before)
			gone = slices.Delete(gone, i, i+1)
		}
		d.addConstraint(e, now, here, says)
	}

	for _, was := range gone {
		e := effect{narrows: holds}
		e.widens, _ = d.fitsConstraint(after, was, before)
		here := at
		here.was = was.At
		d.addConstraint(e, was, here, "has lost a ")
	}
}

// splitConstraints gives a shape's constraints, and apart from them those that make a union exclusive.
func splitConstraints(s *shape.Shape) (constraints, exclusive []shape.Constraint) {
	for _, c := range s.Constraints() {
		if c.Keyword == shape.Exclusive {
			exclusive = append(exclusive, c)
		} else {
			constraints = append(constraints, c)
		}
	}
	return constraints, exclusive
}

// withoutTwins leaves out the constraints that both lists have. It looks for each twin from
// where it found the last, which is quick when upstream has kept their order.
func (d *differ) withoutTwins(before, after []shape.Constraint) (gone, added []shape.Constraint) {
	paired := make([]bool, len(before))
	next := 0
	for _, now := range after {
		found := false
		for step := range min(len(before), maxCandidates) {
			i := (next + step) % len(before)
			if !paired[i] && d.areTwins(before[i], now) {
				paired[i] = true
				found = true
				next = i + 1
				break
			}
		}
		if !found {
			added = append(added, now)
		}
	}

	for i, was := range before {
		if !paired[i] {
			gone = append(gone, was)
		}
	}
	return gone, added
}

func (d *differ) areTwins(a, b shape.Constraint) bool {
	// The subject of these is the rest of the schema, whose changes are found elsewhere.
	if a.Keyword == shape.UnevaluatedProperties || a.Keyword == shape.UnevaluatedItems {
		return a.Keyword == b.Keyword && d.likeness.Same(a.Then, b.Then)
	}
	sameRule := a.Keyword == b.Keyword && a.Least == b.Least && a.Most == b.Most
	sameBranches := sameRule && d.likeness.Same(a.Then, b.Then) && d.likeness.Same(a.Else, b.Else)
	return sameBranches && d.likeness.Same(a.Subject, b.Subject)
}

// fitsConstraint answers whether a constraint of one revision, which is in owner, rules out a value of the
// other. It also gives the shape that the answer is about. That is the whole owner if the
// constraint alone proves nothing, as when it belongs to one variant and the example is of another.
func (d *differ) fitsConstraint(values *shape.Shape, c shape.Constraint, owner *shape.Shape) (shape.Fit, *shape.Shape) {
	fits := func(demand *shape.Shape) shape.Fit {
		// A branch may declare fields of its own. Like any new optional field, they break nobody.
		if c.Keyword == shape.If {
			return d.judge.Fits(values, demand)
		}
		return fitsByTheLetter(d.judge, values, demand)
	}

	demand := c.Shape()
	fit := fits(demand)
	isConfirmed := fit.Verdict == shape.No && !d.judge.Allows(owner, fit.Example)
	if fit.Holds() || isConfirmed {
		return fit, demand
	}
	return fits(owner), owner
}

// fitsTogether is [differ.fitsConstraint] for many constraints. An example for one of the first few settles it quickly.
func (d *differ) fitsTogether(values *shape.Shape, constraints []shape.Constraint, owner *shape.Shape) shape.Fit {
	for _, c := range constraints[:min(len(constraints), maxJudgedConstraints)] {
		if fit, _ := d.fitsConstraint(values, c, owner); !fit.Holds() {
			return fit
		}
	}
	if len(constraints) <= maxJudgedConstraints {
		return holds
	}
	return fitsByTheLetter(d.judge, values, owner)
}

// addConstraint records a constraint that came, went or changed. One that makes
// no difference to the values that upstream describes is still worth a note.
func (d *differ) addConstraint(e effect, c shape.Constraint, at location, says string) {
	says += constraintNames[c.Keyword]
	added := d.addEffect(e, at, says)
	onlyEndsList := c.Keyword == shape.UnevaluatedItems && c.Then.Empty()
	switch {
	case added == nil:
		d.add(remarked, at, "%s", says)
	case added.kind == unsettled && onlyEndsList:
		added.kind = loosened // more items are like more fields
	}
}
