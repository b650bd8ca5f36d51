package shape

import (
	"iter"
	"slices"

	"evidence/eventmap"
)

// Fit is the answer of [Judge.Fits].
type Fit struct {
	Verdict Verdict

	// Example is, for No, a value that fits the first shape and not the second.
	Example any

	// Departure is, for No, how the example departs from the second shape. For CannotTell it
	// is of the kind [Unchecked], and gives the path, the place and the reason.
	Departure Departure
}

// Holds reports whether the answer is Yes.
func (f Fit) Holds() bool { return f.Verdict == Yes }

// Fits answers whether every value of a fits b.
//
// It says Yes only with a proof, and No only with an example that [Judge.Validate]
// confirms on both sides. So the search for an example may guess as it likes. Given
//
//	a = {id: string, size?: number}
//	b = {id: string, size?: integer}
//
// the proof takes each alternative of a through the expression of b, and on into the
// fields. It meets an obstacle at size, since a number may have a fraction. The obstacle
// proposes 0.5, which is put into a sample of a. That gives the example {"id": "", "size": 0.5}.
//
// If there is an obstacle and no example, the answer is CannotTell. That is so for two
// patterns that differ, unless a text turns up that matches only the first.
func (j Judge) Fits(a, b *Shape) Fit {
	gap := newProver(j).compare(a, b)
	if gap == nil {
		return Fit{Verdict: Yes}
	}

	if examples := gap.examples(); len(examples) > 0 {
		departures := j.Validate(b, examples[0])
		refusals := slices.Concat(departures.Faults(), departures.OfKind(Overlapping))
		return Fit{Verdict: No, Example: examples[0], Departure: refusals[0]}
	}

	first := gap.failures[0].obstacles[0]
	doubt := Departure{Kind: Unchecked, Path: first.path, Says: "cannot be compared: " + first.why, Upstream: first.at}
	return Fit{Verdict: CannotTell, Departure: doubt}
}

// These bound one call of [Judge.Fits], which answers CannotTell when they run out.
const (
	maxProofSteps = 2_000_000
	maxTries      = 20_000 // values that are tried as an example

	// An example is looked for in this many alternatives of one shape, and among this many obstacles of each.
	maxFailures  = 16
	maxObstacles = 64
)

// prover is one call of [Judge.Fits].
type prover struct {
	Judge
	likeness  Likeness
	gaps      assumptions[*gap]
	stepsLeft int
	triesLeft int

	// These are made once, so that a comparison with one is remembered.
	anyValue, anyText *Shape

	literal *prover // see [prover.isPlainlyWithin]
}

func newProver(j Judge) *prover {
	return &prover{
		Judge:     j,
		likeness:  Likeness{doubtsUnknown: !j.Revisions},
		stepsLeft: maxProofSteps,
		triesLeft: maxTries,
		anyValue:  Plain(Any, Place{}),
		anyText:   Plain(String, Place{}),
	}
}

// source is one alternative of the first shape, with a single type, on its way through the second.
type source struct {
	*Alt

	// within is shapes that all its values are known to fit. The alternative does not show their constraints.
	within []*Shape

	entered []*Shape // the parts of the second shape that it is being compared with
	splits  int      // how often it has been split into cases
}

// obstacle is a reason why a proof does not go through.
type obstacle struct {
	path eventmap.Path
	at   Place
	why  string

	// vary proposes values like the given one, which the second shape may refuse for this reason.
	// It may be nil, if any value will do.
	vary func(value any) iter.Seq[any]
}

// failure is an alternative of the first shape that was not proved to fit.
type failure struct {
	source
	obstacles []obstacle
}

// compare proves that every value of a fits b. It returns what is in the way, or nil if nothing is.
func (p *prover) compare(a, b *Shape) *gap {
	if b.target() == nil || a.target() == b.target() {
		return nil
	}
	return p.gaps.decide(a.target(), b.target(), func() *gap {
		// Alternatives are as quick to prove as to compare, but an unknown one cannot be proved.
		worthComparing := b.target().kind != kindAlts || p.Revisions
		if worthComparing && p.likeness.Same(a, b) {
			return nil
		}

		var failures []failure
		for _, from := range p.sourcesOf(a) {
			if obstacles := p.prove(from, b); obstacles != nil {
				failures = append(failures, failure{source: from, obstacles: obstacles})
			}
			if len(failures) == maxFailures {
				break
			}
		}
		if failures == nil {
			return nil
		}
		return &gap{prover: p, a: a, b: b, failures: failures}
	})
}

// sourcesOf takes a shape apart into alternatives that, between them, allow all its values.
func (p *prover) sourcesOf(s *Shape) []source {
	var sources []source
	visited := map[*Shape]bool{}

	var visit func(s *Shape, within []*Shape)
	visit = func(s *Shape, within []*Shape) {
		s = s.target()
		if visited[s] {
			return
		}
		visited[s] = true

		if s != nil && s.kind == kindUnion {
			for _, member := range s.members {
				visit(member, append(slices.Clip(within), s))
			}
			return
		}
		within = slices.Concat(within, s.parts())
		for _, alt := range casesOf(s, p.Described) {
			sources = append(sources, source{Alt: alt, within: within})
		}
	}
	visit(s, nil)
	return sources
}

// prove shows that every value of a source fits a shape, and returns what is in the way.
func (p *prover) prove(from source, to *Shape) []obstacle {
	to = to.target()
	if to == nil {
		return nil
	}
	p.stepsLeft--
	if p.stepsLeft < 0 {
		return []obstacle{{at: to.At(), why: "the two shapes are too large"}}
	}
	if slices.Contains(from.entered, to) {
		return []obstacle{{at: to.At(), why: "it is defined in terms of itself"}}
	}
	from.entered = append(slices.Clip(from.entered), to)

	isConstraint := to.kind == kindConstraint || to.exclusive
	if isConstraint && p.isWithin(from, to) {
		return nil
	}
	obstacles := p.proveExpression(from, to)
	if obstacles == nil || !isConstraint && p.isWithin(from, to) {
		return nil
	}
	return obstacles[:min(len(obstacles), maxObstacles)]
}

// isWithin reports whether the source is known to fit a shape that is written just like the given one.
func (p *prover) isWithin(from source, to *Shape) bool {
	return slices.ContainsFunc(from.within, func(known *Shape) bool {
		p.stepsLeft--
		return known.kind == to.kind && p.likeness.Same(known, to)
	})
}

func (p *prover) proveExpression(from source, to *Shape) []obstacle {
	if values, isFinite := from.everyValue(); isFinite {
		return p.proveEach(from, values, to)
	}

	switch to.kind {
	case kindOutlined:
		return p.prove(from, to.members[0])
	case kindConstraint:
		return p.proveConstraint(from, to)
	case kindIntersection:
		var obstacles []obstacle
		for _, member := range to.conjuncts() {
			obstacles = append(obstacles, p.prove(from, member)...)
		}
		return obstacles
	}
	if to.isOneAlt() {
		return p.proveAlt(from, to.alts[0])
	}
	return p.proveUnion(from, to)
}

// proveEach validates each of the few values that a source may have.
func (p *prover) proveEach(from source, values []any, to *Shape) []obstacle {
	var obstacles []obstacle
	for _, value := range values {
		departures := p.Validate(to, value)
		if departures.Verdict() == Yes || p.rulesOut(from, value) {
			continue
		}
		first := departures.only(func(d Departure) bool { return d.verdict() != Yes })[0]
		obstacles = append(obstacles, obstacle{
			at:   first.Upstream,
			why:  Excerpt(value) + " " + first.Says,
			vary: proposing(value),
		})
		if len(obstacles) == maxObstacles {
			break
		}
	}
	return obstacles
}

// rulesOut reports whether a value is sure not to be one of the source's.
func (p *prover) rulesOut(from source, value any) bool {
	refuses := func(s *Shape) bool { return p.Validate(s, value).Verdict() == No }
	own := from.Copy()
	own.Implied = false
	return refuses(Of(own)) || slices.ContainsFunc(from.within, refuses)
}
