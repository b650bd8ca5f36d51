package conform

import (
	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// orderCheck holds the frames of one run to the surface's spans.
type orderCheck struct {
	*stream
	spans *eventmap.Order

	hasEnded, endedWell bool
}

func (s *stream) newOrderCheck() *orderCheck {
	return &orderCheck{stream: s, spans: s.codec.NewOrder()}
}

// observe is told of each binding that fires in the run.
func (o *orderCheck) observe(b *eventmap.Binding) {
	if o.codec.Terminal(b.Type) && !o.hasEnded {
		o.hasEnded = true
		o.endedWell = o.codec.Succeeds(b.Type)
	}
}

func (o *orderCheck) push(frame parsedFrame) {
	if frame.err == nil {
		o.addFaults(o.spans.Push(frame.value), frame.line)
	}
}

func (o *orderCheck) finish(line int) { o.addFaults(o.leftOpen(), line) }

// leftOpen ends the run's spans. A run that fails may stop anywhere, and one that is cut off has its own finding.
func (o *orderCheck) leftOpen() []eventmap.OrderFault {
	if o.endedWell || !o.codec.BindsTerminal() {
		return o.spans.End()
	}
	return nil
}

func (o *orderCheck) addFaults(faults []eventmap.OrderFault, line int) {
	for _, fault := range faults {
		f := finding.New(finding.StreamOrder, "%s", fault.Message)
		f.Subject = "span " + fault.Span.Name + ": " + fault.Kind

		var witness shape.Place
		if claim := o.surface.SpanClaim(fault.Span.Name); claim != nil {
			f.Hint = "the span is stated at " + claim.At.String()
			witness = claim.Upstream
		}
		o.add(f, line, witness)
	}
}
