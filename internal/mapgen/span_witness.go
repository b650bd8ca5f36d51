package mapgen

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
)

// judgeSpanWitness judges the claim that a span's frames come in its order. No schema says so.
func (j *judge) judgeSpanWitness(defined *adapter.Span, span *eventmap.Span) {
	claim := &Claim{
		Kind:  KindSpan,
		Side:  j.surface.Frames,
		Span:  defined,
		Name:  defined.Name,
		Wire:  defined.Name,
		At:    defined.At,
		Grade: eventmap.Quoted,
	}
	j.surface.Claims = append(j.surface.Claims, claim)

	var err error
	switch cited := defined.Witness; {
	case cited == nil:
		f := finding.New(finding.ClaimUnproven,
			"nothing shows that the frames of the span %s come in this order", span.Name)
		j.acceptUnproven(claim, defined.At, f.Fix("give the span a witness"))
	case cited.File == nil:
		claim.Grade = eventmap.Observed
		err = j.checkSpanCapture(cited.Captures, span)
	case !j.Definition.Owns(cited.File.Pin):
		err = j.foreignWitness(cited.File.Pin)
	default:
		claim.Upstream, err = j.checkSpanQuote(defined)
	}
	for _, f := range finding.Of(err, finding.WitnessAbsent) {
		j.failAt(defined.Witness.At, claim, f)
	}
}

// checkSpanQuote finds a passage about the span's opening frame. The passage must name that frame, unless the
// section that the witness names does. Whether its words mean this order is for a reviewer to judge.
func (j *judge) checkSpanQuote(span *adapter.Span) (shape.Place, error) {
	cited := span.Witness
	file, err := j.Sources.Quotable(cited.File.Pin, cited.File.Name)
	if err != nil {
		return shape.Place{}, err
	}

	opener := frameName(span.Open)
	quote := witness.Quote{Text: cited.Quote, Under: cited.Under, Name: opener}
	if cited.Under != "" {
		quote.Name = ""
		quote.Nearby = []string{opener}
	}
	return quote.Find(file)
}

// frameName is what prose would call a frame: the text that its first test asks for, or else the key that it looks at.
func frameName(frame *adapter.Binding) string {
	first := frame.When[0]
	if i := slices.IndexFunc(first.Is, isText); i >= 0 {
		return asQuoted(first.Is[i])
	}
	return lastName(first.Path)
}

// checkSpanCapture needs a recording in which the span occurs, and is never broken.
func (j *judge) checkSpanCapture(captures []string, span *eventmap.Span) error {
	frames, err := j.traffic(j.surface.Frames, captures)
	if err != nil {
		return err
	}
	files := strings.Join(captures, " or ")

	isShown := false
	order := j.surface.Map.NewOrder(j.Contract.Terminal)
	order.Observe = func(whole *eventmap.Span) { isShown = isShown || whole == span }
	for frame := range frames {
		for _, fault := range order.Push(frame) {
			if fault.Span == span {
				return finding.New(finding.WitnessAbsent, "%s shows another order: %s", files, fault.Message)
			}
		}
	}
	if !isShown {
		const format = "%s does not show the span %s from its first frame to its last"
		return finding.New(finding.WitnessAbsent, format, files, span.Name).Fix("record a reply that has one")
	}
	return nil
}

// SpanClaim returns the claim on the order of a span's frames, or nil if that was not judged.
func (s *Surface) SpanClaim(name string) *Claim {
	i := slices.IndexFunc(s.Claims, func(claim *Claim) bool { return claim.Kind == KindSpan && claim.Name == name })
	if i < 0 {
		return nil
	}
	return s.Claims[i]
}
