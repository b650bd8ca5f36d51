package eventmap

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
)

// builtEvent is the frames for an event. They have been read back, and found to carry it.
type builtEvent struct {
	frames []any

	// These are as they will be after those frames.
	spans      *SpanWriter
	nextNumber int64

	// mustWait is set, with no frames, for a late event whose frame is also the terminal
	// event's. It goes out in that event's frame.
	mustWait bool

	failsInSpans bool // beside an error: the binding could carry the event, but not at this point of the run
}

// heldEvent is an event that waits, and the binding that carries it.
type heldEvent struct {
	Event
	binding *Binding
}

// build makes the frames for an event with one of its bindings, or says why that binding will not do.
func (e *Encoder) build(b *Binding, event Event) (builtEvent, error) {
	e.history.startFrame()
	if e.history.blocks(b) {
		return builtEvent{}, fail(CapabilityMismatch, "a reader would skip it, after the events before it")
	}
	if key, isPart := keyOf(b, event.Payload); isPart && e.merged[key] {
		return builtEvent{}, fail(CapabilityMismatch, "a reader would take it for a part of an earlier one")
	}
	frame, err := b.draft(map[string]any{}, event.Payload)
	if err != nil {
		return builtEvent{}, err
	}

	built := builtEvent{nextNumber: e.nextNumber, spans: e.trialSpans(event.RunID)}
	standIns := e.codec.standInsOf(b)
	check := readBack{
		codec:    e.codec,
		history:  &e.history,
		missing:  []Event{e.codec.withoutKeys(b, event)},
		standIns: standIns,
	}
	if e.held == nil && e.codec.Late(event.Type) {
		// The copy has all that a when could test for, and takes no place in a span.
		alone, _ := normalize(frame) // it came from JSON
		err := e.codec.addMarkers(SpanFrame{Binding: b, Frame: alone}, event.RunID, built.nextNumber)
		if e.codec.effectOf(alone).ends {
			built.mustWait = true
			check.mayEndEarly = true
			return built, cmp.Or(err, b.fillRequired(alone), check.run(alone, b))
		}
	}

	if err := e.addFrames(&built, b, frame, event.RunID); err != nil {
		return builtEvent{failsInSpans: e.codec.surface.Spans != nil}, err
	}
	if e.held != nil && e.codec.Terminal(event.Type) {
		if err := e.held.addTo(frame, standIns); err != nil {
			return builtEvent{}, err
		}
		check.missing = append(check.missing, e.held.Event)
	}
	return built, check.run(frame, b)
}

// trialSpans gives a writer to try an event on. A writer is spoilt by an error, and a refused event must leave
// the run as it was. So the encoder's own is never written to: [Encoder.accept] puts this one in its place.
func (e *Encoder) trialSpans(runID string) *SpanWriter {
	if e.spans == nil {
		return e.codec.NewSpanWriter(runID)
	}
	return e.spans.clone()
}

// addFrames puts a binding's frame in its spans, and completes it and those that come before it.
func (e *Encoder) addFrames(built *builtEvent, b *Binding, frame any, runID string) error {
	drafts, err := built.spans.Write(b, frame)
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		if err := e.codec.complete(draft, runID, built.nextNumber); err != nil {
			return err
		}
		if draft.Binding.Sequence {
			built.nextNumber++
		}
		built.frames = append(built.frames, draft.Frame)
	}
	return e.codec.checkSpanFrames(slices.DeleteFunc(drafts, func(draft SpanFrame) bool { return draft.Binding == b }))
}

// standInsOf lists the constants of a terminal binding that stand in for a late event, in case none comes.
// In the first format none does.
func (c *Codec) standInsOf(b *Binding) []Constant {
	if c.isFirstFormat || !c.Terminal(b.Type) {
		return nil
	}
	return b.Set
}

// addTo writes the event into the terminal event's frame, in place of any constants that stand in for it.
func (h *heldEvent) addTo(frame any, standIns []Constant) error {
	for _, constant := range standIns {
		isGiven := func(f Field) bool { return h.Payload[f.Name] != nil && slices.Equal(f.Path, constant.Path) }
		if slices.ContainsFunc(h.binding.Fields, isGiven) || slices.Equal(h.binding.Total, constant.Path) {
			constant.Path.clear(frame)
		}
	}
	if _, err := h.binding.draft(frame, h.Payload); err != nil {
		return err
	}
	return h.binding.fillRequired(frame)
}

// checkSpanFrames reads back the frames that no event stands for. A reader may get events from them,
// as it gets a whole tool call from the frame that closes its pieces. But they must not end the run.
func (c *Codec) checkSpanFrames(frames []SpanFrame) error {
	for _, written := range frames {
		if b := written.Binding; !b.Selects(written.Frame) {
			const format = "the span %s needs %s, which no event so far has given"
			return fail(CapabilityMismatch, format, b.Type, b.describe())
		}
		effect := c.effectOf(written.Frame)
		if effect.err != nil {
			return withPrefix("the span "+written.Binding.Type, effect.err)
		}
		if effect.ends {
			return fail(CapabilityMismatch, "it would close the span %s, which ends the run", written.Binding.Type)
		}
	}
	return nil
}

// withoutKeys leaves out of an event the fields that only say which span it is in. On the wire, a writer's
// own count takes their place.
func (c *Codec) withoutKeys(b *Binding, event Event) Event {
	for _, f := range b.Fields {
		if c.surface.Renumbers(f.Path) {
			event.Payload = maps.Clone(event.Payload)
			delete(event.Payload, f.Name)
		}
	}
	return event
}

// Renumbers reports whether a path is the key of a span that a writer counts.
func (s *Surface) Renumbers(path Path) bool {
	return slices.ContainsFunc(s.Spans, func(span *Span) bool { return span.Numbered && slices.Equal(span.Key, path) })
}

// draft returns a frame with a flat payload in it, and the values that make the binding select it.
func (b *Binding) draft(frame any, payload map[string]any) (any, error) {
	if b.Payload != nil && payload != nil {
		if _, err := b.Payload.Put(frame, payload); err != nil {
			return nil, err
		}
		payload = nil
	}
	frame, err := b.write(frame, payload)
	if err != nil {
		return nil, err
	}
	for _, condition := range b.When {
		needsValue := len(condition.Is) > 0 && !condition.Holds(nil)
		if !needsValue {
			continue
		}
		frame, err = condition.Path.putIfAbsent(frame, condition.Is[0])
		if err != nil {
			return nil, err
		}
	}
	if b.Total == nil {
		return frame, nil
	}
	return b.Total.Put(frame, sumOfIntegers(payload))
}

func sumOfIntegers(payload map[string]any) json.Number {
	sum := new(big.Int)
	for _, v := range payload {
		if n, isInteger := asInt64(v); isInteger {
			sum.Add(sum, big.NewInt(n))
		}
	}
	return json.Number(sum.String())
}

// RunIDPath returns where a binding's frames have the run's id, or nil if they have none.
func (s *Surface) RunIDPath(b *Binding) Path {
	switch {
	case b.RunIDAt != nil:
		return b.RunIDAt
	case b.RunID && s.RunID != nil:
		return s.RunID.Path
	}
	return nil
}

// addMarkers gives a frame the run's id and its own number, where it has a place for them.
func (c *Codec) addMarkers(draft SpanFrame, runID string, number int64) error {
	b := draft.Binding
	if path := c.surface.RunIDPath(b); path != nil {
		if _, err := path.putIfAbsent(draft.Frame, runID); err != nil {
			return err
		}
	}
	if b.Sequence && c.surface.Sequence != nil {
		if _, err := c.surface.Sequence.Path.putIfAbsent(draft.Frame, number); err != nil {
			return err
		}
	}
	return nil
}

// complete adds a frame's markers, and checks that it then has what upstream requires.
func (c *Codec) complete(draft SpanFrame, runID string, number int64) error {
	b := draft.Binding
	if err := c.addMarkers(draft, runID, number); err != nil {
		return err
	}
	if err := b.fillRequired(draft.Frame); err != nil {
		return err
	}
	for _, w := range b.Fills {
		if !w.isMetIn(draft.Frame) {
			return fail(InvalidRequest, "upstream requires %s in %s, and no event so far in its spans has given it",
				w.Path, b.describeFrame())
		}
	}
	return nil
}
