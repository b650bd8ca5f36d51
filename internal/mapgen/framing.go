package mapgen

import (
	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file adds to a root what travels beside the JSON: the parameters in a request's path,
// and the name of an event.

// addPathParameters gives the requests a field for each parameter of the route that the definition binds.
// Upstream may have other names for them, so they go by their order.
func (j *judge) addPathParameters(side *Side, route *shape.Route) {
	bound := j.surface.Surface.Request.PathParameters()
	if len(bound) == 0 || route == nil || side.Shape == nil {
		return
	}
	declared := route.CallerParts().Path
	parameters := side.Shape.Parameters().Copy()

	for i, name := range eventmap.NewTemplate(j.surface.Route.Claimed.Path).Names() {
		if _, isBound := bound[name]; !isBound {
			continue
		}
		field := shape.Field{At: route.At}
		if i < len(declared) {
			field = declared[i]
		}
		if field.Shape == nil {
			field.Shape = shape.Plain(shape.String, field.At)
		}
		field.Name = eventmap.PathPrefix + name
		field.Required = true
		parameters.Fields = append(parameters.Fields, field)
	}
	side.Shape = shape.WithParameters(side.Shape.Body(), parameters)
}

// putInEnvelope makes the frames whole events, if the surface's are. Some specs declare them so already,
// and tie each name to its data. Any other root is the data alone, beside a name that may be any text.
func (s *Side) putInEnvelope(surface *eventmap.Surface) {
	if s.Shape == nil || !surface.HasEnvelope() || shape.IsEnvelope(s.Shape, surface.Stream) {
		return
	}
	data := *s
	s.data = &data

	isBinary := surface.Stream == eventmap.EventStream
	if isBinary {
		if events := shape.AsEvents(s.Shape); events != nil {
			s.Shape = events
			return
		}
	}

	at := s.Shape.At()
	envelope := &shape.Alt{Type: shape.Object, At: at, Fields: []shape.Field{
		{Name: eventmap.EventKey, Shape: shape.Plain(shape.String, at), At: at},
		{Name: eventmap.DataKey, Shape: data.Shape, At: at, Required: true},
	}}
	if isBinary {
		mark := shape.Field{Name: eventmap.ExceptionKey, Shape: shape.Plain(shape.Boolean, at), At: at}
		envelope.Fields = append(envelope.Fields, mark)
	}
	s.Shape = shape.Of(envelope)
	s.mounts = []eventmap.Path{eventmap.Keys(eventmap.DataKey)}
}

// AsDeclared is the side without an envelope that only the definition has put around it.
func (s *Side) AsDeclared() *Side {
	if s == nil || s.data == nil {
		return s
	}
	return s.data
}
