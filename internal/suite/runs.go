package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file has the cases for what a map says of a whole run. Each is there only if the map says so.

// addRunRuleCases catches a client that looks at each frame alone.
func (s *Suite) addRunRuleCases(terminal framePlan) {
	for i, b := range s.surface.Map.Events {
		plan := framePlan{binding: i}
		name := s.bindingName(i)
		if b.Once && !s.endsRun(i) {
			s.addRunCase(name+" fires once", plan, s.repeated(plan), terminal)
		}
		for _, event := range b.Unless {
			earlier, found := s.findBinding(func(j int, other *eventmap.Binding) bool {
				return j != i && other.Type == event && !s.endsRun(j)
			})
			if found {
				s.addUnlessCase(name+" does not fire after "+event, framePlan{binding: earlier}, plan, terminal)
			}
		}
		if first, found := s.firstPart(b); found && !s.endsRun(first) && s.isLastPart(i) {
			s.addRunCase("the parts of "+b.Type+" add up to one event", framePlan{binding: first}, plan, terminal)
		}
	}
}

// repeated is a frame that comes a second time. If it opens a span that is then open, it can only stand
// outside the spans.
func (s *Suite) repeated(plan framePlan) framePlan {
	_, role := s.spanOf(plan)
	plan.isStray = role.Opens
	return plan
}

// addUnlessCase ends its run with the terminal frame only if the blocked frame does not.
func (s *Suite) addUnlessCase(name string, earlier, blocked, terminal framePlan) {
	plans := []framePlan{earlier, blocked}
	if _, err := s.sampleRun(plans...); err != nil {
		plans = append(plans, terminal)
	}
	s.addRunCase(name, plans...)
}

// firstPart finds the first of the bindings that merge with b, if b merges.
func (s *Suite) firstPart(b *eventmap.Binding) (int, bool) {
	return s.findBinding(func(_ int, other *eventmap.Binding) bool { return mergeTogether(b, other) })
}

func (s *Suite) isLastPart(i int) bool {
	events := s.surface.Map.Events
	isOtherPart := func(other *eventmap.Binding) bool { return mergeTogether(events[i], other) }
	return !slices.ContainsFunc(events[i+1:], isOtherPart)
}

func mergeTogether(a, b *eventmap.Binding) bool {
	return a.Merge != nil && b.Merge != nil && a.Type == b.Type
}

// linkValue is what a frame and its request have in common at one link.
func (s *Suite) linkValue(link eventmap.Link, ofOtherRun bool) any {
	found := shape.Lookup(s.surface.Frames.Shape, link.Frame)
	isText := !found.Declared() || found.Shape.Takes(shape.String)
	switch {
	case isText:
		return s.idOf(ofOtherRun)
	case ofOtherRun:
		return json.Number("2")
	}
	return json.Number("1")
}

// putLinks writes whose a frame is, at each link that its variant has.
func (s *Suite) putLinks(draft *draftFrame, variant *shape.Shape, ofOtherRun bool) {
	for _, link := range s.surface.Map.Links {
		isDeclared := shape.Lookup(s.surface.Frames.Shape, link.Frame).Declared()
		if !isDeclared || shape.Lookup(variant, link.Frame).Declared() {
			draft.put(link.Frame, s.linkValue(link, ofOtherRun))
		}
	}
}

// addSharedConnectionCases catches a client that takes another's frames for its own.
func (s *Suite) addSharedConnectionCases(terminal framePlan) {
	if !s.codec.Shared() {
		return
	}
	const name = "another run on the connection is skipped"
	request, err := s.linkedRequest()
	if err != nil {
		s.addUnbuilt(name, err)
		return
	}

	// Each binding's frame comes for the other run, and then come the run's own.
	var others []framePlan
	for i := range s.surface.Map.Events {
		others = append(others, framePlan{binding: i, ofOtherRun: true})
	}
	own := []framePlan{terminal}
	if middle, found := s.findBinding(func(i int, _ *eventmap.Binding) bool { return !s.endsRun(i) }); found {
		own = []framePlan{{binding: middle}, terminal}
	}
	foreign, foreignErr := s.bareFrames(others...)
	run, runErr := s.sampleRun(own...)
	if err := cmp.Or(foreignErr, runErr); err != nil {
		s.addUnbuilt(name, err)
		return
	}

	last := len(run.frames) - 1
	frames := slices.Concat(foreign, run.frames[:last], foreign, run.frames[last:])
	input := map[string]any{"request": request, "frames": frames}
	answer, err := Answer(s.codec, DecodeRun, shape.DeepCopy(input))
	run.idOnWire = false
	check := func(output any) error { return s.checkEvents(output, run) }
	if err != nil || check(answer) != nil {
		s.addUnbuilt(name, errors.New("some bound frame does not say whose it is"))
		return
	}
	s.add(Case{Name: name, Op: DecodeRun, Input: input, Output: run.events, freeRunID: true, check: check})
	s.addRefusal("the end of another run does not end this one", DecodeRun,
		map[string]any{"request": request, "frames": foreign}, eventmap.StreamTruncated)
}

// linkedRequest is the wire request that the sample frames answer.
func (s *Suite) linkedRequest() (*eventmap.Request, error) {
	request := &eventmap.Request{Body: map[string]any{}}
	if s.surface.Map.Request != nil {
		least, err := s.sampleRequest()
		if err != nil {
			return nil, err
		}
		request = least.wire
	}
	for _, link := range s.surface.Map.Links {
		var err error
		request.Body, err = withValue(request.Body, link.Request, s.linkValue(link, false))
		if err != nil {
			return nil, err
		}
	}
	return request, nil
}
