package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// consultRoute warns of each claim that holds on a borrowed root, and would fail on the
// shape that the surface's own route declares. Given
//
//	route: POST /chat
//	request_schema: other:Request
//	request: {set: {options.think: true}}
//
// the other pin shows only that its own service has options.think. So the side is judged
// once more, against the route. An exception settles a difference, as it would there.
func (j *judge) consultRoute(side *Side, route *shape.Route) {
	if side == nil || !side.borrowed || route == nil {
		return
	}
	own := *side
	own.Shape = j.routeShape(route, side)
	own.Label = route.String() + side.direction()
	own.borrowed = false
	own.mounts = nil
	if own.Shape == nil || own.Shape.Fault() != nil {
		return
	}
	if side.Request {
		j.addPathParameters(&own, route)
	} else {
		own.putInEnvelope(j.surface.Map)
	}

	second := j.judgeAgainst(&own)
	firstVerdicts := claimsByLine(j.surface.Claims)
	secondVerdicts := claimsByLine(second.surface.Claims)
	reported := map[claimLine]bool{}
	for _, f := range j.findings {
		if f.Severity == finding.Error {
			reported[claimLine{at: f.At, wire: f.Wire}] = true
		}
	}

	for _, f := range second.findings {
		line := claimLine{at: f.At, wire: f.Wire}
		if f.Severity != finding.Error || reported[line] {
			continue
		}
		if claim := secondVerdicts[line]; claim != nil && !contradicts(claim, firstVerdicts[line]) {
			continue
		}
		warning := finding.New(finding.RootDiffers, "the borrowed root and the route differ: %s", f.Message)
		j.report(f.At, f.Wire, warning.From(f.Upstream).Fix("%s", f.Hint))
	}
}

// judgeAgainst judges the claims on one side of the surface again, with another root.
// Only the use of exceptions counts for this judge too.
func (j *judge) judgeAgainst(side *Side) *judge {
	known := j.surface.Map
	surface := &Surface{
		Surface:      j.surface.Surface,
		Map:          &eventmap.Surface{Stream: known.Stream, SSE: known.SSE, Route: known.Route, Routes: known.Routes},
		RequestRoute: j.surface.RequestRoute,
		judge:        j,
		uses:         j.surface.uses,
	}
	if side.Request {
		surface.Request = side
	} else {
		surface.Frames = side
	}
	second := newJudge(j.Input, surface, j.usedExceptions)
	second.judgeSides()
	return second
}

// claimLine identifies a claim, or a finding on it.
type claimLine struct {
	at   finding.Place
	wire string
}

func claimsByLine(claims []*Claim) map[claimLine]*Claim {
	byLine := make(map[claimLine]*Claim, len(claims))
	for _, claim := range claims {
		byLine[claimLine{at: claim.At, wire: claim.Wire}] = claim
	}
	return byLine
}

// contradicts reports whether a claim that fails on the route speaks against its first
// verdict. It does if that one is borrowed, and the route describes the part in question.
func contradicts(onRoute, first *Claim) bool {
	if first == nil || first.Grade != eventmap.Borrowed {
		return false
	}
	found := onRoute.Lookup
	return found.Declared() || leadsIntoScalar(found) || listsItsFields(found)
}

// listsItsFields reports whether upstream lists the fields of the object at which a lookup
// stopped. Headers and query parameters say nothing of a body, nor a body of them.
func listsItsFields(found shape.LookupResult) bool {
	missingIsParameter := adapter.OutsideBody(found.Path[len(found.Steps):])
	isSibling := func(field shape.Field) bool {
		return adapter.OutsideBody(eventmap.Keys(field.Name)) == missingIsParameter
	}
	return slices.ContainsFunc(found.Shape.Objects(), func(object *shape.Alt) bool {
		return !object.Open && slices.ContainsFunc(object.Fields, isSibling)
	})
}
