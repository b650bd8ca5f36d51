package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// This file works out where in a binding's frames an encoder puts the values of their spans. A span
// names several paths for one value, such as item.id and item_id, and each frame has those that upstream
// declares for it.

// outlines gives frames with just what a binding writes or tests for. The first has the first constant
// of each test, as an encoder's has. Each of the others has a later constant of one.
// They are made once, since each frame of each span is compared with them, and must not be changed.
func (j *judge) outlines(binding *adapter.Binding) []any {
	if j.outlined[binding] == nil {
		j.outlined[binding] = j.makeOutlines(binding)
	}
	return j.outlined[binding]
}

func (j *judge) makeOutlines(binding *adapter.Binding) []any {
	const anyValue = "x"
	outline := func(first ...shape.Write) any {
		writes := slices.Concat(first, whenWrites(binding), messageWrites(&binding.Message))
		for _, test := range binding.When {
			if needsValue(test) {
				writes = append(writes, shape.Write{Path: test.Path})
			}
		}

		var frame any = map[string]any{}
		for _, write := range writes {
			value := write.Value
			if !write.Constant {
				value = anyValue
			}
			// Where two writes meet, the first one stands.
			_, _ = shape.Lookup(j.surface.Frames.Shape, write.Path).MapPath().Put(frame, value)
		}
		return frame
	}

	outlines := []any{outline()}
	for _, test := range binding.When {
		for i, value := range test.Is {
			if i > 0 {
				outlines = append(outlines, outline(shape.Write{Path: test.Path, Constant: true, Value: value}))
			}
		}
	}
	return outlines
}

// SpanOf returns the span that a binding's frames are in, or nil.
func (s *Surface) SpanOf(binding *adapter.Binding) *eventmap.Span {
	if s.Map.Spans == nil {
		return nil
	}
	span, _ := s.Map.SpanOf(s.judge.outlines(binding)[0])
	return span
}

// spanPlaces lists the paths of span values that the selected frames have.
func (j *judge) spanPlaces(sel *selection) []eventmap.Path {
	m := j.surface.Map
	if m.Spans == nil || sel.side != j.surface.Frames || sel.isOnlyRead {
		return nil
	}
	outlines := j.outlines(sel.binding)
	frames := sel.shape
	if sel.side.Writes {
		outlines = outlines[:1]
		for _, write := range whenWrites(sel.binding) {
			frames = shape.Narrow(frames, write.Path, eventmap.Match{Is: []any{write.Value}})
		}
	}

	var places []eventmap.Path
	for _, outline := range outlines {
		span, role := m.SpanOf(outline)
		if sel.span != nil {
			// Other spans may have the same frame.
			span = m.Spans[slices.Index(j.surface.Spans, sel.span)]
			role = eventmap.Role{Opens: sel.binding == sel.span.Open}
			role.Closing = slices.Index(sel.span.Close, sel.binding) + 1
		}
		for _, path := range valuePaths(m, span, role) {
			isNew := !slices.ContainsFunc(places, func(place eventmap.Path) bool { return slices.Equal(place, path) })
			if isNew && shape.Lookup(frames, path).Declared() {
				places = append(places, path)
			}
		}
	}
	return places
}

// valuePaths lists every path at which a frame could have a value of its span's, which may be nil.
func valuePaths(m *eventmap.Surface, span *eventmap.Span, role eventmap.Role) (paths []eventmap.Path) {
	if span == nil {
		return nil
	}
	for _, level := range m.Chain(span) {
		if level.Key != nil {
			paths = append(paths, level.Key)
		}
		paths = slices.Concat(paths, level.ID, slices.Concat(level.Keep...))
	}
	if role.Opens || role.Closing > 0 {
		paths = append(paths, span.Text...)
	}
	for _, inner := range m.Spans {
		if inner.In == span.Name && inner.Repeat != nil {
			paths = append(paths, inner.Repeat.To)
		}
	}
	return paths
}

// fillsAt describes those places as a map stores them.
func fillsAt(frames *shape.Shape, places []eventmap.Path) (fills []eventmap.Wire) {
	for _, path := range places {
		found := shape.Lookup(frames, path)
		if !found.Declared() {
			continue // it was in another variant than the one that is written
		}
		wire := (&Claim{Lookup: found, Shape: found.Shape, Grade: eventmap.Declared}).mapWire()
		wire.Enum = nil
		fills = append(fills, wire)
	}
	return fills
}

// checkRoomForFills reports a constant that leaves no room for a span's value, as choices: [] does for choices.0.index.
func (j *judge) checkRoomForFills(sel *selection, places []eventmap.Path) {
	if !sel.side.Writes {
		return
	}
	for _, constant := range sel.binding.Set {
		_, isList := constant.Value.([]any)
		leavesNoRoom := isList || constant.Value == nil
		i := slices.IndexFunc(places, func(place eventmap.Path) bool { return isBelow(place, constant.Path) })
		if leavesNoRoom && i >= 0 {
			f := finding.New(finding.ValueAbsent,
				"%s is set, and the frame's span would write %s", constant.Path, places[i])
			j.report(constant.At, constant.String(), f.Fix("take this frame out of the span that has that path"))
		}
	}
}

// sharedFrameWrites is for a late event, such as usage, whose frame also ends the run. That frame is
// written only with the terminal event, so whatever that one's binding writes is in it too.
func (j *judge) sharedFrameWrites(binding *adapter.Binding) []shape.Write {
	if !slices.Contains(j.Contract.Late, binding.Type) {
		return nil
	}
	outline := j.outlines(binding)[0]
	for _, other := range j.surface.Events {
		isTerminal := slices.Contains(j.Contract.Terminal, other.Type)
		if isTerminal && other.When != nil && selectorOf(other, j.surface.Frames).Selects(outline) {
			return messageWrites(&other.Message)
		}
	}
	return nil
}
