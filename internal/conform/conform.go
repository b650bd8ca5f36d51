// Package conform checks recorded streams against the pinned shapes and the map.
//
// A [Checker] (conform.go) reads a stream, and has [shape.Judge] list how each frame
// departs from its shape (frame.go). It drops the departures that the definition
// excuses (excused.go), and makes errors of those that touch what the adapter uses
// (usage.go). findings.go groups the results, so that a long stream gives a short report.
// For a baseline, subject.go names each finding, and later.go finds the faults that an accepted one would hide.
package conform

import (
	"errors"
	"io"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Checker checks the streams of one surface, whose claims must all hold.
type Checker struct {
	// Strict makes an error of every departure. What cannot be checked stays a warning.
	Strict bool
	// Thorough goes on judging a run after its first fault, which a baseline may accept.
	Thorough bool
	// Exercised collects the bindings that some frame has fired, over all the streams so far.
	Exercised map[*adapter.Binding]bool

	definition *adapter.Definition
	surface    *mapgen.Surface
	eventMap   *eventmap.Map
	codec      *eventmap.Codec
	tags       map[string]eventmap.Path // the paths that tell upstream's events apart, by their text

	declaredTags map[string]bool
}

// New returns a checker for one surface of a judged definition.
func New(result *mapgen.Result, surface *mapgen.Surface) (*Checker, error) {
	codec, err := result.Map.Codec(surface.Name)
	if err != nil {
		return nil, err
	}
	if surface.Frames == nil {
		return nil, finding.New(finding.InputInvalid, "the surface %s has no frames to check against", surface.Name).
			In(surface.At).
			Fix("give it a route or an event_schema")
	}

	return &Checker{
		Exercised:    map[*adapter.Binding]bool{},
		definition:   result.Definition,
		surface:      surface,
		eventMap:     result.Map,
		codec:        codec,
		tags:         tagPaths(surface.Frames.Shape),
		declaredTags: declaredTags(surface.Frames.Shape),
	}, nil
}

func tagPaths(frames *shape.Shape) map[string]eventmap.Path {
	paths := map[string]eventmap.Path{}
	for _, event := range shape.EvidentEvents(frames) {
		for _, tag := range event.Tags {
			paths[tag.Path.String()] = shape.LookupResult{Path: tag.Path}.MapPath()
		}
	}
	return paths
}

// stream is the check of one file.
type stream struct {
	*Checker
	file string

	run       *eventmap.Run
	runFailed bool
	later     *laterFaults // nil unless the check is thorough

	subjects     map[int]map[string]bool // of each finding, by its index in found
	subjectCount int

	found      finding.List
	groups     map[finding.Finding]int // the index in found of each finding, keyed without its places
	undeclared map[string]bool         // the paths of the fields that upstream lets through undeclared
}

// Check reads a stream to its end, and returns its findings and its number of frames.
func (c *Checker) Check(file string, r io.Reader) (finding.List, int) {
	s := &stream{
		Checker:    c,
		file:       file,
		groups:     map[finding.Finding]int{},
		undeclared: map[string]bool{},
		run:        c.codec.NewRun(),
		subjects:   map[int]map[string]bool{},
	}
	if c.Thorough {
		later, err := c.newLaterFaults()
		if err != nil {
			return finding.Of(err, finding.InputInvalid), 0
		}
		s.later = later
	}

	count := s.checkFrames(eventmap.NewFrameReader(c.surface.Map.Stream, r))
	s.noteUndeclared()
	s.nameGroups()
	return s.found, count
}

// checkFrames holds each frame to upstream's shape, and all of them together to
// the rules of a run. It returns how many there were.
func (s *stream) checkFrames(frames *eventmap.FrameReader) int {
	count := 0
	line := 0
	for {
		frame, err := frames.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			s.addRefusal(err, readerSubject(err), line)
			return count
		}
		count++
		line = frame.Line

		frameFailed := s.checkFrame(frame)
		for _, err := range s.runFaults(frame.Data) {
			alreadyExplained := frameFailed && eventmap.CodeOf(err) == eventmap.InvalidRequest
			if !alreadyExplained {
				s.addRefusal(err, s.refusalSubject(err, frame.Data), line)
			}
		}
	}

	if count == 0 {
		empty := finding.New(finding.StreamTruncated, "the file holds no %s frame", s.surface.Map.Stream)
		s.add(empty.Fix("record the reply's body as it came"), wholeFile, shape.Place{})
		return count
	}
	if err := s.endFault(); err != nil && s.bindsTerminalEvent() {
		s.addRefusal(err, "there is no terminal event", line)
	}
	return count
}

// runFaults pushes a frame to the run. Unless the check is thorough, a run is
// judged only up to its first fault, since the others may follow from that one.
func (s *stream) runFaults(data []byte) []error {
	var later []error
	if s.later != nil {
		later = s.later.push(data)
	}
	if s.runFailed {
		return later
	}

	_, first := s.run.Push(data)
	if first == nil {
		return nil
	}
	s.runFailed = true
	isRepeat := func(err error) bool { return eventmap.CodeOf(err) == eventmap.CodeOf(first) }
	return append([]error{first}, slices.DeleteFunc(later, isRepeat)...)
}

// endFault is what is wrong with the run if it ends here.
func (s *stream) endFault() error {
	switch {
	case !s.runFailed:
		_, err := s.run.End()
		return err
	case s.later != nil:
		return s.later.end()
	}
	return nil
}

// bindsTerminalEvent reports whether the map can tell the end of a run. If it
// cannot, a whole stream looks just like one that was cut off.
func (c *Checker) bindsTerminalEvent() bool {
	return slices.ContainsFunc(c.surface.Map.Events, func(b *eventmap.Binding) bool { return c.codec.Terminal(b.Type) })
}
