package conform

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/baseline"
	"evidence/internal/shape"
)

// A subject names a finding for a baseline, as in "type=word: text is integer". It has
// no line, and no value from the stream: a digest stands for one where it matters.

const (
	// unnamed is the subject of a finding that must never be accepted.
	unnamed = ""

	// maxSubjects bounds the distinct subjects of one stream, and so its memory.
	maxSubjects = 10 * maxGroups
)

// addSubject adds a subject to the group at an index of s.found.
func (s *stream) addSubject(group int, subject string) {
	if s.subjects[group] == nil {
		s.subjects[group] = map[string]bool{}
	}
	if s.subjects[group][subject] {
		return
	}
	s.subjectCount++
	if s.subjectCount > maxSubjects {
		subject = unnamed
	}
	s.subjects[group][subject] = true
}

// nameGroups gives each group all the subjects that it stands for, so that an entry
// for a departure in one event does not accept the same departure in another.
func (s *stream) nameGroups() {
	for group, subjects := range s.subjects {
		if !subjects[unnamed] {
			s.found[group].Subject = baseline.Join(slices.Collect(maps.Keys(subjects)), "; ")
		}
	}
}

// inEvent puts a frame's tags before a subject. Only upstream's own constants are spelt out.
func (c *Checker) inEvent(frame any, subject string) string {
	tags := c.tagsOf(frame, func(name string, value any) string {
		if tag := spellTag(name, value); c.declaredTags[tag] {
			return tag
		}
		return name + "=" + baseline.Digest(value)
	})
	if tags == "" {
		return subject
	}
	return tags + ": " + subject
}

// departureSubject does not use the departure's own words, which quote values and may change between releases.
func departureSubject(d shape.Departure) string {
	path := baseline.Path(shape.WithoutIndexes(d.Path))
	switch d.Kind {
	case shape.Missing:
		return path + " is missing"
	case shape.Mistyped, shape.Unexpected:
		return path + " is " + eventmap.TypeOf(d.Value)
	case shape.Disallowed, shape.Untagged:
		return path + " has the value " + baseline.Digest(d.Value)
	case shape.Forbidden:
		return path + " is not allowed"
	case shape.Undeclared:
		return path + " is not declared"
	case shape.Overlapping:
		return path + " fits several variants"
	}
	return unnamed
}

// refusalSubject names a frame that a run refuses.
func (c *Checker) refusalSubject(err error, data []byte) string {
	frame, _ := eventmap.ParseJSON(data) // what is not JSON has no tags
	code := eventmap.CodeOf(err)
	subject := string(code)
	if !breaksOrder(code) {
		subject += " for the frame " + baseline.Digest(string(data))
	}
	return c.inEvent(frame, subject)
}

// endSubject names a fault at the end of a run. Any but a missing end is in the contract's limits.
func endSubject(err error) string {
	if eventmap.CodeOf(err) == eventmap.StreamTruncated {
		return "there is no terminal event"
	}
	return "the last events break the contract"
}

func breaksOrder(code eventmap.Code) bool {
	return code == eventmap.SequenceGap || code == eventmap.ForeignRunID || code == eventmap.EventAfterTerminal
}

// readerSubject names a fault that ends the reading. Unless the stream ends there too, it hides all that follows.
func readerSubject(err error) string {
	if eventmap.CodeOf(err) == eventmap.StreamTruncated {
		return "the stream stops inside a frame"
	}
	return unnamed
}
