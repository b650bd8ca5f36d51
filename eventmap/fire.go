package eventmap

import "slices"

// Fire calls f with each binding that a frame fires, and the payload that it gives,
// in the map's order. It knows nothing of the frames before this one: a [Run] does.
//
// One frame can fire several bindings. With these two:
//
//	output_delta: {fields: {text: content}}
//	completed:    {when: {done: true}, fields: {finish_reason: reason}}
//
// the frame {"content":"Hi","done":true,"reason":"stop"} fires output_delta with
// {"text":"Hi"}, and then completed with {"finish_reason":"stop"}.
func (c *Codec) Fire(frame any, f func(b *Binding, payload map[string]any)) (err error) {
	var tag tagCache
	for i, b := range c.surface.Events {
		if key, ok := b.tagKey(); ok && !b.When[0].Holds(tag.lookUp(frame, key)) {
			continue
		}

		// Once a field is at fault nothing more fires, but a fault in the frame's shape still comes before it.
		fireUnlessFailed := func(e element) {
			if err == nil && b.selects(frame, e) {
				err = c.fire(b, frame, e, f)
			}
		}
		array := c.arrays[i]
		if array == nil {
			fireUnlessFailed(wholeFrame)
			continue
		}
		metObject := forEachElement(frame, array, fireUnlessFailed)
		if metObject && b.selectsOutsideArrays(frame) {
			return fail(InvalidRequest, "%s runs through an object where an array belongs", array)
		}
	}
	return err
}

// effect is what a frame would do to a run.
type effect struct {
	gives bool  // it is meant to give an event, whether or not it can be decoded
	ends  bool  // it fires a terminal binding
	err   error // why it cannot be decoded
}

func (c *Codec) effectOf(frame any) effect {
	var fires, ends bool
	err := c.Fire(frame, func(b *Binding, _ map[string]any) {
		fires = true
		ends = ends || c.Terminal(b.Type)
	})
	return effect{gives: fires || err != nil, ends: ends, err: err}
}

// tagKey returns the key that the binding's first condition tests, if that is a key
// of the frame itself, such as "type".
func (b *Binding) tagKey() (key string, ok bool) {
	if len(b.When) == 0 || len(b.When[0].Path) != 1 {
		return "", false
	}
	step := b.When[0].Path[0]
	return step.Key, step.isObjectKey()
}

// tagCache holds the last tag that was looked up in a frame. Most bindings of a
// surface test the same one, so a single look-up rules out nearly all of them.
type tagCache struct {
	key   string
	value any
}

func (t *tagCache) lookUp(frame any, key string) any {
	if key != t.key {
		object, _ := frame.(map[string]any)
		t.key = key
		t.value = object[key]
	}
	return t.value
}

// Selects reports whether a frame passes the binding's conditions.
func (b *Binding) Selects(frame any) bool { return b.selects(frame, wholeFrame) }

func (b *Binding) selects(frame any, e element) bool {
	for _, condition := range b.When {
		if !e.passes(frame, condition.Path, condition.Match) {
			return false
		}
	}
	return true
}

// selectsOutsideArrays reports whether a frame passes those conditions that have no
// [Each]. If it does not, it is some other kind of frame, which may have any shape.
func (b *Binding) selectsOutsideArrays(frame any) bool {
	for _, condition := range b.When {
		inArray := slices.Contains(condition.Path, Step{Key: Each})
		if !inArray && !condition.Holds(condition.Path.first(frame)) {
			return false
		}
	}
	return true
}

// isConditional reports whether conditions choose the binding's frames. If not,
// a frame is the binding's only when it has something for one of the fields.
func (b *Binding) isConditional() bool { return b.When != nil }

// fire reads the payload from an element that has passed the binding's conditions, and hands it to f.
func (c *Codec) fire(b *Binding, frame any, e element, f func(*Binding, map[string]any)) error {
	var payload map[string]any // made only when needed, since most frames have nothing for most bindings
	if b.Payload != nil {
		payload, _ = b.Payload.first(frame).(map[string]any)
	}
	hasContent := false
	for i := range b.Fields {
		field := &b.Fields[i]
		wireValue := e.read(frame, field)
		if wireValue == nil {
			if c.mustBePresent(b, field) {
				return fail(InvalidRequest, "%s is missing, and upstream requires it", field.Path)
			}
			continue
		}
		hasContent = hasContent || !isBlank(wireValue)

		v, err := field.toCanonical(wireValue, c.contract.Events[b.Type][field.Name])
		if err != nil {
			return err
		}
		if payload == nil {
			payload = make(map[string]any, len(b.Fields))
		}
		if v != nil {
			payload[field.Name] = v
		}
	}

	if !b.isConditional() && !hasContent {
		return nil
	}
	if payload == nil {
		payload = map[string]any{}
	}
	f(b, payload)
	return nil
}

// mustBePresent reports whether a frame that lacks the field is at fault.
func (c *Codec) mustBePresent(b *Binding, f *Field) bool {
	switch {
	case !b.isConditional():
		return false // the frame is just of another kind
	case !f.Required || f.Nullable:
		return false
	case c.Opening(b.Type) || c.Terminal(b.Type):
		return false // that a run began or ended is worth knowing even without the details
	default:
		return !f.Path.hasIndex() // an array may be too short to have that element
	}
}
