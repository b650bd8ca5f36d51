package impact

import (
	"slices"

	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// surface is one surface of a definition at both revisions.
type surface struct {
	bump          Bump
	before, after *mapgen.Surface
	changes       changeIndex // every change to its frames and its requests, bound or not

	oldFindings, newFindings finding.List // what judging it gave at each revision

	oldCode, newCode *code.Result      // nil if it names none of the user's types
	uses             *codeUses         // made when it is first needed
	explained        map[changeID]bool // the changes that a fault in those types reports
}

// compare lists the claims that now fail, then what changes under the claims
// that still hold, and then every change to the surface.
func (s *surface) compare() []candidate {
	// These come first because they fill s.changes, which the others read.
	var frames, requests []candidate
	if before, after, ok := s.comparableFrames(); ok {
		frames = s.compareSide(before, after, s.after.Frames)
	}
	if s.before.Request != nil && s.after.Request != nil {
		requests = s.compareSide(s.before.Request.Shape, s.comparableRequest(), s.after.Request)
	}

	ofClaims := slices.Concat(s.failedClaims(), s.changedCode(), s.changedClaims(), s.changesAround())
	isExplained := func(c candidate) bool { return s.explained[*c.change] }
	ofSides := slices.DeleteFunc(slices.Concat(frames, requests), isExplained)
	return slices.Concat(ofClaims, s.changedReplies(), ofSides, s.changedRoutes())
}

// comparableRequest is the new shape of the surface's requests, for the media type that the old one was read with.
func (s *surface) comparableRequest() *shape.Shape {
	own := s.after.Request.Shape
	before, after := s.before.RequestRoute, s.after.RequestRoute
	if s.after.RequestSchema != nil || before == nil || after == nil {
		return own
	}
	like := requestLike(before, after)
	if like == nil || like == after.Request {
		return own // it may have more than the route's: the parameters of its path
	}
	return like
}

// compareSide records and reports the changes to the frames, or to the requests.
//
// Where a surface has bindings or code these are only notes, and its claims and its types
// say what breaks. A surface with neither is taken to use everything.
func (s *surface) compareSide(before, after *shape.Shape, side *mapgen.Side) []candidate {
	var candidates []candidate
	root := location{was: before.At(), now: after.At()}
	for _, c := range differences(before, after, root, side) {
		c.inRequest = side.Request
		s.changes.add(c, side)

		severity := finding.Note
		if s.after.Unbound() && c.breaks(side.Writes) {
			severity = finding.Error
		}
		reported := s.report(c, side, s.after.At, severity)
		candidates = append(candidates, s.inCode(reported, c, side))
	}
	return candidates
}

// report makes the finding for a change, at a line of the definition. If the
// judge cannot tell whether a change that would matter is real, the finding is check-partial.
func (s *surface) report(c change, side *mapgen.Side, at finding.Place, severity finding.Severity) candidate {
	rule := finding.ChangeNotable
	switch {
	case c.isUndecided() && severity != finding.Note:
		rule = finding.CheckPartial
		severity = finding.Warning
		c.hint = "compare the two declarations yourself: the change may break the adapter"
	case severity == finding.Error:
		rule = finding.ChangeBreaking
	}

	f := finding.New(rule, "%s", c.sentence(side.Label)).Rated(severity).In(at).From(c.now)
	f.Hint = c.hint
	f.Adapter = s.bump.After.Definition.Name
	f.Surface = s.after.Name
	f.Wire = c.path.String()
	f.Was = c.was
	return candidate{Finding: f, change: new(c.id()), gist: side.Label + c.says}
}
