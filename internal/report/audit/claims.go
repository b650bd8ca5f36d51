package audit

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Surface is one row of the matrix of capabilities, with its claims.
type Surface struct {
	Name     string   `json:"name"` // ADAPTER/SURFACE
	Role     string   `json:"role"`
	Cells    []Cell   `json:"cells"` // in the order of Events
	Unmapped []string `json:"unmapped"`
	Claims   []Claim  `json:"claims"`
	Code     []Claim  `json:"code,omitempty"` // the fields of the user's own types
}

// Cell is one canonical event on one surface.
type Cell struct {
	Grade     string `json:"grade,omitempty"` // the weakest of its claims
	Exercised bool   `json:"exercised"`
}

// Supported reports whether the surface binds the event.
func (c Cell) Supported() bool { return c.Grade != "" }

// Claim is a claim beside what backs it.
type Claim struct {
	Surface  string        `json:"surface"`
	About    string        `json:"about"`
	Says     string        `json:"says"`
	Grade    string        `json:"grade"`
	At       finding.Place `json:"at"`
	Own      *Line         `json:"own,omitempty"` // the line at At, if that is in the user's source
	Why      string        `json:"why,omitempty"`
	Upstream finding.Place `json:"upstream,omitzero"`
	Link     string        `json:"link,omitempty"`
	Lines    []Line        `json:"lines,omitempty"`
}

// addSurface adds a surface's row.
func (b builder) addSurface(a Adapter, surface *mapgen.Surface) {
	row := Surface{
		Name:     a.Name + "/" + surface.Name,
		Role:     a.Result.Definition.Role,
		Cells:    b.cells(surface),
		Unmapped: surface.Map.Unmapped,
	}
	for _, judged := range surface.Claims {
		claim := b.claim(row.Name, judged)
		row.Claims = append(row.Claims, claim)
		b.listException(judged.Exception, claim)
	}
	row.Code = b.codeClaims(row.Name, a, surface)
	b.report.Surfaces = append(b.report.Surfaces, row)
}

// listException lists each exception once, with the first claim that needs it. The exception may be nil.
func (b builder) listException(exception *adapter.Exception, claim Claim) {
	if exception == nil || b.listed[exception] {
		return
	}
	b.listed[exception] = true
	claim.At = exception.At
	claim.Own = nil
	b.report.Exceptions = append(b.report.Exceptions, claim)
}

func (b builder) cells(surface *mapgen.Surface) []Cell {
	cells := make([]Cell, len(b.Events))
	weakest := map[string]eventmap.Grade{}
	for _, claim := range surface.Claims {
		if claim.Binding == nil || claim.Span != nil {
			continue
		}
		event := claim.Binding.Type
		grade := claim.Grade
		if earlier, seen := weakest[event]; seen {
			grade = mapgen.Weaker(earlier, grade)
		}
		weakest[event] = grade

		cell := &cells[slices.Index(b.Events, event)]
		cell.Grade = gradeName(grade)
		cell.Exercised = cell.Exercised || b.Exercised(claim.Binding)
	}
	return cells
}

func gradeName(grade eventmap.Grade) string {
	if grade == mapgen.Failed {
		return "failed"
	}
	return string(grade)
}

func (b builder) claim(surface string, judged *mapgen.Claim) Claim {
	claim := Claim{
		Surface:  surface,
		About:    subjectOf(judged),
		Says:     statementOf(judged),
		Grade:    gradeName(judged.Grade),
		At:       judged.At,
		Upstream: judged.Upstream,
	}
	if judged.Exception != nil {
		claim.Why = judged.Exception.Why
	}
	return b.withUpstream(claim)
}

// withUpstream adds the lines of upstream's that a claim cites.
func (b builder) withUpstream(claim Claim) Claim {
	pin, isAudited := b.pins[claim.Upstream.Pin]
	if isAudited && claim.Upstream.Line > 0 {
		claim.Link = permalink(pin.Pin, claim.Upstream)
		claim.Lines = b.excerpt(pin.Contents[claim.Upstream.File], claim.Upstream)
	}
	return claim
}

// subjectOf names the part of the surface that a claim belongs to.
func subjectOf(claim *mapgen.Claim) string {
	switch {
	case claim.Kind == mapgen.KindRoute:
		return strings.TrimSpace(claim.Name + " route")
	case claim.Side.Error:
		return "HTTP error"
	case claim.Span != nil:
		return "span " + claim.Span.Name
	case claim.Binding != nil:
		return claim.Binding.Type
	case claim.Side.Request:
		return "request"
	}
	return "frames"
}

// statementOf words a claim, as in "text ↔ delta.content" or "when type is word".
func statementOf(claim *mapgen.Claim) string {
	var spelt []string
	for _, value := range claim.Values {
		spelt = append(spelt, doc.Spell(value))
	}
	values := strings.Join(spelt, " or ")

	switch claim.Kind {
	case mapgen.KindRoute:
		return claim.Wire
	case mapgen.KindSet:
		return "set " + claim.Wire + ": " + values
	case mapgen.KindWhen:
		return "when " + claim.Wire + " is " + testOf(claim, values)
	case mapgen.KindSpan:
		return "its frames come in this order"
	case mapgen.KindDeparture:
		return strings.TrimSpace("traffic departs from upstream at " + claim.Wire + " " + values)
	}
	return claim.Name + " ↔ " + claim.Wire
}

func testOf(claim *mapgen.Claim, values string) string {
	switch {
	case claim.Types != nil:
		return "of the type " + strings.Join(claim.Types, " or ")
	case claim.Negated && values == "":
		return "present"
	case claim.Negated:
		return "not " + values
	case values == "":
		return "absent"
	}
	return values
}
