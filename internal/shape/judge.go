package shape

// Verdict is the answer to a question that may be beyond the judge. The answers
// are ordered so that min is "and", and max is "or".
type Verdict uint8

// The verdicts. CannotTell must never be reported as a pass.
const (
	No Verdict = iota
	CannotTell
	Yes
)

func (v Verdict) String() string { return [...]string{"no", "cannot tell", "yes"}[v] }

func verdictOf(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

// Judge holds values and shapes to shapes. The zero value is for replies, and takes
// every shape by its letter.
type Judge struct {
	// Request says that the values are requests, of which read-only fields are not
	// required. Otherwise they are replies, of which write-only fields are not.
	Request bool

	// Described makes [Judge.Fits] ask only about the values that the first shape
	// describes. By its letter {id: string} also allows {"id": "a", "size": true}, so it
	// does not fit {id: string, size?: integer}. As it is described, it does.
	// Likewise, an implied object is then always an object. And a field that the reader could not
	// work out is taken to have some value, for which an example holds a [Placeholder].
	Described bool

	// Revisions says that the two shapes of [Judge.Fits] are revisions of one declaration. A part that
	// the reader could not work out is then taken to be unchanged, if the reason is the same in both.
	Revisions bool

	// Formats holds a text to its format, if that is a common one. JSON Schema does not, but decoders do.
	Formats bool

	// Exclusive picks the unions among those of [OneOf] whose members may not overlap. The
	// others are taken for a plain [Union]. If it is nil, all are exclusive.
	Exclusive func(oneOf *Shape) bool

	// Excused, if set, picks the departures that do not count against a member of a union, when the
	// one that suits a value best is chosen. They are still listed.
	Excused func(Departure) bool

	// ListsExtra makes a departure of an undeclared key even where upstream gives a shape to all other keys.
	ListsExtra bool

	// asWritten requires even the fields that are only sent in the other direction. That is
	// for a condition, which asks whether a field is there, and does not demand it.
	asWritten bool
}

// Sampler makes values that are judged as this judge would.
func (j Judge) Sampler() Sampler {
	return Sampler{Request: j.Request, Formats: j.Formats, exclusive: j.Exclusive, placeholders: j.Described}
}

// isExclusive reports whether a value must fit just one member of a union.
func (j Judge) isExclusive(union *Shape) bool {
	return union.exclusive && (j.Exclusive == nil || j.Exclusive(union))
}

// Requires reports whether an object that lacks the field is refused.
func (j Judge) Requires(field Field) bool {
	return field.Required && (j.asWritten || !j.NeverHas(field))
}

// NeverHas reports whether a field is only sent in the other direction. No request has
// a read-only field, and no reply a write-only one.
func (j Judge) NeverHas(field Field) bool {
	if j.Request {
		return field.ReadOnly
	}
	return field.WriteOnly
}

// Placeholder stands in an example for a value of which nothing is known. The judge
// cannot tell whether it fits any shape, so it is never why an example is refused.
type Placeholder struct{}

// MarshalJSON writes the placeholder for a message.
func (Placeholder) MarshalJSON() ([]byte, error) { return []byte(`"…"`), nil }
