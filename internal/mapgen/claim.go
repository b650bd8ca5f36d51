package mapgen

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// The kinds of claim.
const (
	KindRoute    = "route"
	KindWhen     = "when"
	KindSet      = "set"
	KindField    = "field"
	KindRunID    = "run_id"
	KindSequence = "sequence"
	KindMatch    = "match"
	KindTotal    = "total"
	KindSpan     = "span" // that the frames of a span come in its order

	// KindDeparture is the claim of an exception that no binding needs: that real traffic departs from the root.
	KindDeparture = "departure"
)

// Claim is one thing that a definition says of upstream, and the verdict on it.
type Claim struct {
	// What the definition says.
	Kind      string
	Side      *Side            // nil for a route
	Binding   *adapter.Binding // nil outside an event, or a frame of a span
	Span      *adapter.Span    // nil outside a span
	Name      string           // the canonical field, or the route's name
	Canonical *shape.Shape     // the canonical field's type
	Wire      string           // the path or the route, as text
	Values    []any            // the wire's constants that it names
	Negated   bool             // a when that rules those constants out, or tests for presence or a type
	Types     []string         // the types that a when tests for
	At        finding.Place

	// What the judge found. The grade starts as the strongest, and each check may weaken it.
	Grade     eventmap.Grade
	Lookup    shape.LookupResult // what the root says of the path
	Shape     *shape.Shape       // the value's shape, from the root or a witness; nil if neither has one
	Route     *shape.Route       // upstream's declaration; nil unless the claim is a route that upstream declares
	Upstream  shape.Place
	Exception *adapter.Exception // the last of the exceptions that it rests on, if any
	Witnesses []*Witnessed       // all of them; a test may need one for each of its constants
	Lender    string             // the other upstream's pin that declares its path, if one does
	Faults    finding.List       // why it fails

	// selected is the variants that the claim is about. It is nil for a route, and for the order of a span.
	selected *shape.Shape

	// needsValue is false for a set and for a test of absence, which lose nothing if
	// the other side ignores the path or never sends it.
	needsValue bool

	// leftOut marks a field that upstream requires and, as a capture shows, does not always send.
	leftOut bool
}

// Failed reports whether the claim does not hold.
func (c *Claim) Failed() bool { return c.Grade == Failed }

// failedOutright reports whether the claim failed with no exception behind it.
//
// If it has one, the fault may be in the witness alone. The judge then goes on as if
// the claim held, so that mending the witness brings no new findings to light.
func (c *Claim) failedOutright() bool { return c.Failed() && c.Exception == nil }

// restsOnRoot reports whether the claim holds by the root's declaration alone.
func (c *Claim) restsOnRoot() bool {
	declared := c.Grade == eventmap.Declared || c.Grade == eventmap.Borrowed
	return declared && c.Exception == nil
}

// witnessed finds an exception among those that the claim rests on, or gives nil.
func (c *Claim) witnessed(exception *adapter.Exception) *Witnessed {
	i := slices.IndexFunc(c.Witnesses, func(w *Witnessed) bool { return w.Exception == exception })
	if i < 0 {
		return nil
	}
	return c.Witnesses[i]
}

// weaken lowers the claim's grade, unless it is already lower.
func (c *Claim) weaken(grade eventmap.Grade) { c.Grade = Weaker(c.Grade, grade) }

// mapWire is the claim's path, with what is known of its value, as a map stores it.
func (c *Claim) mapWire() eventmap.Wire {
	wire := eventmap.Wire{Path: c.Lookup.MapPath(), Type: string(shape.Unknown), Grade: c.Grade}
	if c.Shape == nil {
		return wire
	}
	wire.Type = c.Shape.TypeName()
	wire.Nullable = c.Shape.Nullable()
	wire.Enum = c.enum()

	// A witness's shape says nothing of when the root's frames have the path.
	shapeIsRoots := c.Shape == c.Lookup.Shape
	if from := c.Lookup.RequiredFrom(); shapeIsRoots && !c.leftOut && from < len(wire.Path) {
		wire.Required = from == 0
		wire.RequiredUnder = wire.Path[:from]
	}
	return wire
}

// enum lists every value that the claim's path can hold, sorted. It is nil if
// there is no such list.
func (c *Claim) enum() []any {
	values, closed := c.Shape.Constants()
	// A constant that an exception or an extension adds makes upstream's list incomplete.
	addedByException := c.Exception != nil && c.Exception.HasValue
	if !closed || addedByException || c.Grade == eventmap.Extension {
		return nil
	}

	var enum []any
	for _, value := range values {
		enum = append(enum, value.V)
	}
	slices.SortFunc(enum, func(a, b any) int { return strings.Compare(doc.Spell(a), doc.Spell(b)) })
	return enum
}

// Failed is the grade of a claim that does not hold. No map that is written has it.
const Failed eventmap.Grade = ""

var gradesByStrength = []eventmap.Grade{
	eventmap.Declared,
	eventmap.Quoted,
	eventmap.Borrowed,
	eventmap.Observed,
	eventmap.Extension,
	eventmap.Unproven,
	Failed,
}

// Weaker is the weaker of two grades. [Failed] is the weakest of all.
func Weaker(a, b eventmap.Grade) eventmap.Grade {
	return gradesByStrength[max(slices.Index(gradesByStrength, a), slices.Index(gradesByStrength, b))]
}

// GradeName is the word for a grade, or for [Failed].
func GradeName(grade eventmap.Grade) string {
	if grade == Failed {
		return "failed"
	}
	return string(grade)
}

// Grades lists the grades of a claim that holds, from the strongest.
func Grades() []eventmap.Grade {
	return slices.Clip(gradesByStrength[:slices.Index(gradesByStrength, Failed)])
}
