package typescript

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// fitDepth is how far into two types a comparison looks before it gives up.
const fitDepth = 4

// verdict is the answer to a question that may be beyond the reader.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

// fits reports whether a variant is assignable to a term.
func fits(a *variant, t *term, depth int) verdict {
	best := no
	for _, b := range t.variants() {
		best = max(best, fitsVariant(a, b, depth))
	}
	return best
}

func fitsVariant(a, b *variant, depth int) verdict {
	switch {
	case a == b, b.Type == shape.Any:
		return yes
	case a.Vague() || b.Vague() || depth == 0:
		return maybe
	case b.Type == shape.Object && a.Type != shape.Object && a.Type != shape.Null && a.Type != undefined:
		if slices.ContainsFunc(b.members, func(m member) bool { return m.name != "length" && !m.term.optional() }) {
			return no
		}
		return maybe
	case a.Type == shape.Number && b.Type == shape.Integer && b.Values == nil:
		return maybe // a schema's integer is a number to the compiler
	case !b.Takes(a.Type):
		return no
	case b.Values != nil:
		if a.Values != nil && eventmap.Equal(a.Values[0].V, b.Values[0].V) {
			return yes
		}
		if a.Values == nil && a.Type == shape.Boolean {
			return maybe // half of it does
		}
		return no
	case b.Limits != shape.Limits{} || b.slots != nil:
		return maybe
	case b.Type == shape.Array:
		return allFit(a.items, b.items, depth-1)
	}
	worst := yes
	if b.Open || b.methods || b.extra != nil && b.extra.only(shape.Any) == nil {
		worst = maybe
	}
	for _, m := range b.members {
		switch i := a.find(m.name); {
		case i >= 0:
			worst = min(worst, allFit(a.members[i].term, m.term, depth-1))
		case a.Open:
			worst = min(worst, maybe)
		case !m.term.optional():
			return no
		default:
			worst = min(worst, maybe) // it turns on whether they share any member
		}
	}
	return worst
}

func allFit(from, to *term, depth int) verdict {
	worst := yes
	for _, a := range from.variants() {
		if worst = min(worst, fits(a, to, depth)); worst == no {
			break
		}
	}
	return worst
}

// filter is Extract when keep is yes, and Exclude when it is no.
func filter(t, by *term, keep verdict, at shape.Place) *term {
	return t.each(at, func(v *variant) *term {
		switch answer := fits(v, by, fitDepth); {
		case answer == keep, v.Type == shape.Unknown:
			return of(v)
		case answer != maybe:
			return of()
		case by.doubt() != nil:
			return of(by.doubt())
		}
		return unsure(at, "whether Exclude or Extract keeps it cannot be worked out")
	})
}
