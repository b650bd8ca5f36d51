// Package adapter reads what a person writes: adapter definitions and the
// canonical contract. It checks their form, and that a definition names only
// what the contract has. Whether a definition is true of upstream is for package
// mapgen to judge.
//
// definition.go has the types of a definition. parse.go reads the top of its file,
// and each parse_*.go reads one part below that. contract.go reads the canonical
// contract, each contract_*.go one part of that, and canonical.go makes the surface of an
// adapter that speaks it directly.
package adapter

import (
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Definition is one file of research/adapters.
type Definition struct {
	Name          string
	At            finding.Place     // the pin: line, or the top of the file
	Pin           string            // its upstream; see [Definition.IsCanonical] for one that has none
	Role          string            // eventmap.Client or eventmap.Server
	Extensions    []Ref             // names of our own, which upstream must not use
	Imports       map[string]string // the pin that holds each imported package
	AllowUnproven bool              // an exception with no witness is only a warning
	OptsIn        bool              // its map may have what the first format lacks, though no binding needs it
	Surfaces      []*Surface

	// ErrorCodes has the names that the user's adapter gives to the suite's codes.
	ErrorCodes map[eventmap.Code][]string

	ownPins   []string                 // further pins of its own upstream, for witnesses to cite
	otherPins map[string]finding.Place // each pin besides its own, and where it is first named
	whole     *Definition              // what it is a part of, if it comes from [Definition.Only]
}

// Only is the definition with one of its surfaces, and the pins which that one needs.
func (d *Definition) Only(s *Surface) *Definition {
	part := *d
	part.whole = d
	part.Surfaces = []*Surface{s}
	part.otherPins = maps.Clone(d.otherPins)
	imported := slices.Collect(maps.Values(d.Imports))
	maps.DeleteFunc(part.otherPins, func(pin string, _ finding.Place) bool {
		return !slices.Contains(s.namedPins, pin) && !slices.Contains(imported, pin)
	})
	return &part
}

// IsCanonical reports whether the definition says pin: none. Such an adapter has no
// upstream, and what it sends and receives is the canonical contract itself.
func (d *Definition) IsCanonical() bool { return d.Pin == "" }

// OtherPins lists the pins besides its own that the definition names.
func (d *Definition) OtherPins() []string { return slices.Sorted(maps.Keys(d.otherPins)) }

// Pins lists every pin that the definition needs, its own first.
func (d *Definition) Pins() []string {
	if d.IsCanonical() {
		return nil
	}
	return append([]string{d.Pin}, d.OtherPins()...)
}

// Owns reports whether a pin is the adapter's own upstream, for the whole definition or
// for one of its surfaces. A pin that it only borrows shapes from is not.
func (d *Definition) Owns(pin string) bool {
	if d.whole != nil {
		return d.whole.Owns(pin)
	}
	isSurfaces := slices.ContainsFunc(d.Surfaces, func(s *Surface) bool { return s.Pin == pin })
	return pin == d.Pin || isSurfaces || slices.Contains(d.ownPins, pin)
}

// PinAt is where the definition names a pin.
func (d *Definition) PinAt(pin string) finding.Place {
	if at, ok := d.otherPins[pin]; ok {
		return at
	}
	return d.At
}

// Surface is one request and its stream of events. A pointer or a list is nil where
// the definition leaves its key out.
type Surface struct {
	Name string
	At   finding.Place
	Pin  string // its own upstream: the definition's, unless it names another

	// How upstream is reached, and how it frames its reply.
	Route    *Route
	Routes   []*Route // further routes, by name
	Stream   string   // empty to take it from the route
	StreamAt finding.Place
	SSEEvent *Ref // the path whose value is repeated on the event: line
	SSEDone  bool // the stream ends with [DONE]

	// SSEEnvelope makes a frame of the whole server-sent event, with its name.
	SSEEnvelope bool

	// The roots, where they are not the route's own. Each list is a union.
	RequestSchema []Schema
	EventSchema   []Schema
	ErrorSchema   []Schema

	// What the adapter binds.
	RunID      *Ref
	Sequence   *Ref
	Links      []Link
	Request    *Message
	Events     []*Binding
	Spans      []*Span
	HTTPError  *Binding
	Exceptions []*Exception

	Code Code

	Captures    []Glob   // besides those in its own folder
	NotCaptures []string // patterns for the files that those are not to include
	Hosts       []string // the only ones whose exchanges its captures are searched for; nil for any

	namedPins []string
}

// Bindings lists the bindings of the frames, and then that of an HTTP error.
func (s *Surface) Bindings() []*Binding {
	if s.HTTPError == nil {
		return s.Events
	}
	return append(slices.Clip(s.Events), s.HTTPError)
}

// Link is one line of a match: a frame is the request's if it has the same value.
type Link struct {
	Frame, Request Ref
}

// Glob is a pattern for files of the project.
type Glob struct {
	Pattern string
	At      finding.Place
}

// Code names the types in the user's own source that go on the wire. Each list is a union.
type Code struct {
	Request, Events []CodeType
}

// CodeType names a declaration in a file of the project.
type CodeType struct {
	File, Name string
	At         finding.Place
}

func (t CodeType) String() string { return t.File + "#" + t.Name }

// HasCode reports whether the surface names any of the user's types.
func (s *Surface) HasCode() bool { return s.Code.Request != nil || s.Code.Events != nil }

// Unbound reports whether the surface has no bindings and no code, so that all of it counts as used.
func (s *Surface) Unbound() bool { return s.Request == nil && len(s.Events) == 0 && !s.HasCode() }

// HasRequestRoot reports whether the surface says where its requests' shape is.
func (s *Surface) HasRequestRoot() bool { return s.Route != nil || s.RequestSchema != nil }

// HasFrameRoot reports whether the surface says where its frames' shape is.
func (s *Surface) HasFrameRoot() bool {
	isEventsRoute := func(route *Route) bool { return route.Name == eventmap.EventsRoute }
	return s.Route != nil || s.EventSchema != nil || slices.ContainsFunc(s.Routes, isEventsRoute)
}

// Route is a route that the definition claims upstream has.
type Route struct {
	Name    string // its key under routes; empty for the surface's own
	Claimed shape.Route
	At      finding.Place
}

// Schema is a root, or an envelope with other roots mounted in it. In
// {.: Frame, payload: Event} the root is Frame, and its one mount puts Event at payload.
type Schema struct {
	Root
	Mounts []Mount // the shallowest first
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

// Ref is a wire path and the line that names it. Each step of the path is a key as
// written, since only a shape can tell whether "0" is an index.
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

	// These are for a server's request.
	Ignore []Ref
	Rest   *Field // it has no wires
}

// TakesAnyway reports whether a server's request, which may be nil, ignores what is at a path. It also
// does for a key that upstream lacks, if no field holds that and the rest is kept.
func (m *Message) TakesAnyway(path eventmap.Path, isExtraKey bool) bool {
	holdsIt := func(ref Ref) bool { return shape.HasPrefix(path, ref.Path) }
	if m == nil {
		return false
	}
	isKept := m.Rest != nil && isExtraKey && !slices.ContainsFunc(m.fieldWires(), holdsIt)
	return isKept || slices.ContainsFunc(m.Ignore, holdsIt)
}

// CanonicalFields lists the fields, and then the rest. The message may be nil.
func (m *Message) CanonicalFields() []Field {
	switch {
	case m == nil:
		return nil
	case m.Rest == nil:
		return m.Fields
	}
	return append(slices.Clip(m.Fields), *m.Rest)
}

func (m *Message) fieldWires() []Ref {
	var wires []Ref
	for _, field := range m.Fields {
		wires = append(wires, field.Wires...)
	}
	return wires
}

// refs lists the paths of the fields, and then those of the constants.
func (m *Message) refs() []Ref {
	refs := m.fieldWires()
	for _, constant := range m.Set {
		refs = append(refs, constant.Ref)
	}
	return refs
}

// PathParameters gives the parameters of its route that a request fills in, each with its line. The request may be nil.
func (m *Message) PathParameters() map[string]finding.Place {
	if m == nil {
		return nil
	}
	parameters := map[string]finding.Place{}
	for _, ref := range m.refs() {
		if name, isInPath := strings.CutPrefix(ref.Path[0].Key, eventmap.PathPrefix); isInPath {
			parameters[name] = ref.At
		}
	}
	return parameters
}

// Binding ties a canonical event to the frames that pass its tests.
type Binding struct {
	Type string // the canonical event
	When []Condition
	Message

	// These are as in [eventmap.Binding].
	Once   bool
	Unless []string
	Merge  *eventmap.Merge

	RunID, Total, Payload *Ref

	Unobserved string // why no capture can exercise it
}

// Condition is one test of a when.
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

	Canonical     *shape.Shape  // what the contract allows there
	CanonicalPath eventmap.Path // its place in the request or the payload
	isInner       bool          // the contract does not list it
}

// Exception vouches for something that the root does not declare. That is a route if
// Route is set, the unused parts of another pin's shapes if Borrowed is, a constant at
// Path if HasValue is, and otherwise Path itself.
type Exception struct {
	At       finding.Place
	Path     eventmap.Path
	Value    any
	HasValue bool // needed because the constant may be null
	Unbound  bool // the constant is the tag of an event that no binding and no capture has
	Route    *shape.Route
	Borrowed string
	Why      string
	Witness  *Witness // nil if the exception rests on its reason alone
}

// CitesCapture reports whether the exception, which may be nil, has a capture as its witness.
func (e *Exception) CitesCapture() bool {
	return e != nil && e.Witness != nil && e.Witness.Captures != nil
}

// Witness is the evidence for an exception. It is of exactly one kind: a quote in File,
// another Schema that declares the same thing, or Captures of real traffic.
type Witness struct {
	At           finding.Place
	File         *Root
	Quote, Under string
	Schema       *Root
	Captures     []string // one of which must show each claim
}

// NamesCapture reports whether a witness's name for a capture, which may leave out folders, is that of a file.
func NamesCapture(name, file string) bool { return strings.HasSuffix("/"+file, "/"+path.Clean(name)) }
