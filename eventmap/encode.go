package eventmap

import (
	"cmp"
	"io"
	"slices"
	"strings"
)

// ParseEvent checks that a value has the form of a canonical event.
func ParseEvent(v any) (Event, error) {
	object, err := as[map[string]any](v, "an event", "an object")
	if err != nil {
		return Event{}, err
	}
	var e Event
	var ok [4]bool
	e.RunID, ok[0] = object["run_id"].(string)
	e.Sequence, ok[1] = integer(object["sequence"])
	e.Type, ok[2] = object["type"].(string)
	e.Payload, ok[3] = object["payload"].(map[string]any)
	if slices.Contains(ok[:], false) || len(object) != len(ok) {
		return e, fail(InvalidRequest, "an event has a run_id, an integer sequence, a type and a payload object, and nothing else")
	}
	return e, nil
}

// Encoder writes canonical events as a wire stream. It reads each frame back
// before it writes it, so what it cannot carry exactly is refused. After a
// refusal the run is as it was, and can still be ended with another event.
type Encoder struct {
	codec  *Codec
	output io.Writer
	emit   func(frame any) error

	last   *Event
	held   *Event // a late event that shares the terminal event's frame
	frames int64
}

// NewEncoder writes the surface's kind of stream to w, one Write a frame.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	e := &Encoder{codec: c, output: w}
	e.emit = e.write
	return e
}

func (e *Encoder) write(frame any) error {
	data, err := marshal(frame)
	if err != nil {
		return err
	}
	if e.output == nil {
		return fail(InvalidRequest, "the stream is nil")
	}
	text := string(data) + "\n"
	if s := e.codec.surface; s.Stream == SSE {
		text = "data: " + text + "\n"
		if name, _ := s.SSE.Event.first(frame).(string); name != "" && !strings.ContainsAny(name, "\r\n") {
			text = "event: " + name + "\n" + text
		}
	}
	_, err = io.WriteString(e.output, text)
	return err
}

func (e *Encoder) check(event Event) (err error) {
	types, known := e.codec.contract.Events[event.Type]
	switch last := e.last; {
	case !known:
		return fail(InvalidRequest, "%s is no canonical event", brief(event.Type))
	case event.RunID == "" || event.Sequence < 0:
		return fail(InvalidRequest, "an event needs a run_id, and a sequence from 0")
	case last == nil:
	case event.RunID != last.RunID:
		return fail(ForeignRunID, "the event is of the run %s, in a stream of %s", brief(event.RunID), brief(last.RunID))
	case e.codec.Terminal(last.Type):
		return fail(EventAfterTerminal, "%s comes after %s", event.Type, last.Type)
	case event.Sequence != last.Sequence+1:
		return fail(SequenceGap, "sequence goes from %d to %d", last.Sequence, event.Sequence)
	}
	for _, key := range sortedKeys(event.Payload) {
		if v := event.Payload[key]; types[key] == "" {
			return fail(InvalidRequest, "%s has no payload key %s", event.Type, brief(key))
		} else if v != nil && !hasType(v, types[key]) {
			return fail(InvalidRequest, "%s of %s must be %s, not %s", key, event.Type, types[key], TypeOf(v))
		}
	}
	return nil
}

// Encode writes one event, with the first of its bindings that carries it exactly.
func (e *Encoder) Encode(event Event) error {
	payload, err := normal(event.Payload)
	if event.Payload, _ = payload.(map[string]any); err == nil {
		err = e.check(event)
	}
	if err != nil {
		return err
	}
	var refusal error
	for _, b := range e.codec.surface.Events {
		if b.Type != event.Type {
			continue
		}
		frame, hold, err := e.frame(b, event)
		if err != nil {
			refusal = cmp.Or(refusal, about(event.Type, err))
			continue
		}
		if hold {
			e.held = &event
		} else if err = e.emit(frame); err != nil {
			return err
		} else {
			e.frames++
		}
		e.last = &event
		return nil
	}
	return cmp.Or(refusal, fail(CapabilityMismatch, "this surface has no %s event", event.Type))
}

// frame builds an event's frame. With hold, the wire has no frame for it but the terminal one.
func (e *Encoder) frame(b *Binding, event Event) (frame any, hold bool, err error) {
	c := e.codec
	if frame, err = e.add(map[string]any{}, b, event); err != nil {
		return nil, false, err
	}
	want := []Event{event}
	if e.held != nil && c.Terminal(event.Type) {
		first := slices.IndexFunc(c.surface.Events, func(b *Binding) bool { return b.Type == e.held.Type })
		if frame, err = e.add(frame, c.surface.Events[first], *e.held); err != nil {
			return nil, false, err
		}
		want = append(want, *e.held)
	}
	var extra string
	ended := false
	err = c.Fire(frame, func(b *Binding, payload map[string]any) {
		if c.Terminal(b.Type) && ended {
			return
		}
		ended = ended || c.Terminal(b.Type)
		if i := slices.IndexFunc(want, func(w Event) bool { return w.Type == b.Type && Carries(payload, w.Payload) }); i >= 0 {
			want = slices.Delete(want, i, i+1)
		} else if c.Terminal(b.Type) && c.late(event.Type) && e.held == nil {
			hold = true
		} else {
			extra = b.Type
		}
	})
	// An event with nothing in it, such as empty text, is not missed.
	want = slices.DeleteFunc(want, func(w Event) bool { return b.When == nil && !c.Terminal(w.Type) && Carries(nil, w.Payload) })
	switch {
	case err != nil:
		return nil, false, err
	case len(want) > 0:
		return nil, false, fail(CapabilityMismatch, "its frame would not be read back as %s %s", want[0].Type, brief(want[0].Payload))
	case extra != "":
		return nil, false, fail(CapabilityMismatch, "its frame would also be read as %s", extra)
	}
	return frame, hold, nil
}

// Carries reports whether a payload has every value of another that is neither null nor "".
func Carries(payload, of map[string]any) bool {
	for key, v := range of {
		if !empty(v) && !Equal(payload[key], v) {
			return false
		}
	}
	return true
}

func (e *Encoder) add(frame any, b *Binding, event Event) (any, error) {
	frame, err := b.write(frame, event.Payload)
	put := func(p Path, v any) {
		if err == nil && v != nil && p.first(frame) == nil {
			frame, err = p.Put(frame, v)
		}
	}
	for _, c := range b.When {
		if len(c.Is) > 0 && !c.Holds(nil) {
			put(c.Path, c.Is[0])
		}
	}
	if w := e.codec.surface.RunID; w != nil && b.RunID {
		put(w.Path, event.RunID)
	}
	if w := e.codec.surface.Sequence; w != nil && b.Sequence {
		put(w.Path, e.frames)
	}
	if err != nil {
		return nil, err
	}
	return frame, b.complete(frame)
}

// Close ends the stream, but not the writer. With no terminal event it is [StreamTruncated].
func (e *Encoder) Close() error {
	if e.last == nil || !e.codec.Terminal(e.last.Type) {
		return fail(StreamTruncated, "the events end with no terminal one")
	}
	if s := e.codec.surface; s.Stream == SSE && s.SSE.Done && e.output != nil {
		_, err := io.WriteString(e.output, "data: [DONE]\n\n")
		e.output = nil
		return err
	}
	return nil
}

// EncodeEvents encodes a whole run, given as a list of events, into a list of frames.
func (c *Codec) EncodeEvents(events any) ([]any, error) {
	list, err := as[[]any](events, "the events", "a list")
	if err != nil {
		return nil, err
	}
	var frames []any
	encoder := &Encoder{codec: c, emit: func(frame any) error { frames = append(frames, frame); return nil }}
	for _, item := range list {
		event, err := ParseEvent(item)
		if err == nil {
			err = encoder.Encode(event)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	return frames, nil
}
