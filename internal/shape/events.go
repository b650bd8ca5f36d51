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
	anyField := func(*Alt, Field) bool { return true }
	return newSplitter(anyField).split(s.Objects(), nil, envelopeDepth)
}

// EvidentEvents is [Events] for people. It looks inside a frame only if that is plainly
// an envelope, so a record that happens to require a tagged union stays one event.
// The names in a map are those of Events, since they must not change between releases.
func EvidentEvents(s *Shape) []Event {
	return newSplitter(isEvidentPayload).split(s.Objects(), nil, envelopeDepth)
}

// maxEnvelopeFields is the most fields that an evident envelope has.
const maxEnvelopeFields = 8

// isEvidentPayload reports whether a frame has little besides a field that is always an object.
func isEvidentPayload(envelope *Alt, field Field) bool {
	isOtherValue := func(t Type) bool { return t != Object && t != Any && t != Unknown }
	return len(envelope.Fields) <= maxEnvelopeFields && !slices.ContainsFunc(field.Shape.Types(), isOtherValue)
}

// splitter is one splitting of a root.
type splitter struct {
	mayBePayload func(envelope *Alt, field Field) bool

	// payloads keeps the work linear in the number of variants. Those of a recursive
	// union all lead to the same shape.
	payloads map[payloadKey][]Event
}

type payloadKey struct {
	shape Identity
	depth int
}

func newSplitter(mayBePayload func(*Alt, Field) bool) splitter {
	return splitter{mayBePayload: mayBePayload, payloads: map[payloadKey][]Event{}}
}

// split splits variants by their best tag that is not yet used. It may look
// for tags up to depth levels below them.
func (s splitter) split(variants []*Alt, usedTags []string, depth int) []Event {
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
			subevents = s.split(group, usedTags, 0) // by a second tag beside the first
		} else if soleValue {
			subevents = s.payloadOf(group[0], depth).wrappedIn(group[0])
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
	return append(events, s.untaggedEvents(untagged, depth)...)
}

// untaggedEvents makes events of variants that have no tag of their own. An
// envelope gives the events inside it, and the rest are grouped by their required keys.
func (s splitter) untaggedEvents(variants []*Alt, depth int) []Event {
	payloads := make([]payload, len(variants))
	for i, variant := range variants {
		payloads[i] = s.payloadOf(variant, depth)
	}
	if repeatedEvents(payloads) > maxRepeatedEvents {
		clear(payloads)
	}

	var events []Event
	var byKeys grouping[string, *Alt]
	for i, variant := range variants {
		if payloads[i].events != nil {
			events = append(events, payloads[i].wrappedIn(variant)...)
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
