// Package survey describes shapes for people: the rows that `show` prints and
// the comments that `draft` writes.
package survey

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// Field is one path of a shape.
type Field struct {
	Wire     string      `json:"wire"`
	Type     string      `json:"type"`
	Required bool        `json:"required"` // within its parent
	Nullable bool        `json:"nullable,omitempty"`
	Values   []any       `json:"values,omitempty"`
	Variants []string    `json:"variants,omitempty"` // the tests that each select one of its variants
	Unknown  string      `json:"unknown,omitempty"`  // what the reader could not work out
	Upstream shape.Place `json:"upstream"`

	closed bool
}

// Event is one event of a root.
type Event struct {
	Name     string         `json:"name"`
	When     map[string]any `json:"when,omitempty"`
	Open     string         `json:"open,omitempty"` // why it may have more fields than are known
	Upstream shape.Place    `json:"upstream"`

	Shape *shape.Shape `json:"-"`
	tags  []shape.Tag
}

// Events lists the events of a root.
func Events(s *shape.Shape) []Event {
	events := []Event{}
	for _, e := range shape.Events(s) {
		event := Event{Name: e.Name, When: map[string]any{}, Upstream: e.At, Shape: e.Shape, tags: e.Tags, Open: unknown(e.Shape)}
		for _, t := range e.Tags {
			event.When[t.Path.String()] = t.Value
			if len(t.Path) > 1 { // in an envelope, the event's own line is that of its tag
				event.Upstream = shape.Lookup(e.Shape, t.Path).At()
			}
		}
		events = append(events, event)
	}
	return events
}

// Test is the when that selects the event, as it is typed in a definition.
func (e Event) Test() string {
	var tests []string
	for _, t := range e.tags {
		tests = append(tests, doc.Spell(t.Path.String())+": "+doc.Spell(t.Value))
	}
	if tests == nil {
		return ""
	}
	return "{" + strings.Join(tests, ", ") + "}"
}

func unknown(s *shape.Shape) string {
	for _, a := range s.Alts() {
		if a.Why != "" {
			return a.Why
		}
	}
	return ""
}

// most bounds a listing of a shape that fans out at every level.
const most = 5000

// Fields lists the paths of a shape down to a depth. It does not enter a union
// of tagged variants, which needs a test first, or a shape inside itself.
func Fields(s *shape.Shape, depth int) []Field {
	fields := []Field{}
	var visit func(s *shape.Shape, prefix eventmap.Path, within []shape.Identity)
	visit = func(s *shape.Shape, prefix eventmap.Path, within []shape.Identity) {
		if slices.Contains(within, s.Identity()) || len(prefix) >= depth || len(fields) > most && prefix != nil {
			return
		}
		within = append(slices.Clip(within), s.Identity())
		seen := map[string]bool{}
		for _, a := range s.Alts() {
			for _, child := range a.Children() {
				if seen[child.Name] {
					continue
				}
				seen[child.Name] = true
				found, path := shape.Lookup(s, eventmap.Keys(child.Name)), prefix.Child(child.Name)
				if !found.Declared() {
					continue
				}
				f := describe(found, path)
				if !found.Steps[0].Element || f.Variants != nil || f.Type != string(shape.Object) {
					fields = append(fields, f)
				}
				if f.Variants == nil {
					visit(found.Shape, path, within)
				}
			}
		}
	}
	visit(s, nil, nil)
	return fields
}

func describe(found shape.Found, path eventmap.Path) Field {
	step := found.Steps[0]
	f := Field{Wire: path.String(), Type: found.Shape.TypeName(), Required: step.Required && !step.Element, Nullable: step.Nullable, Upstream: step.At, Unknown: unknown(found.Shape)}
	values, closed := found.Shape.Constants()
	for _, v := range values {
		f.Values = append(f.Values, v.V)
	}
	f.closed = closed
	if len(found.Shape.Objects()) > 1 {
		for _, e := range shape.Events(found.Shape) {
			if e.Tags != nil {
				f.Variants = append(f.Variants, shape.Tag{Path: slices.Concat(path, e.Tags[0].Path), Value: e.Tags[0].Value}.String())
			}
		}
		if f.Variants = slices.Compact(f.Variants); len(f.Variants) < 2 {
			f.Variants = nil
		}
	}
	return f
}

// Kind is the field's type, with what qualifies it.
func (f Field) Kind() string {
	kind := f.Type
	if f.Nullable && f.Type != string(shape.Null) {
		kind += "|null"
	}
	if f.Required {
		kind += ", required"
	}
	return kind
}

// Remark is the field's constants, its variants, or why it is not known.
func (f Field) Remark() string {
	var names []string
	switch {
	case f.Variants != nil:
		for i, v := range f.Variants {
			if _, value, _ := strings.Cut(v, "="); i > 0 {
				v = value
			}
			names = append(names, v)
		}
		return "one of " + phrase.List(names, 40)
	case f.Values != nil:
		for _, v := range f.Values {
			names = append(names, doc.Spell(v))
		}
		if !f.closed {
			return "such as " + phrase.List(names, 3)
		}
		return "= " + phrase.List(names, 12)
	case f.Unknown != "":
		return "not fully known: " + f.Unknown
	}
	return ""
}
