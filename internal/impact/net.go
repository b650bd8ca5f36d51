package impact

import "evidence/internal/shape"

// direction says whether some values are no longer allowed, and whether some are newly allowed.
type direction struct{ narrows, widens bool }

var bothWays = direction{narrows: true, widens: true}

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

// addUnexplained is the net under the walk, which looks only for the changes that it has words for.
//
// Wherever the walk found nothing that narrows, the judge must agree that every old value is
// still allowed, and likewise for widening. So from
//
//	before: {list: (string | integer)[]}
//	after:  {list: string[] | integer[]}
//
// it records that list now refuses ["", 0], though its elements have the types that they had.
//
// A comparison that nothing explains has none below it that is explained. So
// only the topmost of those is put to the judge.
func (d *differ) addUnexplained() {
	type question struct {
		*comparison
		open direction
	}
	var questions []question
	for _, c := range d.comparisons {
		above := bothWays
		if c != d.comparisons[0] {
			above = c.parents[0].explained
		}
		open := direction{
			narrows: above.narrows && !c.explained.narrows,
			widens:  above.widens && !c.explained.widens,
		}
		if open != (direction{}) && !d.likeness.Same(c.before, c.after) {
			questions = append(questions, question{comparison: c, open: open})
		}
	}

	for _, q := range questions {
		d.current = q.comparison
		d.addEffect(d.effectIn(q.open, q.before, q.after), q.at, "has changed")
	}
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
