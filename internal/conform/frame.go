package conform

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkFrame holds one frame to upstream's shape. It reports whether it found
// the frame unreadable, or wrong in a part that the adapter uses.
func (s *stream) checkFrame(raw eventmap.Frame) (failed bool) {
	frame, err := eventmap.ParseJSON(raw.Data)
	if err != nil {
		s.addRefusal(err, raw.Line)
		return true
	}

	fired := s.fireBindings(frame)
	departures := s.validator.Check(s.surface.Frames.Shape, frame)
	departures = slices.DeleteFunc(departures, func(d Departure) bool { return Excused(s.definition, s.surface, d) })

	// An event that neither upstream nor the adapter knows has no shape to be held to.
	if i := slices.IndexFunc(departures, s.isUnknownEvent); i >= 0 && !fired {
		s.addUnknownEvent(departures[i], raw.Line)
		return false
	}

	for _, d := range departures {
		switch {
		case d.Kind == Undeclared:
			s.rememberUndeclared(withoutIndexes(d.Path))
		case s.uses(frame, d):
			failed = true
			f := invalidFrame(d).Rated(finding.Error).Fix("the adapter uses it")
			s.addDeparture(f, frame, raw.Line, d.Upstream)
		default:
			s.addDeparture(invalidFrame(d).Rated(finding.Warning), frame, raw.Line, d.Upstream)
		}
	}
	return failed
}

// fireBindings marks the bindings that a frame fires as exercised, and reports whether there were any.
func (c *Checker) fireBindings(frame any) (fired bool) {
	// A frame that cannot be decoded is reported when it is pushed to the run.
	_ = c.codec.Fire(frame, func(b *eventmap.Binding, _ map[string]any) {
		fired = true
		// The map lists its bindings in the definition's order.
		i := slices.Index(c.surface.Map.Events, b)
		c.Exercised[c.surface.Events[i]] = true
	})
	return fired
}

// isUnknownEvent reports whether a departure is a new value for a tag that tells upstream's events apart.
func (c *Checker) isUnknownEvent(d Departure) bool {
	if d.Kind != Untagged && d.Kind != Disallowed {
		return false
	}
	_, isTag := c.tags[d.Path.String()]
	return isTag
}

func (s *stream) addUnknownEvent(d Departure, line int) {
	tag := withoutIndexes(d.Path).String()
	f := finding.New(finding.FrameUnknown, "upstream declares no event whose %s is %s", tag, excerpt(d.Value))
	f.Wire = tag
	s.add(f, line, d.Upstream)
}

// invalidFrame words a departure as a finding, the same for every element of an array.
func invalidFrame(d Departure) finding.Finding {
	d.Path = withoutIndexes(d.Path)
	f := finding.New(finding.FrameInvalid, "%s", d)
	f.Wire = d.Path.String()
	return f
}

// addDeparture adds the finding for a departure. The hint names the event only
// once the finding is grouped, so that one departure in many events is one group.
func (s *stream) addDeparture(f finding.Finding, frame any, line int, upstream shape.Place) {
	isFirst := s.add(f, line, upstream)
	if isFirst {
		group := &s.found[len(s.found)-1]
		group.Hint = strings.Trim(f.Hint+"; "+s.firstMetIn(frame), "; ")
	}
}

// firstMetIn says which event a frame is, as in "first met in type=word". It is
// empty for a frame that has no tags.
func (c *Checker) firstMetIn(frame any) string {
	var tags []string
	for _, name := range slices.Sorted(maps.Keys(c.tags)) {
		for _, value := range c.tags[name].Values(frame) {
			tags = append(tags, name+"="+excerpt(value))
		}
	}
	if len(tags) == 0 {
		return ""
	}
	return "first met in " + strings.Join(tags, " ")
}

// withoutIndexes puts * for each index, so that choices.0.text and choices.1.text group together.
func withoutIndexes(path eventmap.Path) eventmap.Path {
	general := slices.Clone(path)
	for i, step := range path {
		if shape.IsElement(step.Name()) {
			general[i] = eventmap.Step{Key: eventmap.Each}
		}
	}
	return general
}
