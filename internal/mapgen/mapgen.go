// Package mapgen judges a definition's claims against upstream's shapes, and
// builds the map from those that hold. It does no I/O.
//
// Each line of a definition that says something of upstream is a [Claim]. So
//
//	output_delta:
//	  when: {type: text}
//	  fields: {text: delta}
//
// makes two: that some frame has the type "text", and that such a frame has a
// field delta which can be read as the canonical text. A claim holds if the
// surface's root declares it, if it is about an extension of our own, or if an
// exception vouches for it. Its grade says which. A claim that fails is reported,
// and the judging goes on, so that one run reports every finding.
//
// judge.go takes one surface through these steps:
//
//   - routes.go and roots.go find the shapes of its requests and its frames, and
//     framing.go adds what travels beside their JSON.
//   - events.go takes each binding in turn. when.go selects the variants that the
//     binding fires on, and borrowed.go asks for a witness if their shape is
//     another upstream's. unreachable.go warns of a binding that can never fire.
//   - message.go judges the set and the fields of a binding or a request.
//     required.go reports what they lack.
//   - spans.go judges the spans, with span_paths.go, span_fills.go and span_witness.go.
//   - links.go and http_error.go judge a match, and the binding of an error's body.
//   - own_route.go compares a borrowed root with what the route itself declares.
//   - replies.go finds the replies that are no frames, for the mock.
//   - departures.go finds the exceptions that accept what captures show, and unbound.go
//     judges those for an event that nothing else names.
//
// Those steps share the checks of a single claim: paths.go for its path, marks.go and
// credentials.go for whether that may be used, constants.go for its values, and types.go
// for its type. Where the root is silent, they turn to extensions.go, or to exceptions.go
// and witnesses.go. hints.go words the advice for a claim that fails. voucher.go lends the
// extensions and the exceptions to the check of the user's own types, and excused.go to that of traffic.
//
// For reports, statement.go words a claim, citation.go finds the lines that back it, and
// capabilities.go says what it serves.
package mapgen

import (
	"iter"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
)

// Sources gives what the pinned files declare.
type Sources interface {
	// Root is the shape of a declaration, named as in FILE#NAME.
	Root(pin, root string) (*shape.Shape, error)
	// Route is upstream's declaration of a method and a path.
	Route(pin string, want shape.Route) (shape.Route, error)
	// Quotable is a pinned file, for a quote to be searched for in.
	Quotable(pin, file string) (*witness.File, error)
}

// Input is everything that a map is a function of.
type Input struct {
	Definition *adapter.Definition
	Contract   *adapter.Contract
	Sources    Sources
	Pin        *eventmap.Pin

	// Capture gives the messages that recordings hold. It may be nil, if there are none.
	Capture func(Traffic) (iter.Seq[any], error)
}

// Result is a judged definition. Map is fit to write only if Findings holds.
type Result struct {
	Definition *adapter.Definition
	Map        *eventmap.Map
	Findings   finding.List
	Surfaces   []*Surface

	limits eventmap.Limits
}

// Codec runs a surface with the contract's limits, which a map in the first format does not hold itself.
func (r *Result) Codec(surface string) (*eventmap.Codec, error) {
	limited := *r.Map
	limited.Canonical.Limits = r.limits
	return limited.Codec(surface)
}

// Surface is a surface with its roots resolved and its claims judged.
type Surface struct {
	*adapter.Surface
	Map *eventmap.Surface

	// Request and Frames are nil where the surface has no such root, or it is broken.
	// The request that the definition binds is Surface.Request.
	Request, Frames *Side

	// Errors is the bodies of error statuses. It is nil unless the definition has an http_error.
	Errors *Side

	// RequestRoute and FrameRoute are upstream's declarations of the route that takes the
	// request, and of the one that replies with the frames. Each is nil if the surface has
	// no such route, or its claim fails. [Claim.Route] has the declaration of any route.
	RequestRoute, FrameRoute *shape.Route

	Variants []*shape.Shape // what each binding selects, in the order of Events
	Claims   []*Claim

	SpanVariants map[*eventmap.Binding]*shape.Shape // what each frame of the map's spans selects
	UnmappedAt   map[string]shape.Place             // where each of the map's unmapped events is declared

	judge   *judge                                 // for a [Voucher]
	entries map[*adapter.Binding]*eventmap.Binding // what each event's binding is in the map

	uses       map[exceptionUse]bool
	shownWrong map[*adapter.Exception][]shape.Place // the declarations that each one's capture departs from

	listed map[sidePath]listedTexts // see [Surface.textsAt]

	unnamedRequest func() *Side // see [Surface.RequestSide]
}

// RequestSide is the surface's requests, even where the definition claims nothing of them.
// It is nil if they have no root, or a broken one.
func (s *Surface) RequestSide() *Side {
	if s.unnamedRequest != nil {
		return s.unnamedRequest()
	}
	return s.Request
}

// sides lists those of the surface's two sides that have a root.
func (s *Surface) sides() []*Side {
	return slices.DeleteFunc([]*Side{s.Request, s.Frames}, func(side *Side) bool { return side == nil })
}

// Side is one direction of a surface: its requests, or its frames.
type Side struct {
	Shape   *shape.Shape
	Label   string // its name in a message, as in "POST /api/chat events"
	Writes  bool   // the adapter writes this side, and reads the other
	Request bool   // it is the requests, and not the frames
	Error   bool   // it is the bodies of error statuses
	Unknown bool   // upstream gives it no shape

	data *Side // see [Side.AsDeclared]

	borrowed bool            // some of its shape comes from a pin other than the surface's
	mounts   []eventmap.Path // the paths at which an envelope holds its payloads
}

// IsBorrowed reports whether some of the side's shape comes from a pin other than the surface's.
func (s *Side) IsBorrowed() bool { return s.borrowed }

// Generate judges a definition.
func Generate(in Input) *Result {
	result := &Result{
		Definition: in.Definition,
		Map: &eventmap.Map{
			Adapter:  in.Definition.Name,
			Role:     in.Definition.Role,
			Pin:      in.Pin,
			Surfaces: map[string]*eventmap.Surface{},
		},
	}
	contract, needsLatest := in.Contract.SummaryFor(in.Definition)
	for _, defined := range in.Definition.Surfaces {
		surface, findings := judgeSurface(in, defined)
		result.Map.Surfaces[surface.Name] = surface.Map
		result.Surfaces = append(result.Surfaces, surface)
		result.Findings = append(result.Findings, findings...)
		needsLatest = needsLatest || surface.Map.NeedsLatestFormat()
	}
	result.limits = contract.Limits
	result.Map.SetContract(contract)
	if needsLatest {
		result.Map.Format = eventmap.LatestFormat
		result.Map.Canonical = contract
	}

	// Sorted orders by severity. It is stable, so each severity stays in the order of its lines.
	slices.SortStableFunc(result.Findings, func(a, b finding.Finding) int { return a.At.Line - b.At.Line })
	result.Findings = result.Findings.Sorted()
	return result
}
