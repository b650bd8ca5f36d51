package eventmap

import "slices"

// A field may be bound inside a key of a payload, as error.code is inside error. The contract then
// lists both names. Within this package such a payload is flat, as in {"error.code": 7}, so that
// each field has one key. It is nested as it leaves a decoder, and flattened as it enters an encoder.

// PayloadPath returns where a bound field is in an event's payload.
func (c *Codec) PayloadPath(eventType, name string) Path {
	if !c.nests {
		return Keys(name)
	}
	return c.contract.payloadPath(eventType, name)
}

func (c Contract) payloadPath(eventType, name string) Path {
	if path := FieldPath(name); len(path) > 1 && c.Events[eventType][path[0].Key] != "" {
		return path
	}
	return Keys(name) // any dot is a part of the key
}

// hasNestedFields reports whether any of the bindings has a field inside a key of its payload.
func (c *Codec) hasNestedFields() bool {
	return slices.ContainsFunc(c.surface.Bindings(), func(b *Binding) bool {
		isNested := func(f Field) bool { return len(c.contract.payloadPath(b.Type, f.Name)) > 1 }
		return slices.ContainsFunc(b.Fields, isNested)
	})
}

// deliver gives a decoded event its nested payload, and holds it to the contract's limits.
func (c *Codec) deliver(event Event, idIsMadeUp bool) (Event, error) {
	if c.nests {
		nested := map[string]any{}
		for _, name := range sortedKeys(event.Payload) {
			if _, err := c.PayloadPath(event.Type, name).Put(nested, event.Payload[name]); err != nil {
				return event, err
			}
		}
		event.Payload = nested
	}

	limits := c.limits.Events[event.Type]
	if limits == nil {
		return event, nil
	}
	addNulls(limits, map[string]any{"payload": event.Payload})
	checked := event
	if idIsMadeUp {
		checked.RunID = ""
	}
	return event, c.limits.checkEvent(checked)
}

// FlatPayload returns a payload with each of a binding's nested fields under its own name. What else
// is in the objects around them stays where it is.
func (c *Codec) FlatPayload(b *Binding, payload map[string]any) map[string]any {
	if !c.nests {
		return payload
	}
	flat, err := asObject(payload, "a payload")
	if err != nil {
		return payload
	}
	for _, f := range b.Fields {
		path := c.PayloadPath(b.Type, f.Name)
		if len(path) == 1 {
			continue
		}
		if v := path.take(flat); v != nil {
			flat[f.Name] = v
		}
		if isEmptyContainer(flat[path[0].Key]) {
			delete(flat, path[0].Key)
		}
	}
	return flat
}
