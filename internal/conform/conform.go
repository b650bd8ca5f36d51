// Package conform checks recorded traffic against the pinned shapes and the map.
//
// A [Checker] (conform.go) goes through the exchanges of a file (exchange.go, connection.go), and has
// [shape.Judge] list how each frame (frame.go), request (request.go) and error (http_error.go)
// departs from its shape. It drops the departures that the definition excuses, and makes errors
// of those that touch what the adapter uses (usage.go). run.go holds the frames together to the
// rules of a run, order.go to the spans, shared.go does so where no request says which are whose,
// and unread.go finds text that is lost.
// secrets.go looks for credentials on the way. findings.go groups the results, so that a long stream gives a
// short report, and tags.go says which event a finding is in. tally.go and coverage.go count what was checked.
// For a baseline, subject.go names each finding, and later.go finds the faults that an accepted one would hide.
package conform

import (
	"io"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Checker checks the captures of one surface, whose claims must all hold. It is not safe for concurrent use.
type Checker struct {
	// Strict makes an error of every departure. What cannot be checked stays a warning.
	Strict bool
	// Thorough goes on judging a run after its first fault, which a baseline may accept.
	Thorough bool
	// For is the request that a bare body answers, if that is known.
	For *eventmap.Request
	// Coverage collects what the frames have fired, over all the files so far.
	Coverage Coverage

	definition   *adapter.Definition
	surface      *mapgen.Surface
	requests     *mapgen.Side // nil if they have no shape
	eventMap     *eventmap.Map
	codec        *eventmap.Codec
	selector     *capture.Selector
	requestsOnly bool

	tags         map[string]eventmap.Path // the paths that tell upstream's events apart, by their text
	declaredTags map[string]bool
}

// New returns a checker for one surface of a judged definition.
func New(result *mapgen.Result, surface *mapgen.Surface) (*Checker, error) {
	if surface.Frames == nil {
		return nil, finding.New(finding.InputInvalid, "the surface %s has no frames to check against", surface.Name).
			In(surface.At).
			Fix("give it a route or an event_schema")
	}
	c, err := newChecker(result, surface)
	if err != nil {
		return nil, err
	}
	c.tags = tagPaths(surface.Frames.Shape)
	c.declaredTags = declaredTags(surface.Frames.Shape, c.tags)
	return c, nil
}

// NewForRequests returns a checker that reads only requests. A file that is no capture holds one or more, as JSON.
func NewForRequests(result *mapgen.Result, surface *mapgen.Surface) (*Checker, error) {
	if surface.RequestSide() == nil {
		return nil, finding.New(finding.InputInvalid, "the surface %s has no requests to check against", surface.Name).
			In(surface.At).
			Fix("give it a route or a request_schema")
	}
	c, err := newChecker(result, surface)
	if err != nil {
		return nil, err
	}
	c.requestsOnly = true
	return c, nil
}

func newChecker(result *mapgen.Result, surface *mapgen.Surface) (*Checker, error) {
	codec, err := result.Codec(surface.Name)
	if err != nil {
		return nil, err
	}
	selector := capture.NewSelector(surface.Map)
	selector.Hosts = surface.Hosts
	if route := surface.RequestRoute; route != nil {
		streams := route.Streams()
		selector.OnlyStreams = slices.Contains(streams, surface.Map.Stream) && !slices.Contains(streams, eventmap.JSON)
	}
	return &Checker{
		Coverage:   Coverage{},
		definition: result.Definition,
		surface:    surface,
		requests:   surface.RequestSide(),
		eventMap:   result.Map,
		codec:      codec,
		selector:   selector,
	}, nil
}

// stream is the check of one file.
type stream struct {
	*Checker
	file  string
	tally Tally

	redactor *redact.Redactor
	sent     *redact.Stream // of the exchange that is being read
	received *redact.Stream
	secrets  secrets
	unread   *Unread

	subjects     map[int]map[string]bool // of each finding, by its index in found
	subjectCount int

	found      finding.List
	groups     map[finding.Finding]int // the index in found of each finding, keyed without its places
	undeclared map[string]bool         // the paths of the fields that upstream lets through undeclared
	borrowed   borrowedDepartures
}

// Check reads a file to its end, and returns its findings and a count of what it held.
// A file with nothing of the surface's has no finding for that: see [Checker.Shortfall].
func (c *Checker) Check(file string, r io.Reader) (finding.List, Tally) {
	s := &stream{
		Checker:    c,
		file:       file,
		redactor:   redact.New(c.surface.Map),
		unread:     NewUnread(c.codec),
		groups:     map[finding.Finding]int{},
		undeclared: map[string]bool{},
		subjects:   map[int]map[string]bool{},
	}
	s.redactor.Found = s.secrets.add

	for x, err := range capture.Read(r) {
		if err != nil {
			s.addUnreadable(err, wholeFile)
			break
		}
		s.checkExchange(x)
	}

	s.noteBorrowed()
	for _, f := range s.unread.Findings() {
		s.addAt(f)
	}
	s.warnOfSecrets()
	s.noteUndeclared()
	s.nameGroups()
	for i, f := range s.found {
		s.found[i] = s.withoutSecrets(f)
	}
	return s.found, s.tally
}
