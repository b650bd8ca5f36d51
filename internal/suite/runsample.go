package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/shape"
)

// runSample is one run in its two forms.
type runSample struct {
	frames []any
	events []eventmap.Event

	// idOnWire is set if the first frame carries the run's id. If it does not, a decoder chooses one.
	idOnWire bool
	madeUpID string // the one that the map's own decoder chooses

	// allowsDefaults is set where a value is missing. An adapter may then put one of its own in its
	// place, and may give or skip an event that is left with nothing to say.
	allowsDefaults bool
}

// sampleRun makes the planned frames, and decodes them with the map.
//
// A client is given those frames, so they are in their spans. A server is given the events, so there
// the frames of spans are left out until the map has encoded those events again.
func (s *Suite) sampleRun(plans ...framePlan) (runSample, error) {
	if s.isServer && s.surface.Map.Spans != nil {
		run, err := s.decoded(s.bareFrames(s.withOpeners(plans)...))
		if err == nil {
			run.frames, err = s.codec.EncodeEvents(run.events)
		}
		return run, err
	}

	run, err := s.decoded(s.sampleFrames(plans...))
	if err != nil {
		return run, err
	}
	return run, s.checkOrder(run.frames, run.events)
}

func (s *Suite) decoded(frames []any, err error) (runSample, error) {
	if err != nil {
		return runSample{}, err
	}
	decoder := s.codec.NewRun()
	events, err := decoder.DecodeFrames(frames)
	if err != nil {
		return runSample{}, err
	}

	// Where the wire has no id the codec makes one up, which would be noise in a printed case.
	for i := range events {
		events[i].RunID = s.runID
	}
	return runSample{frames: frames, events: events, idOnWire: decoder.ID == s.runID, madeUpID: decoder.ID}, nil
}

// addRunCase asks the adapter to turn one form of a sample run into the other.
func (s *Suite) addRunCase(name string, plans ...framePlan) {
	run, err := s.sampleRun(plans...)
	if err != nil {
		s.addUnbuilt(name, err)
		return
	}
	s.add(s.runCase(name, run))
}

func (s *Suite) runCase(name string, run runSample) Case {
	if s.isServer {
		check := func(output any) error { return s.checkEncodedFrames(output, run) }
		return Case{Name: name, Op: EncodeEvents, Input: run.events, Output: run.frames, check: check}
	}
	check := func(output any) error { return s.checkEvents(output, run) }
	c := Case{Name: name, Op: DecodeEvents, Input: run.frames, Output: run.events, check: check}
	c.freeRunID = !run.idOnWire
	return c
}

// checkEncodedFrames accepts any frames from a server that are valid upstream, keep their spans, and
// decode to the run's events.
func (s *Suite) checkEncodedFrames(output any, want runSample) error {
	frames, _ := output.([]any)
	for i, frame := range frames {
		if err := s.validateFrame(frame); err != nil {
			return fmt.Errorf("frame %d: %w", i, err)
		}
	}
	if err := s.checkOrder(frames, want.events); err != nil {
		return err
	}

	events, err := s.codec.DecodeFrames(output)
	if err != nil {
		return fmt.Errorf("its frames cannot be decoded: %w", err)
	}
	if s.surface.Map.Spans == nil {
		return s.checkEvents(events, want)
	}

	// The frames of spans give events of their own, so it is the map's frames that say what a reader should get.
	expected, err := s.decoded(want.frames, nil)
	if err != nil {
		return err
	}
	isFree := func(eventType string) bool {
		return hasEvent(expected.events, eventType) && !hasEvent(want.events, eventType)
	}
	events = s.withoutOwnPieces(events, isFree)
	want.events = s.withoutOwnPieces(expected.events, isFree)
	return s.checkEvents(events, want)
}

func hasEvent(events []eventmap.Event, eventType string) bool {
	return slices.ContainsFunc(events, func(event eventmap.Event) bool { return event.Type == eventType })
}

// withoutOwnPieces leaves out what is a server's own choice: the numbers of its spans, and the pieces into which
// it cuts an event that it was given whole. That those add up is a matter of order.
func (s *Suite) withoutOwnPieces(events []eventmap.Event, isFree func(eventType string) bool) (kept []eventmap.Event) {
	for _, event := range events {
		keys := s.renumberedFields(event.Type)
		if keys != nil && isFree(event.Type) {
			continue
		}
		event.Sequence = int64(len(kept))
		event.Payload = maps.Clone(event.Payload)
		for _, key := range keys {
			delete(event.Payload, key)
		}
		kept = append(kept, event)
	}
	return kept
}

// renumberedFields names the fields of an event that only say which span it is a piece of.
func (s *Suite) renumberedFields(eventType string) (names []string) {
	for _, b := range s.surface.Map.Events {
		for _, field := range b.Fields {
			if b.Type == eventType && s.surface.Map.Renumbers(field.Path) {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// checkEvents compares a list of events with a run's. A null or empty value
// in a payload counts as no value.
func (s *Suite) checkEvents(output any, run runSample) error {
	output = shape.DeepCopy(output)
	list, _ := output.([]any)
	var events []eventmap.Event
	for i, item := range list {
		event, err := s.parseEvent(item)
		if err != nil {
			return fmt.Errorf("event %d: %w", i, err)
		}
		events = append(events, event)
	}
	wanted := run.events
	if run.allowsDefaults {
		events = s.withoutEmpty(events)
		wanted = s.withoutEmpty(wanted)
	}
	if len(events) != len(wanted) {
		return checkSame(output, run.events)
	}

	if err := s.checkChosenID(events[0].RunID, run); err != nil {
		return err
	}
	for i, got := range events {
		want := wanted[i]
		if !run.idOnWire {
			// Any id will do, as long as every event has the same one.
			want.RunID = cmp.Or(events[0].RunID, want.RunID)
		}
		if s.carries(got, want) && (run.allowsDefaults || s.carries(want, got)) {
			want.Payload = got.Payload
		}
		if err := checkSame(got, want); err != nil {
			return fmt.Errorf("event %d: %w", i, err)
		}
	}
	return nil
}

// checkChosenID holds to the contract an id that a client has chosen itself. A client on
// eventmap gets one from there, unless its caller, which the suite does not test, gives one.
func (s *Suite) checkChosenID(id string, run runSample) error {
	if run.idOnWire || s.isServer || id == run.madeUpID {
		return nil
	}
	if faults := (shape.Judge{}).Validate(s.contract.RunID(), id).Faults(); len(faults) > 0 {
		return fmt.Errorf("its run_id breaks the canonical contract: %s", faults[0])
	}
	return nil
}

// withoutEmpty drops the events that say nothing, short of ending the run. The others close up.
func (s *Suite) withoutEmpty(events []eventmap.Event) (kept []eventmap.Event) {
	empty := []any{nil, "", false, json.Number("0"), []any{}, map[string]any{}}
	says := func(value any) bool { return !eventmap.Contains(empty, value) }
	for i, event := range events {
		if s.codec.Terminal(event.Type) || slices.ContainsFunc(slices.Collect(maps.Values(event.Payload)), says) {
			event.Sequence -= int64(i - len(kept))
			kept = append(kept, event)
		}
	}
	return kept
}

// parseEvent reads an adapter's event. Besides the usual four keys, it may have those that the contract declares.
func (s *Suite) parseEvent(value any) (eventmap.Event, error) {
	object, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		declared := shape.Lookup(s.contract.Roots[adapter.EventRoot], eventmap.Keys(key))
		if slices.Contains(adapter.EventKeys, key) || !declared.Declared() {
			continue
		}
		if faults := (shape.Judge{}).Validate(declared.Shape, object[key]).Faults(); len(faults) > 0 {
			return eventmap.Event{}, fmt.Errorf("its %s breaks the canonical contract: %s", key, faults[0])
		}
		value = shape.WithoutKey(value, key)
	}
	return eventmap.ParseEvent(value)
}

// carries reports whether an event has each value of another that is neither null nor "", in nested fields too.
func (s *Suite) carries(event, of eventmap.Event) bool {
	payload := event.Payload
	other := of.Payload
	for _, b := range s.surface.Map.Bindings() {
		if b.Type == of.Type {
			payload = s.codec.FlatPayload(b, payload)
			other = s.codec.FlatPayload(b, other)
		}
	}
	return eventmap.Carries(payload, other)
}
