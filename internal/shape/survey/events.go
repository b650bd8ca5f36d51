// Package survey lists a shape's events and fields for people: the rows that
// `show` prints and the comments that `draft` writes.
package survey

import (
	"strings"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// Event is one event of a root.
type Event struct {
	Name     string         `json:"name"`
	When     map[string]any `json:"when,omitempty"`
	Open     string         `json:"open,omitempty"` // why it may have more fields than are known
	Upstream shape.Place    `json:"upstream"`

	Shape *shape.Shape `json:"-"`
	tags  []shape.Tag  // When, in order
}

// Events lists the events of a root.
func Events(root *shape.Shape) []Event {
	events := []Event{}
	for _, found := range shape.EvidentEvents(root) {
		event := Event{
			Name:     found.Name,
			When:     map[string]any{},
			Open:     whyUnknown(found.Shape),
			Upstream: found.At,
			Shape:    found.Shape,
			tags:     found.Tags,
		}
		for _, tag := range found.Tags {
			event.When[tag.Path.String()] = tag.Value
			if len(tag.Path) > 1 {
				// The events of an envelope all share its line, so the tag's says more.
				event.Upstream = shape.Lookup(found.Shape, tag.Path).At()
			}
		}
		events = append(events, event)
	}
	return events
}

// Test is the when that selects the event, as it is typed in a definition. It
// is empty for an event that has no tag.
func (e Event) Test() string {
	if len(e.tags) == 0 {
		return ""
	}
	var tests []string
	for _, tag := range e.tags {
		tests = append(tests, doc.Spell(tag.Path.String())+": "+doc.Spell(tag.Value))
	}
	return "{" + strings.Join(tests, ", ") + "}"
}

// whyUnknown is what the reader could not work out about a shape, if anything.
func whyUnknown(s *shape.Shape) string {
	for _, alt := range s.Alts() {
		if alt.Why != "" {
			return alt.Why
		}
	}
	return ""
}
