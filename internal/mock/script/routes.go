package script

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

const cancelRoute = "cancel"

// Document is the reply of one of the surface's other routes, such as that of its models. The name is "" for
// the route that starts a run whose events come from another. It is about the run with the given id.
func (s *Script) Document(route string, runID any) *Reply {
	f := &filler{script: s, words: usualWords, keepsToSure: true, fillsLists: route != cancelRoute && route != ""}
	if route == cancelRoute {
		f.words = slices.Concat([]any{"cancelled", "canceled"}, usualWords)
		f.echoes = []eventmap.Path{eventmap.Keys("status")}
	}

	of := s.surface.JSONReply(route)
	var body any
	place := shape.Lookup(of, eventmap.Keys(s.runKey()))
	switch {
	case of == nil && f.fillsLists:
		body = map[string]any{}
	case of == nil, !f.fillsLists && place.Declared() && isValid(place.Shape, runID):
		body = map[string]any{s.runKey(): runID}
	}
	if of != nil {
		body = f.complete(of, body)
	}
	reply := s.Stream.newReply([]any{body})
	reply.IsDocument = true
	return reply
}

// runKey is where a document about a run has its id. Frames may have at run.id what it has at id.
func (s *Script) runKey() string {
	if wire := s.surface.Map.RunID; wire != nil {
		return keyOf(wire.Path)
	}
	return "id"
}
