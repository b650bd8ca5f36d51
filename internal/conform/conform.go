// Package conform checks recorded streams against the pinned shapes and the map.
package conform

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Checker checks the streams of one surface, whose claims must all hold.
type Checker struct {
	Strict    bool
	Exercised map[*adapter.Binding]bool

	definition *adapter.Definition
	surface    *mapgen.Surface
	codec      *eventmap.Codec
	validator  Validator
	tags       map[string]eventmap.Path // the paths that tell the events apart
}

// New returns a checker.
func New(result *mapgen.Result, surface *mapgen.Surface) (*Checker, error) {
	codec, err := result.Map.Codec(surface.Name)
	if err == nil && surface.Frames == nil {
		err = finding.New(finding.InputInvalid, "the surface %s has no frames to check against", surface.Name).In(surface.At).Fix("give it a route or an event_schema")
	}
	if err != nil {
		return nil, err
	}
	c := &Checker{Exercised: map[*adapter.Binding]bool{}, definition: result.Definition, surface: surface, codec: codec, tags: map[string]eventmap.Path{}}
	for _, e := range shape.Events(surface.Frames.Shape) {
		for _, t := range e.Tags {
			c.tags[t.Path.String()] = shape.Found{Path: t.Path}.Wire()
		}
	}
	return c, nil
}

// kinds bounds the distinct findings of one stream, which is what keeps its memory constant.
const kinds = 1000

// stream is the check of one file.
type stream struct {
	*Checker
	file       string
	found      finding.List
	groups     map[finding.Finding]int
	undeclared map[string]bool
}

// add groups a finding with those like it, and keeps the first one's lines.
func (s *stream) add(f finding.Finding, line int, upstream shape.Place) {
	if f.Adapter, f.Surface = s.definition.Name, s.surface.Name; s.Strict && f.Severity == finding.Warning {
		f.Severity = finding.Error
	}
	if _, known := s.groups[f]; !known && len(s.groups) >= kinds {
		f.Wire, f.Message, f.Hint = "", "there are more kinds of departure than are listed", ""
	}
	if i, known := s.groups[f]; known {
		s.found[i].Count++
		return
	}
	s.groups[f], f.Count = len(s.found), 1
	s.found = append(s.found, f.In(finding.Place{File: s.file, Line: line}).From(upstream))
}

// Check reads a stream to its end, and returns its findings and its number of frames.
func (c *Checker) Check(file string, r io.Reader) (finding.List, int) {
	s := &stream{Checker: c, file: file, groups: map[finding.Finding]int{}, undeclared: map[string]bool{}}
	frames, run := eventmap.NewFrameReader(c.surface.Map.Stream, r), c.codec.NewRun()
	count, line, broken := 0, 0, false
	for {
		frame, err := frames.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			s.refused(err, line)
			return s.finish(), count
		}
		count, line = count+1, frame.Line
		explained := s.frame(frame)
		// The order of a run is judged up to its first fault.
		if _, err := run.Push(frame.Data); err != nil && !broken {
			if broken = true; !explained || eventmap.CodeOf(err) != eventmap.InvalidRequest {
				s.refused(err, line)
			}
		}
	}
	canEnd := slices.ContainsFunc(c.surface.Map.Events, func(b *eventmap.Binding) bool { return c.codec.Terminal(b.Type) })
	if count == 0 {
		s.add(finding.New(finding.StreamTruncated, "the file holds no %s frame", c.surface.Map.Stream).Fix("record the reply's body as it came"), 0, shape.Place{})
	} else if _, err := run.End(); err != nil && !broken && canEnd {
		s.refused(err, line)
	}
	return s.finish(), count
}

// Refusal is the finding for an error of eventmap's about a stream, with the line that it names.
func Refusal(err error) finding.Finding {
	e, typed := errors.AsType[*eventmap.Error](err)
	if !typed {
		return finding.New(finding.InputInvalid, "it cannot be read: %v", err)
	}
	f := finding.New(finding.FrameInvalid, "%s: %s", e.Code, e.Message)
	if f.Code, f.At.Line = string(e.Code), e.Line; e.Code == eventmap.StreamTruncated {
		f.Rule = finding.StreamTruncated
	}
	return f
}

func (s *stream) refused(err error, line int) {
	f := Refusal(err)
	line, f.At.Line = max(line, f.At.Line), 0
	s.add(f, line, shape.Place{})
}

func (s *stream) finish() finding.List {
	if len(s.undeclared) > 0 {
		f := finding.New(finding.FrameInvalid, "frames hold fields that upstream allows and does not declare: %s", phrase.List(slices.Sorted(maps.Keys(s.undeclared)), 8))
		s.add(f.Rated(finding.Note), 0, shape.Place{})
	}
	return s.found
}

// frame checks one frame, and reports whether it gave an error.
func (s *stream) frame(raw eventmap.Frame) (failed bool) {
	frame, err := eventmap.ParseJSON(raw.Data)
	if err != nil {
		s.refused(err, raw.Line)
		return true
	}
	fired := false
	// A frame that cannot be decoded is reported by the run.
	_ = s.codec.Fire(frame, func(b *eventmap.Binding, _ map[string]any) {
		fired, s.Exercised[s.surface.Events[slices.Index(s.surface.Map.Events, b)]] = true, true
	})
	departures := slices.DeleteFunc(s.validator.Check(s.surface.Frames.Shape, frame), func(d Departure) bool { return Excused(s.definition, s.surface, d) })
	if i := slices.IndexFunc(departures, s.unknownEvent); i >= 0 && !fired {
		d := general(departures[i])
		f := finding.New(finding.FrameUnknown, "upstream declares no event whose %s is %s", d.Path.String(), excerpt(d.Value))
		f.Wire = d.Path.String()
		s.add(f, raw.Line, d.Upstream)
		return false
	}
	for _, d := range departures {
		uses := s.uses(frame, d)
		if d = general(d); d.Kind == Undeclared {
			if len(s.undeclared) < kinds {
				s.undeclared[d.Path.String()] = true
			}
			continue
		}
		f := finding.New(finding.FrameInvalid, "%s", d).Rated(finding.Warning)
		if f.Wire = d.Path.String(); uses {
			f, failed = f.Rated(finding.Error).Fix("the adapter uses it"), true
		}
		before := len(s.found)
		if s.add(f, raw.Line, d.Upstream); len(s.found) > before {
			s.found[before].Hint = strings.Trim(f.Hint+"; "+s.eventOf(frame), "; ")
		}
	}
	return failed
}

// general puts * for each index, so that departures in different elements group together.
func general(d Departure) Departure {
	d.Path = slices.Clone(d.Path)
	for i, name := range d.Path.Names() {
		if shape.IsElement(name) {
			d.Path[i] = eventmap.Step{Key: eventmap.Each}
		}
	}
	return d
}

// unknownEvent reports whether a departure is in a tag that tells the root's events apart.
func (s *stream) unknownEvent(d Departure) bool {
	_, isTag := s.tags[d.Path.String()]
	return isTag && (d.Kind == Untagged || d.Kind == Disallowed)
}

// eventOf says which event a frame is, or "" on a root with no tags.
func (s *stream) eventOf(frame any) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.tags)) {
		for _, v := range s.tags[name].Values(frame) {
			names = append(names, name+"="+excerpt(v))
		}
	}
	if names == nil {
		return ""
	}
	return "first met in " + strings.Join(names, " ")
}

// Excused reports whether the definition has already said that upstream's shape is wrong here.
func Excused(definition *adapter.Definition, surface *mapgen.Surface, d Departure) bool {
	added := d.Kind == Undeclared || d.Kind == Forbidden
	for _, x := range surface.Exceptions {
		same := x.Route == nil && shape.SamePath(x.Path, d.Path)
		if added && x.Route == nil && shape.HasPrefix(x.Path, d.Path) || same && (x.HasValue && eventmap.Equal(x.Value, d.Value) || !x.HasValue && d.Kind == Mistyped) {
			return true
		}
	}
	return slices.ContainsFunc(definition.Extensions, func(x adapter.Ref) bool {
		return added && (shape.HasPrefix(x.Path, d.Path) || x.String() == d.Path[len(d.Path)-1].Name()) || eventmap.Equal(x.String(), d.Value)
	})
}

// uses reports whether a departure touches what the adapter reads from this frame.
func (s *stream) uses(frame any, d Departure) bool {
	// A variant that upstream does not know hides everything in its object.
	within := d.Path
	if d.Kind == Untagged {
		within = d.Path[:len(d.Path)-1]
	}
	touches := func(p eventmap.Path) bool {
		return shape.HasPrefix(p, within) || shape.HasPrefix(d.Path, p)
	}
	for _, w := range []*eventmap.Wire{s.surface.Map.RunID, s.surface.Map.Sequence} {
		if w != nil && touches(w.Path) {
			return true
		}
	}
	for _, b := range s.surface.Map.Events {
		// A test that fails only because its value is missing or mistyped does not let the binding off.
		rest := eventmap.Binding{When: slices.DeleteFunc(slices.Clone(b.When), func(c eventmap.Condition) bool {
			expected := d.Kind == Mistyped && d.Value == nil && c.Is == nil // a test for presence allows for null
			return (d.Kind == Missing || d.Kind == Mistyped) && !expected && shape.HasPrefix(c.Path, d.Path)
		})}
		if !rest.Selects(frame) {
			continue
		}
		if len(rest.When) < len(b.When) {
			return true
		}
		for _, f := range b.Fields {
			if slices.ContainsFunc(f.Wires(), func(w eventmap.Wire) bool { return touches(w.Path) }) {
				return true
			}
		}
	}
	return false
}
