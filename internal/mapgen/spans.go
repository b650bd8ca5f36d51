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
	sel.isOnlyRead = endsRun || frame != span.Open && !slices.Contains(span.Close, frame)
	inherits := s.Frames.Writes && !sel.isOnlyRead && twin != nil && frame.Set == nil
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

// judgeSpanPaths judges the paths of a span's values. Its key must be in each of its frames, and in
// those of the spans in it. Any other path need only be in one.
func (j *judge) judgeSpanPaths(defined *adapter.Span, span *eventmap.Span) {
	s := j.surface
	own := s.variantsOf(span)
	var within []*shape.Shape
	for _, other := range s.Map.Spans {
		if slices.Contains(s.Map.Chain(other), span) {
			within = append(within, s.variantsOf(other))
		}
	}
	all := shape.Union(within...)

	if defined.Key != nil {
		key := j.judgeSpanPath(defined, "key", *defined.Key, all, everyVariant)
		span.Numbered = key.Shape != nil && key.Shape.Takes(shape.Integer) && !key.Shape.Takes(shape.String)
	}
	for _, ref := range defined.ID {
		j.requireType(j.judgeSpanPath(defined, "id", ref, all, someVariant), shape.String)
	}
	for _, ref := range defined.Text {
		j.requireType(j.judgeSpanPath(defined, "text", ref, own, someVariant), shape.String)
	}
	for _, kept := range defined.Keep {
		for _, ref := range kept {
			j.judgeSpanPath(defined, "keep", ref, all, someVariant)
		}
		j.checkKeptIsGiven(kept)
	}
	if defined.Repeat != nil {
		j.judgeRepeat(defined, span)
	}
}

// variantsOf is the frames that need a span to be open, or open it.
func (s *Surface) variantsOf(span *eventmap.Span) *shape.Shape {
	var variants []*shape.Shape
	for _, frame := range span.Frames() {
		if !slices.Contains(span.Abort, frame) {
			variants = append(variants, s.SpanVariants[frame])
		}
	}
	return shape.Union(variants...)
}

func (j *judge) judgeSpanPath(span *adapter.Span, name string, ref adapter.Ref, in *shape.Shape, need coverage) *Claim {
	sel := &selection{side: j.surface.Frames, span: span, shape: in}
	claim := j.newClaim(sel, KindField, ref)
	claim.Name = name

	before := len(j.findings)
	j.checkPath(sel, claim, need)
	for i, f := range j.findings[before:] {
		switch {
		case f.Rule != finding.FieldAbsent:
		case claim.Lookup.Declared():
			j.findings[before+i].Message = "not every frame of the span " + span.Name + ", or of one in it, has its key " + claim.Wire
			j.findings[before+i].Hint = "the key is what ties those frames together"
		default:
			j.findings[before+i].Message += " in the frames that its span names for " + name
		}
	}
	return claim
}

func (j *judge) requireType(claim *Claim, want shape.Type) {
	if claim.Shape != nil && !claim.Shape.Takes(want) {
		f := finding.New(finding.TypeMismatch, "%s is %s on the wire, and %s needs %s",
			claim.Wire, claim.Shape.TypeName(), claim.Name, want)
		j.fail(claim, f.From(claim.Upstream))
	}
}

// checkKeptIsGiven reports a value that a server is to keep, and that none of its events can bring.
func (j *judge) checkKeptIsGiven(kept []adapter.Ref) {
	if !j.surface.Frames.Writes {
		return
	}
	for _, binding := range j.surface.Events {
		for _, write := range messageWrites(&binding.Message) {
			if slices.ContainsFunc(kept, func(ref adapter.Ref) bool { return slices.Equal(ref.Path, write.Path) }) {
				return
			}
		}
	}
	f := finding.New(finding.RequiredUnsent, "no binding writes %q, so there is nothing to keep", kept[0])
	j.report(kept[0].At, kept[0].String(), f.Fix("bind it in the event that opens the span"))
}

func (j *judge) judgeRepeat(defined *adapter.Span, span *eventmap.Span) {
	s := j.surface
	chain := s.Map.Chain(span)
	lastFrame := func(of *eventmap.Span) *shape.Shape { return s.SpanVariants[of.Close[len(of.Close)-1]] }

	from := j.judgeSpanPath(defined, "repeat", defined.Repeat.From, lastFrame(span), someVariant)
	to := j.judgeSpanPath(defined, "repeat", defined.Repeat.To, lastFrame(chain[len(chain)-2]), someVariant)
	j.requireType(to, shape.Array)
	if from.Shape == nil || to.Shape == nil || to.Failed() {
		return
	}
	element := shape.Lookup(to.Shape, eventmap.Keys(eventmap.Each))
	if (shape.Judge{}).Disjoint(from.Shape, element.Shape) {
		f := finding.New(finding.TypeMismatch, "what is at %s cannot be an element of %s", from.Wire, to.Wire)
		j.fail(to, f.From(to.Upstream))
	}
}
