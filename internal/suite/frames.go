package suite

import (
	"errors"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// framePlan says what one frame of a sample stream is to be.
type framePlan struct {
	binding   int   // the index of the binding that it fires
	alsoFires []int // other bindings, with no when, whose fields it has too

	preset *eventmap.Constant // a value that it has in place of the usual one
	edit   *frameEdit

	largeInteger bool // it holds an integer that a float cannot
	ofOtherRun   bool // it carries another run's id
	afterGap     bool // a sequence number is skipped before it
	onlyOpens    bool // it opens a span, and has none of that span's text
	isStray      bool // no span is opened or closed for it
}

// draftOf writes what a plan's binding names. It also returns the payload that the frame is to give.
func (s *Suite) draftOf(plan framePlan) (*draftFrame, map[string]any, error) {
	binding := s.surface.Map.Events[plan.binding]
	variant := s.surface.Variants[plan.binding]

	draft := newDraft(binding)
	if plan.preset != nil {
		draft.put(plan.preset.Path, plan.preset.Value)
	}
	s.putLinks(draft, variant, plan.ofOtherRun)
	if path := s.surface.Map.RunIDPath(binding); path != nil {
		draft.put(path, s.idOf(plan.ofOtherRun)) // before a field at the same path can take the place
	}
	payload, err := s.putFields(draft, plan)
	if err != nil {
		return nil, nil, err
	}
	s.putOtherBindings(draft, plan)
	draft.satisfy(binding.When, variant)
	return draft, payload, draft.err
}

// draftFrame is a frame that is being written. It keeps the first error, and takes nothing more after it.
type draftFrame struct {
	value any
	err   error
}

// newDraft starts a frame with a binding's constants.
func newDraft(binding *eventmap.Binding) *draftFrame {
	draft := &draftFrame{value: map[string]any{}}
	for _, constant := range binding.Set {
		draft.put(constant.Path, constant.Value)
	}
	return draft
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

// putFields writes a sample for each field of the binding, and returns the payload that those decode to.
func (s *Suite) putFields(draft *draftFrame, plan framePlan) (map[string]any, error) {
	binding := s.surface.Map.Events[plan.binding]
	payload := map[string]any{}
	takesLarge := false
	for _, field := range binding.Fields {
		claim := s.fieldClaim(s.surface.Events[plan.binding], field.Name)

		span := s.spanWithText(plan.binding, field.Path)
		isRenumbered := s.surface.Map.Renumbers(field.Path)
		isSequence := binding.Sequence && slices.Equal(field.Path, s.surface.Map.Sequence.Path)
		if isSequence || span != nil && plan.onlyOpens {
			continue
		}

		var sample fieldSample
		var ok bool
		if plan.largeInteger && !isRenumbered {
			sample, ok = s.frameSampler.largeSample(field, claim.Shape, claim.Canonical)
			takesLarge = takesLarge || ok
		}
		if draft.has(field.Path) || isFixedBy(binding.When, field.Path) {
			continue // a constant decides it
		}
		if !ok && s.holdsJSON(span) {
			sample, ok = s.frameSampler.jsonTextSample(field, claim.Shape, claim.Canonical)
		}
		if !ok {
			sample, ok = s.frameSampler.sample(field, claim.Shape, claim.Canonical)
		}
		if !ok {
			return nil, noSampleError(field)
		}

		if !isRenumbered {
			payload[field.Name] = sample.canonical
		}
		for _, wire := range field.Wires() {
			// A second place to read from may be of another type than the first.
			declared := shape.Lookup(s.surface.Variants[plan.binding], wire.Path)
			isFirst := slices.Equal(wire.Path, field.Path)
			if isFirst || !declared.Declared() || s.frameSampler.judge.Allows(declared.Shape, sample.wire) {
				draft.put(wire.Path, sample.wire)
			}
		}
	}

	if plan.largeInteger && !takesLarge {
		return nil, errors.New("no field takes a large integer")
	}
	return payload, nil
}

// spanWithText returns the span of a binding's frames if a path is that of its text, and otherwise nil.
func (s *Suite) spanWithText(binding int, path eventmap.Path) *eventmap.Span {
	span := s.surface.SpanOf(s.surface.Events[binding])
	if span == nil || !hasPath(span.Text, path) {
		return nil
	}
	return span
}

// holdsJSON reports whether some binding reads the whole text of a span, which may be nil, as JSON. Its
// pieces must then add up to that.
func (s *Suite) holdsJSON(span *eventmap.Span) bool {
	_, found := s.findBinding(func(i int, b *eventmap.Binding) bool {
		return slices.ContainsFunc(b.Fields, func(f eventmap.Field) bool {
			return span != nil && f.Codec != "" && s.spanWithText(i, f.Path) == span
		})
	})
	return found
}

func hasPath(paths []eventmap.Path, path eventmap.Path) bool {
	return slices.ContainsFunc(paths, func(other eventmap.Path) bool { return slices.Equal(other, path) })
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
	changed, err := path.Put(shape.DeepCopy(frame), value)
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
