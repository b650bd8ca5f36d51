package mapgen

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// judgeRoutes judges the surface's routes and enters them in the map. It returns
// upstream's declarations of the route that takes the request, and of the one that
// replies with the frames. They are the same unless the surface has a separate route
// for its events. Either is nil if the surface has none, or its claim fails.
func (j *judge) judgeRoutes() (requestRoute, frameRoute *shape.Route) {
	s := j.surface
	if s.Route != nil {
		requestRoute, s.Map.Route = j.judgeRoute(s.Route)
		frameRoute = requestRoute
	}

	if len(s.Routes) > 0 {
		s.Map.Routes = map[string]*eventmap.Route{}
	}
	for _, claimed := range s.Routes {
		declared, entry := j.judgeRoute(claimed)
		s.Map.Routes[claimed.Name] = entry
		if claimed.Name == eventmap.EventsRoute {
			frameRoute = declared
		}
	}
	return requestRoute, frameRoute
}

// judgeRoute returns upstream's declaration of a route, and its entry for the map.
// The declaration is nil if the claim fails outright. For a route that only an
// exception vouches for, it has a place and no shapes.
func (j *judge) judgeRoute(claimed *adapter.Route) (*shape.Route, *eventmap.Route) {
	claim := &Claim{
		Kind:  KindRoute,
		Name:  claimed.Name,
		Wire:  claimed.Claimed.String(),
		At:    claimed.At,
		Grade: eventmap.Declared,
	}
	j.surface.Claims = append(j.surface.Claims, claim)

	declared, err := j.Sources.Route(j.surface.Pin, claimed.Claimed)
	claim.Upstream = declared.At
	if err == nil {
		claim.Route = &declared
	}
	exception := j.routeException(claimed.Claimed)
	if exception != nil && finding.Is(err, finding.RouteAbsent) {
		j.vouch(claim, exception)
		declared.At = claim.Upstream
	} else {
		for _, f := range finding.Of(err, finding.SourceUnreadable) {
			j.fail(claim, f)
		}
	}

	if err == nil && declared.Deprecated {
		f := finding.New(finding.FieldDeprecated, "upstream marks the route %s as deprecated", declared)
		j.report(claim.At, claim.Wire, f.From(declared.At).Fix(deprecatedHint))
	}

	entry := &eventmap.Route{Method: claimed.Claimed.Method, Path: claimed.Claimed.Path, Grade: claim.Grade}
	if claim.failedOutright() {
		j.rootFailed = true
		return nil, entry
	}
	return &declared, entry
}

// StreamKind is the stream that is named, or else the first that the route offers,
// or else plain JSON. The route may be nil.
func StreamKind(named string, route *shape.Route) string {
	if named != "" {
		return named
	}
	if route != nil {
		if offered := route.Streams(); len(offered) > 0 {
			return offered[0]
		}
	}
	return eventmap.JSON
}

// checkStream checks the stream that the definition names against the route's
// media types, and reports whether it holds.
func (j *judge) checkStream(route *shape.Route) bool {
	s := j.surface
	nothingToCompare := s.Stream == "" || len(route.Replies) == 0
	if _, declared := route.Reply(s.Map.Stream); declared || nothingToCompare {
		return true
	}

	// Many specs give only the plain JSON reply of a route that can also stream. That
	// is silence and no contradiction, provided that the definition names the frames' shape.
	offered := route.Streams()
	offersStream := slices.ContainsFunc(offered, func(stream string) bool { return stream != eventmap.JSON })
	if s.EventSchema != nil && !offersStream {
		return true
	}

	hint := "name the frames' shape with event_schema"
	if len(offered) > 0 {
		hint = "it replies with stream: " + strings.Join(offered, " or ")
	}
	j.report(s.StreamAt, route.String(), NoSuchReply(*route, s.Stream).Fix("%s", hint))
	return false
}

// NoSuchReply is the finding for a kind of stream that a route does not offer.
func NoSuchReply(route shape.Route, stream string) finding.Finding {
	return finding.New(finding.RouteAbsent, "%s declares no %s reply", route, stream).From(route.At)
}
