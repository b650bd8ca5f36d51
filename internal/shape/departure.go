package shape

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
)

// DepartureKind is a way in which a value departs from a shape.
type DepartureKind int

// The kinds of departure. The first five are faults.
const (
	Missing    DepartureKind = iota // a required field is not there
	Mistyped                        // a value of another type
	Disallowed                      // a constant outside an enum, or a value past a limit or a constraint
	Untagged                        // a tag that no variant has
	Forbidden                       // a key in an object that takes no others

	// Overlapping is a value that fits several members of a [OneOf]. By the letter it
	// does not fit, but real specs are full of such members, so it is no fault.
	Overlapping

	// Unchecked is a value of which the judge cannot tell whether it fits.
	Unchecked

	// These two fit, and are only worth a remark.
	Undeclared // a key that the object lets through and does not declare
	Unexpected // a value that is let through only because a type is implied
)

// Departure is one difference between a value and its shape.
type Departure struct {
	Kind     DepartureKind
	Path     eventmap.Path // an index in it is a key of digits
	Says     string        // what follows the path in a message
	Value    any           // what is at the path; nil if it is missing
	Upstream Place         // the declaration that it departs from
	Invited  bool          // it is an undeclared key, where upstream says that more keys are allowed

	wanted *Shape // what would mend it if it were put at the path; nil if that is not known
}

// String words the departure, as in "usage.total is string, and upstream says integer".
func (d Departure) String() string {
	if len(d.Path) == 0 {
		return "it " + d.Says
	}
	return d.Path.String() + " " + d.Says
}

// IsFault reports whether the departure shows that the value is wrong.
func (d Departure) IsFault() bool { return d.Kind <= Forbidden }

// IsExtraKey reports whether the departure is a key that its object does not declare.
func (d Departure) IsExtraKey() bool { return d.Kind == Undeclared || d.Kind == Forbidden }

// MissesEnum reports whether the value is none of those that upstream lists.
func (d Departure) MissesEnum() bool {
	_, closed := d.wanted.Constants()
	return d.Kind == Disallowed && closed
}

// MissesConstant reports whether the value is not the one constant that it must be.
func (d Departure) MissesConstant() bool {
	constants, closed := d.wanted.Constants()
	return d.Kind == Disallowed && closed && len(constants) == 1
}

func (d Departure) verdict() Verdict {
	switch d.Kind {
	case Undeclared, Unexpected:
		return Yes
	case Unchecked:
		return CannotTell
	}
	return No
}

// Departures is all that sets one value apart from its shape.
type Departures []Departure

// Verdict says whether the value fits, by the letter of its shape.
func (all Departures) Verdict() Verdict {
	verdict := Yes
	for _, d := range all {
		verdict = min(verdict, d.verdict())
	}
	return verdict
}

// Faults picks the departures that show the value to be wrong.
func (all Departures) Faults() Departures {
	return all.only(Departure.IsFault)
}

// OfKind picks the departures of one kind.
func (all Departures) OfKind(kind DepartureKind) Departures {
	return all.only(func(d Departure) bool { return d.Kind == kind })
}

func (all Departures) hasFault() bool { return slices.ContainsFunc(all, Departure.IsFault) }

func (all Departures) only(keep func(Departure) bool) Departures {
	var kept Departures
	for _, d := range all {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// withoutRepeats keeps the first of the departures that say the same of one path.
func (all Departures) withoutRepeats() Departures {
	if len(all) < 2 {
		return all
	}
	seen := map[string]bool{}
	return all.only(func(d Departure) bool {
		words := d.String()
		isFirst := !seen[words]
		seen[words] = true
		return isFirst
	})
}

// maxExcerpt is the length at which a message cuts a value short.
const maxExcerpt = 60

// Excerpt is the start of a value, for a message.
func Excerpt(v any) string { return phrase.Shorten(doc.Spell(v), maxExcerpt) }
