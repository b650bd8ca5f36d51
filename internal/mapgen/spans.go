package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// sketchSpans enters the spans in the map before they are judged, since each binding needs to know which
// of them its frames are in.
func (j *judge) sketchSpans() {
	frames := j.surface.Frames
	sketch := func(defined ...*adapter.Binding) (sketches []*eventmap.Binding) {
		for _, binding := range defined {
			sketches = append(sketches, selectorOf(binding, frames))
		}
		return sketches
	}

	for _, defined := range j.surface.Spans {
		span := &eventmap.Span{
			Name:     defined.Name,
			In:       defined.In,
			Open:     sketch(defined.Open)[0],
			Inside:   sketch(defined.Inside...),
			Close:    sketch(defined.Close...),
			Abort:    sketch(defined.Abort...),
			Optional: defined.Optional,
			ID:       frames.mapPaths(defined.ID...),
			Text:     frames.mapPaths(defined.Text...),
		}
		if defined.Key != nil {
			span.Key = frames.mapPaths(*defined.Key)[0]
		}
		for _, kept := range defined.Keep {
			span.Keep = append(span.Keep, frames.mapPaths(kept...))
		}
		if repeat := defined.Repeat; repeat != nil {
			paths := frames.mapPaths(repeat.From, repeat.To)
			span.Repeat = &eventmap.Repeat{From: paths[0], To: paths[1]}
		}
		j.surface.Map.Spans = append(j.surface.Map.Spans, span)
	}
}

// mapPaths gives paths as a map has them, with indexes as numbers.
func (s *Side) mapPaths(refs ...adapter.Ref) (paths []eventmap.Path) {
	for _, ref := range refs {
		paths = append(paths, shape.Lookup(s.Shape, ref.Path).MapPath())
	}
	return paths
}

// judgeSpans judges the frames of every span, then the paths of their values, and then their witnesses.
func (j *judge) judgeSpans(marks markers) {
	s := j.surface
	firstClaim := len(s.Claims)
	for i, defined := range s.Spans {
		for k, frame := range defined.Frames() {
			j.judgeSpanFrame(defined, frame, s.Map.Spans[i].Frames()[k], marks)
		}
	}
	// What selects no frames has no paths to judge, and no stream could show it.
	if slices.ContainsFunc(s.Claims[firstClaim:], (*Claim).failedOutright) {
		return
	}

	for i, defined := range s.Spans {
		j.judgeSpanPaths(defined, s.Map.Spans[i])
	}
	for i, defined := range s.Spans {
		j.judgeSpanWitness(defined, s.Map.Spans[i])
	}
	for i, defined := range s.Spans {
		span := s.Map.Spans[i]
		span.Grade = eventmap.Declared
		for _, claim := range s.Claims[firstClaim:] {
			if claim.Span == defined {
				span.Grade = Weaker(span.Grade, claim.Grade)
			}
		}
	}
}

// judgeSpanFrame judges one kind of frame as if it were a binding, and puts the result in place of its sketch.
//
// An encoder writes a frame that opens or closes, so that must be whole. If an event's binding
// describes the same frame, and this has no set of its own, it takes that one's.
func (j *judge) judgeSpanFrame(span *adapter.Span, frame *adapter.Binding, sketch *eventmap.Binding, marks markers) {
	s := j.surface
	sel := selectAll(s.Frames)
	sel.binding = frame
	sel.span = span

	twin := j.bindingOfFrame(sketch)
	endsRun := twin != nil && slices.Contains(j.Contract.Terminal, twin.Type)
	opensOrCloses := frame == span.Open || slices.Contains(span.Close, frame)
	sel.isOnlyRead = endsRun || !opensOrCloses
	isWritten := s.Frames.Writes && !sel.isOnlyRead
	inherits := isWritten && twin != nil && frame.Set == nil
	if inherits {
		sel.otherWrites = messageWrites(&adapter.Message{Set: twin.Set})
	}

	entry, variant := j.judgeBinding(sel, marks)
	if entry == nil {
		return
	}
	if written := s.entries[twin]; inherits && written != nil {
		entry.Set = written.Set
	}
	*sketch = *entry
	s.SpanVariants[sketch] = variant
}

// bindingOfFrame returns the first of the events' bindings whose frames pass some tests, or nil.
// A late event does not count, since it only rides along in another's frame.
func (j *judge) bindingOfFrame(selector *eventmap.Binding) *adapter.Binding {
	for _, binding := range j.surface.Events {
		isLate := slices.Contains(j.Contract.Late, binding.Type)
		if !isLate && selector.Selects(j.outlines(binding)[0]) {
			return binding
		}
	}
	return nil
}

// dropConsequences is for a span with a wrong path or frame. Each frame that it should fill in then lacks
// something, which says nothing new. Only the findings from an index on are looked at.
func (j *judge) dropConsequences(first int) {
	isCause := func(claim *Claim) bool { return claim.Span != nil && claim.Kind != KindSpan && claim.Failed() }
	if slices.ContainsFunc(j.surface.Claims, isCause) {
		isConsequence := func(f finding.Finding) bool { return f.Rule == finding.RequiredUnsent }
		j.findings = append(j.findings[:first], slices.DeleteFunc(j.findings[first:], isConsequence)...)
	}
}
