package audit

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// codePlace is one line of the user's source, at one place on the wire.
type codePlace struct {
	at   finding.Place
	wire string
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

	faults := map[codePlace]finding.List{}
	for _, f := range a.CodeFindings {
		if f.Surface == judged.Name {
			place := codePlace{at: f.At, wire: f.Wire}
			faults[place] = append(faults[place], f)
		}
	}
	for _, field := range a.Code[i].Fields {
		place := codePlace{at: field.At, wire: field.Path.String()}
		s.Code = append(s.Code, b.fieldClaim(s, judged, field, faults[place]))
	}
}

func (b builder) fieldClaim(s *Surface, judged *mapgen.Surface, field code.Field, faults finding.List) *Claim {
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

	for _, f := range faults {
		claim.addReason(faultReason(f))
	}
	if field.Grade == mapgen.Failed && faults == nil {
		claim.addReason(Reason{Text: "Upstream does not declare it at this place."})
	}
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

// ownLine is a line of the user's source, or nil for a place in any other file. The lines around it are left out,
// since a page is passed on to people who may not be meant to see the code.
func (b builder) ownLine(at finding.Place) *Line {
	for _, a := range b.Adapters {
		content, isSource := a.Files[at.File]
		if !isSource || at.Pin != "" {
			continue
		}
		if source := b.file(at, content); source.has(at.Line) {
			return new(newLine(at.Line, strings.TrimSpace(source.line(at.Line)), []mark{{line: at.Line}}))
		}
	}
	return nil
}
