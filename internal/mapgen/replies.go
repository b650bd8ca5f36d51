package mapgen

import (
	"evidence/eventmap"
	"evidence/internal/shape"
)

// JSONReply is the shape of the one JSON document that a route of the surface replies with. The name is a
// key under routes, or "" for the surface's own route. No claim rests on it. It is nil if upstream gives none.
func (s *Surface) JSONReply(name string) *shape.Shape {
	for _, claim := range s.Claims {
		if claim.Kind != KindRoute || claim.Name != name {
			continue
		}
		route := claim.Route
		if route == nil {
			route = s.borrowedRoute(claim.Wire)
		}
		if route == nil {
			return nil
		}
		if reply, _ := route.Reply(eventmap.JSON); reply != nil && reply.Fault() == nil {
			return reply
		}
	}
	return nil
}

// borrowedRoute finds a route in the pin that lends the surface its frames. It is nil if that has none.
func (s *Surface) borrowedRoute(text string) *shape.Route {
	want, _ := shape.ParseRoute(text) // a claim has spelled it
	for _, schema := range s.EventSchema {
		if schema.Pin == s.Pin {
			continue
		}
		if route, err := s.judge.Sources.Route(schema.Pin, want); err == nil {
			return &route
		}
	}
	return nil
}
