package eventmap

import "slices"

// history is the types of event that a run has had, for the bindings with Once or Unless.
type history struct {
	had  map[string]bool
	said map[string]bool // without the events that are only an empty text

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
	return b != h.admitted && slices.ContainsFunc(b.Unless, func(eventType string) bool { return h.said[eventType] })
}

// add records that a binding has fired.
func (h *history) add(b *Binding, payload map[string]any) {
	if h.had == nil {
		h.had = map[string]bool{}
		h.said = map[string]bool{}
	}
	if !h.said[b.Type] {
		h.had[b.Type] = true
		h.said[b.Type] = !isEmptyText(payload)
	}
	h.admitted = b
}

// isEmptyText reports whether a payload has texts, and they are all empty. Many streams open with such a piece.
func isEmptyText(payload map[string]any) bool {
	hasText := false
	for _, v := range payload {
		text, isText := v.(string)
		if text != "" {
			return false
		}
		hasText = hasText || isText
	}
	return hasText
}
