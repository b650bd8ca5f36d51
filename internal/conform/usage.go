package conform

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// uses reports whether a departure touches what the adapter reads from this
// frame. Take the one binding
//
//	output_delta: {when: {type: word}, fields: {text: text}}
//
// A wrong text is used in a frame of the type "word", and not in a "ping". A
// wrong pitch is used in neither. A missing type counts as used, because the
// frame may have been meant as a word.
func (c *Checker) uses(frame any, d shape.Departure) bool {
	m := c.surface.Map
	for _, wire := range []*eventmap.Wire{m.RunID, m.Sequence} {
		if wire != nil && touches(d, wire.Path) {
			return true
		}
	}
	if slices.ContainsFunc(m.Links, func(link eventmap.Link) bool { return touches(d, link.Frame) }) {
		return true
	}
	return slices.ContainsFunc(m.Events, func(b *eventmap.Binding) bool { return bindingUses(b, frame, d) })
}

func bindingUses(b *eventmap.Binding, frame any, d shape.Departure) bool {
	// A test that may fail only because of this departure does not let the binding off.
	intact := slices.DeleteFunc(slices.Clone(b.When), func(test eventmap.Condition) bool { return spoils(d, test) })
	relaxed := eventmap.Binding{When: intact}
	if !relaxed.Selects(frame) {
		return false
	}
	if len(intact) < len(b.When) || b.RunIDAt != nil && touches(d, b.RunIDAt) {
		return true
	}

	for _, field := range b.Fields {
		for _, wire := range field.Wires() {
			if touches(d, wire.Path) {
				return true
			}
		}
	}
	return false
}

// spoils reports whether a departure leaves a test without the value that it looks at.
func spoils(d shape.Departure, test eventmap.Condition) bool {
	if d.Kind != shape.Missing && d.Kind != shape.Mistyped {
		return false
	}

	// A test such as {present: true} is written to cope with null.
	isNull := d.Kind == shape.Mistyped && d.Value == nil
	if isNull && test.Is == nil {
		return false
	}
	return shape.HasPrefix(test.Path, d.Path)
}

// touches reports whether a departure is at a path, on the way to it, or inside its value.
func touches(d shape.Departure, path eventmap.Path) bool {
	if !d.IsFault() {
		// Upstream may let a string stand where it describes an object, but no path leads into one.
		return d.Kind == shape.Unexpected && len(d.Path) < len(path) && shape.HasPrefix(path, d.Path)
	}
	affected := d.Path
	if d.Kind == shape.Untagged {
		// A variant that upstream does not know puts its whole object in doubt.
		affected = d.Path[:len(d.Path)-1]
	}
	return shape.HasPrefix(path, affected) || shape.HasPrefix(d.Path, path)
}
