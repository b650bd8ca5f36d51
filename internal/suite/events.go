package suite

import (
	"fmt"
	"slices"

	"evidence/eventmap"
)

// eventOp is what the adapter does with events: a client decodes them, and a server encodes them.
func (s *Suite) eventOp() string {
	if s.isServer {
		return EncodeEvents
	}
	return DecodeEvents
}

// eventCapabilities names the capability that a map has when it binds each of the events.
func eventCapabilities(events ...string) []string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = "event." + event
	}
	return names
}

// addEventCases adds the cases about streams. Each is a whole run, so there are
// none unless the map binds an event that ends one.
func (s *Suite) addEventCases() {
	terminal, ok := s.terminalFrame()
	if !ok {
		s.addSkipped("events", s.eventOp(), eventCapabilities(s.contract.Terminal...)...)
		return
	}

	for _, event := range s.contract.Events {
		s.addCasesForEvent(event, terminal)
	}
	s.addLargeIntegerCase(terminal)
	if !s.isServer {
		s.addSharedFrameCase(terminal)
		s.addLateEventCase(terminal)
		s.addRunRuleCases(terminal)
		s.addSharedConnectionCases(terminal)
	}
	s.addMalformedEventCases()
	s.addOrderCases(terminal)
	s.addWholeRunCase(terminal)
	s.addUnknownEventCases(terminal)
	for i := range s.surface.Map.Events {
		s.addValueCases(i, terminal)
		s.addEmptyFieldCases(i, terminal)
	}
	if s.isServer {
		s.addEventLimitCases(terminal)
	}
}

// terminalFrame plans the frame that ends the sample runs. It is of the
// contract's first terminal event that the map binds.
func (s *Suite) terminalFrame() (framePlan, bool) {
	for _, event := range s.contract.Terminal {
		if i, ok := s.findBinding(func(_ int, b *eventmap.Binding) bool { return b.Type == event }); ok {
			return framePlan{binding: i}, true
		}
	}
	return framePlan{}, false
}

// findBinding returns the index of the first binding that passes a test.
func (s *Suite) findBinding(test func(i int, b *eventmap.Binding) bool) (index int, ok bool) {
	for i, b := range s.surface.Map.Events {
		if test(i, b) {
			return i, true
		}
	}
	return 0, false
}

// endsRun reports whether a binding's sample frame is a whole run by itself.
// That takes a trial, because the frame may fire a terminal binding as well.
func (s *Suite) endsRun(binding int) bool {
	_, err := s.decoded(s.bareFrames(framePlan{binding: binding}))
	return err == nil
}

// wholeRun is a frame, and then the terminal frame if the run needs one.
func (s *Suite) wholeRun(frame, terminal framePlan) []framePlan {
	if s.endsRun(frame.binding) {
		return []framePlan{frame}
	}
	return []framePlan{frame, terminal}
}

// addCasesForEvent adds a run for each binding of a canonical event. A server must refuse an event that has none.
func (s *Suite) addCasesForEvent(event string, terminal framePlan) {
	name := "event " + event
	if s.isServer && slices.Contains(s.surface.Map.Unsupported, event) {
		payload, _ := s.frameSampler.fill(s.contract.Holder(event), map[string]any{}, "sample").(map[string]any)
		input := []eventmap.Event{{RunID: s.runID, Type: event, Payload: payload}}
		s.addRefusal(name+", which the surface cannot carry", EncodeEvents, input, eventmap.CapabilityMismatch)
		return
	}
	if needed := eventCapabilities(event); !s.hasCapability(needed...) {
		s.addSkipped(name, s.eventOp(), needed...)
		return
	}

	for i, b := range s.surface.Map.Events {
		if b.Type == event {
			s.addRunCase(s.bindingName(i), s.wholeRun(framePlan{binding: i}, terminal)...)
		}
	}
}

// bindingName is how the names of cases call a binding, as in "event failed, binding 2".
func (s *Suite) bindingName(index int) string {
	events := s.surface.Map.Events
	count := 0
	for _, b := range events[:index+1] {
		if b.Type == events[index].Type {
			count++
		}
	}
	if count == 1 {
		return "event " + events[index].Type
	}
	return fmt.Sprintf("event %s, binding %d", events[index].Type, count)
}

// addLargeIntegerCase catches an adapter that reads every number as a float.
func (s *Suite) addLargeIntegerCase(terminal framePlan) {
	for i := range s.surface.Map.Events {
		plan := framePlan{binding: i, largeInteger: true}
		if s.canSample(plan) {
			s.addRunCase("a large integer keeps its digits", s.wholeRun(plan, terminal)...)
			return
		}
	}
}

// addSharedFrameCase catches a client that stops at the first binding which a frame fires.
func (s *Suite) addSharedFrameCase(terminal framePlan) {
	var unconditional []int
	for i, b := range s.surface.Map.Events {
		if b.When == nil && !s.codec.Terminal(b.Type) {
			unconditional = append(unconditional, i)
		}
	}
	if len(unconditional) < 2 {
		return
	}

	// Where they belong to different variants, no valid frame has them all, and there is no such case.
	plan := framePlan{binding: unconditional[0], alsoFires: unconditional[1:]}
	if s.canSample(plan) {
		s.addRunCase("several events in one frame", plan, terminal)
	}
}

// addLateEventCase catches a client that stops reading at the terminal frame,
// and so loses an event such as usage that upstream sends after it.
func (s *Suite) addLateEventCase(terminal framePlan) {
	late, ok := s.findBinding(func(i int, b *eventmap.Binding) bool {
		if !s.codec.Late(b.Type) || s.endsRun(i) {
			return false
		}
		span, _ := s.spanOf(framePlan{binding: i})
		return span == nil || span.Close == nil // any other has closed with the run
	})
	if !ok {
		return
	}
	name := s.surface.Map.Events[late].Type + " after the terminal frame comes before the terminal event"
	s.addRunCase(name, terminal, framePlan{binding: late})
}

func (s *Suite) addMalformedEventCases() {
	op := s.eventOp()
	s.addRefusal("events that are null", op, nil, eventmap.InvalidRequest)
	s.addRefusal("events that are not a list", op, map[string]any{}, eventmap.InvalidRequest)
	s.addRefusal("events that are not objects", op, []any{"sample"}, eventmap.InvalidRequest)
	s.addRefusal("no events at all", op, []any{}, eventmap.StreamTruncated)
}
