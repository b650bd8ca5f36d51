package eventmap

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
)

// Run decodes the frames of one run, for a transport that delivers them one by one.
//
// Events are numbered from 0. The terminal event is held back until [Run.End], so
// that it is always the last, even where usage comes after it on the wire:
//
//	Push(a frame with text)           gives output_delta, numbered 0
//	Push(a frame that ends the run)   gives nothing
//	Push(a frame with usage)          gives usage, numbered 1
//	End()                             gives completed, numbered 2
//
// The first terminal event wins. A later one of the same type fills in what the
// first left out, and one of another type is dropped.
type Run struct {
	// ID, if set before the first frame, is the id that the frames must carry.
	// Otherwise it becomes the wire's, or one made from the first frame that gives an event.
	ID string

	codec  *Codec
	parser parser

	wireID     string // the id that frames must carry, once it is known
	idIsMadeUp bool   // ID did not come from the caller or the wire, so frames need not match it

	sawWireSequence  bool
	lastWireSequence int64

	nextSequence int64  // the number of the next canonical event
	terminal     *Event // held back until End
	err          error  // the fault that stopped the run
}

// NewRun starts a run.
func (c *Codec) NewRun() *Run { return &Run{codec: c} }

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

	// These rules hold for every frame, whether or not a binding selects it.
	if err := r.checkRunID(frame); err != nil {
		return nil, err
	}
	if err := r.checkSequence(frame); err != nil {
		return nil, err
	}

	// The frame that ends a run may hold other events too, so only later frames are too late.
	endedEarlier := r.Ended()
	var tooLate error
	err = r.codec.Fire(frame, func(b *Binding, payload map[string]any) {
		if r.ID == "" {
			r.makeUpID(data)
		}
		switch {
		case r.codec.Terminal(b.Type):
			r.holdTerminal(b.Type, payload)
		case endedEarlier && !r.codec.isLate(b.Type):
			tooLate = fail(EventAfterTerminal, "%s comes after %s", b.Type, r.terminal.Type)
		default:
			events = append(events, Event{RunID: r.ID, Sequence: r.nextSequence, Type: b.Type, Payload: payload})
			r.nextSequence++
		}
	})
	return events, cmp.Or(err, tooLate)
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

// makeUpID names the run after a frame's bytes, so that one stream always decodes to the same events.
func (r *Run) makeUpID(data []byte) {
	hash := fnv.New64a()
	_, _ = hash.Write(data) // a hash never fails to write
	r.ID = fmt.Sprintf("run-%016x", hash.Sum64())
	r.idIsMadeUp = true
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
	wire := r.codec.surface.RunID
	if wire == nil {
		return nil
	}
	if r.wireID == "" && !r.idIsMadeUp {
		r.wireID = r.ID // the caller may have set one to expect
	}

	v := wire.Path.first(frame)
	if isBlank(v) {
		return nil
	}
	id, isText := v.(string)
	if !isText {
		return fail(InvalidRequest, "%s must be a string, not %s", wire.Path, TypeOf(v))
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

// End returns the terminal event, or [StreamTruncated] if there was none.
func (r *Run) End() (Event, error) {
	if r.err == nil && !r.Ended() {
		r.err = r.codec.noTerminalEvent()
	}
	if r.err != nil {
		return Event{}, r.err
	}
	r.terminal.Sequence = r.nextSequence
	return *r.terminal, nil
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
