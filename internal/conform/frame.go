package conform

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// checkFrame holds one frame to upstream's shape. It reports whether it found
// the frame unreadable, or wrong in a part that the adapter uses.
func (s *stream) checkFrame(parsed parsedFrame) (failed bool) {
	s.tally.Frames++
	if parsed.err != nil {
		s.addRefusal(parsed.err, s.refusalSubject(parsed.err, parsed.data), parsed.line)
		return true
	}
	frame := parsed.value

	fired := s.fireBindings(frame)
	side := s.surface.Frames
	departures := s.surface.Judge(side).Validate(side.Shape, frame)
	if slices.ContainsFunc(departures, s.isAddedEvent) || s.isVouchedFrame(frame, fired) {
		return false // upstream has no shape for it
	}
	departures = s.withoutExcused(side, departures)

	// An event that neither upstream nor the adapter knows has no shape to be held to.
	if i := slices.IndexFunc(departures, s.isUnknownEvent); i >= 0 && fired == nil {
		s.addUnknownEvent(departures[i], parsed.line)
		return false
	}

	for _, d := range departures {
		if d.Kind == shape.Undeclared {
			s.rememberUndeclared(shape.WithoutIndexes(d.Path))
			continue
		}
		isUsed := s.uses(frame, d)
		failed = failed || isUsed
		if !isUsed && !side.Writes && s.isBorrowed(side, d) {
			s.borrowed.add(d, parsed.line)
			continue
		}
		f := s.rate(d, isUsed)
		if subject := departureSubject(d); subject != unnamed {
			f.Subject = s.inEvent(frame, subject)
		}
		s.addDeparture(f, frame, parsed.line, d.Upstream)
	}
	return failed
}

// departures lists how a request or an error's body departs from its shape, less what the definition excuses.
func (c *Checker) departures(side *mapgen.Side, message any) shape.Departures {
	judge := c.surface.Judge(side)
	judge.ListsExtra = side.Request
	return c.withoutExcused(side, judge.Validate(side.Shape, message))
}

func (c *Checker) withoutExcused(side *mapgen.Side, departures shape.Departures) shape.Departures {
	isExcused := func(d shape.Departure) bool { return isRedacted(d) || c.surface.Excuses(side, d) }
	return slices.DeleteFunc(departures, isExcused)
}

// rate makes the finding for a departure, given whether it touches what the adapter uses.
func (c *Checker) rate(d shape.Departure, isUsed bool) finding.Finding {
	f := invalidFrame(d)
	switch {
	case isInDoubt(d):
		return c.rateDoubt(f, d)
	case isUsed:
		return f.Rated(finding.Error).Fix("the adapter uses it")
	case !d.IsFault():
		return f.Rated(finding.Note)
	case c.surface.Frames.Writes:
		return f.Rated(finding.Error).Fix("the adapter writes this frame, and any client may rely on it")
	}
	return f.Rated(finding.Warning)
}

// isInDoubt reports whether a departure is rated alike in a frame and in a request, whoever uses the value.
func isInDoubt(d shape.Departure) bool {
	return d.Kind == shape.Unchecked || d.Kind == shape.Overlapping
}

func (c *Checker) rateDoubt(f finding.Finding, d shape.Departure) finding.Finding {
	switch {
	case d.Kind == shape.Unchecked:
		f.Rule = finding.CheckPartial
		return f.Rated(finding.Warning)
	case c.Strict:
		return f.Rated(finding.Note).Raised()
	}
	return f.Rated(finding.Note)
}

// fireBindings lists the bindings that a frame fires, and marks them as exercised. One
// that depends on the frames before is left to the run.
func (c *Checker) fireBindings(frame any) (fired []*adapter.Binding) {
	// A frame that cannot be decoded is reported when it is pushed to the run.
	_ = c.codec.Fire(frame, func(b *eventmap.Binding, payload map[string]any) {
		binding := c.definedAs(b)
		fired = append(fired, binding)
		if b.Unless == nil {
			c.Coverage.add(binding, payload)
		}
	})
	return fired
}

// isVouchedFrame reports whether a frame is of a kind that only an exception shows, as {"error": …}
// may be in a stream of chunks. It fires a binding by such a key, and has none that upstream declares.
func (c *Checker) isVouchedFrame(frame any, fired []*adapter.Binding) bool {
	if !slices.ContainsFunc(fired, c.surface.SelectsByException) {
		return false
	}
	object, _ := frame.(map[string]any)
	for key := range object {
		if shape.Lookup(c.surface.Frames.Shape, eventmap.Keys(key)).Declared() {
			return false
		}
	}
	return true
}

// isUnknownEvent reports whether a departure is a new value for a tag that tells upstream's events apart.
func (c *Checker) isUnknownEvent(d shape.Departure) bool {
	if d.Kind != shape.Untagged && d.Kind != shape.Disallowed {
		return false
	}
	_, isTag := c.tags[d.Path.String()]
	return isTag
}

// isAddedEvent reports whether a departure shows that the frame is an event which an extension or an exception adds.
func (c *Checker) isAddedEvent(d shape.Departure) bool {
	if len(d.Path) != 1 || !c.isUnknownEvent(d) {
		return false
	}
	isOwnName := func(extension adapter.Ref) bool { return eventmap.Equal(extension.String(), d.Value) }
	if slices.ContainsFunc(c.definition.Extensions, isOwnName) {
		return true
	}
	// A variant that lists several values for its tag keeps its fields when an exception adds one more.
	isNewVariant := d.Kind == shape.Untagged || d.MissesConstant()
	return isNewVariant && c.surface.Excuses(c.surface.Frames, d)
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
		group.Hint = joinHints(f.Hint, s.firstMetIn(frame))
	}
}

func joinHints(first, second string) string { return strings.Trim(first+"; "+second, "; ") }

// firstMetIn says which event a frame is, as in "first met in type=word". It is
// empty for a frame that has no tags.
func (c *Checker) firstMetIn(frame any) string {
	tags := c.tagsOf(frame, spellTag)
	if tags == "" {
		return ""
	}
	return "first met in " + tags
}
