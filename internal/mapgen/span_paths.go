package mapgen

import (
	"encoding/json"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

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
		if span.Numbered {
			j.checkMadeValue(key, json.Number("0"))
			j.checkMadeValue(key, json.Number("1"))
		}
	}
	for _, ref := range defined.ID {
		id := j.judgeSpanPath(defined, "id", ref, all, someVariant)
		j.requireType(id, shape.String)
		if !j.someBindingWrites(defined.ID) {
			j.checkMadeValue(id, span.MadeUpID("run", 0))
		}
	}
	for _, ref := range defined.Text {
		text := j.judgeSpanPath(defined, "text", ref, own, someVariant)
		j.requireType(text, shape.String)
		if opening := shape.Lookup(s.SpanVariants[span.Open], ref.Path); opening.Declared() {
			j.checkMadeValueIn(opening.Shape, text, "")
		}
	}
	j.checkPiecesHaveText(defined, span)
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
	j.reword(claim, before, func(f *finding.Finding) {
		switch {
		case f.Rule != finding.FieldAbsent:
		case claim.Lookup.Declared():
			const format = "not every frame of the span %s, or of one in it, has its key %s"
			f.Message = fmt.Sprintf(format, span.Name, claim.Wire)
			f.Hint = "the key is what ties those frames together"
		default:
			f.Message += " in the frames that its span names for " + name
		}
	})
	return claim
}

// checkPiecesHaveText reports a text that none of the frames inside a span has. An encoder would close the
// span with none.
func (j *judge) checkPiecesHaveText(defined *adapter.Span, span *eventmap.Span) {
	hasText := func(frame *eventmap.Binding) bool {
		return slices.ContainsFunc(span.Text, func(path eventmap.Path) bool {
			return shape.Lookup(j.surface.SpanVariants[frame], path).Declared()
		})
	}
	isMisspelt := func(claim *Claim) bool { return claim.Span == defined && claim.Name == "text" && claim.Failed() }
	if span.Text == nil || span.Inside == nil || slices.ContainsFunc(j.surface.Claims, isMisspelt) {
		return
	}
	if !slices.ContainsFunc(span.Inside, hasText) {
		f := finding.New(finding.FieldAbsent, "no frame inside the span %s has any of the paths of its text", span.Name)
		j.report(defined.Text[0].At, defined.Text[0].String(), f.Fix("add the path at which they have their piece"))
	}
}

// checkMadeValue fails a claim on a path at which a server's encoder writes a value that upstream refuses.
func (j *judge) checkMadeValue(claim *Claim, value any) {
	j.checkMadeValueIn(claim.Shape, claim, value)
}

func (j *judge) checkMadeValueIn(allowed *shape.Shape, claim *Claim, value any) {
	if !claim.Side.Writes || claim.Failed() {
		return
	}
	if faults := (shape.Judge{}).Validate(allowed, value).Faults(); len(faults) > 0 {
		f := finding.New(finding.ValueAbsent, "%s do not allow %s as %s, which an encoder would write there",
			claim.Side.Label, doc.Compact(value), claim.Wire)
		if claim.Name == "id" {
			f.Hint = "an id starts with the span's name, so rename the span; " +
				"or bind the path in the event that opens it"
		}
		j.fail(claim, f.From(faults[0].Upstream))
	}
}

func (j *judge) someBindingWrites(paths []adapter.Ref) bool {
	for _, binding := range j.surface.Events {
		for _, write := range messageWrites(&binding.Message) {
			if slices.ContainsFunc(paths, func(ref adapter.Ref) bool { return slices.Equal(ref.Path, write.Path) }) {
				return true
			}
		}
	}
	return false
}

// checkKeptIsGiven reports a value that a server is to keep, and that none of its events can bring.
func (j *judge) checkKeptIsGiven(kept []adapter.Ref) {
	if !j.surface.Frames.Writes || j.someBindingWrites(kept) {
		return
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
