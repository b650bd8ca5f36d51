package suite

import (
	"errors"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// sampleStream is the frames of one case so far.
type sampleStream struct {
	*Suite
	frames   []any
	sequence int

	spans *eventmap.SpanWriter // nil if frames are to go in as they are
}

// sampleFrames makes the planned frames, and those that open and close their spans. It numbers
// the ones that carry a sequence number.
func (s *Suite) sampleFrames(plans ...framePlan) ([]any, error) {
	return s.makeStream(s.codec.NewSpanWriter(s.runID), s.withOpeners(plans))
}

// bareFrames makes only the planned frames.
func (s *Suite) bareFrames(plans ...framePlan) ([]any, error) { return s.makeStream(nil, plans) }

func (s *Suite) canSample(plan framePlan) bool {
	_, err := s.bareFrames(plan)
	return err == nil
}

func (s *Suite) makeStream(spans *eventmap.SpanWriter, plans []framePlan) ([]any, error) {
	stream := &sampleStream{Suite: s, frames: []any{}, spans: spans}
	for _, plan := range plans {
		if err := stream.add(plan); err != nil {
			return nil, err
		}
	}
	return stream.frames, nil
}

// add makes a frame that is valid upstream and fires a binding. For
//
//	output_delta: {when: {type: word}, fields: {text: text}}
//
// it writes what the binding names, {"type": "word", "text": "sample text é"},
// and then fills in what else that variant requires, such as "index": 0. Last,
// it tries the frame on the map, since no case may rest on a wrong sample.
func (s *sampleStream) add(plan framePlan) error {
	binding := s.surface.Map.Events[plan.binding]
	draft, payload, err := s.draftOf(plan)
	if err != nil {
		return err
	}
	written := []eventmap.SpanFrame{{Binding: binding, Frame: draft.value}}
	if s.spans != nil && !plan.isStray {
		written, err = s.spans.Write(binding, draft.value)
		if err != nil {
			return err
		}
		if s.codec.Terminal(binding.Type) {
			s.spans = nil // what follows the end is in no span
		}
	}

	for _, frame := range written {
		if frame.Binding == binding {
			err = s.addPlanned(plan, draft, payload)
		} else {
			err = s.addSpanFrame(frame)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sampleStream) addPlanned(plan framePlan, draft *draftFrame, payload map[string]any) error {
	binding := s.surface.Map.Events[plan.binding]
	if plan.afterGap {
		s.sequence++
	}
	frame, err := s.complete(binding, s.surface.Variants[plan.binding], draft)
	if err != nil {
		return err
	}
	if plan.edit != nil {
		err = s.applyEdit(*plan.edit, frame)
	} else {
		frame = s.addTraps(binding, frame)
		err = s.checkFires(binding, frame, payload)
	}
	s.frames = append(s.frames, frame)
	return err
}

func (s *sampleStream) addSpanFrame(written eventmap.SpanFrame) error {
	variant := s.surface.SpanVariants[written.Binding]
	draft := &draftFrame{value: written.Frame}
	s.putLinks(draft, variant, false)
	draft.satisfy(written.Binding.When, variant)
	frame, err := s.complete(written.Binding, variant, draft)
	if err != nil {
		return fmt.Errorf("the span %s: %w", written.Binding.Type, err)
	}
	s.frames = append(s.frames, frame)
	return nil
}

// complete gives a draft its run id and its sequence number, and whatever else upstream requires.
func (s *sampleStream) complete(b *eventmap.Binding, variant *shape.Shape, draft *draftFrame) (any, error) {
	if path := s.surface.Map.RunIDPath(b); path != nil {
		draft.put(path, s.runID)
	}
	if b.Sequence {
		draft.put(s.surface.Map.Sequence.Path, s.sequence)
		s.sequence++
	}
	if draft.err != nil {
		return nil, draft.err
	}

	frame := shape.DeepCopy(s.frameSampler.fill(variant, draft.value, noWord))
	if err := s.validateFrame(frame); err != nil {
		return nil, fmt.Errorf("no valid frame was found: %w", err)
	}
	return frame, nil
}

// withOpeners puts before the plans those of the events that open their spans, such as started. A
// stream would be whole without them, but the values that they bring would be bland.
func (s *Suite) withOpeners(plans []framePlan) []framePlan {
	m := s.surface.Map
	opened := map[*eventmap.Span]bool{}
	var all []framePlan
	for _, plan := range plans {
		span, role := s.spanOf(plan)
		if span == nil || plan.isStray {
			all = append(all, plan)
			continue
		}

		// An event that only closes its span, as a whole tool call does, brings all that the span needs.
		standsAlone := role.Opens || role.Closing > 0 && !s.endsRun(plan.binding)
		for _, level := range m.Chain(span) {
			opener, found := s.openerOf(level)
			opensItself := level == span && standsAlone
			if found && !opened[level] && !opensItself {
				all = append(all, opener)
			}
			opened[level] = true
		}
		all = append(all, plan)
	}
	return all
}

// spanOf returns nil for a frame that is in no span.
func (s *Suite) spanOf(plan framePlan) (*eventmap.Span, eventmap.Role) {
	if s.surface.Map.Spans == nil {
		return nil, eventmap.Role{}
	}
	draft, _, err := s.draftOf(plan)
	if err != nil {
		return nil, eventmap.Role{}
	}
	return s.surface.Map.SpanOf(draft.value)
}

func (s *Suite) openerOf(span *eventmap.Span) (framePlan, bool) {
	i, found := s.findBinding(func(i int, _ *eventmap.Binding) bool {
		own, role := s.spanOf(framePlan{binding: i})
		return own == span && role.Opens
	})
	return framePlan{binding: i, onlyOpens: true}, found
}

// checkOrder returns the first way in which the frames of a run break a span.
func (s *Suite) checkOrder(frames []any, events []eventmap.Event) error {
	order := s.codec.NewOrder()
	for i, frame := range frames {
		if faults := order.Push(frame); len(faults) > 0 {
			return fmt.Errorf("frame %d is out of order: %s", i, faults[0].Message)
		}
	}
	endsWell := slices.ContainsFunc(events, func(event eventmap.Event) bool { return s.codec.Succeeds(event.Type) })
	if faults := order.End(); endsWell && faults != nil {
		return errors.New(faults[0].Message)
	}
	return nil
}
