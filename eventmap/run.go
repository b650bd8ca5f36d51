package eventmap

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
)

// Run decodes the frames of one run, for a transport that delivers them one by one.
//
// Events are numbered from 0. The terminal event is held back until [Run.Finish], so
// that it is always the last, even where usage comes after it on the wire:
//
//	Push(a frame with text)           gives output_delta, numbered 0
//	Push(a frame that ends the run)   gives nothing
//	Push(a frame with usage)          gives usage, numbered 1
//	Finish()                          gives completed, numbered 2
//
// The first terminal event wins. A later one of the same type fills in what the
// first left out, and one of another type is dropped.
type Run struct {
	// ID, if set before the first frame, is the id that the frames must carry.
	// Otherwise it becomes the wire's, or one made from the first frame that gives an event.
	ID string

	// Observe, if set, is called with each binding that fires in the run, and the payload
	// that it gives. That is before parts are merged, and must not be changed.
	Observe func(b *Binding, payload map[string]any)

	codec  *Codec
	parser parser

	wireID     string // the id that frames must carry, once it is known
	idIsMadeUp bool   // ID did not come from the caller or the wire, so frames need not match it

	follows bool  // it is the run of a known request, on a shared connection
	names   []any // what its frames have at each of the codec's namingPaths, once that is known

	endingFrame any // on a shared connection, the one that gave the terminal event

	history History
	parts   merger

	sawWireSequence  bool
	lastWireSequence int64

	nextSequence int64  // the number of the next canonical event
	terminal     *Event // held back until Finish
	err          error  // the fault that stopped the run
}

// NewRun starts a run. Where other traffic shares the connection, use [Codec.Follow].
func (c *Codec) NewRun() *Run { return &Run{codec: c, names: make([]any, len(c.namingPaths))} }

// Push decodes one frame's JSON text, and returns its events, of which there may be
// none. After an error, every call returns that error.
func (r *Run) Push(data []byte) ([]Event, error) { return r.appendEvents(nil, data) }

// appendEvents is Push for a caller that has a slice to use again.
func (r *Run) appendEvents(events []Event, data []byte) ([]Event, error) {
	if r.err == nil {
		events, r.err = r.decodeFrame(events, data)
	}
	if r.err != nil {
		return nil, r.err
	}
	return events, nil
}

func (r *Run) decodeFrame(events []Event, data []byte) ([]Event, error) {
	frame, err := r.parseFrame(data)
	if err != nil {
		return nil, err
	}

	if r.codec.Shared() {
		isOwn, err := r.admit(frame)
		if !isOwn {
			return events, err
		}
	}

	// The frame that ends a run may hold other events too, so only later frames are too late.
	// On a shared connection those are the next turn's, and no fault.
	endedEarlier := r.Ended()
	isOver := endedEarlier && r.follows

	// These rules hold for every frame, whether or not a binding selects it.
	if err := r.checkRunID(frame); err != nil {
		return nil, err
	}
	if err := r.checkSequence(frame); err != nil && !isOver {
		return nil, err
	}

	var tooLate error
	earlier := len(events)
	r.history.startFrame()
	err = r.codec.Fire(frame, func(b *Binding, payload map[string]any) {
		mayFollowEnd := r.codec.Terminal(b.Type) || r.codec.Late(b.Type)
		switch {
		case r.history.blocks(b):
		case !endedEarlier || mayFollowEnd:
			if r.ID == "" {
				r.ID = madeUpID(data)
				r.idIsMadeUp = true
			}
			events = r.take(events, b, payload)
		case !isOver:
			tooLate = fail(EventAfterTerminal, "%s comes after %s", b.Type, r.terminal.Type)
		}
	})
	if r.Ended() {
		events = r.release(events, func(p *partial) bool { return !r.codec.awaitsLatePart(p) })
	}
	return events, cmp.Or(err, tooLate, r.deliver(events[earlier:]))
}

// deliver gives events the form in which they leave the run.
func (r *Run) deliver(events []Event) (err error) {
	for i := range events {
		events[i], err = r.codec.deliver(events[i], r.idIsMadeUp)
		if err != nil {
			return err
		}
	}
	return nil
}

// take makes what a binding gives part of the run, and appends the events that are then ready.
func (r *Run) take(events []Event, b *Binding, payload map[string]any) []Event {
	r.history.add(b, payload)
	if r.Observe != nil {
		r.Observe(b, payload)
	}
	if r.codec.Terminal(b.Type) {
		r.holdTerminal(b.Type, payload)
		return events
	}
	if key, isPart := keyOf(b, payload); isPart {
		r.parts.add(key, b, payload)
		return events
	}
	for _, p := range r.parts.releaseNamedBy(b.Type, payload) {
		events = r.give(events, p.eventType, p.payload)
	}
	return r.give(events, b.Type, payload)
}

// release appends those of the held events that pass a test.
func (r *Run) release(events []Event, isWhole func(*partial) bool) []Event {
	for _, p := range r.parts.release(isWhole) {
		events = r.give(events, p.eventType, p.payload)
	}
	return events
}

func (r *Run) give(events []Event, eventType string, payload map[string]any) []Event {
	event := Event{RunID: r.ID, Sequence: r.nextSequence, Type: eventType, Payload: payload}
	r.nextSequence++
	return append(events, event)
}

func (r *Run) parseFrame(data []byte) (any, error) {
	var frame any
	if err := r.parser.parse(data, &frame); err != nil {
		return nil, fail(InvalidRequest, "the frame is not JSON: %v", err)
	}
	if _, isObject := frame.(map[string]any); !isObject {
		return nil, fail(InvalidRequest, "a frame must be an object, not %s", TypeOf(frame))
	}
	return frame, nil
}

// madeUpID names a run after a frame's bytes, so that one stream always decodes to the same events.
func madeUpID(data []byte) string {
	hash := fnv.New64a()
	_, _ = hash.Write(data) // a hash never fails to write
	return fmt.Sprintf("run-%016x", hash.Sum64())
}

// holdTerminal keeps the first terminal event, and fills its blanks from later ones of its type.
func (r *Run) holdTerminal(eventType string, payload map[string]any) {
	if r.terminal == nil {
		r.terminal = &Event{RunID: r.ID, Type: eventType, Payload: payload}
		return
	}
	if eventType != r.terminal.Type {
		return
	}
	for key, v := range payload {
		if isBlank(r.terminal.Payload[key]) {
			r.terminal.Payload[key] = v
		}
	}
}

// checkRunID refuses a frame of another run. A frame that names no run passes.
func (r *Run) checkRunID(frame any) error {
	path := r.codec.runIDPath(frame)
	if path == nil {
		return nil
	}
	if r.wireID == "" && !r.idIsMadeUp {
		r.wireID = r.ID // the caller may have set one to expect
	}

	v := path.first(frame)
	if isBlank(v) {
		return nil
	}
	id, isText := v.(string)
	if !isText {
		return fail(InvalidRequest, "%s must be a string, not %s", path, TypeOf(v))
	}

	if r.wireID == "" {
		r.wireID = id
		r.ID = cmp.Or(r.ID, id) // events that are already out keep their made-up id, so the rest do too
	}
	if id != r.wireID {
		return fail(ForeignRunID, "the frame is of the run %s, in a stream of %s", shortJSON(id), shortJSON(r.wireID))
	}
	return nil
}

// runIDPath returns where a frame has the run's id, or nil if the surface has none.
func (c *Codec) runIDPath(frame any) Path {
	for _, b := range c.surface.Events {
		if b.RunIDAt != nil && b.Selects(frame) && b.RunIDAt.first(frame) != nil {
			return b.RunIDAt
		}
	}
	if c.surface.RunID == nil {
		return nil
	}
	return c.surface.RunID.Path
}

// checkSequence refuses a frame whose number is not one more than the last. The
// wire's numbers may start anywhere, and a frame with no number passes.
func (r *Run) checkSequence(frame any) error {
	wire := r.codec.surface.Sequence
	if wire == nil {
		return nil
	}
	v := wire.Path.first(frame)
	if v == nil {
		return nil
	}

	sequence, ok := asInt64(v)
	if !ok {
		return fail(InvalidRequest, "%s must be an integer of 64 bits", wire.Path)
	}
	if r.sawWireSequence && sequence != r.lastWireSequence+1 {
		return fail(SequenceGap, "%s goes from %d to %d", wire.Path, r.lastWireSequence, sequence)
	}
	r.sawWireSequence = true
	r.lastWireSequence = sequence
	return nil
}

// Ended reports whether a terminal event has come, for a transport that stays open after a run.
func (r *Run) Ended() bool { return r.terminal != nil }

// Finish returns the events that the run still holds, with the terminal one last. If there was
// no terminal event, it returns the others beside [StreamTruncated].
func (r *Run) Finish() ([]Event, error) {
	events := r.release(nil, func(*partial) bool { return true })
	if err := r.deliver(events); err != nil {
		return nil, err
	}
	terminal, err := r.End()
	if err != nil {
		return events, err
	}
	return append(events, terminal), nil
}

// End returns the terminal event, or [StreamTruncated] if there was none. It is [Run.Finish] for
// a map that merges no late event. With one that does, it refuses to drop an event that still lacks a part.
func (r *Run) End() (Event, error) {
	if r.err == nil && !r.Ended() {
		r.err = r.codec.noTerminalEvent()
	}
	if r.err != nil {
		return Event{}, r.err
	}
	if held := r.parts.inOrder(); len(held) > 0 {
		return Event{}, fail(CapabilityMismatch, "the run still holds %s; end it with Finish", held[0].eventType)
	}
	r.terminal.Sequence = r.nextSequence
	return r.codec.deliver(*r.terminal, r.idIsMadeUp)
}

// noTerminalEvent is the error for a run that never ended. The contract's first
// terminal type is the one for success. If the map does not bind it, the map is the
// likelier cause, and the message says so.
func (c *Codec) noTerminalEvent() error {
	const message = "the stream ends with no terminal event"
	terminal := c.contract.Terminal
	if len(terminal) > 0 && slices.Contains(c.surface.Unsupported, terminal[0]) {
		return fail(StreamTruncated, message+", and the map binds no %s", terminal[0])
	}
	return fail(StreamTruncated, message)
}
