package eventmap

import "slices"

// History is the types of event that a run has had, for the bindings with Once or Unless.
// A [Run] keeps its own. The zero value is that of a run with no events yet.
type History struct {
	had  map[string]bool
	said map[string]bool // without the events that are only an empty text

	// admitted is the binding that last fired on the current frame. One that fires for each
	// element of an array is not stopped by its own events, unless it has Once.
	admitted *Binding
}

// Fire is [Codec.Fire] for a run's next frame, without the bindings that its earlier events keep from firing.
// Unlike a [Run], it goes on after a frame that cannot be decoded.
func (h *History) Fire(c *Codec, frame any, f func(b *Binding, payload map[string]any)) error {
	h.startFrame()
	return c.Fire(frame, func(b *Binding, payload map[string]any) {
		if !h.blocks(b) {
			h.add(b, payload)
			f(b, payload)
		}
	})
}

// startFrame is called before the bindings of each frame fire.
func (h *History) startFrame() { h.admitted = nil }

// blocks reports whether earlier events keep a binding from firing.
func (h *History) blocks(b *Binding) bool {
	if b.Once && h.had[b.Type] {
		return true
	}
	return b != h.admitted && slices.ContainsFunc(b.Unless, func(eventType string) bool { return h.said[eventType] })
}

// add records that a binding has fired.
func (h *History) add(b *Binding, payload map[string]any) {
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
