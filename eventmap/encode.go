package eventmap

import (
	"cmp"
	"io"
	"slices"
	"strings"
)

// Encoder writes canonical events as a wire stream. It reads each frame back
// before it writes it, so what it cannot carry exactly is refused. After a
// refusal the run is as it was, and can still be ended with another event.
//
// Where the surface has spans, it also writes the frames that open and close them.
type Encoder struct {
	codec  *Codec
	output io.Writer
	emit   func(frame any) error // writes a frame to output, or collects it for EncodeEvents

	last       *Event     // the latest event that was accepted
	held       *heldEvent // a late event that waits to share the terminal event's frame
	nextNumber int64      // of the next frame that carries one

	spans   *SpanWriter       // nil until an event is accepted
	history History           // what a reader has had
	merged  map[mergeKey]bool // the keys of the events so far whose bindings merge
}

// NewEncoder returns an encoder that writes the surface's kind of stream to w, with one Write for each frame.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	e := &Encoder{codec: c, output: w}
	e.emit = e.writeFrame
	return e
}

// Encode writes one event, with the first of its bindings that carries it exactly.
// The events of a run must have the same RunID, and each a Sequence one more than the last.
func (e *Encoder) Encode(event Event) error {
	event, err := e.codec.knownEvent(event)
	if err != nil {
		return err
	}
	if err := cmp.Or(e.checkOrder(event), e.codec.checkPayload(event)); err != nil {
		return err
	}

	err = e.encodeWithAnyBinding(event)
	mayDropHeld := e.held != nil && e.codec.fails(event.Type) && e.codec.surface.Spans != nil
	if CodeOf(err) == "" || !mayDropHeld {
		return err
	}

	// A failure must get out, even in a frame that has no room for the event that waits.
	held := e.held
	e.held = nil
	if err := e.encodeWithAnyBinding(event); err != nil {
		e.held = held
		return err
	}
	return nil
}

func (e *Encoder) encodeWithAnyBinding(event Event) error {
	var refusal error
	for _, b := range e.codec.surface.Events {
		if b.Type != event.Type {
			continue
		}
		flat := event
		flat.Payload = e.codec.FlatPayload(b, event.Payload)
		built, err := e.build(b, flat)
		if err == nil {
			return e.accept(b, &flat, built)
		}
		// A binding that fails only in its spans is the one that was meant.
		if refusal == nil || built.failsInSpans {
			refusal = withPrefix(event.Type, err)
		}
	}
	return cmp.Or(refusal, fail(CapabilityMismatch, "this surface has no %s event", event.Type))
}

// knownEvent refuses an event that the contract lacks. It returns a copy with a payload of plain JSON.
func (c *Codec) knownEvent(event Event) (Event, error) {
	payload, err := normalize(event.Payload)
	if err != nil {
		return event, err
	}
	event.Payload, _ = payload.(map[string]any) // a nil payload stays nil
	if _, known := c.contract.Events[event.Type]; !known {
		return event, fail(InvalidRequest, "%s is no canonical event", shortJSON(event.Type))
	}
	return event, nil
}

// checkOrder refuses an event that cannot come next in the run.
func (e *Encoder) checkOrder(event Event) error {
	if event.RunID == "" || event.Sequence < 0 {
		return fail(InvalidRequest, "an event needs a run_id, and a sequence from 0")
	}
	last := e.last
	if last == nil {
		return nil
	}
	switch {
	case event.RunID != last.RunID:
		return fail(ForeignRunID, "the event is of the run %s, in a stream of %s",
			shortJSON(event.RunID), shortJSON(last.RunID))
	case e.codec.Terminal(last.Type):
		return fail(EventAfterTerminal, "%s comes after %s", event.Type, last.Type)
	case event.Sequence != last.Sequence+1:
		return fail(SequenceGap, "sequence goes from %d to %d", last.Sequence, event.Sequence)
	}
	return nil
}

// checkPayload refuses a payload that is wrong on any surface.
func (c *Codec) checkPayload(event Event) error {
	payloadTypes := c.contract.Events[event.Type]
	for _, key := range sortedKeys(event.Payload) {
		if payloadTypes[key] == "" && !slices.Contains(c.contract.Open, event.Type) {
			return fail(InvalidRequest, "%s has no payload key %s", event.Type, shortJSON(key))
		}
	}
	for _, name := range sortedKeys(payloadTypes) {
		v := c.PayloadPath(event.Type, name).first(event.Payload)
		if want := payloadTypes[name]; v != nil && !hasType(v, want) {
			return fail(InvalidRequest, "%s of %s must be %s, not %s", name, event.Type, want, TypeOf(v))
		}
	}
	return c.limits.checkEvent(event)
}

// accept makes an event part of the run, and sends its frames unless they must wait.
func (e *Encoder) accept(b *Binding, event *Event, built builtEvent) error {
	if built.mustWait {
		e.held = &heldEvent{Event: *event, binding: b}
	}
	for _, frame := range built.frames {
		if err := e.emit(frame); err != nil {
			return err
		}
	}
	e.nextNumber = built.nextNumber
	e.spans = built.spans
	e.last = event
	e.history.add(b, event.Payload)
	if key, isPart := keyOf(b, event.Payload); isPart {
		if e.merged == nil {
			e.merged = map[mergeKey]bool{}
		}
		e.merged[key] = true
	}
	return nil
}

func (e *Encoder) writeFrame(frame any) error {
	text, err := e.codec.surface.Spell(frame)
	if err != nil {
		return err
	}
	if e.output == nil {
		return fail(InvalidRequest, "the stream is nil")
	}
	_, err = io.WriteString(e.output, text)
	return err
}

// Spell gives a frame as it stands in the surface's stream.
func (s *Surface) Spell(frame any) (string, error) {
	if s.Stream == EventStream {
		return asMessage(frame)
	}
	if s.Stream == SSE && s.SSE.Envelope {
		return s.outOfEnvelope(frame)
	}
	data, err := marshal(frame)
	if s.Stream == SSE {
		return s.SSE.eventLine(frame) + sseDataPrefix + string(data) + "\n\n", err
	}
	return string(data) + "\n", err
}

// Trailer is what follows the last frame of a whole stream. Most surfaces have none.
func (s *Surface) Trailer() string {
	if s.Stream == SSE && s.SSE.Done {
		return sseDataPrefix + sseDone + "\n\n"
	}
	return ""
}

// eventLine returns the event: line for a frame, or nothing if the frame has no name that fits on a line.
func (s SSEStyle) eventLine(frame any) string {
	name, _ := s.Event.first(frame).(string)
	if name == "" || strings.ContainsAny(name, "\r\n") {
		return ""
	}
	return "event: " + name + "\n"
}

// Close ends the stream, but not the writer. With no terminal event it is [StreamTruncated].
func (e *Encoder) Close() error {
	if e.last == nil || !e.codec.Terminal(e.last.Type) {
		return fail(StreamTruncated, "the events end with no terminal one")
	}
	trailer := e.codec.surface.Trailer()
	if trailer == "" || e.output == nil {
		return nil
	}

	_, err := io.WriteString(e.output, trailer)
	e.output = nil // so that a second Close writes nothing
	return err
}

// EncodeEvents encodes a whole run into a list of frames. The events are any value
// that marshals to a JSON array of them, such as a []Event.
func (c *Codec) EncodeEvents(events any) ([]any, error) {
	list, err := asList(events, "the events")
	if err != nil {
		return nil, err
	}

	var frames []any
	collect := func(frame any) error {
		frames = append(frames, frame)
		return nil
	}
	encoder := &Encoder{codec: c, emit: collect}
	for _, item := range list {
		event, err := ParseEvent(item)
		if err != nil {
			return nil, err
		}
		if err := encoder.Encode(event); err != nil {
			return nil, err
		}
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	return frames, nil
}
