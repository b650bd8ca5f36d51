package eventmap

import "slices"

// readBack decodes a frame that an encoder has just built, to see that a reader will
// get from it the events that went in, and no others. Bindings can overlap, so this is
// not a given. With these three:
//
//	cancelled: {when: {reason: cancelled}}
//	completed: {when: {done: true}, fields: {finish_reason: reason}}
//	usage:     {when: {done: true}, fields: {output_tokens: count}}
//
// the event completed {"finish_reason":"cancelled"} makes a frame that is read as
// cancelled, and is refused.
//
// The event usage {"output_tokens":7} makes {"done":true,"count":7}, which is also read
// as completed. That is allowed for one late event in a run. The encoder holds it
// back, and writes it into the terminal event's frame.
type readBack struct {
	codec       *Codec
	history     *History
	missing     []Event    // the events that went in, and have not come out yet
	standIns    []Constant // they may be read as a late event that never went in
	mayEndEarly bool       // the event is a late one that the encoder can hold back

	sawTerminal    bool
	unexpectedType string // the type of an event that came out and never went in, if there is one
}

// run reads back a frame that was built with the binding b.
func (r *readBack) run(frame any, b *Binding) error {
	if err := r.codec.Fire(frame, r.observe); err != nil {
		return err
	}

	for _, event := range r.missing {
		if !r.mayVanish(event, b) {
			return fail(CapabilityMismatch, "its frame would not be read back as %s %s",
				event.Type, shortJSON(event.Payload))
		}
	}
	if r.unexpectedType != "" {
		return fail(CapabilityMismatch, "its frame would also be read as %s", r.unexpectedType)
	}
	return nil
}

// observe takes note of one event that a reader would get from the frame.
func (r *readBack) observe(fired *Binding, payload map[string]any) {
	if r.history.blocks(fired) {
		return
	}
	isTerminal := r.codec.Terminal(fired.Type)
	if isTerminal {
		if r.sawTerminal {
			return // a reader keeps only the first
		}
		r.sawTerminal = true
	}

	match := slices.IndexFunc(r.missing, func(event Event) bool {
		return event.Type == fired.Type && Carries(payload, event.Payload)
	})
	switch {
	case match >= 0:
		r.missing = slices.Delete(r.missing, match, match+1)
	case isTerminal && r.mayEndEarly:
		// The encoder holds the event back.
	case r.codec.Late(fired.Type) && fired.readsAnyOf(r.standIns):
	default:
		r.unexpectedType = fired.Type
	}
}

func (b *Binding) readsAnyOf(constants []Constant) bool {
	return slices.ContainsFunc(constants, func(constant Constant) bool {
		return slices.ContainsFunc(b.Fields, func(f Field) bool { return slices.Equal(f.Path, constant.Path) })
	})
}

// mayVanish reports whether nothing is lost if a reader never sees the event. A binding
// with no conditions does not fire for empty text, and nobody misses that.
func (r *readBack) mayVanish(event Event, b *Binding) bool {
	isBlankEvent := Carries(nil, event.Payload)
	return isBlankEvent && !b.isConditional() && !r.codec.Terminal(event.Type)
}
