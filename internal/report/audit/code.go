package audit

import (
	"slices"
	"strings"

	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Finding is something that needs attention. One about the user's own types has their line, and upstream's.
type Finding struct {
	finding.Finding
	Sides *Claim
}

// attention puts the two lines beside each finding that is in one of the user's source files.
func (b builder) attention(findings finding.List) []Finding {
	shown := make([]Finding, len(findings))
	for i, f := range findings {
		shown[i].Finding = f
		if own := b.ownLine(f.At); own != nil {
			shown[i].Sides = new(b.withUpstream(Claim{At: f.At, Own: own, Upstream: f.Upstream}))
		}
	}
	return shown
}

// codeClaims lists the fields of a surface's types, each beside the line of upstream's that backs it.
func (b builder) codeClaims(name string, a Adapter, surface *mapgen.Surface) []Claim {
	i := slices.IndexFunc(a.Code, func(checked *code.Result) bool { return checked.Surface == surface })
	if i < 0 {
		return nil
	}

	var claims []Claim
	for _, field := range a.Code[i].Fields {
		claim := Claim{
			Surface: name,
			About:   "events",
			Says:    field.Path.String(),
			Grade:   gradeName(field.Grade),
			At:      field.At,
			Own:     b.ownLine(field.At),
		}
		if field.Side.Request {
			claim.About = "request"
		}
		if len(field.Variants) > 0 {
			claim.Says += " (" + strings.Join(field.Variants, ", ") + ")"
		}
		if len(field.Upstream) > 0 {
			claim.Upstream = field.Upstream[0]
		}
		if field.Exception != nil {
			claim.Why = field.Exception.Why
		}
		claims = append(claims, b.withUpstream(claim))
		b.listException(field.Exception, claims[len(claims)-1])
	}
	return claims
}

// ownLine is a line of the user's source, or nil for a place in any other file. The lines around it are left out,
// since a page is passed on to people who may not be meant to see the code.
func (b builder) ownLine(at finding.Place) *Line {
	for _, a := range b.Adapters {
		content, isSource := a.Files[at.File]
		if !isSource || at.Pin != "" {
			continue
		}
		for _, line := range b.excerpt(content, at) {
			if line.Backs {
				line.Text = strings.TrimSpace(line.Text)
				return &line
			}
		}
	}
	return nil
}
