package conform

import (
	"errors"
	"io"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

const (
	// maxGroups bounds the distinct findings of one stream, and its undeclared
	// fields. That keeps the memory of a check constant.
	maxGroups = 1000

	// maxListedFields is how many undeclared fields the note about them names.
	maxListedFields = 8

	// wholeFile is the line of a finding that is about no one frame.
	wholeFile = 0
)

// departureRules are those whose warnings --strict makes errors.
var departureRules = []finding.Rule{finding.FrameInvalid, finding.FrameUnknown, finding.RequestInvalid}

// add counts a finding in with those like it. If it is the first, it starts a
// new group at the end of s.found, which keeps this one's lines.
func (s *stream) add(f finding.Finding, line int, upstream shape.Place) (isFirst bool) {
	f.Adapter = s.definition.Name
	f.Surface = s.surface.Name
	if s.Strict && f.Severity == finding.Warning && slices.Contains(departureRules, f.Rule) {
		f = f.Raised()
	}
	subject := f.Subject
	f.Subject = unnamed // one group may have several

	// The overflow keeps its rule and severity, so that the exit code stays right.
	if _, known := s.groups[f]; !known && len(s.groups) >= maxGroups {
		f.Message = "there are more kinds of departure than are listed"
		f.Wire = ""
		f.Hint = ""
		subject = unnamed
	}
	if i, known := s.groups[f]; known {
		s.found[i].Count++
		s.addSubject(i, subject)
		return false
	}

	s.groups[f] = len(s.found)
	s.addSubject(len(s.found), subject)
	f.Count = 1
	s.found = append(s.found, f.In(finding.Place{File: s.file, Line: line}).From(upstream))
	return true
}

// addAt adds a finding that has its line already.
func (s *stream) addAt(f finding.Finding) {
	line := f.At.Line
	f.At = finding.Place{} // or the same finding on two lines would make two groups
	s.add(f, line, f.Upstream)
}

// addUnreadable reports a file that cannot be read on, at the given line unless the error has a later one.
func (s *stream) addUnreadable(err error, line int) {
	f := Refusal(err)
	f.At.Line = max(f.At.Line, line)
	s.tally.unreadable = true
	s.addAt(f)
}

// Refusal is the finding for an error of eventmap's about a stream, with the line that it names.
func Refusal(err error) finding.Finding {
	if f, isFinding := errors.AsType[finding.Finding](err); isFinding {
		return f
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return finding.New(finding.InputInvalid, "its compressed data stops short, so it is cut off").
			Fix("record it again")
	}
	refusal, ok := errors.AsType[*eventmap.Error](err)
	if !ok {
		return finding.New(finding.InputInvalid, "it cannot be read: %v", err)
	}

	f := finding.New(finding.FrameInvalid, "%s: %s", refusal.Code, refusal.Message)
	f.Code = string(refusal.Code)
	f.At.Line = refusal.Line
	if refusal.Code == eventmap.StreamTruncated {
		f.Rule = finding.StreamTruncated
	}
	return f
}

// addRefusal reports an error of eventmap's at the given line, or at a later one if the error names it.
func (s *stream) addRefusal(err error, subject string, line int) {
	f := Refusal(err)
	f.Subject = subject
	f.At.Line = max(line, f.At.Line)
	s.addAt(f)
}

func (s *stream) rememberUndeclared(path eventmap.Path) {
	if len(s.undeclared) < maxGroups {
		s.undeclared[path.String()] = true
	}
}

// noteUndeclared makes one note of all the undeclared fields that the stream held.
func (s *stream) noteUndeclared() {
	if len(s.undeclared) == 0 {
		return
	}
	fields := phrase.List(slices.Sorted(maps.Keys(s.undeclared)), maxListedFields)
	f := finding.New(finding.FrameInvalid, "frames hold fields that upstream allows and does not declare: %s", fields)
	s.add(f.Rated(finding.Note), wholeFile, shape.Place{})
}
