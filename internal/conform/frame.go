package conform

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkFrame holds one frame to upstream's shape. It reports whether it found
// the frame unreadable, or wrong in a part that the adapter uses.
func (s *stream) checkFrame(raw eventmap.Frame) (failed bool) {
	frame, err := eventmap.ParseJSON(raw.Data)
	if err != nil {
		s.addRefusal(err, s.refusalSubject(err, raw.Data), raw.Line)
		return true
	}

	fired := s.fireBindings(frame)
	departures := shape.Judge{}.Validate(s.surface.Frames.Shape, frame)
	if slices.ContainsFunc(departures, s.isOwnEvent) {
		return false // upstream has no shape for it
	}
	isExcused := func(d shape.Departure) bool { return Excused(s.definition, s.surface, d) }
	departures = slices.DeleteFunc(departures, isExcused)

	// An event that neither upstream nor the adapter knows has no shape to be held to.
	if i := slices.IndexFunc(departures, s.isUnknownEvent); i >= 0 && !fired {
		s.addUnknownEvent(departures[i], raw.Line)
		return false
	}

	for _, d := range departures {
		if d.Kind == shape.Undeclared {
			s.rememberUndeclared(shape.WithoutIndexes(d.Path))
			continue
		}
		isUsed := s.uses(frame, d)
		failed = failed || isUsed
		f := s.rate(d, isUsed)
		if subject := departureSubject(d); subject != unnamed {
			f.Subject = s.inEvent(frame, subject)
		}
		s.addDeparture(f, frame, raw.Line, d.Upstream)
	}
	return failed
}

// rate makes the finding for a departure, given whether it touches what the adapter uses.
func (c *Checker) rate(d shape.Departure, isUsed bool) finding.Finding {
	f := invalidFrame(d)
	switch {
	case d.Kind == shape.Unchecked:
		f.Rule = finding.CheckPartial
		return f.Rated(finding.Warning)
	case d.Kind == shape.Overlapping && c.Strict:
		return f.Rated(finding.Note).Raised()
	case isUsed:
		return f.Rated(finding.Error).Fix("the adapter uses it")
	case !d.IsFault():
		return f.Rated(finding.Note)
	case c.surface.Frames.Writes:
		return f.Rated(finding.Error).Fix("the adapter writes this frame, and any client may rely on it")
	}
	return f.Rated(finding.Warning)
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
func (c *Checker) isUnknownEvent(d shape.Departure) bool {
	if d.Kind != shape.Untagged && d.Kind != shape.Disallowed {
		return false
	}
	_, isTag := c.tags[d.Path.String()]
	return isTag
}

// isOwnEvent reports whether a departure shows that the frame is one of the adapter's own events.
func (c *Checker) isOwnEvent(d shape.Departure) bool {
	isOwnName := func(extension adapter.Ref) bool { return eventmap.Equal(extension.String(), d.Value) }
	return len(d.Path) == 1 && c.isUnknownEvent(d) && slices.ContainsFunc(c.definition.Extensions, isOwnName)
}

func (s *stream) addUnknownEvent(d shape.Departure, line int) {
	tag := shape.WithoutIndexes(d.Path).String()
	f := finding.New(finding.FrameUnknown, "upstream declares no event whose %s is %s", tag, shape.Excerpt(d.Value))
	f.Wire = tag
	f.Subject = departureSubject(d)
	if s.surface.Frames.Writes {
		f = f.Rated(finding.Error).Fix("if the event is the adapter's own, list it under extensions")
	}
	s.add(f, line, d.Upstream)
}

// invalidFrame words a departure as a finding, the same for every element of an array.
func invalidFrame(d shape.Departure) finding.Finding {
	d.Path = shape.WithoutIndexes(d.Path)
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
			tags = append(tags, name+"="+shape.Excerpt(value))
		}
	}
	if len(tags) == 0 {
		return ""
	}
	return "first met in " + strings.Join(tags, " ")
}
