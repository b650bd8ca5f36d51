package impact

import (
	"slices"

	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// surface is one surface of a definition at both revisions.
type surface struct {
	bump          Bump
	before, after *mapgen.Surface
	changes       []change // every change to its frames and its requests, bound or not
}

// compare lists the claims that now fail, then what changes under the claims
// that still hold, and then every change to the surface.
func (s *surface) compare() []candidate {
	// These come first because they fill s.changes, which the other two read.
	frames := s.compareSide(s.before.Frames, s.after.Frames)
	requests := s.compareSide(s.before.Request, s.after.Request)

	return slices.Concat(s.failedClaims(), s.changedClaims(), frames, requests)
}

// compareSide records and reports the changes to the frames, or to the requests.
//
// Where a surface has bindings these are only notes, and its claims say what
// breaks. A surface with none is taken to use everything.
func (s *surface) compareSide(before, after *mapgen.Side) []candidate {
	if before == nil || after == nil {
		return nil
	}

	var candidates []candidate
	root := location{was: before.Shape.At(), now: after.Shape.At()}
	for _, c := range differences(before.Shape, after.Shape, root) {
		c.inRequest = after.Request
		s.changes = append(s.changes, c)

		severity := finding.Note
		if s.after.Unbound() && breaksSide(c, after) {
			severity = finding.Error
		}
		candidates = append(candidates, s.report(c, after, s.after.At, severity))
	}
	return candidates
}

// breaksSide reports whether a change breaks an adapter that uses the changed part of a side.
func breaksSide(c change, side *mapgen.Side) bool {
	if c.readOnly && side.Request {
		return false
	}
	return c.breaks(side.Writes)
}

// report makes the finding for a change, at a line of the definition.
func (s *surface) report(c change, side *mapgen.Side, at finding.Place, severity finding.Severity) candidate {
	rule := finding.ChangeNotable
	if severity == finding.Error {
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

// failedClaims goes through what judging the definition against the new revision
// found. A new error is a break. An error that was there before keeps its own
// rule, as does a new warning or note. An old warning or note is left out.
func (s *surface) failedClaims() []candidate {
	var candidates []candidate
	for _, f := range s.bump.After.Findings {
		if f.Surface != s.after.Name {
			continue
		}

		isError := f.Severity == finding.Error
		isNew := !s.foundBefore(f)
		switch {
		case isError && isNew:
			candidates = append(candidates, s.asBreak(f))
		case isError || isNew:
			candidates = append(candidates, candidate{Finding: f})
		}
	}
	return candidates
}

// foundBefore reports whether the old revision gave the same finding, in whatever words.
func (s *surface) foundBefore(f finding.Finding) bool {
	return slices.ContainsFunc(s.bump.Before.Findings, func(old finding.Finding) bool {
		sameVerdict := old.Rule == f.Rule && old.Severity == f.Severity
		sameClaim := old.At == f.At && old.Wire == f.Wire
		return sameVerdict && sameClaim
	})
}

// asBreak turns the failure of a claim that used to hold into a breaking change.
// Where the change behind it can be found, the finding takes that one's old
// line and its hint, such as "likely renamed to delta".
func (s *surface) asBreak(failure finding.Finding) candidate {
	broken := candidate{Finding: failure}
	broken.Rule = finding.ChangeBreaking
	broken.Cause = failure.Rule

	var reliedOn []shape.Place
	for _, claim := range s.before.Claims {
		if claim.At == failure.At && claim.Wire == failure.Wire {
			broken.Was = claim.Upstream
			reliedOn = append(reliedOn, declarationsOf(claim)...)
		}
	}

	cause, ok := s.causeOf(failure, reliedOn)
	if !ok {
		return broken
	}
	broken.change = new(cause.id())
	broken.Was = cause.was
	if cause.hint != "" {
		broken.Hint = cause.hint
		broken.Upstream = cause.now
	}
	return broken
}

// declarationsOf lists the lines of upstream that a claim rests on: its own,
// those of the steps of its path, and those of the constants that it names.
func declarationsOf(claim *mapgen.Claim) []shape.Place {
	places := []shape.Place{claim.Upstream}
	for _, step := range claim.Lookup.Steps {
		places = append(places, step.At)
	}
	for _, value := range claim.Values {
		_, at := claim.Lookup.Shape.SupportFor(value)
		places = append(places, at)
	}
	return places
}

// causeOf finds the change that made a claim fail. That is the removal of
// something that it relied on, or a new requirement that it does not meet.
func (s *surface) causeOf(failure finding.Finding, reliedOn []shape.Place) (change, bool) {
	leavesUnsent := failure.Rule == finding.RequiredUnsent
	for _, c := range s.changes {
		if c.removes() && slices.Contains(reliedOn, c.was) {
			return c, true
		}
		if leavesUnsent && c.kind == newlyRequired && c.now == failure.Upstream {
			return c, true
		}
	}
	return change{}, false
}
