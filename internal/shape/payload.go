package shape

import (
	"slices"

	"evidence/eventmap"
)

// This file finds the events inside an envelope, for [Events].

// maxRepeatedEvents bounds how often the same events are listed again in other envelopes.
// In a grammar of expressions every variant holds all the others, and the list would grow
// with the cube of their number. Past the bound, no variant counts as an envelope.
const maxRepeatedEvents = 10_000

// repeatedEvents counts the events of each payload that an earlier one has too.
func repeatedEvents(payloads []payload) int {
	count := 0
	seen := map[*Event]bool{}
	for _, p := range payloads {
		if p.events == nil {
			continue
		}
		list := &p.events[0] // payloads of one shape share their list
		if seen[list] {
			count += len(p.events)
		}
		seen[list] = true
	}
	return count
}

// payload is the field in which an envelope carries its events. It has no events if the
// variant is no envelope.
type payload struct {
	field  Field
	events []Event // shared, and never changed
}

// wrappedIn returns the payload's events as whole frames.
func (p payload) wrappedIn(envelope *Alt) []Event {
	wrapped := slices.Clone(p.events)
	for i := range wrapped {
		event := &wrapped[i]
		event.Tags = slices.Clone(event.Tags)
		for j, tag := range event.Tags {
			event.Tags[j].Path = slices.Concat(eventmap.Keys(p.field.Name), tag.Path)
		}
		field := p.field
		field.Shape = event.Shape
		event.Shape = Of(envelope.With(field))
	}
	return wrapped
}

// payloadOf finds the required field that splits into the most events. A tie goes to
// the first name in the alphabet, so that the order of upstream's fields does not matter.
func (s splitter) payloadOf(envelope *Alt, depth int) payload {
	var best payload
	if depth == 0 {
		return best
	}
	for _, field := range envelope.Fields {
		if !field.Required {
			continue
		}
		inside := s.eventsInside(field.Shape, depth-1)
		if inside == nil || !s.mayBePayload(envelope, field) {
			continue
		}
		winsTie := len(inside) == len(best.events) && field.Name < best.field.Name
		if len(inside) > len(best.events) || winsTie {
			best = payload{field: field, events: inside}
		}
	}
	return best
}

// eventsInside splits the value of a field. It returns nil unless a tag tells events apart there.
func (s splitter) eventsInside(value *Shape, depth int) []Event {
	value = objectSource(value)
	key := payloadKey{shape: value.Identity(), depth: depth}
	if known, ok := s.payloads[key]; ok {
		return known
	}
	events := s.split(value.Objects(), nil, depth)
	if len(events) < 2 || !slices.ContainsFunc(events, Event.hasTags) {
		events = nil
	}
	s.payloads[key] = events
	return events
}

// objectSource is the part of s that has all its objects: Node, for Node | string | null.
// Each such union has an identity of its own, so only this part shows that two are alike.
func objectSource(s *Shape) *Shape {
	// These bounds keep the search short, and end it on a cycle.
	const maxSteps, maxMembers = 16, 8

	lacksObjects := func(member *Shape) bool { return len(member.Objects()) == 0 }
	for range maxSteps {
		switch {
		case s == nil:
			return nil
		case s.kind == kindRef:
			s = s.referent()
		case s.kind == kindUnion && len(s.members) <= maxMembers:
			holders := slices.DeleteFunc(slices.Clone(s.members), lacksObjects)
			if len(holders) != 1 {
				return s
			}
			s = holders[0]
		default:
			return s
		}
	}
	return s
}
