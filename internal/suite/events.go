package suite

import (
	"errors"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/conform"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

const (
	runID      = "run_sample"
	otherRunID = "run_other"
)

// invalid says how a value fails its shape, leaving aside what the definition excepts, or "".
func (s *Suite) invalid(by *sampler, of *shape.Shape, v any) string {
	for _, d := range by.validator.Faults(of, v) {
		if !conform.Excused(s.result.Definition, s.surface, d) && (len(d.Path) == 0 || d.Kind != conform.Forbidden || !adapter.Outside(d.Path)) {
			return fmt.Sprintf("%s (%s)", d, d.Upstream)
		}
	}
	return ""
}

// ends reports whether a binding's sample frame ends a run.
func (s *Suite) ends(binding int) bool {
	frames, err := s.stream(part{binding: binding})
	if err == nil {
		_, err = s.codec.DecodeFrames(frames)
	}
	return err == nil
}

// find is the first binding that passes a test, or -1.
func (s *Suite) find(test func(i int, b *eventmap.Binding) bool) int {
	for i, b := range s.surface.Map.Events {
		if test(i, b) {
			return i
		}
	}
	return -1
}

func capabilities(events []string) []string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = "event." + event
	}
	return names
}

func (s *Suite) eventCases() {
	op := map[bool]string{false: DecodeEvents, true: EncodeEvents}[s.server]
	if !s.needs("events", op, capabilities(s.contract.Terminal)...) {
		return
	}
	last := part{binding: -1}
	for _, terminal := range slices.Backward(s.contract.Terminal) {
		if i := s.find(func(_ int, b *eventmap.Binding) bool { return b.Type == terminal }); i >= 0 {
			last.binding = i
		}
	}
	whole := func(p part) []part {
		if s.ends(p.binding) {
			return []part{p}
		}
		return []part{p, last}
	}
	for _, event := range s.contract.Events {
		name, n := "event "+event, 0
		if s.server && slices.Contains(s.surface.Map.Unsupported, event) {
			s.refusal(name+", which the surface cannot carry", op, []eventmap.Event{{RunID: runID, Type: event, Payload: map[string]any{}}}, eventmap.CapabilityMismatch)
		} else if s.needs(name, op, "event."+event) {
			for i, b := range s.surface.Map.Events {
				if b.Type == event {
					if n++; n > 1 {
						name = fmt.Sprintf("event %s, binding %d", event, n)
					}
					s.runCase(name, whole(part{binding: i})...)
				}
			}
		}
	}
	if i := s.find(func(i int, _ *eventmap.Binding) bool {
		_, err := s.frame(part{binding: i, large: true}, 0)
		return err == nil
	}); i >= 0 {
		s.runCase("a large integer keeps its digits", whole(part{binding: i, large: true})...)
	}
	var open []int
	for i, b := range s.surface.Map.Events {
		if b.When == nil && !s.codec.Terminal(b.Type) {
			open = append(open, i)
		}
	}
	if len(open) > 1 && !s.server {
		// Where they belong to different variants, no valid frame has them all, and there is no such case.
		if _, err := s.frame(part{binding: open[0], with: open[1:]}, 0); err == nil {
			s.runCase("several events in one frame", part{binding: open[0], with: open[1:]}, last)
		}
	}
	if i := s.find(func(i int, b *eventmap.Binding) bool { return slices.Contains(s.contract.Late, b.Type) && !s.ends(i) }); i >= 0 && !s.server {
		s.runCase(s.surface.Map.Events[i].Type+" after the terminal frame comes before the terminal event", last, part{binding: i})
	}
	s.refusal("events that are null", op, nil, eventmap.InvalidRequest)
	s.refusal("events that are not a list", op, map[string]any{}, eventmap.InvalidRequest)
	s.refusal("events that are not objects", op, []any{"sample"}, eventmap.InvalidRequest)
	s.refusal("no events at all", op, []any{}, eventmap.StreamTruncated)
	s.orderCases(op, last)
}

// orderCases are the refusals that need an event in the middle of a run.
func (s *Suite) orderCases(op string, last part) {
	middles := slices.DeleteFunc(slices.Clone(s.contract.Events), func(event string) bool {
		return s.codec.Terminal(event) || slices.Contains(s.contract.Late, event)
	})
	for _, c := range []struct {
		name, capability string
		code             eventmap.Code
		parts            func(middle part) []part
		spoil            func(events []eventmap.Event) []eventmap.Event // the same fault, for a server to refuse
	}{
		{"no terminal event", "", eventmap.StreamTruncated, func(m part) []part { return []part{m} },
			func(e []eventmap.Event) []eventmap.Event { return e[:1] }},
		{"an event after the terminal one", "", eventmap.EventAfterTerminal, func(m part) []part { return []part{last, m} },
			func(e []eventmap.Event) []eventmap.Event {
				after := e[0]
				after.Sequence = int64(len(e))
				return append(e, after)
			}},
		{"a sequence gap", mapgen.KindSequence, eventmap.SequenceGap, func(m part) []part { return []part{m, {binding: m.binding, gap: true}, last} },
			func(e []eventmap.Event) []eventmap.Event { e[len(e)-1].Sequence++; return e }},
		{"a foreign run id", mapgen.KindRunID, eventmap.ForeignRunID, func(m part) []part { return []part{m, {binding: m.binding, foreign: true}, last} },
			func(e []eventmap.Event) []eventmap.Event { e[len(e)-1].RunID = otherRunID; return e }},
	} {
		if !s.needs(c.name, op, capabilities(middles)...) || !s.server && c.capability != "" && !s.needs(c.name, op, c.capability) {
			continue
		}
		carries := func(b *eventmap.Binding) bool {
			return s.server || c.capability == "" || c.capability == mapgen.KindRunID && b.RunID || c.capability == mapgen.KindSequence && b.Sequence
		}
		middle := part{binding: s.find(func(i int, b *eventmap.Binding) bool {
			return slices.Contains(middles, b.Type) && carries(b) && !s.ends(i)
		})}
		if middle.binding < 0 && c.capability != "" {
			middle.binding = s.find(func(_ int, b *eventmap.Binding) bool { return carries(b) })
		}
		if middle.binding < 0 {
			s.unbuilt(c.name, errors.New("no bound frame can show it"))
			continue
		}
		var input any
		var err error
		if s.server {
			var events []eventmap.Event
			if _, events, err = s.run(middle, last); err == nil {
				input = c.spoil(events)
			}
		} else {
			input, err = s.stream(c.parts(middle)...)
		}
		if err != nil {
			s.unbuilt(c.name, err)
		} else {
			s.refusal(c.name, op, input, c.code)
		}
	}
}

// run is a sample stream with its canonical events.
func (s *Suite) run(parts ...part) (frames []any, events []eventmap.Event, err error) {
	if frames, err = s.stream(parts...); err == nil {
		events, err = s.codec.DecodeFrames(frames)
	}
	for i := range events {
		events[i].RunID = runID
	}
	return frames, events, err
}

func (s *Suite) runCase(name string, parts ...part) {
	frames, events, err := s.run(parts...)
	if err != nil {
		s.unbuilt(name, err)
		return
	}
	// Where the first frame has no run id, the decoder chooses one.
	fixedID := s.surface.Map.Events[parts[0].binding].RunID
	if !s.server {
		s.Cases = append(s.Cases, Case{Name: name, Op: DecodeEvents, Input: frames, Output: events,
			check: func(output any) string { return sameEvents(output, events, fixedID) }})
		return
	}
	s.Cases = append(s.Cases, Case{Name: name, Op: EncodeEvents, Input: events, Output: frames, check: func(output any) string {
		list, _ := output.([]any)
		for i, frame := range list {
			if fault := s.invalid(&s.frames, s.surface.Frames.Shape, frame); fault != "" {
				return fmt.Sprintf("frame %d: %s", i, fault)
			}
		}
		got, err := s.codec.DecodeFrames(output)
		if err != nil {
			return "its frames cannot be decoded: " + err.Error()
		}
		return sameEvents(got, events, fixedID)
	}})
}

// sameEvents compares events, taking a null or empty value as no value.
func sameEvents(output any, want []eventmap.Event, fixedID bool) string {
	output, _ = eventmap.Path{}.Put(nil, output) // as JSON would carry it
	list, _ := output.([]any)
	if len(list) != len(want) {
		return differs(output, want)
	}
	id := ""
	for i, item := range list {
		got, err := eventmap.ParseEvent(item)
		if err != nil {
			return err.Error()
		}
		expected := want[i]
		if id == "" {
			id = got.RunID
		}
		if !fixedID && id != "" {
			expected.RunID = id
		}
		if eventmap.Carries(got.Payload, expected.Payload) && eventmap.Carries(expected.Payload, got.Payload) {
			expected.Payload = got.Payload
		}
		if fault := differs(got, expected); fault != "" {
			return fmt.Sprintf("event %d: %s", i, fault)
		}
	}
	return ""
}
