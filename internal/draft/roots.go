package draft

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/read"
	"evidence/internal/shape"
)

// loadPins loads the adapter's pin, those that its files import, and those that the roots borrow from.
func (d *drafter) loadPins(ctx context.Context) error {
	named := &plan{pin: d.Pin, role: d.Role, surface: defaultSurface, requestRoots: d.Requests, eventRoots: d.Events}
	pins := []string{d.Pin}
	if d.Requests != nil || d.Events != nil {
		named.stream = setting{key: "stream", value: eventmap.JSON}
		definition, err := d.parse(named.page(nil))
		if err != nil {
			return outsideDraft(finding.Of(err, finding.InputInvalid))
		}
		pins = definition.Pins()
	}
	for _, pin := range pins {
		if _, err := d.Project.Pin(pin); err != nil {
			return err
		}
	}

	var faults finding.List
	if d.snapshot, faults = d.Project.Snapshot(ctx, pins, project.AsCommitted); faults.Err() != nil {
		return faults.Err()
	}
	return d.loadImports(ctx)
}

// loadImports proposes each pinned npm package that the pin's files import. The pin's other adapters may know more.
func (d *drafter) loadImports(ctx context.Context) error {
	d.imports = d.Project.ImportsFor(d.Pin)
	for _, name := range d.Project.PinNames() {
		pkg := d.Project.Ledger.Pins[name].NPM
		isOther := pkg != "" && pkg != d.snapshot.Pins[d.Pin].NPM && d.imports[pkg] == ""
		if isOther && d.pinMentions("from '"+pkg, `from "`+pkg) {
			d.imports[pkg] = name
		}
	}

	for _, pkg := range slices.Sorted(maps.Keys(d.imports)) {
		pin, err := d.Project.Pin(d.imports[pkg])
		if err != nil {
			return err
		}
		loaded, faults := d.Project.LoadPin(ctx, pin, project.AsCommitted)
		if faults.Err() != nil {
			return faults.Err()
		}
		d.snapshot = d.snapshot.With(loaded)
		d.plan.imports = append(d.plan.imports, &setting{key: pkg, value: pin.Name})
	}
	return nil
}

func (d *drafter) library() *read.Library { return d.snapshot.Library.With(d.imports) }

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
	p.requestRoots, p.eventRoots = d.Requests, d.Events
	if err := d.placeRoot(); err != nil {
		return err
	}

	var err error
	if d.traffic, err = newTraffic(d.Captures, d.wire()); err != nil {
		return err
	}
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
		d.requestRoute, d.frameRoute = &route, &route
	}
	p.route = setting{key: "route", value: want.String(), isGiven: true}

	// Events that have a route of their own are asked for there.
	if len(p.eventRoots) == 1 {
		other, isRoute := shape.ParseRoute(p.eventRoots[0])
		if events, err := d.library().Route(d.Pin, other); isRoute && err == nil && other.Method == "GET" {
			p.eventsRoute = setting{key: eventmap.EventsRoute, value: events.String(), isGiven: true}
			p.eventRoots = nil
			d.frameRoute = &events
		}
	}
	return nil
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
