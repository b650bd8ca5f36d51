package mapgen

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// roots judges the routes, and resolves the surface's two sides.
func (j *judge) roots() {
	s := j.surface
	var called, streamed *shape.Route
	if s.Route != nil {
		called, s.Map.Route = j.route(s.Route)
		streamed = called
	}
	hasStream := s.Route != nil
	for _, r := range s.Routes {
		if s.Map.Routes == nil {
			s.Map.Routes = map[string]*eventmap.Route{}
		}
		var route *shape.Route
		if route, s.Map.Routes[r.Name] = j.route(r); r.Name == "events" {
			streamed, hasStream = route, true
		}
	}
	s.Map.Stream = s.Stream
	if streamed != nil && len(streamed.Streams()) > 0 {
		s.Map.Stream = cmp.Or(s.Stream, streamed.Streams()[0])
	}
	s.Map.Stream = cmp.Or(s.Map.Stream, eventmap.JSON)

	server := j.Definition.Role == eventmap.Server
	request, frames := &Side{Request: true, Writes: !server}, &Side{Writes: server}
	if s.RequestSchema != nil {
		request.Shape, request.Label = j.schemas(request, s.RequestSchema, nil), label(s.RequestSchema)
		if called != nil {
			j.overrides(s.RequestSchema, request.Shape, called.Request, called)
		}
	} else if called != nil {
		request.Shape, request.Label = orSilent(called.Request, called), called.String()
	}
	switch {
	case streamed != nil && !j.streams(streamed):
	case s.EventSchema != nil:
		frames.Shape, frames.Label = j.schemas(frames, s.EventSchema, nil), label(s.EventSchema)
		if streamed != nil {
			reply, _ := streamed.Reply(s.Map.Stream)
			j.overrides(s.EventSchema, frames.Shape, reply, streamed)
		}
	case streamed != nil:
		reply, _ := streamed.Reply(s.Map.Stream)
		frames.Shape, frames.Label = orSilent(reply, streamed), streamed.String()
	}
	request.Label, frames.Label = request.Label+" requests", frames.Label+" events"
	if s.Surface.Request != nil || s.Unbound() && (s.Route != nil || s.RequestSchema != nil) {
		s.Request = j.sound(request)
	}
	if hasStream || s.EventSchema != nil {
		s.Frames = j.sound(frames)
	}
}

// orSilent stands in for the shape of a route that declares none: an object
// with no fields, on which every claim needs an exception.
func orSilent(s *shape.Shape, r *shape.Route) *shape.Shape {
	if s != nil {
		return s
	}
	return shape.Of(&shape.Alt{Type: shape.Object, At: r.At, Open: true, Why: "the route has no schema"})
}

// sound returns the side if its shape resolved, and otherwise nil.
func (j *judge) sound(side *Side) *Side {
	if side.Shape != nil {
		fault := side.Shape.Fault()
		if fault == nil {
			return side
		}
		j.report(j.surface.At, "", *fault)
	}
	j.unrooted = true
	return nil
}

// route judges one route. The first result is nil if the claim fails.
func (j *judge) route(r *adapter.Route) (*shape.Route, *eventmap.Route) {
	c := &Claim{Kind: KindRoute, Name: r.Name, Wire: r.Want.String(), At: r.At, Grade: eventmap.Declared}
	j.surface.Claims = append(j.surface.Claims, c)
	route, err := j.Sources.Route(j.surface.Pin, r.Want)
	c.Upstream = route.At
	if x := j.exception(func(x *adapter.Exception) bool { return x.Route != nil && x.Route.Key() == r.Want.Key() }); x != nil && finding.Is(err, finding.RouteAbsent) {
		j.vouch(c, x)
		route.At = c.Upstream
	} else {
		for _, f := range finding.Of(err, finding.SourceUnreadable) {
			j.fail(c, f)
		}
	}
	claimed := &eventmap.Route{Method: r.Want.Method, Path: r.Want.Path, Grade: c.Grade}
	if c.Grade == "" && c.Exception == nil {
		j.unrooted = true
		return nil, claimed
	}
	return &route, claimed
}

// streams checks the surface's stream against the route's media types. Beside
// an event_schema, a route that names no stream at all is taken to be silent.
func (j *judge) streams(r *shape.Route) bool {
	s, offered := j.surface, r.Streams()
	if _, ok := r.Reply(s.Map.Stream); ok || len(r.Replies) == 0 || s.Stream == "" {
		return true
	}
	if s.EventSchema != nil && !slices.ContainsFunc(offered, func(stream string) bool { return stream != eventmap.JSON }) {
		return true
	}
	f := finding.New(finding.RouteAbsent, "%s declares no %s reply", r, s.Stream).From(r.At).Fix("name the frames' shape with event_schema")
	if offered != nil {
		f = f.Fix("it replies with stream: %s", strings.Join(offered, " or "))
	}
	j.report(s.StreamAt, r.String(), f)
	return false
}

func label(schemas []adapter.Schema) string {
	var names []string
	for _, s := range schemas {
		name := s.Name
		if _, fragment, ok := strings.Cut(name, "#"); ok && fragment != "" {
			name = fragment[strings.LastIndex(fragment, "/")+1:]
		}
		if s.Mounts != nil {
			name = label(s.Mounts[0].Schemas)
		}
		names = append(names, name)
	}
	return strings.Join(names, " and ")
}

// schemas resolves a union of roots and envelopes, or reports why not and returns nil.
func (j *judge) schemas(side *Side, schemas []adapter.Schema, prefix eventmap.Path) *shape.Shape {
	var members []*shape.Shape
	for _, schema := range schemas {
		side.borrowed = side.borrowed || schema.Pin != j.surface.Pin
		s, err := j.root(schema.Root, side.Request)
		for _, f := range finding.Of(err, finding.SourceUnreadable) {
			j.report(schema.At, "", f)
		}
		for _, m := range schema.Mounts {
			path := slices.Concat(prefix, m.Path)
			side.mounts = append(side.mounts, path)
			s = j.mount(s, schema.Name, m, j.schemas(side, m.Schemas, path))
		}
		members = append(members, s)
	}
	if slices.Contains(members, nil) || members == nil {
		return nil
	}
	return shape.Union(members...)
}

func (j *judge) mount(frame *shape.Shape, name string, m adapter.Mount, inner *shape.Shape) *shape.Shape {
	if frame == nil || inner == nil {
		return nil
	}
	found := shape.Lookup(frame, m.Path)
	mounted := shape.Mount(frame, m.Path, inner)
	if !found.Declared() {
		hint, at := absentHint(frame, found)
		j.report(m.At, m.String(), finding.New(finding.FieldAbsent, "the envelope %s declares no field %q", name, m.Ref).From(at).Fix("%s", hint))
	} else if mounted == nil {
		j.report(m.At, m.String(), finding.New(finding.TypeMismatch, "the envelope %s gives %s a shape of its own, and %s is not of that shape", name, m.Ref, label(m.Schemas)).From(found.At()))
	}
	return mounted
}

// overrides warns when a named schema has nothing in common with the one that the route itself gives.
func (j *judge) overrides(schemas []adapter.Schema, named, own *shape.Shape, route *shape.Route) {
	if named == nil || own == nil || named.At().File != route.At.File || named.At().Pin != route.At.Pin {
		return // another file's account of the route, such as its source code, is no contradiction
	}
	places := map[shape.Place]bool{}
	for _, a := range own.Objects() {
		for _, f := range a.Fields {
			if !adapter.Outside(eventmap.Keys(f.Name)) {
				places[f.At] = true
			}
		}
	}
	if len(places) > 0 && !slices.ContainsFunc(named.Objects(), func(a *shape.Alt) bool {
		return slices.ContainsFunc(a.Fields, func(f shape.Field) bool { return places[f.At] })
	}) {
		j.report(schemas[0].At, "", finding.New(finding.RootDiffers, "%s has a schema of its own here, and the claims are judged against %s instead", route, label(schemas)).
			From(own.At()).Fix("remove this line, unless upstream's route is wrong"))
	}
}

// root resolves a declaration, or one side of a route.
func (j *judge) root(r adapter.Root, request bool) (*shape.Shape, error) {
	if j.surface.Pin == "" {
		return j.Contract.Roots[r.Name], nil
	}
	want, isRoute := shape.ParseRoute(r.Name)
	if !isRoute {
		return j.Sources.Root(r.Pin, r.Name)
	}
	route, err := j.Sources.Route(r.Pin, want)
	if err != nil {
		return nil, err
	}
	s := route.Request
	if !request {
		s, _ = route.Reply(j.surface.Map.Stream)
	}
	if s == nil {
		return nil, finding.New(finding.RootAbsent, "%s declares no schema for this side with stream: %s", route, j.surface.Map.Stream).From(route.At)
	}
	return s, nil
}
