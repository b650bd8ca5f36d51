package command

import (
	"context"
	"maps"
	"slices"
	"strings"

	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// root is a route or a declaration that the user named, with its shapes.
type root struct {
	name    string
	route   *shape.Route // nil for a declaration
	stream  string
	request *shape.Shape // nil if it has none
	frames  *shape.Shape // nil if it has none
}

// loadForReading loads one pin, for a command that only looks at what it declares.
func loadForReading(ctx context.Context, p *project.Project, pin string) (*project.Snapshot, error) {
	if _, err := p.Pin(pin); err != nil {
		return nil, err
	}
	imports := p.ImportsFor(pin)
	pins := union([]string{pin}, slices.Collect(maps.Values(imports)))

	snapshot, faults := p.Snapshot(ctx, pins, project.AsCommitted)
	snapshot.Library = snapshot.Library.With(imports)
	return snapshot, faults.Err()
}

// splitRoot takes the root from the front of some arguments. A route that was typed without quotes comes as two.
func splitRoot(args []string) (name string, rest []string) {
	if len(args) > 1 {
		joined := args[0] + " " + args[1]
		if _, isRoute := shape.ParseRoute(joined); isRoute {
			return joined, args[2:]
		}
	}
	return args[0], args[1:]
}

// resolveRoot finds a route, a bare path to POST to, or a declaration. With no
// stream, it takes the kind of reply that streams.
func resolveRoot(snapshot *project.Snapshot, pin, name, stream string) (root, error) {
	if want, isRoute := shape.ParseTypedRoute(name); isRoute {
		return resolveRoute(snapshot, pin, want, stream)
	}
	frames, err := snapshot.Library.Root(pin, name)
	return root{name: name, stream: mapgen.StreamKind(stream, nil), frames: frames}, err
}

func resolveRoute(snapshot *project.Snapshot, pin string, want shape.Route, stream string) (root, error) {
	route, err := snapshot.Library.Route(pin, want)
	if err != nil {
		return root{}, err
	}
	stream = mapgen.StreamKind(stream, &route)

	frames, declared := route.Reply(stream)
	if offered := route.Streams(); !declared && len(offered) > 0 {
		return root{}, mapgen.NoSuchReply(route, stream).Fix("it replies with %s", strings.Join(offered, " or "))
	}
	for _, side := range []*shape.Shape{route.Request, frames} {
		if fault := side.Fault(); fault != nil {
			return root{}, *fault
		}
	}
	return root{name: route.String(), route: &route, stream: stream, request: route.Request, frames: frames}, nil
}
