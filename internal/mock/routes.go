package mock

import (
	"maps"
	"net/http"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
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

// streamSwitch is a key of a request that is true to ask for a stream.
type streamSwitch struct {
	path eventmap.Path
	// unset is what upstream takes it to be if it is left out, or nil if it does not say.
	unset any
}

// usualSwitch is the key's name on a surface whose map does not say.
const usualSwitch = "stream"

// switchesOf takes the request's field for the contract's own switch, or the key of the usual name. Failing
// those, it takes each key at the top that the map sets to true.
func switchesOf(surface *mapgen.Surface, streamField string) (switches []streamSwitch) {
	side := surface.RequestSide()
	if side == nil {
		return nil
	}
	var paths, constants []eventmap.Path
	if request := surface.Map.Request; request != nil {
		for _, field := range request.Fields {
			if field.Name == streamField {
				paths = append(paths, field.Path)
			}
		}
		for _, constant := range request.Set {
			if constant.Value == true && len(constant.Path) == 1 {
				constants = append(constants, constant.Path)
			}
		}
	}
	usual := eventmap.Keys(usualSwitch)
	isSet := slices.ContainsFunc(constants, func(path eventmap.Path) bool { return shape.SamePath(path, usual) })
	if paths == nil && (isSet || shape.Lookup(side.Shape, usual).Declared()) {
		paths = append(paths, usual)
	}
	if paths == nil {
		paths = constants
	}

	for _, path := range paths {
		switches = append(switches, streamSwitch{path: path, unset: defaultAt(side.Shape, path)})
	}
	return switches
}

func defaultAt(s *shape.Shape, path eventmap.Path) any {
	last := len(path) - 1
	for _, object := range shape.Lookup(s, path[:last]).Shape.Objects() {
		if field, ok := object.Field(path[last].Name()); ok && field.Default != nil {
			return field.Default.V
		}
	}
	return nil
}

// asksForStream reads a request's switch. If neither that nor upstream says, a stream is given only where
// there is no other kind of reply.
func (m *Mock) asksForStream(body any, hasWhole bool) bool {
	for _, s := range m.switches {
		for _, value := range []any{shape.ValueAt(body, s.path), s.unset} {
			if isOn, isSaid := value.(bool); isSaid {
				return isOn
			}
		}
	}
	return m.switches == nil || !hasWhole
}
