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

	built := builtEvent{nextNumber: e.nextNumber, spans: cmp.Or(e.spans, e.codec.NewSpanWriter(event.RunID)).clone()}
	check := readBack{codec: e.codec, history: &e.history, missing: []Event{e.codec.withoutKeys(b, event)}}
	if e.held == nil && e.codec.Late(event.Type) {
		check.mayEndEarly = true
		built.mustWait, _ = e.codec.wouldEnd(frame)
	}
	if built.mustWait {
		return built, cmp.Or(b.fillRequired(frame), check.run(frame, b))
	}

	drafts, err := built.spans.Write(b, frame)
	if err != nil {
		return builtEvent{}, err
	}
	for _, draft := range drafts {
		if err := e.codec.complete(draft, event.RunID, built.nextNumber); err != nil {
			return builtEvent{}, err
		}
		if draft.Binding.Sequence {
			built.nextNumber++
		}
		built.frames = append(built.frames, draft.Frame)
	}
	if err := e.codec.checkSpanFrames(drafts[:len(drafts)-1]); err != nil {
		return builtEvent{}, err
	}

	if e.held != nil && e.codec.Terminal(event.Type) {
		if err := e.held.addTo(frame); err != nil {
			return builtEvent{}, err
		}
		check.missing = append(check.missing, e.held.Event)
	}
	return built, check.run(frame, b)
}

func (h *heldEvent) addTo(frame any) error {
	if _, err := h.binding.draft(frame, h.Payload); err != nil {
		return err
	}
	return h.binding.fillRequired(frame)
}

// wouldEnd reports whether a frame fires a terminal binding.
func (c *Codec) wouldEnd(frame any) (ends bool, err error) {
	err = c.Fire(frame, func(b *Binding, _ map[string]any) { ends = ends || c.Terminal(b.Type) })
	return ends, err
}

// checkSpanFrames reads back the frames that no event stands for. A reader may get events from them,
// as it gets a whole tool call from the frame that closes its pieces. But they must not end the run.
func (c *Codec) checkSpanFrames(frames []SpanFrame) error {
	for _, written := range frames {
		if b := written.Binding; !b.Selects(written.Frame) {
			return fail(CapabilityMismatch, "the span %s needs %s, which no event so far has given", b.Type, b.describe())
		}
		ends, err := c.wouldEnd(written.Frame)
		if err != nil {
			return withPrefix("the span "+written.Binding.Type, err)
		}
		if ends {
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

// complete gives a frame the run's id and its own number, and checks that it has what upstream requires.
func (c *Codec) complete(draft SpanFrame, runID string, number int64) error {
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

	if err := b.fillRequired(draft.Frame); err != nil {
		return err
	}
	for _, w := range b.Fills {
		if !w.isMetIn(draft.Frame) {
			return fail(InvalidRequest, "upstream requires %s in the frame with %s, and no event so far has given it",
				w.Path, b.describe())
		}
	}
	return nil
}
