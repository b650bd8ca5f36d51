package eventmap

import "slices"

// history is the types of event that a run has had, for the bindings with Once or Unless.
type history struct {
	had map[string]bool

	// admitted is the binding that last fired on the current frame. One that fires for each
	// element of an array is not stopped by its own events, unless it has Once.
	admitted *Binding
}

// startFrame is called before the bindings of each frame fire.
func (h *history) startFrame() { h.admitted = nil }

// blocks reports whether earlier events keep a binding from firing.
func (h *history) blocks(b *Binding) bool {
	if b.Once && h.had[b.Type] {
		return true
	}
	return b != h.admitted && slices.ContainsFunc(b.Unless, func(eventType string) bool { return h.had[eventType] })
}

// add records that a binding has fired.
func (h *history) add(b *Binding) {
	if h.had == nil {
		h.had = map[string]bool{}
	}
	h.had[b.Type] = true
	h.admitted = b
}
