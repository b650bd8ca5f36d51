package mapgen

import (
	"cmp"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// markers holds the claims on the paths that place a frame in its run. Each is nil if
// the surface names no such path.
type markers struct {
	runID, sequence *Claim
}

// judgeFrames judges everything that a surface says of its frames.
func (j *judge) judgeFrames() {
	s := j.surface

	var marks markers
	if s.RunID != nil {
		marks.runID = j.judgeMarker(KindRunID, *s.RunID, shape.String)
		s.Map.RunID = new(marks.runID.mapWire())
	}
	if s.Sequence != nil {
		marks.sequence = j.judgeMarker(KindSequence, *s.Sequence, shape.Integer)
		s.Map.Sequence = new(marks.sequence.mapWire())
	}
	if s.SSEEvent != nil {
		s.Map.SSE.Event = j.judgeEventLine(*s.SSEEvent).Lookup.MapPath()
	}
	s.Map.SSE.Done = s.SSEDone

	s.SpanVariants = map[*eventmap.Binding]*shape.Shape{}
	s.entries = map[*adapter.Binding]*eventmap.Binding{}
	j.sketchSpans()
	firstFinding := len(j.findings)
	var selections []*selection
	for _, binding := range s.Events {
		sel := selectAll(s.Frames)
		sel.binding = binding
		if s.Frames.Writes {
			sel.otherWrites = j.sharedFrameWrites(binding)
		}
		entry, variant := j.judgeBinding(sel, marks)
		s.Variants = append(s.Variants, variant)
		if entry != nil {
			s.Map.Events = append(s.Map.Events, entry)
			s.entries[binding] = entry
			selections = append(selections, sel)
		}
	}
	j.judgeSpans(marks)
	j.dropConsequences(firstFinding)
	j.listUnmapped(selections)
}

// judgeMarker judges a path that the surface names for all its frames, and whose
// value must be of the given type. One variant that declares it is enough.
func (j *judge) judgeMarker(kind string, ref adapter.Ref, want shape.Type) *Claim {
	sel := selectAll(j.surface.Frames)
	claim := j.newClaim(sel, kind, ref)
	claim.Name = kind
	j.checkPath(sel, claim, someVariant)
	j.checkType(claim, shape.Plain(want, shape.Place{}), eventmap.Conversion{})
	return claim
}

// judgeEventLine judges the path whose value is repeated on the event: line of SSE.
func (j *judge) judgeEventLine(ref adapter.Ref) *Claim {
	before := len(j.findings)
	claim := j.judgeMarker(KindField, ref, shape.String)
	claim.Name = "sse.event"

	// No canonical field is involved, so the usual words would mislead.
	j.reword(claim, before, func(f *finding.Finding) {
		if f.Rule == finding.TypeMismatch {
			f.Message = fmt.Sprintf(
				"%s is %s on the wire, and sse.event needs a string", claim.Wire, claim.Shape.TypeName())
		}
	})
	return claim
}

// judgeBinding judges the binding of a selection, which it narrows. It returns the map's entry,
// and the frames that the binding's when leaves. If that leaves none, there is no entry. The
// fields then go unjudged, since each would only repeat that finding.
func (j *judge) judgeBinding(sel *selection, marks markers) (*eventmap.Binding, *shape.Shape) {
	s := j.surface
	binding := sel.binding
	firstClaim := len(s.Claims)

	tests, ok := j.judgeWhen(sel)
	variant := sel.shape
	if !ok {
		j.spareExceptions(binding)
		return nil, variant
	}

	entry := &eventmap.Binding{
		Type:     binding.Type,
		Grade:    eventmap.Declared,
		RunID:    binding.RunID != nil || sel.carries(marks.runID),
		Sequence: sel.carries(marks.sequence),
		Once:     binding.Once,
		Unless:   binding.Unless,
		Merge:    binding.Merge,
	}
	places := j.spanPlaces(sel)
	for _, path := range slices.Concat(j.markerPaths(binding, entry), places) {
		sel.otherWrites = append(sel.otherWrites, shape.Write{Path: path})
	}
	entry.Message = j.judgeMessage(sel, &binding.Message)
	entry.Fills = fillsAt(sel.shape, places)
	j.checkRoomForFills(sel, places)
	j.judgeOwnPaths(sel, entry)

	// This check may change the grade of a test, so the grades are read after it. A span has its own witness.
	claims := s.Claims[firstClaim:]
	if sel.span == nil {
		j.checkBorrowedEvent(sel, claims)
	}
	for i, test := range tests {
		entry.When = append(entry.When, eventmap.Condition{
			Path:  test.Lookup.MapPath(),
			Match: binding.When[i].Match,
			Grade: test.Grade,
		})
	}
	for _, claim := range claims {
		entry.Grade = Weaker(entry.Grade, claim.Grade)
	}
	j.warnIfUnreachable(sel, entry, claims)
	return entry, variant
}

// markerPaths lists where an encoder puts the run's id, the frame's number and a total, if the binding's
// frames have them.
func (j *judge) markerPaths(binding *adapter.Binding, entry *eventmap.Binding) (paths []eventmap.Path) {
	if entry.RunID {
		paths = append(paths, cmp.Or(binding.RunID, j.surface.RunID).Path)
	}
	if entry.Sequence {
		paths = append(paths, j.surface.Sequence.Path)
	}
	if binding.Total != nil {
		paths = append(paths, binding.Total.Path)
	}
	return paths
}

// judgeOwnPaths judges the paths that a binding names besides those of its when, its set and its fields.
func (j *judge) judgeOwnPaths(sel *selection, entry *eventmap.Binding) {
	judgePath := func(kind, name string, ref *adapter.Ref, want shape.Type) eventmap.Path {
		if ref == nil {
			return nil
		}
		claim := j.newClaim(sel, kind, *ref)
		claim.Name = name
		j.checkPath(sel, claim, sel.fieldCoverage())
		j.requireType(claim, want)
		return claim.Lookup.MapPath()
	}
	entry.RunIDAt = judgePath(KindRunID, KindRunID, sel.binding.RunID, shape.String)
	entry.Total = judgePath(KindTotal, KindTotal, sel.binding.Total, shape.Integer)
	entry.Payload = judgePath(KindField, "payload", sel.binding.Payload, shape.Object)
}

// carries reports whether the selected frames hold a run id or a sequence number.
// If the root declares that marker nowhere, every frame is taken to hold it.
func (sel *selection) carries(marker *Claim) bool {
	if marker == nil {
		return false
	}
	return !marker.Lookup.Declared() || shape.Lookup(sel.shape, marker.Lookup.Path).Declared()
}

// listUnmapped enters in the map those of upstream's events that no binding fires on.
func (j *judge) listUnmapped(selections []*selection) {
	s := j.surface
	s.UnmappedAt = map[string]shape.Place{}
	for _, event := range shape.Events(s.Frames.Shape) {
		_, isListed := s.UnmappedAt[event.Name]
		mapped := slices.ContainsFunc(selections, func(sel *selection) bool { return sel.firesOn(event) })
		if !mapped && !isListed {
			s.UnmappedAt[event.Name] = namedAt(event)
			s.Map.Unmapped = append(s.Map.Unmapped, event.Name)
		}
	}
	slices.Sort(s.Map.Unmapped)
}

// namedAt is where upstream names an event. For one in an envelope, that is in the payload.
func namedAt(event shape.Event) shape.Place {
	if event.Tags == nil {
		return event.At
	}
	tag := event.Tags[len(event.Tags)-1]
	_, at := shape.Lookup(event.Shape, tag.Path).Shape.SupportFor(tag.Value)
	return at
}

// firesOn reports whether the binding fires on some frames of an event.
func (sel *selection) firesOn(event shape.Event) bool {
	if sel.outsideRoot {
		return false
	}
	frames := event.Shape
	for _, test := range sel.applied {
		frames = shape.Narrow(frames, test.Path, test.Match)
	}
	if sel.whenDecides() {
		return !frames.Empty()
	}

	// Otherwise it fires on the frames that have one of its fields.
	for _, field := range sel.binding.Fields {
		for _, wire := range field.Wires {
			if shape.Lookup(frames, wire.Path).Declared() {
				return true
			}
		}
	}
	return false
}

// whenDecides reports whether the tests that were applied are enough to tell which
// declared events the binding selects. They are if they make up the whole when, or if
// one of them needs a value to be there. A test that only an exception backs tells
// nothing about the events that the root declares.
func (sel *selection) whenDecides() bool {
	if len(sel.applied) == 0 {
		return false
	}
	return len(sel.applied) == len(sel.binding.When) || slices.ContainsFunc(sel.applied, needsValue)
}
