package suite

import (
	"errors"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// part is one frame of a sample stream, before it has a run id and a number.
type part struct {
	binding int
	large   bool // it holds an integer that a float cannot
	foreign bool
	gap     bool
	with    []int // other bindings, with no when, whose fields are in the same frame
}

var errNoLarge = errors.New("no field takes a large integer")

// frame makes a valid frame that fires a binding with a payload that is chosen here.
func (s *Suite) frame(p part, sequence int) (any, error) {
	b, m := s.surface.Map.Events[p.binding], s.surface.Map
	var frame any = map[string]any{}
	var err error
	put := func(path eventmap.Path, v any) {
		if err == nil && len(path.Values(frame)) == 0 {
			frame, err = path.Put(frame, v)
		}
	}
	for _, c := range b.Set {
		put(c.Path, c.Value)
	}
	if b.RunID {
		put(m.RunID.Path, map[bool]string{false: runID, true: otherRunID}[p.foreign])
	}
	if b.Sequence {
		put(m.Sequence.Path, sequence)
	}
	payload, large := map[string]any{}, false
	for _, f := range b.Fields {
		c := s.claim(s.surface.Events[p.binding], f.Name)
		var wire, ours any
		if p.large {
			wire, ours = s.frames.value(f, c.Shape, c.Canonical, true)
			large = large || wire != nil
		}
		if written := f.Path.Values(frame); len(written) > 0 || slices.ContainsFunc(b.When, func(c eventmap.Condition) bool { return c.Is != nil && slices.Equal(c.Path, f.Path) }) {
			continue // a constant decides it
		}
		if wire == nil {
			wire, ours = s.frames.value(f, c.Shape, c.Canonical, false)
		}
		if payload[f.Name] = ours; wire == nil {
			return nil, errors.New("no value suits both " + f.Name + " and " + f.Path.String())
		}
		for _, w := range f.Wires() {
			put(w.Path, wire)
		}
	}
	if p.large && !large {
		return nil, errNoLarge
	}
	for _, other := range p.with {
		for _, f := range m.Events[other].Fields {
			c := s.claim(s.surface.Events[other], f.Name)
			wire, _ := s.frames.value(f, c.Shape, c.Canonical, false)
			put(f.Path, wire)
		}
	}
	for _, c := range b.When {
		if len(c.Is) > 0 && !c.Holds(nil) {
			put(c.Path, c.Is[0])
		} else if found := shape.Lookup(s.surface.Variants[p.binding], c.Path); !c.Holds(nil) && (!found.Declared() || slices.ContainsFunc(found.Shape.Alts(), (*shape.Alt).Vague)) {
			put(c.Path, "sample")
		}
	}
	if err != nil {
		return nil, err
	}
	frame, _ = s.frames.fill(s.surface.Variants[p.binding], frame)
	if fault := s.invalid(&s.frames, s.surface.Frames.Shape, frame); fault != "" {
		return nil, errors.New("no valid frame was found: " + fault)
	}
	frame = s.harder(b, frame)
	fires := false
	err = s.codec.Fire(frame, func(fired *eventmap.Binding, got map[string]any) {
		fires = fires || fired == b && eventmap.Carries(got, payload)
	})
	if err == nil && !fires {
		err = errors.New("its valid frame does not fire it")
	}
	return frame, err
}

// harder adds what trips a careless adapter, where the frame stays valid: a
// second element for a *, and false for a flag that another binding wants true.
func (s *Suite) harder(b *eventmap.Binding, frame any) any {
	try := func(path eventmap.Path, v any) {
		copied, _ := eventmap.Path{}.Put(nil, frame) // it came from JSON
		if changed, err := path.Put(copied, v); err == nil && len(path.Values(frame)) == 0 && s.invalid(&s.frames, s.surface.Frames.Shape, changed) == "" {
			frame = changed
		}
	}
	for _, f := range b.Fields {
		if i := slices.Index(f.Path, eventmap.Step{Key: eventmap.Each}); i >= 0 && len(f.Path[:i+1].Values(frame)) > 0 {
			try(append(slices.Clone(f.Path[:i]), eventmap.Step{Index: 1}), f.Path[:i+1].Values(frame)[0])
		}
	}
	for _, other := range s.surface.Map.Events {
		for _, c := range other.When {
			if b.When == nil && eventmap.Equal(c.Is, []any{true}) {
				try(c.Path, false)
			}
		}
	}
	return frame
}

func (s *Suite) stream(parts ...part) ([]any, error) {
	frames, sequence := []any{}, 0
	for _, p := range parts {
		if p.gap {
			sequence++
		}
		frame, err := s.frame(p, sequence)
		if err != nil {
			return nil, err
		}
		if frames = append(frames, frame); s.surface.Map.Events[p.binding].Sequence {
			sequence++
		}
	}
	return frames, nil
}
