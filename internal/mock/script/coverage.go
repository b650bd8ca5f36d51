package script

import (
	"fmt"
	"net/http"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// Share is how many of something were sent, and how many upstream declares.
type Share struct {
	Sent     int `json:"sent"`
	Declared int `json:"declared"`
}

// Coverage says how much of upstream's shape some cases have put on the wire.
type Coverage struct {
	Events Share `json:"events"`
	Fields Share `json:"fields"`
	Values Share `json:"enum_values"`

	// Unsent names the events that no case has.
	Unsent []string `json:"unsent_events"`
}

// declaration is a field, or a value of an enum, by where upstream has it.
type declaration struct {
	at   shape.Place
	name string
}

// tally is a set of declarations, each with whether it was sent.
type tally map[declaration]bool

func (t tally) mark(d declaration) {
	if _, isDeclared := t[d]; isDeclared {
		t[d] = true
	}
}

func (t tally) share() Share {
	share := Share{Declared: len(t)}
	for _, isSent := range t {
		if isSent {
			share.Sent++
		}
	}
	return share
}

type counter struct{ fields, values tally }

// Coverage counts what the given cases have, by a walk of their values beside upstream's shape.
func (p *Play) Coverage(cases []*Case) Coverage {
	c := newCounter(p.root)
	var frames []any
	for _, sent := range cases {
		switch {
		case sent.path != nil:
			if value, isPresent := valueAt(sent.frame, sent.path); isPresent {
				c.countChange(sent.field, value)
			}
		case sent.ready == nil:
			frames = append(frames, sent.scene.frames...)
		case sent.ready.surface != nil && sent.ready.Status == http.StatusOK:
			frames = append(frames, sent.ready.Frames...)
		}
	}
	for _, frame := range frames {
		c.count(p.root, frame)
	}

	coverage := Coverage{Fields: c.fields.share(), Values: c.values.share(), Unsent: []string{}}
	for _, event := range shape.EvidentEvents(p.root) {
		k := &kind{tags: event.Tags}
		isOfEvent := func(frame any) bool { return k.describes(frame) || k.tags == nil && isOf(event.Shape, frame) }
		coverage.Events.Declared++
		if slices.ContainsFunc(frames, isOfEvent) {
			coverage.Events.Sent++
		} else {
			coverage.Unsent = append(coverage.Unsent, event.Name)
		}
	}
	return coverage
}

// isOf reports whether a frame has all that an event with no tag requires.
func isOf(event *shape.Shape, frame any) bool {
	isGrave := func(d shape.Departure) bool { return !d.IsExtraKey() }
	return !slices.ContainsFunc(shape.Judge{}.Validate(event, frame).Faults(), isGrave)
}

func newCounter(root *shape.Shape) counter {
	c := counter{fields: tally{}, values: tally{}}
	shape.Walk(root, func(_ eventmap.Path, field shape.Field) bool {
		if field.WriteOnly {
			return false
		}
		if !shape.IsElement(field.Name) {
			c.fields[declaration{field.At, field.Name}] = false
		}
		values, _ := field.Shape.Constants()
		for _, value := range values {
			c.values[declaration{value.At, fmt.Sprint(value.V)}] = false
		}
		return true
	})
	return c
}

// countChange is for a field that a case has given a value. One with no name stands for the elements of a list.
func (c counter) countChange(field shape.Field, value any) {
	c.fields.mark(declaration{field.At, field.Name})
	if list, isList := value.([]any); isList && field.Name == "" && len(list) > 0 {
		value = list[0]
	}
	c.count(field.Shape, value)
}

func (c counter) count(of *shape.Shape, value any) {
	constants, _ := of.Constants()
	for _, constant := range constants {
		if eventmap.Equal(constant.V, value) {
			c.values.mark(declaration{constant.At, fmt.Sprint(constant.V)})
		}
	}

	alt := altOf(of, value)
	if alt == nil {
		return
	}
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			c.count(alt.Items, element)
		}
	case map[string]any:
		for key, member := range v {
			if field, isDeclared := alt.Field(key); isDeclared {
				c.fields.mark(declaration{field.At, field.Name})
				c.count(field.Shape, member)
			}
		}
	}
}
