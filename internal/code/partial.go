package code

import (
	"slices"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

const kindUnchecked = "cannot be checked"

// checkReadable reports a part that is broken on either side, as by a syntax error. It returns false if there is one.
func (w *walker) checkReadable(p pair) bool {
	if fault := p.own.Fault(); fault != nil {
		w.addUnreadable(inUsersTerms(*fault, p.at))
		return false
	}
	if fault := p.upstream.Fault(); fault != nil {
		w.addUnreadable(fault.In(p.at))
		return false
	}
	return true
}

// notePartial reports what keeps a value from being judged in full: a part that a reader could
// not work out, or a function that checks it. Where upstream leaves the value free, nothing is lost by that.
func (w *walker) notePartial(p pair) {
	upstream := p.upstream.KnownAlts()
	saysSomething := func(alt *shape.Alt) bool { return !isFreeForm(alt) && alt.Type != shape.Null }
	if !slices.ContainsFunc(upstream, saysSomething) && len(p.path) > 0 {
		return
	}

	for _, alt := range p.own.KnownAlts() {
		if alt.Type == shape.Unknown || alt.Open {
			w.add(unreadPart(p, alt))
		}
	}
	for _, guard := range guardsOf(p.own) {
		w.add(partial(p.position, p.placeOf(guard.At), p.upstreamAt, guard.Why))
	}

	// A writer is not troubled by one more variant that it does not know.
	writesKnownVariant := w.side.Writes && len(p.upstream.Objects()) > 0
	unknown := unknownIn(p.upstream)
	if unknown == nil || allowsAnything(p.own) || writesKnownVariant {
		return
	}
	w.add(partial(p.position, p.at, unknown.At, "upstream's type is not known: "+unknown.Why))
}

// partial is the fault for a part that cannot be judged. One line of the user's gets one such finding.
func partial(here position, at finding.Place, upstream shape.Place, why string) draft {
	f := finding.New(finding.CheckPartial, "%s cannot be checked in full: %s", here.name(), why)
	return draft{Finding: f.In(at).From(upstream), position: here, kind: kindUnchecked}
}

// unreadPart is the fault for an alternative of the user's that a reader could not work out, or not in full.
func unreadPart(p pair, alt *shape.Alt) draft {
	d := partial(p.position, p.placeOf(alt.At), p.upstreamAt, alt.Why)
	if alt.Open {
		d.sharedCause = declaration{name: alt.Why} // one base class may leave all of a project's models open
	}
	return d
}

// unknownIn finds an alternative that the reader could not work out.
func unknownIn(s *shape.Shape) *shape.Alt {
	if unknown := ofType(s, shape.Unknown); len(unknown) > 0 {
		return unknown[0]
	}
	return nil
}

// guardsOf lists the functions that check a value of the user's type, or one of its variants.
func guardsOf(s *shape.Shape) []shape.Constraint {
	return slices.DeleteFunc(s.Constraints(), func(c shape.Constraint) bool { return c.Keyword != shape.Guard })
}
