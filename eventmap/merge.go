package eventmap

import "slices"

// merger holds the events that come in parts, until each is whole. With Merge.By set to id:
//
//	tool_call   {"id":"a", "name":"read", "arguments":{}}   is held
//	tool_call   {"id":"a", "arguments":{"file":"x"}}        is added to it
//	tool_result {"id":"a"}                                  lets it go, as one event, just before the result
//
// So an event is whole once another type of event has the same value under that key, or the run ends.
type merger struct {
	held  []*partial
	given map[mergeKey]bool // a part that comes after its event is out adds no second event
}

// mergeKey is the same for the parts of one event.
type mergeKey struct {
	eventType string
	value     string // as JSON; empty where all the run's events of the type are one
}

// partial is an event so far.
type partial struct {
	mergeKey
	by      string
	payload map[string]any
}

// keyOf reports false for a payload that is no part of anything: its binding does
// not merge, or it lacks the key.
func keyOf(b *Binding, payload map[string]any) (mergeKey, bool) {
	switch {
	case b.Merge == nil:
		return mergeKey{}, false
	case b.Merge.By == "":
		return mergeKey{eventType: b.Type}, true
	case isBlank(payload[b.Merge.By]):
		return mergeKey{}, false
	}
	value, _ := marshal(payload[b.Merge.By]) // it came from JSON
	return mergeKey{eventType: b.Type, value: string(value)}, true
}

// add takes a part. Its values replace earlier ones, unless they say nothing.
func (m *merger) add(key mergeKey, by string, payload map[string]any) {
	if m.given[key] {
		return
	}
	i := slices.IndexFunc(m.held, func(p *partial) bool { return p.mergeKey == key })
	if i < 0 {
		m.held = append(m.held, &partial{mergeKey: key, by: by, payload: payload})
		return
	}

	whole := m.held[i].payload
	for name, v := range payload {
		saysNothing := isBlank(v) || isEmptyContainer(v)
		if !saysNothing || whole[name] == nil {
			whole[name] = v
		}
	}
}

// release removes and returns the events that pass a test, in the order of their first parts.
func (m *merger) release(isWhole func(*partial) bool) []*partial {
	var released []*partial
	m.held = slices.DeleteFunc(m.held, func(p *partial) bool {
		if !isWhole(p) {
			return false
		}
		released = append(released, p)
		return true
	})

	for _, p := range released {
		if p.by != "" {
			m.markGiven(p.mergeKey)
		}
	}
	return released
}

func (m *merger) markGiven(key mergeKey) {
	if m.given == nil {
		m.given = map[mergeKey]bool{}
	}
	m.given[key] = true
}

// isNamedBy reports whether an event of another type speaks of this one, as a result does of its call.
func (p *partial) isNamedBy(eventType string, payload map[string]any) bool {
	return p.by != "" && eventType != p.eventType && Equal(p.payload[p.by], payload[p.by])
}

// awaitsLatePart reports whether an event may yet be added to after the run's terminal
// frame: it is of a late type, and lacks a field that one of its bindings has.
func (c *Codec) awaitsLatePart(p *partial) bool {
	if !c.Late(p.eventType) {
		return false
	}
	isLacking := func(f Field) bool { return p.payload[f.Name] == nil }
	return slices.ContainsFunc(c.surface.Events, func(b *Binding) bool {
		return b.Type == p.eventType && b.Merge != nil && slices.ContainsFunc(b.Fields, isLacking)
	})
}
