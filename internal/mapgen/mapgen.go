// Package mapgen judges a definition's claims against upstream's shapes, and
// builds the map from those that hold. It does no I/O.
package mapgen

import (
	"iter"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Sources is the pinned files, read.
type Sources interface {
	Root(pin, root string) (*shape.Shape, error)
	Route(pin string, want shape.Route) (shape.Route, error)
	// Text is a pinned file as text, with its place.
	Text(pin, file string) (string, shape.Place, error)
}

// Input is everything that a map is a function of.
type Input struct {
	Definition *adapter.Definition
	Contract   *adapter.Contract
	Sources    Sources
	Pin        *eventmap.Pin
	// Capture gives the frames of a recording that a witness names.
	Capture func(surface, file, stream string) (iter.Seq[any], error)
}

// Result is a judged definition. Map is fit to write only if Findings holds.
type Result struct {
	Definition *adapter.Definition
	Map        *eventmap.Map
	Findings   finding.List
	Surfaces   []*Surface
}

// Surface is a surface with its roots resolved and its claims judged.
type Surface struct {
	*adapter.Surface
	Map             *eventmap.Surface
	Request, Frames *Side          // nil where the surface has no such root, or it is broken
	Variants        []*shape.Shape // what each binding selects, in the order of Events
	Claims          []*Claim
}

// Side is the requests or the frames of a surface.
type Side struct {
	Shape   *shape.Shape
	Label   string // "POST /api/chat events"
	Writes  bool   // the adapter writes this side, and reads the other
	Request bool

	borrowed bool
	mounts   []eventmap.Path // the paths at which an envelope holds its payloads
}

// The kinds of claim.
const (
	KindRoute    = "route"
	KindWhen     = "when"
	KindSet      = "set"
	KindField    = "field"
	KindRunID    = "run_id"
	KindSequence = "sequence"
)

// Claim is one thing that a definition says of upstream.
type Claim struct {
	Kind      string
	Side      *Side            // nil for a route
	Binding   *adapter.Binding // nil outside an event
	Name      string           // the canonical field, or the route's name
	Canonical *shape.Shape     // the canonical field's type
	Wire      string
	Values    []any // the wire's constants that it names
	Negated   bool  // a when that rules those constants out, or tests for presence
	At        finding.Place

	Grade     eventmap.Grade // empty when the claim fails
	Found     shape.Found    // what the root says of the path
	Shape     *shape.Shape   // the value's shape, from the root or a witness; nil if neither has one
	Upstream  shape.Place
	Exception *adapter.Exception
}

// Generate judges a definition.
func Generate(in Input) *Result {
	d := in.Definition
	r := &Result{Definition: d, Map: &eventmap.Map{
		Format: eventmap.Format, Adapter: d.Name, Role: d.Role, Pin: in.Pin,
		Canonical: in.Contract.Summary(), Surfaces: map[string]*eventmap.Surface{},
	}}
	for _, s := range d.Surfaces {
		j := &judge{Input: in, surface: &Surface{Surface: s}, needed: map[*adapter.Exception]bool{}}
		j.run()
		r.Map.Surfaces[s.Name] = j.surface.Map
		r.Surfaces, r.Findings = append(r.Surfaces, j.surface), append(r.Findings, j.findings...)
	}
	slices.SortStableFunc(r.Findings, func(a, b finding.Finding) int { return a.At.Line - b.At.Line })
	r.Findings = r.Findings.Sorted()
	return r
}

// judge works through one surface.
type judge struct {
	Input
	surface  *Surface
	findings finding.List
	needed   map[*adapter.Exception]bool
	unrooted bool // a root failed, so some claims went unjudged
}

func (j *judge) report(at finding.Place, wire string, f finding.Finding) {
	f.Adapter, f.Surface, f.Wire, f.At = j.Definition.Name, j.surface.Name, wire, at
	j.findings = append(j.findings, f)
}

func (j *judge) fail(c *Claim, f finding.Finding) {
	c.Grade = ""
	j.report(c.At, c.Wire, f)
}

func (j *judge) run() {
	s := j.surface
	s.Map = &eventmap.Surface{Events: []*eventmap.Binding{}, Unmapped: []string{}, Unsupported: []string{}, Capabilities: []string{}}
	j.roots()
	j.collisions()
	if s.Surface.Request != nil && s.Request != nil {
		m := j.message(&site{Side: s.Request, shape: s.Request.Shape}, s.Surface.Request, nil, j.Contract.Request)
		s.Map.Request = &m
	}
	if s.Frames != nil {
		j.events()
	}
	for _, side := range []*Side{s.Request, s.Frames} {
		if side != nil && s.Unbound() {
			if fault := side.Shape.FirstFault(); fault != nil {
				j.report(s.At, "", *fault)
			}
		}
	}
	j.staleExceptions()
	j.capabilities()
}

func (j *judge) capabilities() {
	m := j.surface.Map
	for _, event := range j.Contract.Events {
		if slices.ContainsFunc(m.Events, func(b *eventmap.Binding) bool { return b.Type == event }) {
			m.Capabilities = append(m.Capabilities, "event."+event)
		} else {
			m.Unsupported = append(m.Unsupported, event)
		}
	}
	if m.Request != nil {
		m.Capabilities = append(m.Capabilities, "request")
		for _, f := range m.Request.Fields {
			m.Capabilities = append(m.Capabilities, "request."+f.Name)
		}
	}
	for name := range m.Routes {
		m.Capabilities = append(m.Capabilities, "route."+name)
	}
	if m.RunID != nil {
		m.Capabilities = append(m.Capabilities, KindRunID)
	}
	if m.Sequence != nil {
		m.Capabilities = append(m.Capabilities, KindSequence)
	}
	slices.Sort(m.Capabilities)
}

var byStrength = []eventmap.Grade{eventmap.Declared, eventmap.Quoted, eventmap.Borrowed, eventmap.Observed, eventmap.Extension, eventmap.Unproven, ""}

// Weaker is the weaker of two grades. A failed claim is the weakest of all.
func Weaker(a, b eventmap.Grade) eventmap.Grade {
	return byStrength[max(slices.Index(byStrength, a), slices.Index(byStrength, b))]
}

// Grades lists the grades, from the strongest.
func Grades() []eventmap.Grade { return byStrength[:len(byStrength)-1] }
