package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// events judges everything that a surface says of its frames.
func (j *judge) events() {
	s := j.surface
	whole := &site{Side: s.Frames, shape: s.Frames.Shape}
	runID := j.marker(whole, KindRunID, s.RunID, shape.String, &s.Map.RunID)
	sequence := j.marker(whole, KindSequence, s.Sequence, shape.Integer, &s.Map.Sequence)
	if s.SSEEvent != nil {
		var name *eventmap.Wire
		j.marker(whole, KindField, s.SSEEvent, shape.String, &name).Name = "sse.event"
		s.Map.SSE.Event = name.Path
	}
	s.Map.SSE.Done = s.SSEDone

	var sites []*site
	for _, b := range s.Events {
		at := &site{Side: s.Frames, shape: s.Frames.Shape, binding: b, every: b.When != nil}
		first := len(s.Claims)
		out := &eventmap.Binding{Type: b.Type, Grade: eventmap.Declared, When: j.when(at)}
		s.Variants = append(s.Variants, at.shape)
		if at.absent {
			j.excuse(b)
			continue
		}
		var written []shape.Write
		if out.RunID = carries(at, runID); out.RunID {
			written = append(written, shape.Write{Path: s.RunID.Path})
		}
		if out.Sequence = carries(at, sequence); out.Sequence {
			written = append(written, shape.Write{Path: s.Sequence.Path})
		}
		selected := *at
		sites = append(sites, &selected)
		out.Message = j.message(at, &b.Message, written, j.Contract.Payloads[b.Type])
		j.borrowedEvent(at, s.Claims[first:])
		for i := range out.When {
			out.When[i].Grade = s.Claims[first+i].Grade
		}
		for _, c := range s.Claims[first:] {
			out.Grade = Weaker(out.Grade, c.Grade)
		}
		s.Map.Events = append(s.Map.Events, out)
	}
	for _, event := range shape.Events(s.Frames.Shape) {
		if !slices.ContainsFunc(sites, func(at *site) bool { return at.selects(event) }) {
			s.Map.Unmapped = append(s.Map.Unmapped, event.Name)
		}
	}
	slices.Sort(s.Map.Unmapped)
	s.Map.Unmapped = slices.Compact(s.Map.Unmapped)
}

// marker judges a path that the surface names for all its frames. One variant
// that declares it is enough.
func (j *judge) marker(at *site, kind string, ref *adapter.Ref, want shape.Type, out **eventmap.Wire) *Claim {
	if ref == nil {
		return nil
	}
	c := j.claim(at, kind, *ref)
	c.Name = kind
	j.declare(at, c, false)
	j.types(at, c, shape.Plain(want, shape.Place{}), eventmap.Conversion{})
	w := wire(c)
	*out = &w
	return c
}

// carries reports whether a binding's frames hold a run id or a sequence number.
func carries(at *site, c *Claim) bool {
	return c != nil && (!c.Found.Declared() || shape.Lookup(at.shape, c.Found.Path).Declared())
}

// selects reports whether the binding fires on some frames of an event.
func (at *site) selects(event shape.Event) bool {
	if at.invented {
		return false
	}
	s := event.Shape
	for _, c := range at.applied {
		s = shape.Narrow(s, c.Path, c.Match)
	}
	// A test that only an exception backs says nothing of which declared events it selects.
	if slices.ContainsFunc(at.applied, func(c adapter.Condition) bool { return !c.Holds(nil) }) || at.applied != nil && len(at.applied) == len(at.binding.When) {
		return len(s.Alts()) > 0
	}
	return slices.ContainsFunc(at.binding.Fields, func(f adapter.Field) bool {
		return slices.ContainsFunc(f.Wires, func(w adapter.Ref) bool { return shape.Lookup(s, w.Path).Declared() })
	})
}

// borrowedEvent requires a witness from the adapter's own pin for an event
// whose shape is another upstream's. It must name the event by its constants,
// or by one of its paths if it has none.
func (j *judge) borrowedEvent(at *site, claims []*Claim) {
	if !at.borrowed || !slices.ContainsFunc(claims, func(c *Claim) bool { return c.Grade == eventmap.Borrowed }) {
		return
	}
	named := slices.DeleteFunc(slices.Clone(claims), func(c *Claim) bool { return c.Kind != KindWhen || !slices.ContainsFunc(c.Values, isText) || c.Negated })
	if len(named) == 0 {
		named = slices.DeleteFunc(slices.Clone(claims), func(c *Claim) bool { return c.Kind == KindSet })
	}
	witnessed := false
	for _, c := range named {
		exceptions := []*adapter.Exception{j.excepted(c.Found.Path)}
		if c.Kind == KindWhen && slices.ContainsFunc(c.Values, isText) && !c.Negated {
			exceptions = nil
			for _, v := range c.Values {
				exceptions = append(exceptions, j.exceptedValue(c.Found.Path, v))
			}
		}
		witnessed = witnessed || !slices.Contains(exceptions, nil)
		for _, x := range exceptions {
			if x != nil {
				j.vouch(c, x)
			}
		}
	}
	if !witnessed {
		c := named[0]
		what := "wire: " + c.Wire
		if c.Kind == KindWhen && slices.ContainsFunc(c.Values, isText) {
			what += ", value: " + doc.Spell(c.Values[0])
		}
		j.fail(c, finding.New(finding.WitnessAbsent, "%s is bound on a borrowed root, and nothing in the pin %s shows that event", at.binding.Type, j.surface.Pin).
			Fix("add an exception {%s} with a why and a witness from %s", what, j.surface.Pin))
	}
}

func isText(v any) bool { return eventmap.TypeOf(v) == "string" }
