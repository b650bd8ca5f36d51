package adapter

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// surface binds the contract to itself, for a definition with pin: none. Every field is
// bound to the path that it already has, and every claim is placed on the given line.
// The opt-in keys are left out, unless the definition asks for them.
func (c *Contract) surface(name string, at finding.Place, optsIn bool) *Surface {
	s := &Surface{
		Name:          name,
		At:            at,
		Stream:        eventmap.JSONL,
		RequestSchema: []Schema{{Root: Root{Name: RequestRoot, At: at}}},
		EventSchema:   []Schema{{Root: Root{Name: EventRoot, At: at}}},
		RunID:         new(keyRef(at, runIDKey)),
		Sequence:      new(keyRef(at, sequenceKey)),
		Request:       &Message{At: at},
	}
	for _, field := range slices.Sorted(maps.Keys(c.Request)) {
		if path, err := eventmap.ParsePath(field); err == nil {
			bound, _ := c.lookUp(ofRequest, field)
			bound.Wires = []Ref{{Path: path, At: at}}
			s.Request.Fields = append(s.Request.Fields, bound)
		}
	}
	for _, event := range c.Events {
		s.Events = append(s.Events, c.binding(event, at, optsIn))
	}
	return s
}

// binding binds one canonical event to itself, as a definition would with
//
//	output_delta:
//	  when: {type: output_delta}
//	  set: {payload: {}}
//	  fields: {text: payload.text}
//
// The set makes sure that an event with no fields still has its payload. If the contract
// declares no payload at all, there are no keys to bind, and the payload is taken whole.
func (c *Contract) binding(event string, at finding.Place, optsIn bool) *Binding {
	binding := &Binding{
		Type: event,
		When: []Condition{{Ref: keyRef(at, typeKey), Match: eventmap.Match{Is: []any{event}}}},
		Message: Message{
			At:  at,
			Set: []Constant{{Ref: keyRef(at, payloadKey), Value: map[string]any{}}},
		},
	}
	for _, key := range slices.Sorted(maps.Keys(c.Payloads[event])) {
		if c.isOptIn(event, key) && !optsIn {
			continue
		}
		bound, _ := c.lookUp(event, key)
		bound.Wires = []Ref{keyRef(at, payloadKey, key)}
		binding.Fields = append(binding.Fields, bound)
	}
	if c.declaresNoPayload() {
		binding.Payload = new(keyRef(at, payloadKey))
	}
	return binding
}

func keyRef(at finding.Place, keys ...string) Ref {
	return Ref{Path: eventmap.Keys(keys...), At: at}
}
