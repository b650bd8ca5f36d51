package draft

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// resolve is the shape of a declaration in the adapter's pin. It is nil for a route that the pin has.
func (d *drafter) resolve(root string) (*shape.Shape, error) {
	if route, isRoute := shape.ParseRoute(root); isRoute {
		_, err := d.library().Route(d.Pin, route)
		return nil, err
	}
	return d.library().Root(d.Pin, root)
}

// chooseRoots settles the route, the schemas and the stream.
func (d *drafter) chooseRoots() error {
	p := d.plan
	p.requestRoots = d.Requests
	p.eventRoots = d.Events
	if err := d.placeRoot(); err != nil {
		return err
	}

	recorded, err := newTraffic(d.Captures, d.wire())
	if err != nil {
		return err
	}
	d.traffic = recorded
	p.surface = cmp.Or(d.traffic.folderIn(project.CapturesDir(d.Name, "")), surfaceName(p.route.value))
	d.proposePartners()
	return d.chooseStream()
}

// placeRoot enters the root that the user has named with no word of its side.
func (d *drafter) placeRoot() error {
	p := d.plan
	if d.Root == "" {
		return nil
	}
	if route, isRoute := shape.ParseTypedRoute(d.Root); isRoute {
		return d.placeRoute(route)
	}

	declared, err := d.resolve(d.Root)
	switch {
	case err != nil:
		return err
	case p.requestRoots == nil && (p.eventRoots != nil || guess.LooksLikeRequest(nameOf(d.Root), declared)):
		p.requestRoots = []string{d.Root}
	default:
		p.eventRoots = append([]string{d.Root}, p.eventRoots...)
	}
	return nil
}

// placeRoute needs no declaration of the route if the user has named schemas, since a quote may show it.
func (d *drafter) placeRoute(want shape.Route) error {
	p := d.plan
	route, err := d.library().Route(d.Pin, want)
	if err != nil && p.requestRoots == nil && p.eventRoots == nil {
		return err
	}
	if err == nil {
		want = route
		d.requestRoute = &route
		d.frameRoute = &route
	}
	p.route = setting{key: "route", value: want.String(), isGiven: true}

	// Events that have a route of their own are asked for there.
	if events := d.routeNamedAsEvents(); events != nil && events.Method == http.MethodGet {
		p.eventsRoute = setting{key: eventmap.EventsRoute, value: events.String(), isGiven: true}
		p.eventRoots = nil
		d.frameRoute = events
	}
	return nil
}

// routeNamedAsEvents is the pin's route that is the frames' only root. It is nil if they have any other.
func (d *drafter) routeNamedAsEvents() *shape.Route {
	if len(d.plan.eventRoots) != 1 {
		return nil
	}
	named, isRoute := shape.ParseRoute(d.plan.eventRoots[0])
	if !isRoute {
		return nil
	}
	route, err := d.library().Route(d.Pin, named)
	if err != nil {
		return nil
	}
	return &route
}

// wire is as much of the surface's map as it takes to find its messages in a recording.
func (d *drafter) wire() *eventmap.Surface {
	asInMap := func(s setting) *eventmap.Route {
		if route, isRoute := shape.ParseRoute(s.value); isRoute {
			return &eventmap.Route{Method: route.Method, Path: route.Path}
		}
		return nil
	}
	surface := &eventmap.Surface{
		Route:  asInMap(d.plan.route),
		Routes: map[string]*eventmap.Route{eventmap.EventsRoute: asInMap(d.plan.eventsRoute)},
		Stream: d.plan.stream.value,
	}
	surface.SSE.Envelope = slices.ContainsFunc(d.plan.sse, func(s *setting) bool { return s.key == envelopeKey })
	return surface
}

func nameOf(root string) string {
	if !strings.Contains(root, "#") {
		return root
	}
	return shape.Decl{Root: root}.BareName()
}

const defaultSurface = "main"

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9_-]*`)

// surfaceName is the last word of a route's path, as "say" for POST /v1/say/{id}.
func surfaceName(route string) string {
	withoutQuery, _, _ := strings.Cut(route, "?")
	words := word.FindAllString(eventmap.Parameter.ReplaceAllString(withoutQuery, "${1}"), -1)
	if len(words) < 2 { // the first word is the method
		return defaultSurface
	}
	name := strings.ToLower(words[len(words)-1])
	if !ledger.ValidName(name) {
		return defaultSurface
	}
	return name
}
