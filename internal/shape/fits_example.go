package shape

import (
	"iter"
	"slices"
	"strings"
)

// gap is why one shape was not proved to fit another. Examples are looked for only when
// they are asked for, since most gaps are in a member of a union that was not the right one.
type gap struct {
	prover   *prover
	a, b     *Shape
	failures []failure

	searched bool
	found    []any
}

const (
	// maxExamples is how many a gap keeps. One that is an example for a field may be none for
	// its object, if another variant takes it.
	maxExamples = 4

	maxGuesses = 500 // for one alternative, so that a hopeless one leaves tries for the others
	maxStarts  = 4   // the samples of an alternative that an obstacle's proposals are made from
	maxSamples = 100 // the samples that are tried as they are
)

// examples lists values that fit a and not b. A nil gap has none.
func (g *gap) examples() []any {
	if g == nil {
		return nil
	}
	if g.searched {
		return g.found
	}
	g.searched = true

	for _, failed := range g.failures {
		for guess := range firstFew(g.guesses(failed), maxGuesses) {
			if g.prover.triesLeft <= 0 {
				return g.found
			}
			if example, ok := g.confirm(guess); ok {
				g.found = append(g.found, example)
				break
			}
		}
		if len(g.found) == maxExamples {
			break
		}
	}
	return g.found
}

// guesses proposes examples for one alternative, the plainest first.
func (g *gap) guesses(failed failure) iter.Seq[any] {
	samples := g.prover.sampler().Samples(Of(failed.Alt))
	return func(yield func(any) bool) {
		for start := range firstFew(samples, maxStarts) {
			for _, blocked := range failed.obstacles {
				for guess := range blocked.proposals(start) {
					if !yield(guess) {
						return
					}
				}
			}
			if !yield(g.pastEveryObstacle(start, failed.obstacles)) {
				return
			}
		}
		firstFew(samples, maxSamples)(yield)
	}
}

// pastEveryObstacle takes one proposal of each obstacle in turn. To be refused by a union, a
// value may have to depart from each member in a different way.
func (g *gap) pastEveryObstacle(value any, obstacles []obstacle) any {
	for _, blocked := range obstacles {
		for proposed := range firstFew(blocked.proposals(value), maxExamples) {
			if g.prover.Validate(g.a, proposed).Verdict() == Yes {
				value = proposed
				break
			}
		}
	}
	return value
}

// confirm mends a guess so that it fits a, and reports whether b then refuses it.
func (g *gap) confirm(guess any) (example any, ok bool) {
	p := g.prover
	example, ok = p.sampler().mend(g.a, guess)
	if !ok || p.Validate(g.b, example).Verdict() != No {
		return nil, false
	}
	return example, !p.Described || len(withoutPlaceholders(p.Validate(g.a, example))) == 0
}

func (p *prover) sampler() Sampler {
	sampler := p.Sampler()
	sampler.triesLeft = &p.triesLeft
	return sampler
}

// proposals is what the obstacle makes of a value.
func (o obstacle) proposals(value any) iter.Seq[any] {
	if o.vary == nil {
		return only(value)
	}
	return o.vary(value)
}

// proposing is for an obstacle that knows its value outright.
func proposing(value any) func(any) iter.Seq[any] {
	return func(any) iter.Seq[any] { return only(value) }
}

// samplesWithin is for an obstacle that any value of an alternative meets, if it also fits some other shapes.
func (p *prover) samplesWithin(alt *Alt, others ...*Shape) func(any) iter.Seq[any] {
	return func(any) iter.Seq[any] {
		all := Intersection(append([]*Shape{Of(alt)}, others...)...)
		return firstFew(p.sampler().Samples(all), maxSamples)
	}
}

// probes proposes values like a sample of one alternative, on either side of the limits of another.
func (p *prover) probes(from, to *Alt, sample any) iter.Seq[any] {
	s := p.sampler()
	probes := []any{sample}
	switch from.Type {
	case Integer, Number:
		probes = slices.Concat(probes, numbersNear(to.Limits, from.Limits), numbersNear(from.Limits, from.Limits))

	case String:
		text, _ := sample.(string)
		probes = append(probes, textsLike(from.Limits, text)...)
		for _, length := range sizesAround(countOf(to.Limits.MinLength, 0), countOf(to.Limits.MaxLength, 0)) {
			probes = append(probes, padded(text, length), strings.Repeat("x", length))
		}

	case Array:
		for _, length := range sizesAround(countOf(to.Limits.MinItems, 0), countOf(to.Limits.MaxItems, 0)) {
			probes = append(probes, s.ofLength(from, sample, min(length, maxElements)))
		}
		twice := s.ofLength(from, sample, 2)
		twice[1] = twice[0]
		probes = append(probes, twice)

	case Object:
		probes = append(probes, s.withKeys(from, sample, min(countOf(to.Limits.MaxKeys, 0)+1, maxElements)))
	}
	return slices.Values(probes)
}

// sizesAround is the sizes just past two limits.
func sizesAround(least, most int) []int {
	return []int{min(max(least-1, 0), maxTextLength), min(most+1, maxTextLength)}
}

func only(value any) iter.Seq[any] { return slices.Values([]any{value}) }

func firstFew(values iter.Seq[any], count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		left := count
		for value := range values {
			left--
			if !yield(value) || left == 0 {
				return
			}
		}
	}
}
