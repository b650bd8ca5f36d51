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

// resolveSides finds the roots of the surface: the shapes of its requests and of
// its frames. Each is the schema that the definition names, or else the route's own.
func (j *judge) resolveSides() {
	s := j.surface
	s.RequestRoute, s.FrameRoute = j.judgeRoutes()
	s.Map.Stream = StreamKind(s.Stream, s.FrameRoute)
	s.Map.SSE.Envelope = s.SSEEnvelope

	request := j.requestSide(s.RequestRoute)
	frames := j.frameSide(s.FrameRoute)

	namesRequest := s.Surface.Request != nil || s.Code.Request != nil || s.Links != nil
	usesWholeRequest := s.Unbound() && s.HasRequestRoot()
	if namesRequest || usesWholeRequest {
		s.Request = j.ifUsable(request)
	} else {
		s.unnamedRequest = func() *Side { return quietlyUsable(request) }
	}
	if s.HasFrameRoot() {
		s.Frames = j.ifUsable(frames)
	}
	if s.HTTPError != nil {
		s.Errors = j.ifUsable(j.errorSide(cmp.Or(s.RequestRoute, s.FrameRoute)))
	}
}

// requestSide resolves the requests. The route may be nil. The side's shape is nil
// if nothing gives it one.
func (j *judge) requestSide(route *shape.Route) *Side {
	side := &Side{Request: true, Writes: j.Definition.Role != eventmap.Server}
	j.resolveRoot(side, j.surface.RequestSchema, route)
	j.addPathParameters(side, route)
	side.Label += side.direction()
	return side
}

// frameSide is [judge.requestSide] for the frames.
func (j *judge) frameSide(route *shape.Route) *Side {
	side := j.newFrameSide()
	if route == nil || j.checkStream(route) {
		j.resolveRoot(side, j.surface.EventSchema, route)
	}
	side.Label += side.direction()
	side.putInEnvelope(j.surface.Map)
	return side
}

func (j *judge) newFrameSide() *Side { return &Side{Writes: j.Definition.Role == eventmap.Server} }

// direction is how the side's label ends.
func (s *Side) direction() string {
	switch {
	case s.Request:
		return " requests"
	case s.Error:
		return " errors"
	}
	return " events"
}

// resolveRoot gives a side its shape and its label, from the named schemas if there
// are any, and otherwise from the route.
func (j *judge) resolveRoot(side *Side, schemas []adapter.Schema, route *shape.Route) {
	switch {
	case schemas != nil:
		side.Shape = j.resolveSchemas(side, schemas, nil)
		side.Label = schemaLabel(schemas)
		if route != nil {
			j.warnIfRouteDiffers(side, schemas, route)
		}
	case route != nil:
		side.Shape = j.routeShape(route, side)
		side.Label = route.String()
		if side.Shape == nil {
			// On an object with no known fields, every claim needs an exception.
			side.Shape = unknownObject(route.At, "the route has no schema")
			side.Unknown = true
		}
	}
}

// routeShape is what a route declares for one side, or nil if it declares nothing.
func (j *judge) routeShape(route *shape.Route, side *Side) *shape.Shape {
	switch {
	case side.Request:
		return route.Request
	case side.Error && route.LoadErrors == nil:
		return nil
	case side.Error:
		return route.LoadErrors()
	}
	reply, _ := route.Reply(j.surface.Map.Stream)
	return reply
}

// unknownObject is an object of which no field is known, for the given reason.
func unknownObject(at shape.Place, why string) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.Object, At: at, Open: true, Why: why})
}

// ifUsable returns the side if claims can be judged against it, and otherwise nil.
func (j *judge) ifUsable(side *Side) *Side {
	if side.Shape == nil {
		j.rootFailed = true // the reason was reported when it was resolved
		return nil
	}
	if fault := side.Shape.Fault(); fault != nil {
		j.report(j.surface.At, "", *fault)
		j.rootFailed = true
		return nil
	}
	return side
}

// quietlyUsable is [judge.ifUsable] for a side that no claim rests on, so that its faults are no findings.
func quietlyUsable(side *Side) *Side {
	if side.Shape == nil || side.Shape.Fault() != nil {
		return nil
	}
	return side
}

// schemaLabel names schemas for a message. It shortens "api.json#/$defs/Event" to
// "Event", and names an envelope by its first payload.
func schemaLabel(schemas []adapter.Schema) string {
	var names []string
	for _, schema := range schemas {
		_, fragment, _ := strings.Cut(schema.Name, "#")
		switch {
		case schema.Mounts != nil:
			names = append(names, schemaLabel(schema.Mounts[0].Schemas))
		case fragment != "":
			names = append(names, fragment[strings.LastIndex(fragment, "/")+1:])
		default:
			names = append(names, schema.Name)
		}
	}
	return strings.Join(names, " and ")
}

// resolveSchemas returns the union of some schemas, each with its payloads mounted.
// The prefix is the path at which they are themselves mounted, if they are. If any
// part fails, it reports why and returns nil.
func (j *judge) resolveSchemas(side *Side, schemas []adapter.Schema, prefix eventmap.Path) *shape.Shape {
	var members []*shape.Shape
	for _, schema := range schemas {
		members = append(members, j.resolveSchema(side, schema, prefix))
	}
	if len(members) == 0 || slices.Contains(members, nil) {
		return nil
	}
	return shape.Union(members...)
}

// resolveSchema is [judge.resolveSchemas] for one member of the union.
func (j *judge) resolveSchema(side *Side, schema adapter.Schema, prefix eventmap.Path) *shape.Shape {
	if schema.Pin != j.surface.Pin {
		side.borrowed = true
	}
	root, err := j.loadRoot(schema.Root, side)
	for _, f := range finding.Of(err, finding.SourceUnreadable) {
		j.report(schema.At, "", f)
	}

	// The payloads are resolved even if the envelope failed, to report their faults too.
	for _, mount := range schema.Mounts {
		path := slices.Concat(prefix, mount.Path)
		side.mounts = append(side.mounts, path)
		payload := j.resolveSchemas(side, mount.Schemas, path)
		root = j.mountPayload(root, schema.Name, mount, payload)
	}
	return root
}

// mountPayload returns the envelope of the given name with the payload in it. It returns
// nil if either has failed, or after reporting that the two do not go together.
func (j *judge) mountPayload(
	envelope *shape.Shape, name string, mount adapter.Mount, payload *shape.Shape,
) *shape.Shape {
	if envelope == nil || payload == nil {
		return nil
	}
	found := shape.Lookup(envelope, mount.Path)
	mounted := shape.Mount(envelope, mount.Path, payload)

	switch {
	case !found.Declared():
		hint, near := undeclaredHint(envelope, found)
		f := finding.New(finding.FieldAbsent, "the envelope %s declares no field %q", name, mount.Path)
		j.report(mount.At, mount.Path.String(), f.From(near).Fix("%s", hint))
	case mounted == nil:
		f := finding.New(finding.TypeMismatch,
			"the envelope %s gives %s a shape of its own, and %s is not of that shape",
			name, mount.Path, schemaLabel(mount.Schemas))
		j.report(mount.At, mount.Path.String(), f.From(found.At()))
	}
	return mounted
}

// loadRoot resolves a root's name. It is that of a declaration, or of a route, which
// stands for what the route declares for the given side.
func (j *judge) loadRoot(root adapter.Root, side *Side) (*shape.Shape, error) {
	if j.Definition.IsCanonical() {
		return j.Contract.Roots[root.Name], nil
	}
	want, isRoute := shape.ParseRoute(root.Name)
	if !isRoute {
		return j.Sources.Root(root.Pin, root.Name)
	}

	route, err := j.Sources.Route(root.Pin, want)
	if err != nil {
		return nil, err
	}
	declared := j.routeShape(&route, side)
	if declared == nil {
		f := finding.New(finding.RootAbsent,
			"%s declares no schema for this side with stream: %s", route, j.surface.Map.Stream)
		return nil, f.From(route.At)
	}
	return declared, nil
}

// warnIfRouteDiffers warns when the schema that a definition names has no field in
// common with the one that the route itself gives. It is then likely the wrong schema.
func (j *judge) warnIfRouteDiffers(side *Side, schemas []adapter.Schema, route *shape.Route) {
	own := j.routeShape(route, side)
	if side.Shape == nil || own == nil {
		return
	}
	// Another file's account of the route, such as its source code, is no contradiction.
	if !sameFile(side.Shape.At(), route.At) {
		return
	}
	ownFields := bodyFieldPlaces(own)
	if len(ownFields) == 0 || hasFieldAt(side.Shape, ownFields) {
		return
	}

	f := finding.New(finding.RootDiffers,
		"%s has a schema of its own here, and the claims are judged against %s instead", route, schemaLabel(schemas))
	j.report(schemas[0].At, "", f.From(own.At()).Fix("remove this line, unless upstream's route is wrong"))
}

func sameFile(a, b shape.Place) bool {
	return a.Pin == b.Pin && a.File == b.File
}

// bodyFieldPlaces is where the top-level fields of a shape are declared, leaving out
// headers and query parameters.
func bodyFieldPlaces(s *shape.Shape) map[shape.Place]bool {
	places := map[shape.Place]bool{}
	for _, variant := range s.Objects() {
		for _, field := range variant.Fields {
			if !adapter.OutsideBody(eventmap.Keys(field.Name)) {
				places[field.At] = true
			}
		}
	}
	return places
}

// hasFieldAt reports whether a top-level field of s is declared at one of the places.
func hasFieldAt(s *shape.Shape, places map[shape.Place]bool) bool {
	for _, variant := range s.Objects() {
		for _, field := range variant.Fields {
			if places[field.At] {
				return true
			}
		}
	}
	return false
}
