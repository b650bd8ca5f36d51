package mapgen

import (
	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// judge works through one surface.
type judge struct {
	Input
	surface  *Surface
	findings finding.List

	// usedExceptions holds the exceptions that some claim needs. The rest are stale.
	usedExceptions map[*adapter.Exception]bool

	// rootFailed is set once a route or a root has failed. Claims on it go unjudged,
	// so no exception can be called stale.
	rootFailed bool

	outlined map[*adapter.Binding][]any // see [judge.outlines]
}

func newJudge(in Input, surface *Surface, usedExceptions map[*adapter.Exception]bool) *judge {
	return &judge{Input: in, surface: surface, usedExceptions: usedExceptions, outlined: map[*adapter.Binding][]any{}}
}

// judgeSurface judges every claim of one surface, and builds its part of the map.
func judgeSurface(in Input, defined *adapter.Surface) (*Surface, finding.List) {
	surface := &Surface{
		Surface: defined,
		// A map writes an empty list as [], and not as null.
		Map: &eventmap.Surface{
			Events:       []*eventmap.Binding{},
			Unmapped:     []string{},
			Unsupported:  []string{},
			Capabilities: []string{},
		},
		uses:       map[exceptionUse]bool{},
		listed:     map[sidePath]listedTexts{},
		shownWrong: map[*adapter.Exception][]shape.Place{},
	}
	j := newJudge(in, surface, map[*adapter.Exception]bool{})
	surface.judge = j

	j.resolveSides()
	j.checkExtensions()
	j.judgeSides()
	j.checkContractsRequired()
	j.judgeLinks()
	j.judgeHTTPError()
	j.consultRoute(surface.Request, surface.RequestRoute)
	j.consultRoute(surface.Frames, surface.FrameRoute)
	if surface.Unbound() {
		j.checkWholeRoots()
	}
	j.acceptDepartures()
	if !surface.HasCode() {
		j.reportStaleExceptions() // or else the code may yet need them; see [Voucher.Finish]
	}
	j.listCapabilities()
	return surface, j.findings
}

// judgeSides judges the request and the frames, where they have a root.
func (j *judge) judgeSides() {
	s := j.surface
	if bound := s.Surface.Request; bound != nil && s.Request != nil {
		request := j.judgeMessage(selectAll(s.Request), bound)
		request.Ignore = s.Request.mapPaths(bound.Ignore...)
		if bound.Rest != nil {
			request.Rest = bound.Rest.Name
		}
		s.Map.Request = &request
	}
	if s.Frames != nil {
		j.judgeFrames()
	}
}

// checkWholeRoots reports a broken part anywhere in the surface's roots. It is for
// a surface that binds nothing, all of which counts as used.
func (j *judge) checkWholeRoots() {
	for _, side := range j.surface.sides() {
		if fault := side.Shape.FirstFault(); fault != nil {
			j.report(j.surface.At, "", *fault)
		}
	}
}

// selection is the part of a side that claims are judged against: all of it, or
// the frames that one binding selects.
type selection struct {
	side    *Side
	binding *adapter.Binding // nil for the whole side
	span    *adapter.Span    // nil unless the claims are a span's

	// otherWrites is what is put into the message besides its own set and fields, such as the run's id.
	otherWrites []shape.Write

	// isOnlyRead marks a frame of a span that an encoder never writes by itself.
	isOnlyRead bool

	// shape starts as the side's. Each test of a when narrows it, and so does the
	// choice of the variant that the adapter writes.
	shape *shape.Shape

	// applied holds the tests of the when that narrowed the shape, without any constants
	// that the root refuses. A test on a path that the root lacks is not among them.
	applied []adapter.Condition

	// outsideRoot marks an event that the root lacks, and only an exception or an
	// extension vouches for.
	outsideRoot bool

	// ownEvent marks an event whose tag is an extension. Its fields are ours too.
	ownEvent bool
}

// selectAll is the selection of a whole side.
func selectAll(side *Side) *selection {
	return &selection{side: side, shape: side.Shape}
}

// newClaim records a claim about a path, and looks the path up in the selection.
func (j *judge) newClaim(sel *selection, kind string, ref adapter.Ref) *Claim {
	claim := &Claim{
		Kind:    kind,
		Side:    sel.side,
		Binding: sel.binding,
		Span:    sel.span,
		Wire:    ref.String(),
		At:      ref.At,
		Grade:   eventmap.Declared,
		Lookup:  shape.Lookup(sel.shape, ref.Path),

		needsValue: kind != KindSet,
		selected:   sel.shape,
	}
	j.surface.Claims = append(j.surface.Claims, claim)
	return claim
}

// report records a finding on a line of the definition. The wire is the path or
// the route that it is about, or "" if it is about neither.
//
// A YAML anchor may bring one line into several claims. [finding.List.Sorted] drops those repeats at the end.
func (j *judge) report(at finding.Place, wire string, f finding.Finding) {
	f.Adapter = j.Definition.Name
	f.Surface = j.surface.Name
	f.Wire = wire
	f.At = at
	j.findings = append(j.findings, f)
}

// fail marks a claim as failed, and reports why on the claim's line.
func (j *judge) fail(claim *Claim, f finding.Finding) {
	j.failAt(claim.At, claim, f)
}

// failAt is [judge.fail] for a fault on another line, such as that of a witness.
func (j *judge) failAt(at finding.Place, claim *Claim, f finding.Finding) {
	claim.Grade = Failed
	claim.Faults = append(claim.Faults, f)
	j.report(at, claim.Wire, f)
}

// reword changes the findings from an index on, which are those of one claim.
func (j *judge) reword(claim *Claim, first int, change func(*finding.Finding)) {
	for _, findings := range []finding.List{j.findings[first:], claim.Faults} {
		for i := range findings {
			change(&findings[i])
		}
	}
}
