// Package adapter reads what a person writes: adapter definitions and the
// canonical contract.
package adapter

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Definition is one file of research/adapters.
type Definition struct {
	Name          string
	At            finding.Place // the pin: line, or the top of the file
	Pin           string        // empty for an adapter that speaks the canonical contract
	Role          string
	Extensions    []Ref
	Imports       map[string]string // package → pin
	AllowUnproven bool
	Surfaces      []*Surface

	others map[string]finding.Place
}

// Others lists the pins besides its own that the definition names.
func (d *Definition) Others() []string { return slices.Sorted(maps.Keys(d.others)) }

// Pins lists every pin that the definition needs, its own first.
func (d *Definition) Pins() []string {
	if d.Pin == "" {
		return nil
	}
	return append([]string{d.Pin}, d.Others()...)
}

// Owns reports whether a pin is the adapter's own upstream, on one of its surfaces, and not one that it borrows from.
func (d *Definition) Owns(pin string) bool {
	return pin == d.Pin || slices.ContainsFunc(d.Surfaces, func(s *Surface) bool { return s.Pin == pin })
}

// PinAt is where the definition names a pin.
func (d *Definition) PinAt(pin string) finding.Place {
	if at, ok := d.others[pin]; ok {
		return at
	}
	return d.At
}

// Surface is one request and its stream of events.
type Surface struct {
	Name          string
	At            finding.Place
	Pin           string // its own upstream: the definition's, unless it names another
	Route         *Route
	Routes        []*Route
	Stream        string // empty to take it from the route
	StreamAt      finding.Place
	SSEEvent      *Ref
	SSEDone       bool
	RequestSchema []Schema
	EventSchema   []Schema
	RunID         *Ref
	Sequence      *Ref
	Request       *Message
	Events        []*Binding
	Exceptions    []*Exception
}

// Unbound reports whether the surface binds nothing, so that all of it counts as used.
func (s *Surface) Unbound() bool { return s.Request == nil && len(s.Events) == 0 }

// Route is a claimed route. Name is empty for the surface's own.
type Route struct {
	Name string
	Want shape.Route
	At   finding.Place
}

// Schema is a root, or an envelope with other roots mounted in it.
type Schema struct {
	Root
	Mounts []Mount
}

// Mount puts a union of schemas at a path of an envelope.
type Mount struct {
	Ref
	Schemas []Schema
}

// Root names a declaration, a route or a file, in Pin.
type Root struct {
	Pin, Name string
	At        finding.Place
}

// Ref is a wire path and the line that names it.
type Ref struct {
	Path eventmap.Path
	At   finding.Place
}

func (r Ref) String() string { return r.Path.String() }

// Message is a request, or the body of a binding.
type Message struct {
	At     finding.Place
	Set    []Constant
	Fields []Field
}

// Binding ties a canonical event to frames.
type Binding struct {
	Type string
	When []Condition
	Message
}

// Condition is one entry of a when.
type Condition struct {
	Ref
	eventmap.Match
}

// Constant is one leaf of a set.
type Constant struct {
	Ref
	Value any
}

// Field ties a canonical name to one or more wire paths.
type Field struct {
	Name  string
	Wires []Ref
	eventmap.Conversion
}

// Exception vouches for a path, a constant or a route that the root does not declare.
type Exception struct {
	At       finding.Place
	Path     eventmap.Path
	Value    any
	HasValue bool
	Route    *shape.Route
	Why      string
	Witness  *Witness
}

// Witness is a quote in File, a Schema, or a Capture.
type Witness struct {
	At           finding.Place
	File         *Root
	Quote, Under string
	Schema       *Root
	Capture      string
}
