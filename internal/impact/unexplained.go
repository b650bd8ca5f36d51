package impact

import "evidence/internal/shape"

// direction says whether some values are no longer allowed, and whether some are newly allowed.
type direction struct{ narrows, widens bool }

var bothWays = direction{narrows: true, widens: true}

func (d direction) without(other direction) direction {
	return direction{narrows: d.narrows && !other.narrows, widens: d.widens && !other.widens}
}

// explain records that a change accounts for a direction, in this comparison and in all that lead to it.
func (c *comparison) explain(by direction) {
	pending := []*comparison{c}
	for ; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		joined := direction{
			narrows: next.explained.narrows || by.narrows,
			widens:  next.explained.widens || by.widens,
		}
		if joined != next.explained {
			next.explained = joined
			pending = append(pending, next.parents...)
		}
	}
}

// addUnexplained records what the walk has missed, since that looks only for the changes that it has words for.
//
// Wherever the walk found nothing that narrows, the judge must agree that every old value is
// still allowed, and likewise for widening. So from
//
//	before: {id: {pattern: ^a}}
//	after:  {id: {allOf: [{pattern: ^a}, {pattern: z$}]}}
//
// it records that id now refuses "a", though an alternative has room for only the first pattern.
//
// A comparison that nothing explains has none below it that is explained. So
// the judge is asked about the topmost of those, and about the others only if it objects.
func (d *differ) addUnexplained() {
	open := make([]direction, len(d.comparisons))
	for i, c := range d.comparisons {
		above := bothWays
		if i > 0 {
			above = c.parents[0].explained
		}
		open[i] = above.without(c.explained)
	}
	for i, c := range d.comparisons {
		d.putToJudge(c, open[i])
	}
}

// putToJudge records what the judge objects to in some directions, as far down as it can be traced.
func (d *differ) putToJudge(c *comparison, open direction) {
	open = open.without(c.explained)
	if open == (direction{}) || d.likeness.Same(c.before, c.after) {
		return
	}
	e := d.effectIn(open, c.before, c.after)
	for _, child := range c.children {
		d.putToJudge(child, e.direction())
	}

	if c.explained.narrows {
		e.narrows = holds
	}
	if c.explained.widens {
		e.widens = holds
	}
	d.current = c
	d.addEffect(e, c.at, "has changed")
}

// effectIn asks the judge about the values that two shapes describe, in the given directions only.
func (d *differ) effectIn(open direction, before, after *shape.Shape) effect {
	e := effect{narrows: holds, widens: holds, subject: before, demand: after}
	if open.narrows {
		e.narrows = d.judge.Fits(before, after)
	}
	if open.widens {
		e.widens = d.judge.Fits(after, before)
	}
	return e
}
