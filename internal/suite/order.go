package suite

import (
	"errors"
	"slices"

	"evidence/eventmap"
	"evidence/internal/mapgen"
)

// orderFault is a way to break the rules of a run, which an adapter must refuse.
// A client is given it as frames, and a server as canonical events.
type orderFault struct {
	name string
	code eventmap.Code

	// marker is what frames must carry for a client to see the fault. It is nil
	// if their order is enough. Canonical events always carry every marker.
	marker *marker

	// frames plans the faulty stream from a frame in the middle of a run, and one that ends it.
	frames func(middle, terminal framePlan) []framePlan
	// spoil puts the fault in the events of a sound run.
	spoil func(events []eventmap.Event, otherRunID string) []eventmap.Event
}

// marker is a value that places a frame in its run: a sequence number or a run id.
type marker struct {
	capability  string
	isCarriedBy func(*eventmap.Binding) bool
}

var orderFaults = []orderFault{
	{
		name:   "no terminal event",
		code:   eventmap.StreamTruncated,
		frames: func(middle, _ framePlan) []framePlan { return []framePlan{middle} },
		spoil:  func(events []eventmap.Event, _ string) []eventmap.Event { return events[:1] },
	},
	{
		name:   "an event after the terminal one",
		code:   eventmap.EventAfterTerminal,
		frames: func(middle, terminal framePlan) []framePlan { return []framePlan{terminal, middle} },
		spoil: func(events []eventmap.Event, _ string) []eventmap.Event {
			straggler := events[0]
			straggler.Sequence = int64(len(events))
			return append(events, straggler)
		},
	},
	{
		name: "a sequence gap",
		code: eventmap.SequenceGap,
		marker: &marker{
			capability:  mapgen.KindSequence,
			isCarriedBy: func(b *eventmap.Binding) bool { return b.Sequence },
		},
		frames: func(middle, terminal framePlan) []framePlan {
			return []framePlan{middle, {binding: middle.binding, afterGap: true}, terminal}
		},
		spoil: func(events []eventmap.Event, _ string) []eventmap.Event {
			events[len(events)-1].Sequence++
			return events
		},
	},
	{
		name: "a foreign run id",
		code: eventmap.ForeignRunID,
		marker: &marker{
			capability:  mapgen.KindRunID,
			isCarriedBy: func(b *eventmap.Binding) bool { return b.RunID },
		},
		frames: func(middle, terminal framePlan) []framePlan {
			return []framePlan{middle, {binding: middle.binding, ofOtherRun: true}, terminal}
		},
		spoil: func(events []eventmap.Event, otherRunID string) []eventmap.Event {
			events[len(events)-1].RunID = otherRunID
			return events
		},
	},
}

// addOrderCases adds the refusals that need an event in the middle of a run.
func (s *Suite) addOrderCases(terminal framePlan) {
	op := s.eventOp()
	middleEvents := s.middleEvents()

	for _, fault := range orderFaults {
		if len(middleEvents) == 0 {
			s.add(Case{Name: fault.name, Op: op, Skip: "the contract has no event for the middle of a run"})
			continue
		}
		if needed := eventCapabilities(middleEvents...); !s.hasCapability(needed...) {
			s.addSkipped(fault.name, op, needed...)
			continue
		}
		if s.needsMarker(fault) && !s.hasCapability(fault.marker.capability) {
			s.addSkipped(fault.name, op, fault.marker.capability)
			continue
		}

		input, err := s.faultyRun(fault, middleEvents, terminal)
		if err != nil {
			s.addUnbuilt(fault.name, err)
			continue
		}
		s.addRefusal(fault.name, op, input, fault.code)
	}
}

// middleEvents lists the events that neither end a run nor may follow its end.
func (s *Suite) middleEvents() []string {
	return slices.DeleteFunc(slices.Clone(s.contract.Events), func(event string) bool {
		return s.codec.Terminal(event) || s.codec.Late(event)
	})
}

// needsMarker reports whether the adapter can see a fault only in frames that carry its marker.
func (s *Suite) needsMarker(fault orderFault) bool { return fault.marker != nil && !s.isServer }

// faultyRun makes a run with the fault in it, in the form that the adapter reads.
func (s *Suite) faultyRun(fault orderFault, middleEvents []string, terminal framePlan) (any, error) {
	binding, ok := s.bindingToShow(fault, middleEvents)
	if !ok {
		return nil, errors.New("no bound frame can show it")
	}
	middle := framePlan{binding: binding}

	if !s.isServer {
		plans := fault.frames(middle, terminal)
		for i, plan := range plans {
			if i > 0 && plan.binding == plans[i-1].binding {
				plans[i] = s.repeated(plan)
			}
		}
		return s.sampleFrames(plans...)
	}
	run, err := s.sampleRun(middle, terminal)
	if err != nil {
		return nil, err
	}
	return fault.spoil(run.events, s.otherRunID), nil
}

// bindingToShow picks the binding whose frame will show a fault.
func (s *Suite) bindingToShow(fault orderFault, middleEvents []string) (index int, ok bool) {
	canShow := func(_ int, b *eventmap.Binding) bool {
		return !s.needsMarker(fault) || fault.marker.isCarriedBy(b)
	}

	isMiddle := func(i int, b *eventmap.Binding) bool {
		return slices.Contains(middleEvents, b.Type) && canShow(i, b) && !s.endsRun(i)
	}

	// The frame may come twice, which would be a fault of its own if it opened a span.
	index, ok = s.findBinding(func(i int, b *eventmap.Binding) bool {
		return isMiddle(i, b) && !s.repeated(framePlan{binding: i}).isStray
	})
	if !ok {
		index, ok = s.findBinding(isMiddle)
	}
	if ok || fault.marker == nil {
		return index, ok
	}
	// A wrong marker shows in any frame that carries it, even one that ends the run.
	return s.findBinding(canShow)
}
