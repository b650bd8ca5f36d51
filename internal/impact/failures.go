package impact

import (
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// claimLine names a claim by what a finding says of it.
type claimLine struct {
	at   finding.Place
	wire string
}

// verdict is the same for one finding at both revisions, whatever its words.
type verdict struct {
	claimLine
	rule     finding.Rule
	severity finding.Severity
}

func verdictOf(f finding.Finding) verdict {
	return verdict{claimLine: claimLine{at: f.At, wire: f.Wire}, rule: f.Rule, severity: f.Severity}
}

// failedClaims goes through what judging the definition against the new revision
// found. A new error is a break. An error that was there before keeps its own
// rule, as does a new warning or note. An old warning or note is left out.
func (s *surface) failedClaims() []candidate {
	foundBefore := map[verdict]bool{}
	for _, f := range s.oldFindings {
		foundBefore[verdictOf(f)] = true
	}
	oldClaims := map[claimLine][]*mapgen.Claim{}
	for _, claim := range s.before.Claims {
		line := claimLine{at: claim.At, wire: claim.Wire}
		oldClaims[line] = append(oldClaims[line], claim)
	}

	var candidates []candidate
	for _, f := range s.newFindings {
		isError := f.Severity == finding.Error
		isNew := !foundBefore[verdictOf(f)]
		switch {
		case isError && isNew:
			candidates = append(candidates, s.asBreak(f, oldClaims[verdictOf(f).claimLine]))
		case isNew && f.Rule == finding.FieldDeprecated:
			candidates = append(candidates, s.asDeprecation(f))
		case isError || isNew:
			candidates = append(candidates, candidate{Finding: f})
		}
	}
	return candidates
}

// asDeprecation ties a claim's new warning to the change behind it, which is then not reported again.
func (s *surface) asDeprecation(warning finding.Finding) candidate {
	cause, ok := s.changes.find(deprecated, warning.Upstream)
	if !ok {
		return candidate{Finding: warning}
	}
	return candidate{Finding: warning, change: new(cause.id())}
}

// asBreak turns the failure of a claim that used to hold into a breaking change, given
// the old claims of that line. Where the change behind it can be found, the finding takes
// that one's old line and its hint, such as "likely renamed to delta".
func (s *surface) asBreak(failure finding.Finding, oldClaims []*mapgen.Claim) candidate {
	broken := candidate{Finding: failure}
	broken.Rule = finding.ChangeBreaking
	broken.Cause = failure.Rule

	var reliedOn []shape.Place
	for _, claim := range oldClaims {
		broken.Was = claim.Upstream
		reliedOn = append(reliedOn, declarationsOf(claim)...)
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

// causeOf finds the change that made a claim fail. That is a new requirement
// that it does not meet, or the removal of something that it relied on.
func (s *surface) causeOf(failure finding.Finding, reliedOn []shape.Place) (change, bool) {
	demand, isNew := s.changes.find(newlyRequired, failure.Upstream)
	if isNew && failure.Rule == finding.RequiredUnsent {
		return demand, true
	}
	return s.changes.firstRemoval(reliedOn)
}
