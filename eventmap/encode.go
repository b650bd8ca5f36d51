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
type Encoder struct {
	codec  *Codec
	output io.Writer
	emit   func(frame any) error // writes a frame to output, or collects it for EncodeEvents

	last          *Event // the latest event that was accepted
	held          *Event // a late event that waits to share the terminal event's frame
	framesEmitted int64

	history history           // what a reader has had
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
	payload, err := normalize(event.Payload)
	if err != nil {
		return err
	}
	event.Payload, _ = payload.(map[string]any) // a nil payload stays nil
	if err := e.check(event); err != nil {
		return err
	}

	var firstRefusal error
	for _, b := range e.codec.surface.Events {
		if b.Type != event.Type {
			continue
		}
		built, err := e.buildFrame(b, event)
		if err == nil {
			return e.accept(b, &event, built)
		}
		firstRefusal = cmp.Or(firstRefusal, withPrefix(event.Type, err))
	}
	if firstRefusal != nil {
		return firstRefusal
	}
	return fail(CapabilityMismatch, "this surface has no %s event", event.Type)
}

// check refuses an event that is wrong on any surface.
func (e *Encoder) check(event Event) error {
	payloadTypes, known := e.codec.contract.Events[event.Type]
	if !known {
		return fail(InvalidRequest, "%s is no canonical event", shortJSON(event.Type))
	}
	if event.RunID == "" || event.Sequence < 0 {
		return fail(InvalidRequest, "an event needs a run_id, and a sequence from 0")
	}
	if err := e.checkOrder(event); err != nil {
		return err
	}
	return checkPayload(event, payloadTypes)
}

// checkOrder refuses an event that cannot come next in the run.
func (e *Encoder) checkOrder(event Event) error {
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

func checkPayload(event Event, payloadTypes map[string]string) error {
	for _, key := range sortedKeys(event.Payload) {
		want := payloadTypes[key]
		if want == "" {
			return fail(InvalidRequest, "%s has no payload key %s", event.Type, shortJSON(key))
		}
		if v := event.Payload[key]; v != nil && !hasType(v, want) {
			return fail(InvalidRequest, "%s of %s must be %s, not %s", key, event.Type, want, TypeOf(v))
		}
	}
	return nil
}

// builtFrame is a frame that has been read back, and found to carry its event.
type builtFrame struct {
	frame any

	// endsRunEarly is set if the event is a late one whose frame is also the terminal
	// event's. The event must then wait, and go out in that event's frame.
	endsRunEarly bool
}

// buildFrame makes the frame for an event with one of its bindings, or says why that binding will not do.
func (e *Encoder) buildFrame(b *Binding, event Event) (builtFrame, error) {
	e.history.startFrame()
	if e.history.blocks(b) {
		return builtFrame{}, fail(CapabilityMismatch, "a reader would skip it, after the events before it")
	}
	if key, isPart := keyOf(b, event.Payload); isPart && e.merged[key] {
		return builtFrame{}, fail(CapabilityMismatch, "a reader would take it for a part of an earlier one")
	}

	frame, err := e.addEvent(map[string]any{}, b, event)
	if err != nil {
		return builtFrame{}, err
	}
	check := readBack{
		codec:       e.codec,
		history:     &e.history,
		missing:     []Event{event},
		mayEndEarly: e.held == nil && e.codec.Late(event.Type),
	}

	if e.held != nil && e.codec.Terminal(event.Type) {
		frame, err = e.addEvent(frame, e.codec.firstBinding(e.held.Type), *e.held)
		if err != nil {
			return builtFrame{}, err
		}
		check.missing = append(check.missing, *e.held)
	}

	if err := check.run(frame, b); err != nil {
		return builtFrame{}, err
	}
	return builtFrame{frame: frame, endsRunEarly: check.endsEarly}, nil
}

// firstBinding returns the first binding of an event type that is known to have one.
func (c *Codec) firstBinding(eventType string) *Binding {
	i := slices.IndexFunc(c.surface.Events, func(b *Binding) bool { return b.Type == eventType })
	return c.surface.Events[i]
}

// addEvent returns the frame with an event in it: its payload, the values that make
// the binding select the frame, and the run's id and the frame's number.
func (e *Encoder) addEvent(frame any, b *Binding, event Event) (any, error) {
	frame, err := b.write(frame, event.Payload)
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

	surface := e.codec.surface
	if b.RunID && surface.RunID != nil {
		frame, err = surface.RunID.Path.putIfAbsent(frame, event.RunID)
		if err != nil {
			return nil, err
		}
	}
	if b.Sequence && surface.Sequence != nil {
		frame, err = surface.Sequence.Path.putIfAbsent(frame, e.framesEmitted)
		if err != nil {
			return nil, err
		}
	}
	return frame, b.fillRequired(frame)
}

// accept makes an event part of the run, and sends its frame unless that must wait.
func (e *Encoder) accept(b *Binding, event *Event, built builtFrame) error {
	if built.endsRunEarly {
		e.held = event
	} else {
		if err := e.emit(built.frame); err != nil {
			return err
		}
		e.framesEmitted++
	}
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
	text, err := e.codec.surface.spell(frame)
	if err != nil {
		return err
	}
	if e.output == nil {
		return fail(InvalidRequest, "the stream is nil")
	}
	_, err = io.WriteString(e.output, text)
	return err
}

// spell gives a frame as it stands in the surface's stream.
func (s *Surface) spell(frame any) (string, error) {
	if s.Stream == SSE && s.SSE.Envelope {
		return s.outOfEnvelope(frame)
	}
	data, err := marshal(frame)
	if s.Stream == SSE {
		return s.SSE.eventLine(frame) + sseDataPrefix + string(data) + "\n\n", err
	}
	return string(data) + "\n", err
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
	surface := e.codec.surface
	endsWithDone := surface.Stream == SSE && surface.SSE.Done
	if !endsWithDone || e.output == nil {
		return nil
	}

	_, err := io.WriteString(e.output, sseDataPrefix+sseDone+"\n\n")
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
