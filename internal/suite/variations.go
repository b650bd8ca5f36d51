package suite

import (
	"errors"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// This file varies the plain sample of each binding, one value at a time. A variation that upstream or the
// contract does not allow is no case, so these are only tried: none is reported as unbuilt.

// addedLater is a value or a key that upstream may add later.
const addedLater = "x_added_later"

// frameEdit changes one value of a frame that is otherwise whole.
type frameEdit struct {
	path    eventmap.Path
	value   any
	removes bool

	// isAhead marks a change that today's upstream may not allow.
	isAhead bool
}

// applyEdit changes a frame in place. The path must end in a key.
func (s *Suite) applyEdit(edit frameEdit, frame any) error {
	last := len(edit.path) - 1
	key := edit.path[last].Key
	var parent map[string]any
	if parents := edit.path[:last].Values(frame); len(parents) > 0 {
		parent, _ = parents[0].(map[string]any)
	}
	if parent == nil {
		return errors.New("the frame has no such key")
	}

	parent[key] = edit.value
	if edit.removes {
		delete(parent, key)
	}
	if edit.isAhead {
		return nil
	}
	return s.validateFrame(frame)
}

// tryRunCase adds a run around one frame, unless that cannot be made or has been asked already.
func (s *Suite) tryRunCase(name string, plan, terminal framePlan) {
	run, err := s.sampleRun(plan)
	if err != nil {
		run, err = s.sampleRun(plan, terminal)
	}
	if err == nil && s.isAnswerable(run) {
		run.allowsDefaults = plan.edit != nil && !plan.edit.isAhead
		s.addVariation(s.runCase(name, run))
	}
}

// isAnswerable reports whether the map itself can do what a case asks. A sample run has been decoded, but a
// server is asked to encode it.
func (s *Suite) isAnswerable(run runSample) bool {
	if !s.isServer {
		return true
	}
	_, err := s.codec.EncodeEvents(run.events)
	return err == nil
}

// maxOpenValues is how many names an open enum may have, for each to get a case. A longer one is a list of
// models or the like.
const maxOpenValues = 20

// namedValues lists the constants that a shape names, and both booleans. Null is not among them.
func namedValues(s *shape.Shape) (values []any) {
	if s == nil {
		return nil
	}
	named, closed := s.Domain()
	if !closed {
		named, _ = s.Constants()
	}
	if !closed && len(named) > maxOpenValues {
		return nil
	}
	for _, value := range named {
		if value.V != nil {
			values = append(values, value.V)
		}
	}
	return values
}

// wireValuesOf lists the values that a field is known to have on the wire, by upstream's word or the contract's.
func wireValuesOf(field eventmap.Field, wire, canonical *shape.Shape) []any {
	values := namedValues(wire)
	for _, pair := range field.Values {
		values = append(values, pair.Wire)
	}
	if named, closed := canonical.Constants(); closed {
		for _, value := range named {
			if encoded, err := field.Encode(value.V); err == nil && encoded != nil {
				values = append(values, encoded)
			}
		}
	}
	return values
}

// addValueCases catches an adapter that knows only the first value of an enum.
func (s *Suite) addValueCases(index int, terminal framePlan) {
	try := func(path eventmap.Path, values []any) {
		for _, value := range values {
			name := s.bindingName(index) + " with " + path.String() + " " + doc.Spell(value)
			preset := &eventmap.Constant{Path: path, Value: value}
			s.tryRunCase(name, framePlan{binding: index, preset: preset}, terminal)
		}
	}

	binding := s.surface.Map.Events[index]
	for _, field := range binding.Fields {
		claim := s.fieldClaim(s.surface.Events[index], field.Name)
		try(field.Path, wireValuesOf(field, claim.Shape, claim.Canonical))
	}
	for _, test := range binding.When {
		try(test.Path, slices.DeleteFunc(slices.Clone(test.Is), func(value any) bool { return value == nil }))
	}
}

// addEmptyFieldCases catches an adapter that counts on a field, or on an object that holds one, which may
// be null or absent.
func (s *Suite) addEmptyFieldCases(index int, terminal framePlan) {
	for _, field := range s.surface.Map.Events[index].Fields {
		for i, step := range slices.Backward(field.Path) {
			if step.Key == "" || step.Key == eventmap.Each {
				continue
			}
			// Of a path that it does not declare, upstream has not said that it may be absent or null.
			path := field.Path[:i+1]
			declared := shape.Lookup(s.surface.Variants[index], path)
			if !declared.Declared() {
				continue
			}

			name := s.bindingName(index)
			s.tryRunCase(name+" without "+path.String(),
				framePlan{binding: index, edit: &frameEdit{path: path, removes: true}}, terminal)
			if declared.Shape.Nullable() && !declared.Shape.HasAny() {
				s.tryRunCase(name+" with "+path.String()+" null",
					framePlan{binding: index, edit: &frameEdit{path: path}}, terminal)
			}
		}
	}
}

// addUnknownEventCases catches a client that breaks when upstream adds something, and a server that passes on anything.
func (s *Suite) addUnknownEventCases(terminal framePlan) {
	if s.isServer {
		input := []eventmap.Event{{RunID: s.runID, Type: addedLater, Payload: map[string]any{}}}
		s.add(Case{
			Name:       "an event that the contract lacks",
			Op:         EncodeEvents,
			Input:      input,
			Error:      eventmap.InvalidRequest,
			otherError: eventmap.CapabilityMismatch, // an adapter need not know which events other surfaces have
		})
		return
	}
	if s.definition.IsCanonical() {
		return // there is no upstream to add anything
	}

	plain, err := s.sampleRun(terminal)
	if err != nil {
		return
	}
	tried := map[string]bool{}
	for i, b := range s.surface.Map.Events {
		if s.codec.Terminal(b.Type) || s.codec.Opening(b.Type) {
			continue
		}
		for _, test := range b.When {
			if !isTag(test) || tried[test.Path.String()] {
				continue
			}
			edit := &frameEdit{path: test.Path, value: addedLater, isAhead: true}
			stray := framePlan{binding: i, isStray: true, edit: edit}
			run, err := s.sampleRun(append(s.openersBefore(terminal), stray, terminal)...)
			if err == nil && sameJSON(run.events, plain.events) {
				tried[test.Path.String()] = true
				s.add(s.runCase("a frame with an unknown "+test.Path.String()+" is skipped", run))
			}
		}
	}

	added := terminal
	added.edit = &frameEdit{path: eventmap.Keys(addedLater), value: true, isAhead: true}
	s.tryRunCase("a frame with an unknown key is read all the same", added, terminal)
}

// isTag reports whether a test asks for a text under some key.
func isTag(test eventmap.Condition) bool {
	return len(test.Is) > 0 && eventmap.TypeOf(test.Is[0]) == "string" && test.Path[len(test.Path)-1].Key != ""
}

func (s *Suite) openersBefore(plan framePlan) []framePlan {
	plans := s.withOpeners([]framePlan{plan})
	return plans[:len(plans)-1]
}

// addWholeRunCase has an event of each type that fits in one run, and then the first kind of piece again. It
// catches an adapter that reorders events, and a server that loses count of its spans.
func (s *Suite) addWholeRunCase(terminal framePlan) {
	var plans []framePlan
	mayComeNext := func(plan framePlan) bool {
		run, err := s.sampleRun(append(slices.Clip(plans), plan, terminal)...)
		return err == nil && s.isAnswerable(run)
	}

	for _, event := range s.middleEvents() {
		i, found := s.findBinding(func(i int, b *eventmap.Binding) bool { return b.Type == event && !s.endsRun(i) })
		if plan := (framePlan{binding: i}); found && mayComeNext(plan) {
			plans = append(plans, plan)
		}
	}
	for _, plan := range plans {
		if !s.codec.Opening(s.surface.Map.Events[plan.binding].Type) && mayComeNext(plan) {
			plans = append(plans, plan)
			break
		}
	}
	if len(plans) > 1 {
		s.addRunCase("a whole run keeps its order", append(plans, terminal)...)
	}
}
