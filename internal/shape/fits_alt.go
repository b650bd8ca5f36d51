package shape

import (
	"iter"
	"slices"
	"strconv"

	"evidence/eventmap"
)

// proveAlt shows that every value of a source fits one alternative.
func (p *prover) proveAlt(from source, to *Alt) []obstacle {
	// Samples near the limits of either side are the likeliest to tell them apart.
	blockedBy := func(why string) []obstacle {
		probes := func(value any) iter.Seq[any] { return p.probes(from.Alt, to, value) }
		return []obstacle{{at: to.At, why: why, vary: probes}}
	}

	takesType := to.Takes(from.Type) || to.Type == Integer && from.isAlwaysWhole()
	hasSameDoubt := p.Revisions && from.Type == to.Type && from.Open == to.Open && from.Why == to.Why
	switch {
	case to.allowsEverything():
		return nil
	case to.StandsFor != nil:
		return p.prove(from, to.StandsFor)
	case to.Type == Unknown && hasSameDoubt:
		return nil
	case to.Type == Unknown, to.Open && !hasSameDoubt:
		return blockedBy(to.Why)
	case from.Type == Unknown:
		return []obstacle{{at: from.At, why: from.Why}}
	case !takesType && !to.Implied:
		return blockedBy("it may be " + string(from.Type) + ", and must be " + string(to.Type))
	case to.Values != nil:
		return blockedBy("it must be one of a few constants")
	}

	var obstacles []obstacle
	for _, excluded := range to.Except {
		if !p.rulesOut(from, excluded) {
			ruledOut := obstacle{at: to.At, why: "a constant is ruled out", vary: proposing(excluded)}
			obstacles = append(obstacles, ruledOut)
		}
	}
	if why := p.limitsInTheWay(from.Alt, to.Limits); why != "" {
		obstacles = append(obstacles, blockedBy(why)...)
	}

	switch {
	case from.Type == Object && to.Type == Object:
		return append(obstacles, p.proveObject(from.Alt, to)...)
	case from.Type == Array && to.Type == Array:
		return append(obstacles, p.proveArray(from.Alt, to)...)
	}
	return obstacles
}

// below compares the shapes of a key or an element, and returns the obstacle there if
// there is one. The function put gives a copy of the parent with a value in that place.
func (p *prover) below(name string, a, b *Shape, put func(parent, child any) any) []obstacle {
	gap := p.compare(a, b)
	if gap == nil {
		return nil
	}
	found := gap.failures[0].obstacles[0]
	found.path = slices.Concat(eventmap.Keys(name), found.path)
	found.vary = func(parent any) iter.Seq[any] {
		return func(yield func(any) bool) {
			for _, child := range gap.examples() {
				if !yield(put(parent, child)) {
					return
				}
			}
		}
	}
	return []obstacle{found}
}

func (p *prover) proveArray(from, to *Alt) []obstacle {
	// The index past both tuples stands for all the rest.
	rest := max(from.tupleLength(), to.tupleLength())

	var obstacles []obstacle
	for i := range min(rest+1, from.mostItems()) {
		name := strconv.Itoa(i)
		if i == rest {
			name = eventmap.Each
		}
		put := func(array, element any) any { return p.sampler().WithElement(from, array, i, element) }
		obstacles = append(obstacles, p.below(name, from.elementAt(i), to.elementAt(i), put)...)
	}
	return obstacles
}
