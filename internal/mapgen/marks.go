package mapgen

import (
	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// This file judges what upstream says of the use of a declared field: that it is sent
// in one direction only, or that it is deprecated. A mark on an object covers all that
// is inside it, so every step of a claim's path is looked at.

// markedStep is a step of a path whose field has a mark.
type markedStep struct {
	path eventmap.Path // up to and with that step
	at   shape.Place
}

// findMarked returns the first step of a path that only the marked fields of s declare.
// If every variant must have the path, one marked field is enough.
func findMarked(s *shape.Shape, path eventmap.Path, need coverage, marked func(shape.Field) bool) (markedStep, bool) {
	for i, step := range path {
		var places []shape.Place
		var unmarked []*shape.Shape
		for _, alt := range s.Alts() {
			child, declared := alt.Child(step.Name())
			switch {
			case !declared || child.Shape.Empty():
			case marked(child):
				places = append(places, child.At)
			default:
				unmarked = append(unmarked, child.Shape)
			}
		}
		if places != nil && (unmarked == nil || need == everyVariant) {
			return markedStep{path: path[:i+1], at: places[0]}, true
		}
		s = shape.Union(unmarked...)
	}
	return markedStep{}, false
}

// withholds reports whether upstream keeps a field for the other direction.
func (s *Side) withholds(field shape.Field) bool {
	return shape.Judge{Request: s.Request}.NeverHas(field) && !field.LooseMark
}

// checkDirection fails a claim that needs a value from a field which does not travel on
// its side. An exception can overrule the mark. As with a type, a file's own words cannot
// show that its schema is wrong.
func (j *judge) checkDirection(sel *selection, claim *Claim, need coverage, exception *adapter.Exception) {
	step, withheld := findMarked(sel.shape, claim.Lookup.Path, need, sel.side.withholds)
	if !withheld || !claim.needsValue {
		return
	}
	if exception != nil {
		j.vouch(claim, exception)
		quotesFile := exception.Witness != nil && exception.Witness.File != nil
		if claim.Failed() || !quotesFile || !sameFile(claim.Upstream, step.at) {
			return
		}
	}

	reason := "it is write-only, so only a request has it"
	if sel.side.Request {
		reason = "it is read-only, so only a reply has it"
	}
	f := finding.New(finding.FieldAbsent, "%s do not carry %q: %s", sel.side.Label, step.path, reason)
	j.fail(claim, f.From(step.at).Fix("bind another field; %s from outside that file", exceptionHint))
}

// warnIfDeprecated warns of a claim whose path leads through a deprecated field.
func (j *judge) warnIfDeprecated(sel *selection, claim *Claim) {
	isDeprecated := func(field shape.Field) bool { return field.Deprecated }
	step, deprecated := findMarked(sel.shape, claim.Lookup.Path, someVariant, isDeprecated)
	if !deprecated || claim.Failed() {
		return
	}
	f := finding.New(finding.FieldDeprecated, "%s mark %q as deprecated", sel.side.Label, step.path)
	j.report(claim.At, claim.Wire, f.From(step.at).Fix(deprecatedHint))
}
