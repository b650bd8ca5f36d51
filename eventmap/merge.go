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
	held   map[mergeKey]*partial
	opened int        // how many events have been held
	kinds  []*Binding // those that have opened one

	// given has the binding that opened each event which is out. A later part adds no second
	// event, unless it is from that binding: some servers use one id for all their calls.
	given map[mergeKey]*Binding
}

// mergeKey is the same for the parts of one event.
type mergeKey struct {
	eventType string
	value     string // as JSON; empty where all the run's events of the type are one
}

// partial is an event so far.
type partial struct {
	mergeKey
	opener  *Binding
	number  int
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
	return mergeKey{eventType: b.Type, value: jsonText(payload[b.Merge.By])}, true
}

// add takes a part. Its values replace earlier ones, unless they say nothing.
func (m *merger) add(key mergeKey, b *Binding, payload map[string]any) {
	if m.held[key] == nil {
		m.open(key, b, payload)
		return
	}

	whole := m.held[key].payload
	for name, v := range payload {
		isEmpty := isBlank(v) || isEmptyContainer(v)
		if !isEmpty || whole[name] == nil {
			whole[name] = v
		}
	}
}

func (m *merger) open(key mergeKey, b *Binding, payload map[string]any) {
	if opener := m.given[key]; opener != nil && opener != b {
		return
	}
	if m.held == nil {
		m.held = map[mergeKey]*partial{}
		m.given = map[mergeKey]*Binding{}
	}
	if !slices.Contains(m.kinds, b) {
		m.kinds = append(m.kinds, b)
	}
	m.opened++
	m.held[key] = &partial{mergeKey: key, opener: b, number: m.opened, payload: payload}
}

// inOrder lists the held events in the order of their first parts.
func (m *merger) inOrder() []*partial {
	held := make([]*partial, 0, len(m.held))
	for _, p := range m.held {
		held = append(held, p)
	}
	slices.SortFunc(held, func(a, b *partial) int { return a.number - b.number })
	return held
}

// release removes and returns the events that pass a test.
func (m *merger) release(isWhole func(*partial) bool) []*partial {
	released := slices.DeleteFunc(m.inOrder(), func(p *partial) bool { return !isWhole(p) })
	for _, p := range released {
		m.remove(p)
	}
	return released
}

// releaseNamedBy removes and returns the events that one of another type speaks of, as a result does of its call.
func (m *merger) releaseNamedBy(eventType string, payload map[string]any) []*partial {
	var released []*partial
	for _, b := range m.kinds {
		if b.Merge.By == "" || b.Type == eventType {
			continue
		}
		key, _ := keyOf(b, payload) // without one, it finds nothing
		if p := m.held[key]; p != nil {
			m.remove(p)
			released = append(released, p)
		}
	}
	return released
}

func (m *merger) remove(p *partial) {
	delete(m.held, p.mergeKey)
	if p.opener.Merge.By != "" {
		m.given[p.mergeKey] = p.opener
	}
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
