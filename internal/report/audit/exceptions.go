package audit

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Exception is an exception beside its witness. About, Says and Grade are those of the first claim that needs it.
type Exception struct {
	Claim
	For      string `json:"for"`                // its route, or its path and its constant
	Captures []Link `json:"captures,omitempty"` // its witness, if that is not upstream's
	Claims   []Link `json:"claims"`             // those that rest on it
}

// restOn gives a claim the reason of an exception, and lists the two beside each other.
func (b builder) restOn(witnessed *mapgen.Witnessed, claim *Claim, s *Surface) {
	exception := b.exceptions[witnessed.Exception]
	if exception == nil {
		exception = b.addException(witnessed, claim, s)
	}
	exception.Claims = append(exception.Claims, Link{Text: claim.About + ": " + claim.Says, ID: claim.ID})

	claim.Why = witnessed.Why
	own := Link{Text: "exception for " + exception.For, ID: exception.ID}
	claim.addReason(Reason{Text: witnessed.Why, See: append([]Link{own}, exception.Captures...)})
	if witnessed.Witness == nil {
		claim.addReason(Reason{Text: "The exception has no witness.", Severity: finding.Warning})
	}
}

func (b builder) addException(witnessed *mapgen.Witnessed, first *Claim, s *Surface) *Exception {
	exception := &Exception{
		Claim: Claim{
			Surface: s.Name,
			About:   first.About,
			Says:    first.Says,
			Grade:   first.Grade,
			At:      witnessed.At,
			Why:     witnessed.Why,
		},
		For:      mapgen.ExceptionSubject(witnessed.Exception),
		Captures: captureLinks(s, witnessed.Witness),
	}
	exception.ID = b.anchors.make("exception", s.Name, exception.For)
	if cited, isUpstream := witnessed.Citation(); isUpstream {
		exception.cite(b.excerpts([]mapgen.Citation{cited}))
	}
	b.exceptions[witnessed.Exception] = exception
	b.report.Exceptions = append(b.report.Exceptions, exception)
	return exception
}

// Unwitnessed reports whether the exception rests on its reason alone.
func (e *Exception) Unwitnessed() bool { return e.Grade == string(eventmap.Unproven) }

// captureLinks leads to those of a surface's captures that a witness names. The witness may be nil.
func captureLinks(s *Surface, witness *adapter.Witness) []Link {
	if witness == nil {
		return nil
	}
	var links []Link
	for _, name := range witness.Captures {
		isNamed := func(capture Capture) bool { return adapter.NamesCapture(name, capture.File) }
		if i := slices.IndexFunc(s.Captures, isNamed); i >= 0 {
			links = append(links, Link{Text: "capture " + name, ID: s.Captures[i].ID})
		}
	}
	return links
}
