package mock

import (
	"maps"
	"net/http"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/finding/suggest"
)

// route is one of the surface's.
type route struct {
	*capture.Route
	name string // its key under routes; "" for the surface's own
}

func routesOf(surface *eventmap.Surface) (routes []route) {
	if surface.Route != nil {
		routes = append(routes, route{Route: capture.NewRoute(surface.Route)})
	}
	for _, name := range slices.Sorted(maps.Keys(surface.Routes)) {
		routes = append(routes, route{Route: capture.NewRoute(surface.Routes[name]), name: name})
	}
	return routes
}

// routeOf finds a request's route, with the values of its parameters. A surface with no route of its own takes any.
func (m *Mock) routeOf(request *http.Request) (found route, values map[string]string, ok bool) {
	for _, r := range m.routes {
		if values, matches := r.Match(request.Method, request.URL); matches {
			return r, values, true
		}
	}
	return route{}, nil, m.surface.Map.Route == nil
}

// nearestRoute words the route that a request is most likely to have meant.
func (m *Mock) nearestRoute(asked string) string {
	if len(m.routes) == 0 {
		return "the surface is a WebSocket"
	}
	nearest := slices.MinFunc(m.routes, func(a, b route) int {
		return suggest.Distance(asked, a.String()) - suggest.Distance(asked, b.String())
	})
	return "the nearest route is " + nearest.String()
}
