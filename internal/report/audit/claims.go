package audit

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Claim is a claim beside what backs it.
type Claim struct {
	ID      string        `json:"id"`
	Surface string        `json:"surface"`
	About   string        `json:"about"`
	Says    string        `json:"says"`
	Grade   string        `json:"grade"`
	At      finding.Place `json:"at"`
	Own     *Line         `json:"own,omitempty"` // the line at At, if that is in the user's source

	Why     string   `json:"why,omitempty"`           // that of the last exception it rests on
	Lender  string   `json:"borrowed_from,omitempty"` // the pin whose schema stands in
	Reasons []Reason `json:"reasons,omitempty"`       // all that keeps it from being simply declared

	Excerpt           // of the first file that it cites
	Also    []Excerpt `json:"also,omitempty"` // of each other one
}

// Reason says why a claim has its grade, or what is wrong with it.
type Reason struct {
	Text     string           `json:"text"`
	Severity finding.Severity `json:"severity,omitempty"` // set if it is a finding
	See      []Link           `json:"see,omitempty"`
}

// Excerpts lists all that the claim has.
func (c *Claim) Excerpts() []Excerpt {
	if c.Upstream.File == "" {
		return nil
	}
	return append([]Excerpt{c.Excerpt}, c.Also...)
}

// claims lists every claim, and every field of the user's own types.
func (r *Report) claims() []*Claim {
	var claims []*Claim
	for _, surface := range r.Surfaces {
		claims = append(append(claims, surface.Claims...), surface.Code...)
	}
	return claims
}

// Undeclared lists each claim that its root does not declare, the weakest first.
func (r *Report) Undeclared() []*Claim {
	all := r.claims()
	var claims []*Claim
	for _, grade := range slices.Backward(r.Grades()) {
		for _, claim := range all {
			if claim.Grade == grade.Name && claim.Grade != string(eventmap.Declared) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func (b builder) claim(s *Surface, surface *mapgen.Surface, judged *mapgen.Claim) *Claim {
	claim := &Claim{
		Surface: s.Name,
		About:   judged.Subject(),
		Says:    judged.Statement(),
		Grade:   mapgen.GradeName(judged.Grade),
		At:      judged.At,
		Lender:  judged.Lender,
	}
	claim.ID = b.anchors.make("claim", s.Name, claim.About, claim.Says, testsOf(judged))

	for _, f := range judged.Faults {
		claim.addReason(faultReason(f))
	}
	if judged.Lender != "" {
		claim.addReason(lenderReason(judged.Lender, surface.Pin, judged.Side))
	}
	for _, witnessed := range judged.Witnesses {
		b.restOn(witnessed, claim, s)
	}
	if judged.Kind == mapgen.KindSpan {
		claim.addReason(Reason{Text: "No schema can state an order.", See: captureLinks(s, judged.Span.Witness)})
	}
	claim.explainIfOwn(judged.Grade)

	citations := surface.Citations(judged)
	switch {
	case judged.Failed():
		claim.Excerpt = b.beside(nearestTo(judged), "The nearest that upstream has")
	case citations == nil && judged.Kind == mapgen.KindDeparture:
		claim.Excerpt = b.beside(judged.Upstream, "A declaration that the capture departs from")
	default:
		claim.cite(b.excerpts(citations))
	}
	return claim
}

// testsOf spells the when of a claim's binding, which tells it from the same claim in another binding.
func testsOf(claim *mapgen.Claim) string {
	if claim.Binding == nil {
		return ""
	}
	var tests []string
	for _, test := range claim.Binding.When {
		tests = append(tests, test.String()+doc.Compact(test.Match))
	}
	return strings.Join(tests, " ")
}

// nearestTo is the place that the finding on a failed claim points to.
func nearestTo(claim *mapgen.Claim) finding.Place {
	for _, f := range claim.Faults {
		if f.Upstream.File != "" {
			return f.Upstream
		}
	}
	return claim.Upstream
}

func lenderReason(lender, pin string, side *mapgen.Side) Reason {
	return Reason{
		Text: fmt.Sprintf("The schema of %s (%s) stands in for that of %s.", lender, side.Label, pin),
		See:  []Link{{Text: "pin " + lender, ID: "pin-" + lender}},
	}
}

func (c *Claim) addReason(reason Reason) {
	reason.Text = secret.Mask(reason.Text)
	c.Reasons = append(c.Reasons, reason)
}

// explainIfOwn gives its reason to a claim on a name of the adapter's own.
func (c *Claim) explainIfOwn(grade eventmap.Grade) {
	if grade == eventmap.Extension {
		c.addReason(Reason{Text: "The definition lists the name under extensions, as its own."})
	}
}

func (c *Claim) cite(excerpts []Excerpt) {
	if len(excerpts) > 0 {
		c.Excerpt = excerpts[0]
		c.Also = excerpts[1:]
	}
}
