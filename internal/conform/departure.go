package conform

import (
	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// Kind is a way in which a value departs from a shape.
type Kind int

// The kinds.
const (
	Missing    Kind = iota // a required field is not there
	Mistyped               // a value of another type
	Disallowed             // a constant outside an enum, or a value past a limit
	Untagged               // a tag that no variant has
	Forbidden              // a key in an object that takes no others
	Undeclared             // a key that the object lets through and does not declare
)

// Departure is one difference between a value and its shape.
type Departure struct {
	Kind     Kind
	Path     eventmap.Path // an index in it is a key of digits
	Says     string        // what follows the path in a message
	Value    any           // what is at the path; nil if it is missing
	Upstream shape.Place   // the declaration that it departs from
}

// String words the departure, as in "usage.total is string, and upstream says integer".
func (d Departure) String() string {
	if len(d.Path) == 0 {
		return "it " + d.Says
	}
	return d.Path.String() + " " + d.Says
}

// isExtraKey reports whether the departure is a key that its object does not declare.
func (d Departure) isExtraKey() bool { return d.Kind == Undeclared || d.Kind == Forbidden }

// maxExcerpt is the length at which a message cuts a value short.
const maxExcerpt = 60

// excerpt is the start of a value, for a message.
func excerpt(v any) string { return phrase.Shorten(doc.Spell(v), maxExcerpt) }
