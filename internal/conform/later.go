package conform

import (
	"slices"

	"evidence/eventmap"
)

// laterFaults finds what breaks the rules of a run after its first fault, where an
// [eventmap.Run] stops. Say a baseline accepts a frame whose text is a number. Without
// this, nothing would notice if that capture then lost its last frame.
//
// It keeps the rules apart, so that a frame which breaks one is still held to the others.
type laterFaults struct {
	*Checker
	markers []*marker
	history eventmap.History
	ended   bool
}

// marker follows the run id or the sequence number alone, with a codec that reads nothing else.
type marker struct {
	codec *eventmap.Codec
	run   *eventmap.Run
}

func (c *Checker) newLaterFaults() (*laterFaults, error) {
	later := &laterFaults{Checker: c}
	whole := c.surface.Map
	parts := []*eventmap.Surface{
		{Stream: whole.Stream, RunID: whole.RunID, Events: runIDBindings(whole)},
		{Stream: whole.Stream, Sequence: whole.Sequence},
	}
	for _, part := range parts {
		m := *c.eventMap
		m.Canonical.Terminal = nil // so that no frame comes too late for a marker
		m.Canonical.Limits = eventmap.Limits{}
		m.Surfaces = map[string]*eventmap.Surface{c.surface.Name: part}
		codec, err := m.Codec(c.surface.Name)
		if err != nil {
			return nil, err
		}
		later.markers = append(later.markers, &marker{codec: codec, run: codec.NewRun()})
	}
	return later, nil
}

// runIDBindings gives the bindings whose frames have the run's id at a path of their own, with only what finds it.
func runIDBindings(surface *eventmap.Surface) (bindings []*eventmap.Binding) {
	for _, b := range surface.Events {
		if b.RunIDAt != nil {
			bindings = append(bindings, &eventmap.Binding{Type: b.Type, When: b.When, RunIDAt: b.RunIDAt})
		}
	}
	return bindings
}

// push returns every fault of the next frame.
func (l *laterFaults) push(data []byte) []error {
	frame, err := eventmap.ParseJSON(data)
	if err != nil {
		return nil // the check of the frame's shape reports it
	}

	var faults []error
	for _, m := range l.markers {
		faults = append(faults, m.push(data))
	}
	events, err := l.eventsOf(frame)
	faults = append(faults, err, l.checkOrder(events))
	return slices.DeleteFunc(faults, func(err error) bool { return err == nil })
}

// push starts again from a frame that it refuses.
func (m *marker) push(data []byte) error {
	_, fault := m.run.Push(data)
	if fault == nil {
		return nil
	}
	m.run = m.codec.NewRun()
	if _, err := m.run.Push(data); err != nil {
		m.run = m.codec.NewRun()
	}
	return fault
}

// eventsOf names the events that a frame fires or, if it cannot be decoded, those that it is meant to.
func (l *laterFaults) eventsOf(frame any) ([]string, error) {
	var events []string
	err := l.history.Fire(l.codec, frame, func(b *eventmap.Binding, _ map[string]any) {
		events = append(events, b.Type)
	})
	if err == nil {
		return events, nil
	}
	for _, b := range l.surface.Map.Events {
		if b.When != nil && b.Selects(frame) {
			events = append(events, b.Type)
		}
	}
	return events, err
}

func (l *laterFaults) checkOrder(events []string) error {
	endedEarlier := l.ended
	l.ended = l.ended || slices.ContainsFunc(events, l.codec.Terminal)
	for _, event := range events {
		mayFollow := l.codec.Terminal(event) || l.codec.Late(event)
		if endedEarlier && !mayFollow {
			message := event + " comes after the terminal event"
			return &eventmap.Error{Code: eventmap.EventAfterTerminal, Message: message}
		}
	}
	return nil
}

// end refuses a stream that has had no terminal event.
func (l *laterFaults) end() error {
	if l.ended {
		return nil
	}
	_, err := l.codec.NewRun().End()
	return err
}
