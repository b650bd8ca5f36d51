package shape

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
)

// Event is the variants of a root that share their tags.
type Event struct {
	Name  string // made from the wire alone, so that renaming a schema does not change it
	Tags  []Tag  // from the outermost; nil for an event that is named by its keys
	Shape *Shape
	At    Place
}

func (e Event) hasTags() bool   { return e.Tags != nil }
func (e Event) lacksTags() bool { return e.Tags == nil }

// Tag is a constant that tells an event from the others.
type Tag struct {
	Path  eventmap.Path
	Value any
}

func (t Tag) String() string { return fmt.Sprintf("%s=%v", t.Path, t.Value) }

// envelopeDepth is how far down a tag is looked for when a frame has none that
// tells events apart.
const envelopeDepth = 2

// Events splits a root into its events. Those with a tag come first, and both
// kinds are in upstream's order. For example:
//
//	{type: "text", text: string}     is the event "text"
//	{type: "system", step: "start"}  is "system/start", as another variant shares its type
//	{type: "system", step: "stop"}   is "system/stop"
//	{id: integer, result: any}       is "{id, result}", as it has no tag
//
// If the frame is only an envelope, the tag is looked for inside it. So the root
//
//	{method: "update", params: {kind: "plan"} | {kind: "chunk"}}
//
// has the events "plan" and "chunk". Each has two tags, method and params.kind, and
// its shape is the whole frame.
func Events(s *Shape) []Event {
	return splitEvents(s.Objects(), nil, envelopeDepth)
}

// splitEvents splits variants by their best tag that is not yet used. It may look
// for tags up to depth levels below them.
func splitEvents(variants []*Alt, usedTags []string, depth int) []Event {
	key := TagOf(variants, usedTags...)
	usedTags = append(slices.Clip(usedTags), key)

	var byValue grouping[any, *Alt]
	var untagged []*Alt
	for _, variant := range variants {
		values := variant.TagValues(key)
		if len(values) == 0 {
			untagged = append(untagged, variant)
		}
		for _, value := range values {
			byValue.add(value.V, variant.Tagged(key, value))
		}
	}

	// A tag with a single value tells nothing apart. It marks an envelope at most,
	// and is left out of the names of the events inside.
	soleValue := len(byValue.keys) == 1

	var events []Event
	for value, group := range byValue.all() {
		tag := Tag{Path: eventmap.Keys(key), Value: value}

		var subevents []Event
		if len(group) > 1 {
			subevents = splitEvents(group, usedTags, 0) // by a second tag beside the first
		} else if soleValue {
			subevents = envelopeEvents(group[0], depth)
		}

		if len(subevents) < 2 || slices.ContainsFunc(subevents, Event.lacksTags) {
			events = append(events, Event{
				Name:  fmt.Sprint(value),
				Tags:  []Tag{tag},
				Shape: Of(group...),
				At:    group[0].At,
			})
			continue
		}
		for _, event := range subevents {
			event.Tags = append([]Tag{tag}, event.Tags...)
			if !soleValue {
				event.Name = fmt.Sprintf("%v/%s", value, event.Name)
			}
			events = append(events, event)
		}
	}
	return append(events, untaggedEvents(untagged, depth)...)
}

// untaggedEvents makes events of variants that have no tag of their own. An
// envelope gives the events inside it, and the rest are grouped by their required keys.
func untaggedEvents(variants []*Alt, depth int) []Event {
	var events []Event
	var byKeys grouping[string, *Alt]
	for _, variant := range variants {
		if inside := envelopeEvents(variant, depth); inside != nil {
			events = append(events, inside...)
		} else {
			byKeys.add(nameByKeys(variant), variant)
		}
	}
	for name, group := range byKeys.all() {
		events = append(events, Event{Name: name, Shape: Of(group...), At: group[0].At})
	}
	return events
}

// nameByKeys names a variant by its required keys, as in "{id, result}".
func nameByKeys(variant *Alt) string {
	var keys []string
	for _, field := range variant.Fields {
		if field.Required {
			keys = append(keys, field.Name)
		}
	}
	slices.Sort(keys)
	return "{" + strings.Join(keys, ", ") + "}"
}

// envelopeEvents returns the events that a variant carries in one of its fields,
// each wrapped in that variant. It returns nil if the variant is no envelope.
func envelopeEvents(envelope *Alt, depth int) []Event {
	if depth == 0 {
		return nil
	}
	payload, events := payloadField(envelope, depth)
	for i := range events {
		event := &events[i]
		for j, tag := range event.Tags {
			event.Tags[j].Path = slices.Concat(eventmap.Keys(payload.Name), tag.Path)
		}
		payload.Shape = event.Shape
		event.Shape = Of(envelope.With(payload))
	}
	return events
}

// payloadField finds the required field that splits into the most events, and
// returns it with those events. A tie goes to the first name in the alphabet, so
// that the order of upstream's fields does not matter.
func payloadField(envelope *Alt, depth int) (payload Field, events []Event) {
	for _, field := range envelope.Fields {
		if !field.Required {
			continue
		}
		inside := splitEvents(field.Shape.Objects(), nil, depth-1)
		if len(inside) < 2 || !slices.ContainsFunc(inside, Event.hasTags) {
			continue
		}
		winsTie := len(inside) == len(events) && field.Name < payload.Name
		if len(inside) > len(events) || winsTie {
			payload = field
			events = inside
		}
	}
	return payload, events
}
