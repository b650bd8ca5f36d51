package mock

import (
	"maps"
	"net/http"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding/suggest"
)

// route is one of the surface's.
type route struct {
	*eventmap.Route
	name     string // its key under routes; "" for the surface's own
	template *eventmap.Template
}

func (r route) String() string { return r.Method + " " + r.Path }

func routesOf(surface *eventmap.Surface) (routes []route) {
	add := func(name string, r *eventmap.Route) {
		routes = append(routes, route{Route: r, name: name, template: eventmap.NewTemplate(r.Path)})
	}
	if surface.Route != nil {
		add("", surface.Route)
	}
	for _, name := range slices.Sorted(maps.Keys(surface.Routes)) {
		add(name, surface.Routes[name])
	}
	return routes
}

// routeOf finds a request's route, with the values of its parameters. A surface with no route of its own takes any.
func (m *Mock) routeOf(request *http.Request) (found route, values map[string]string, ok bool) {
	for _, r := range m.routes {
		if values, matches := r.template.Match(request.URL.EscapedPath()); matches && r.Method == request.Method {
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
