package impact

import (
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// kind is one way in which a shape can change, and whom that breaks: the
// program that reads such messages, the one that writes them, both or neither.
type kind struct {
	name         string
	breaksReader bool
	breaksWriter bool
}

var (
	fieldRemoved  = kind{name: "field removed", breaksReader: true, breaksWriter: true}
	fieldAdded    = kind{name: "field added"}
	newlyRequired = kind{name: "newly required", breaksWriter: true}
	newlyOptional = kind{name: "newly optional", breaksReader: true}
	newlyNullable = kind{name: "newly nullable", breaksReader: true}
	nullRemoved   = kind{name: "null removed", breaksWriter: true}
	retyped       = kind{name: "retyped", breaksReader: true, breaksWriter: true}
	typeAdded     = kind{name: "type added", breaksReader: true}
	typeRemoved   = kind{name: "type removed", breaksWriter: true}
	variantAdded  = kind{name: "variant added"}
	valueRemoved  = kind{name: "value removed", breaksWriter: true}
	valueReplaced = kind{name: "value replaced", breaksReader: true, breaksWriter: true}
	valueAdded    = kind{name: "value added"}
	narrowed      = kind{name: "narrowed", breaksWriter: true}
	loosened      = kind{name: "loosened"}
	unsettled     = kind{name: "unsettled", breaksReader: true} // a part may now be missing, or of another type
	deprecated    = kind{name: "deprecated"}
	remarked      = kind{name: "remarked"} // it is written differently, and allows the same values
)

// variantRemoved is the name of a family of kinds. Whom the loss of a variant
// breaks depends on the rest of its union.
const variantRemoved = "variant removed"

// breaks reports whether the change breaks an adapter, given whether that writes the message or reads it.
func (k kind) breaks(writes bool) bool {
	if writes {
		return k.breaksWriter
	}
	return k.breaksReader
}

// direction is what a change of this kind accounts for. See [differ.addUnexplained].
func (k kind) direction() direction {
	switch k {
	case fieldAdded, variantAdded, valueAdded, loosened:
		return direction{widens: true}
	}
	return direction{narrows: k.breaksWriter, widens: k.breaksReader}
}

// removes reports whether the change takes away something that a claim could name.
func (k kind) removes() bool {
	switch k {
	case fieldRemoved, valueRemoved, valueReplaced, retyped:
		return true
	}
	return k.name == variantRemoved
}

// concernsMember reports whether the change adds or removes a member of a union or an enum.
func (k kind) concernsMember() bool {
	switch k {
	case variantAdded, valueAdded, valueRemoved, valueReplaced:
		return true
	}
	return k.name == variantRemoved
}

// concernsField reports whether the change is to a field itself, and not to its value.
func (k kind) concernsField() bool {
	switch k {
	case fieldAdded, fieldRemoved, newlyRequired, newlyOptional, deprecated:
		return true
	}
	return false
}

// location is a place in a message, with where each revision declares it.
type location struct {
	path     eventmap.Path
	variants []string // the tags of the variants on the way, such as "type=text"
	was, now shape.Place
	holder   *shape.Alt // the old object that the field at the path is in, or the old variant that is lost

	// avoidable is set below an optional field or one of several variants. A
	// value that the adapter passes through whole may never reach such a place.
	avoidable bool
}

// child is the location one step further down.
func (l location) child(name string, was, now shape.Place) location {
	l.path = l.path.Child(name)
	l.was = was
	l.now = now
	return l
}

// change is one difference on the wire.
type change struct {
	kind
	location
	says string // what follows the path in a message, such as "is now optional"
	hint string

	in *comparison // where it was found

	inRequest bool // it is a change to the requests, and not to the frames

	before, after *shape.Shape // set only where the change is one of type

	// These are set only where the judge has decided the kind. See [effect].
	// An example that is too large to build is a [shape.Placeholder].
	fit             *shape.Fit // its example, or why it cannot tell
	subject, demand *shape.Shape
	exclusive       []shape.Constraint // the unions whose branches overlap, if that is the change
}

// isUndecided reports whether the judge cannot tell if the change is what its kind says.
func (c change) isUndecided() bool {
	return c.fit != nil && c.fit.Verdict == shape.CannotTell
}

// changeID is the same for one change to a shared schema, by whatever path it is met.
type changeID struct {
	kind     kind
	was, now shape.Place
	// name tells apart the changes on one line. A minified file has only one.
	name string
}

func (c change) id() changeID {
	id := changeID{kind: c.kind, was: c.was, now: c.now}
	switch {
	case c.concernsMember():
		// In "lost the variant item.type=image", all up to the = depends on the path.
		id.name = c.says[strings.LastIndex(c.says, "=")+1:]
	case len(c.path) > 0:
		id.name = c.path[len(c.path)-1].Name()
	}
	if c.fit != nil || c.kind == remarked {
		id.name += c.says
	}
	return id
}

// sentence words the change for the side of a surface with the given label, as
// in "POST /v1/say events (type=word): text is now optional".
func (c change) sentence(label string) string {
	if len(c.variants) > 0 {
		label += " (" + strings.Join(c.variants, ", ") + ")"
	}
	return label + ": " + strings.TrimSpace(c.path.String()+" "+c.says) + c.evidence()
}

// maxExample is the length at which a message cuts an example short.
const maxExample = 120

// evidence is the end of the sentence for a change that the judge has decided, as in ", so it refuses 6".
func (c change) evidence() string {
	switch {
	case c.fit == nil, c.fit.Example == shape.Placeholder{}:
		return ""
	case c.isUndecided() && c.kind == loosened:
		return ""
	case c.isUndecided():
		return ", and " + c.fit.Departure.String()
	}

	departure := c.fit.Departure
	example := phrase.Shorten(doc.Compact(c.fit.Example), maxExample)
	if c.kind != narrowed {
		return ", so it may now be " + example
	}
	isInside := len(departure.Path) > 0 && departure.Kind != shape.Forbidden
	if isInside || departure.Kind == shape.Overlapping {
		example += " (" + departure.String() + ")"
	}
	return ", so it refuses " + example
}
