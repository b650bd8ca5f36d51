package suite

import (
	"errors"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// framePlan says what one frame of a sample stream is to be.
type framePlan struct {
	binding   int   // the index of the binding that it fires
	alsoFires []int // other bindings, with no when, whose fields it has too

	largeInteger bool // it holds an integer that a float cannot
	ofOtherRun   bool // it carries another run's id
	afterGap     bool // a sequence number is skipped before it
}

// sampleFrames makes the planned frames, and numbers those that carry a sequence number.
func (s *Suite) sampleFrames(plans ...framePlan) ([]any, error) {
	frames := []any{}
	sequence := 0
	for _, plan := range plans {
		if plan.afterGap {
			sequence++
		}
		frame, err := s.sampleFrame(plan, sequence)
		if err != nil {
			return nil, err
		}

		frames = append(frames, frame)
		if s.surface.Map.Events[plan.binding].Sequence {
			sequence++
		}
	}
	return frames, nil
}

func (s *Suite) canSample(plan framePlan) bool {
	_, err := s.sampleFrame(plan, 0)
	return err == nil
}

// sampleFrame makes a frame that is valid upstream and fires a binding. For
//
//	output_delta: {when: {type: word}, fields: {text: text}}
//
// it writes what the binding names, {"type": "word", "text": "sample text é"},
// and then fills in what else that variant requires, such as "index": 0. Last,
// it tries the frame on the map, since no case may rest on a wrong sample.
func (s *Suite) sampleFrame(plan framePlan, sequence int) (any, error) {
	binding := s.surface.Map.Events[plan.binding]
	variant := s.surface.Variants[plan.binding]

	draft := &draftFrame{value: map[string]any{}}
	for _, constant := range binding.Set {
		draft.put(constant.Path, constant.Value)
	}
	s.putLinks(draft, plan)
	s.putMarkers(draft, plan, sequence)
	payload, err := s.putFields(draft, plan)
	if err != nil {
		return nil, err
	}
	s.putOtherBindings(draft, plan)
	draft.satisfy(binding.When, variant)
	if draft.err != nil {
		return nil, draft.err
	}

	frame := s.frameSampler.fill(variant, draft.value, noWord)
	if err := s.validateFrame(frame); err != nil {
		return nil, fmt.Errorf("no valid frame was found: %w", err)
	}
	frame = s.addTraps(binding, frame)
	if err := s.checkFires(binding, frame, payload); err != nil {
		return nil, err
	}
	return frame, nil
}

// draftFrame is a frame that is being written. It keeps the first error, and takes nothing more after it.
type draftFrame struct {
	value any
	err   error
}

func (d *draftFrame) has(path eventmap.Path) bool { return len(path.Values(d.value)) > 0 }

// put writes a value, unless the path has one already.
func (d *draftFrame) put(path eventmap.Path, value any) {
	if d.err == nil && !d.has(path) {
		d.value, d.err = path.Put(d.value, value)
	}
}

// satisfy writes what the tests of a when need, where no field has written it.
func (d *draftFrame) satisfy(when []eventmap.Condition, variant *shape.Shape) {
	for _, test := range when {
		switch {
		case test.Holds(nil):
			// It passes with nothing there.
		case len(test.Is) > 0:
			d.put(test.Path, test.Is[0])
		case test.Types != nil && !shape.Lookup(variant, test.Path).Declared():
			ofType := shape.Plain(shape.Type(test.Types[0]), shape.Place{})
			d.put(test.Path, shape.Sampler{Word: "sample"}.Complete(ofType, nil))
		case !hasKnownType(variant, test.Path):
			// Where the type is known, filling in the variant gives the path a value.
			d.put(test.Path, "sample")
		}
	}
}

func hasKnownType(variant *shape.Shape, path eventmap.Path) bool {
	found := shape.Lookup(variant, path)
	return found.Declared() && !slices.ContainsFunc(found.Shape.Alts(), (*shape.Alt).Untyped)
}

// putMarkers writes the run id and the sequence number, if the binding's frames carry them.
func (s *Suite) putMarkers(draft *draftFrame, plan framePlan, sequence int) {
	m := s.surface.Map
	binding := m.Events[plan.binding]
	if binding.RunID {
		id := runID
		if plan.ofOtherRun {
			id = otherRunID
		}
		draft.put(m.RunID.Path, id)
	}
	if binding.Sequence {
		draft.put(m.Sequence.Path, sequence)
	}
}

// putFields writes a sample for each field of the binding, and returns the payload that those decode to.
func (s *Suite) putFields(draft *draftFrame, plan framePlan) (map[string]any, error) {
	binding := s.surface.Map.Events[plan.binding]
	payload := map[string]any{}
	takesLarge := false
	for _, field := range binding.Fields {
		claim := s.fieldClaim(s.surface.Events[plan.binding], field.Name)

		var sample fieldSample
		var ok bool
		if plan.largeInteger {
			sample, ok = s.frameSampler.largeSample(field, claim.Shape, claim.Canonical)
			takesLarge = takesLarge || ok
		}
		if draft.has(field.Path) || isFixedBy(binding.When, field.Path) {
			continue // a constant decides it
		}
		if !ok {
			sample, ok = s.frameSampler.sample(field, claim.Shape, claim.Canonical)
		}
		if !ok {
			return nil, noSampleError(field)
		}

		payload[field.Name] = sample.canonical
		for _, wire := range field.Wires() {
			// A second place to read from may be of another type than the first.
			declared := shape.Lookup(s.surface.Variants[plan.binding], wire.Path)
			if !declared.Declared() || slices.Equal(wire.Path, field.Path) || s.frameSampler.isValid(declared.Shape, sample.wire) {
				draft.put(wire.Path, sample.wire)
			}
		}
	}

	if plan.largeInteger && !takesLarge {
		return nil, errors.New("no field takes a large integer")
	}
	return payload, nil
}

// isFixedBy reports whether a when lists the values that a path may have.
func isFixedBy(when []eventmap.Condition, path eventmap.Path) bool {
	return slices.ContainsFunc(when, func(test eventmap.Condition) bool {
		return test.Is != nil && slices.Equal(test.Path, path)
	})
}

// putOtherBindings writes the fields of the bindings that share the frame.
func (s *Suite) putOtherBindings(draft *draftFrame, plan framePlan) {
	for _, other := range plan.alsoFires {
		for _, field := range s.surface.Map.Events[other].Fields {
			claim := s.fieldClaim(s.surface.Events[other], field.Name)
			sample, _ := s.frameSampler.sample(field, claim.Shape, claim.Canonical)
			draft.put(field.Path, sample.wire)
		}
	}
}

// addTraps adds what trips a careless adapter, where the frame stays valid.
func (s *Suite) addTraps(binding *eventmap.Binding, frame any) any {
	// A second element catches an adapter that reads only the first of calls.*.name.
	for _, field := range binding.Fields {
		each := slices.Index(field.Path, eventmap.Step{Key: eventmap.Each})
		if each < 0 {
			continue
		}
		if elements := field.Path[:each+1].Values(frame); len(elements) > 0 {
			second := append(slices.Clone(field.Path[:each]), eventmap.Step{Index: 1})
			frame = s.putIfValid(frame, second, elements[0])
		}
	}
	if binding.When != nil {
		return frame
	}

	// "done": false catches an adapter that ends the run wherever done is present.
	for _, other := range s.surface.Map.Events {
		for _, test := range other.When {
			if eventmap.Equal(test.Is, []any{true}) {
				frame = s.putIfValid(frame, test.Path, false)
			}
		}
	}
	return frame
}

// putIfValid returns a copy of a frame with one more value. It returns the frame
// itself if the path is taken, or if upstream would refuse the copy.
func (s *Suite) putIfValid(frame any, path eventmap.Path, value any) any {
	if len(path.Values(frame)) > 0 {
		return frame
	}
	changed, err := path.Put(jsonCopy(frame), value)
	if err != nil || s.validateFrame(changed) != nil {
		return frame
	}
	return changed
}

// checkFires returns an error unless a frame fires the binding with at least the given payload.
func (s *Suite) checkFires(binding *eventmap.Binding, frame any, payload map[string]any) error {
	fires := false
	err := s.codec.Fire(frame, func(fired *eventmap.Binding, got map[string]any) {
		if fired == binding && eventmap.Carries(got, payload) {
			fires = true
		}
	})
	if err != nil {
		return err
	}
	if !fires {
		return errors.New("its valid frame does not fire it")
	}
	return nil
}

func (s *Suite) validateFrame(frame any) error {
	return s.validate(s.surface.Frames, frame)
}
