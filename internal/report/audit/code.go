package audit

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/capture/redact"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// codePlace is one line of the user's source, at one place on the wire.
type codePlace struct {
	at        finding.Place
	wire      string
	isRequest bool
}

// addCode lists the fields of a surface's types, each beside the line of upstream's that backs it.
func (b builder) addCode(s *Surface, a Adapter, judged *mapgen.Surface) {
	for _, named := range slices.Concat(judged.Code.Request, judged.Code.Events) {
		s.Types = append(s.Types, named.String())
	}
	i := slices.IndexFunc(a.Code, func(checked *code.Result) bool { return checked.Surface == judged })
	if i < 0 {
		return
	}

	faults := map[codePlace][]code.Fault{}
	accepted := acceptedSubjects(a.CodeFindings, judged.Name)
	for _, fault := range a.Code[i].Faults {
		if fault.Side != nil {
			place := codePlace{at: fault.At, wire: fault.Path.String(), isRequest: fault.Side.Request}
			rated := *fault
			rated.Accepted = accepted[string(fault.Rule)+fault.Subject]
			faults[place] = append(faults[place], rated)
		}
	}
	for _, field := range a.Code[i].Fields {
		place := codePlace{at: field.At, wire: field.Path.String(), isRequest: field.Side.Request}
		s.Code = append(s.Code, b.fieldClaim(s, judged, field, faults[place]))
	}
}

// acceptedSubjects has the rule and the subject of each finding on a surface that the baseline accepts.
func acceptedSubjects(findings finding.List, surface string) map[string]bool {
	accepted := map[string]bool{}
	for _, f := range findings {
		if f.Accepted && f.Surface == surface {
			accepted[string(f.Rule)+f.Subject] = true
		}
	}
	return accepted
}

func (b builder) fieldClaim(s *Surface, judged *mapgen.Surface, field code.Field, faults []code.Fault) *Claim {
	claim := &Claim{
		Surface: s.Name,
		About:   "events",
		Says:    field.Path.String(),
		Grade:   mapgen.GradeName(field.Grade),
		At:      field.At,
		Own:     b.ownLine(field.At),
	}
	if field.Side.Request {
		claim.About = "request"
	}
	if len(field.Variants) > 0 {
		claim.Says += " (" + strings.Join(field.Variants, ", ") + ")"
	}
	claim.ID = b.anchors.make("field", s.Name, claim.About, claim.Says)

	claim.explainFaults(field, faults)
	if field.Grade == eventmap.Borrowed {
		claim.Lender = field.Upstream[0].Pin
		claim.addReason(lenderReason(claim.Lender, judged.Pin, field.Side))
	}
	claim.explainIfOwn(field.Grade)

	switch {
	case field.Witnessed != nil:
		b.restOn(field.Witnessed, claim, s)
		claim.Excerpt = b.exceptions[field.Witnessed.Exception].Excerpt
	case len(field.Upstream) > 0:
		claim.cite(b.excerpts([]mapgen.Citation{mapgen.CitePath(field.Path, field.Upstream[0])}))
	}
	return claim
}

// explainFaults gives a field the reasons that speak against it.
func (c *Claim) explainFaults(field code.Field, faults []code.Fault) {
	for _, f := range field.Faults {
		c.addReason(faultReason(f))
	}
	for _, fault := range faults {
		if !fault.Excused {
			c.addReason(faultReason(fault.Finding))
		}
	}
	if field.Grade != mapgen.Failed || c.Reasons != nil {
		return
	}
	if faults == nil {
		c.addReason(Reason{Text: "Upstream does not declare it at this place."})
		return
	}
	c.Grade = excused.Name
	c.addReason(Reason{Text: "Upstream lacks it here, and has it at another place where the same type is used."})
}

// ownLine is a line of the user's source, or nil for a place in any other file. The lines around it are left out,
// since a page is passed on to people who may not be meant to see the code.
func (b builder) ownLine(at finding.Place) *Line {
	for _, a := range b.Adapters {
		content, isSource := a.Files[at.File]
		if !isSource || at.Pin != "" {
			continue
		}
		if source := b.file(at, content); source.has(at.Line) {
			// A default or a comment may hold a key.
			text := redact.New(&eventmap.Surface{}).Text(strings.TrimSpace(source.line(at.Line)))
			return new(newLine(at.Line, text, []mark{{line: at.Line}}))
		}
	}
	return nil
}
