package mapgen

import (
	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// judgeLinks judges a surface's match. Each of its lines makes two claims: that some frame has the
// one path, and that the request has the other. No schema says that the two values are equal.
// It can only show that they never are, and a capture shows the rest.
func (j *judge) judgeLinks() {
	s := j.surface
	if s.Frames == nil || s.Request == nil {
		return
	}
	for _, link := range s.Links {
		inFrame := j.judgeLinkEnd(s.Frames, link.Frame)
		inRequest := j.judgeLinkEnd(s.Request, link.Request)

		hasShapes := inFrame.Shape != nil && inRequest.Shape != nil
		if hasShapes && (shape.Judge{}).Disjoint(inFrame.Shape, inRequest.Shape) {
			f := finding.New(finding.TypeMismatch,
				"%s is %s in a frame, and %s is %s in a request, so they never match",
				inFrame.Wire, inFrame.Shape.TypeName(), inRequest.Wire, inRequest.Shape.TypeName())
			j.fail(inFrame, f.From(inFrame.Upstream).Fix("name two paths that hold the same value"))
		}
		s.Map.Links = append(s.Map.Links, eventmap.Link{
			Frame:   inFrame.Lookup.MapPath(),
			Request: inRequest.Lookup.MapPath(),
			Grade:   Weaker(inFrame.Grade, inRequest.Grade),
		})
	}
}

func (j *judge) judgeLinkEnd(side *Side, ref adapter.Ref) *Claim {
	sel := selectAll(side)
	claim := j.newClaim(sel, KindMatch, ref)
	claim.Name = KindMatch
	j.checkPath(sel, claim, someVariant)
	return claim
}
