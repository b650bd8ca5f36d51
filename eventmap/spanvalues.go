package eventmap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// openSpan is a span that a [SpanWriter] has begun, with the values that its frames share.
type openSpan struct {
	span           *Span
	serial, parent int
	closersWritten int

	chosenBy any // the key as events give it; nil if they give none
	key      any // the key on the wire
	id       any
	kept     []any // for each of the span's Keep

	// These only grow, so that a copy of the writer may share them.
	text  []byte
	parts []part

	counts map[string]int // of the spans in it, by the path of their key; it is replaced, and never changed
}

// part is what a closed span leaves for the frames that close its parent.
type part struct {
	list   Path
	serial int
	value  any
}

// begin adds a span, for the frame that is to be the first of an event's in it.
func (w *SpanWriter) begin(parent int, span *Span, frame any) {
	open := openSpan{span: span, serial: w.begun, parent: parent, chosenBy: span.keyIn(frame, wholeFrame)}
	madeUp := span.MadeUpID(w.runID, open.serial)

	open.key = open.chosenBy
	if span.Numbered {
		open.key = w.find(parent).nextNumber(span.Key)
	} else if open.key == nil && !span.Open.mayLeaveNull(span.Key) {
		open.key = madeUp
	}
	open.id = firstAt(frame, span.ID)
	if open.id == nil {
		open.id = madeUp
	}
	open.kept = make([]any, len(span.Keep))
	open.learn(frame)

	w.open = append(w.open, open)
	w.begun++
}

// MadeUpID is the id that a writer gives to a run's span with a serial number, if no event brings one.
func (s *Span) MadeUpID(runID string, serial int) string {
	return fmt.Sprintf("%s_%s_%d", s.Name, runID, serial)
}

// nextNumber counts from 0, for the spans in this one that have their key at one path.
func (o *openSpan) nextNumber(key Path) int {
	name := key.String()
	number := o.counts[name]
	counts := map[string]int{}
	maps.Copy(counts, o.counts)
	counts[name]++
	o.counts = counts
	return number
}

// firstAt returns the first value that is at one of the paths, and is not blank. It is nil if there is none.
func firstAt(frame any, paths []Path) any {
	for _, path := range paths {
		if v := path.first(frame); !isBlank(v) {
			return v
		}
	}
	return nil
}

// learn takes from a frame the values to keep that the span still lacks.
func (o *openSpan) learn(frame any) {
	for i, paths := range o.span.Keep {
		if v := firstAt(frame, paths); v != nil && o.kept[i] == nil {
			o.kept = slices.Clone(o.kept) // a copy of the writer has the old one
			o.kept[i] = v
		}
	}
}

// contradicts reports whether a frame has another id or another kept value, and so is of some other span.
func (o *openSpan) contradicts(frame any) bool {
	differs := func(own any, paths []Path) bool {
		given := firstAt(frame, paths)
		return own != nil && given != nil && !Equal(own, given)
	}
	for i, paths := range o.span.Keep {
		if differs(o.kept[i], paths) {
			return true
		}
	}
	return differs(o.id, o.span.ID)
}

// takeText adds the piece that an event's frame has. A closing frame has the whole text instead.
func (o *openSpan) takeText(role Role, frame any) error {
	text, _ := firstAt(frame, o.span.Text).(string)
	if role.Closing == 0 || len(o.text) == 0 {
		o.text = append(o.text, text...)
		return nil
	}
	if text != "" && !saysTheSame(string(o.text), text) {
		return fail(CapabilityMismatch, "%s is not what the pieces before it add up to", shortJSON(text))
	}
	return nil
}

// saysTheSame also holds for two spellings of one JSON value, since a codec has its own.
func saysTheSame(a, b string) bool {
	first, firstErr := ParseJSON([]byte(a))
	second, secondErr := ParseJSON([]byte(b))
	return a == b || cmp.Or(firstErr, secondErr) == nil && Equal(first, second)
}

// fill writes the values of a span, and of those around it, wherever the frame has a place for them.
func (w *SpanWriter) fill(open *openSpan, role Role, b *Binding, frame any) error {
	var err error
	for level := open; level.serial != outermost; level = w.find(level.parent) {
		span := level.span
		err = cmp.Or(err, b.fill(frame, level.key, span.Key), b.fill(frame, level.id, span.ID...))
		for i, paths := range span.Keep {
			if firstAt(frame, paths) == nil {
				err = cmp.Or(err, b.fill(frame, level.kept[i], paths...))
			}
		}
	}

	hasPiece := role.Closing == 0 && firstAt(frame, open.span.Text) != nil
	switch {
	case role.Closing > 0:
		err = cmp.Or(err, b.fill(frame, string(open.text), open.span.Text...))
	case role.Opens && !hasPiece:
		err = cmp.Or(err, b.fill(frame, "", open.span.Text...))
	}
	return cmp.Or(err, w.fillLists(open, b, frame))
}

// fillLists writes what has closed in a span so far, in the order in which it began.
func (w *SpanWriter) fillLists(open *openSpan, b *Binding, frame any) error {
	for _, inner := range w.codec.surface.Spans {
		if inner.In != open.span.Name || inner.Repeat == nil || b.place(inner.Repeat.To) == nil {
			continue
		}
		isElsewhere := func(p part) bool { return !slices.Equal(p.list, inner.Repeat.To) }
		parts := slices.DeleteFunc(slices.Clone(open.parts), isElsewhere)
		slices.SortFunc(parts, func(a, b part) int { return a.serial - b.serial })

		list := []any{}
		for _, p := range parts {
			list = append(list, p.value)
		}
		if err := b.fill(frame, list, inner.Repeat.To); err != nil {
			return err
		}
	}
	return nil
}

func (w *SpanWriter) keepPart(open *openSpan, lastFrame any) {
	if repeat := open.span.Repeat; repeat != nil {
		parent := w.find(open.parent)
		value := repeat.From.first(lastFrame)
		parent.parts = append(parent.parts, part{list: repeat.To, serial: open.serial, value: value})
	}
}

// place returns nil unless the binding's frames have a place for a span's value at the path.
func (b *Binding) place(path Path) *Wire {
	i := slices.IndexFunc(b.Fills, func(w Wire) bool { return slices.Equal(w.Path, path) })
	if i < 0 {
		return nil
	}
	return &b.Fills[i]
}

func (b *Binding) mayLeaveNull(path Path) bool {
	place := b.place(path)
	return place == nil || place.Nullable
}

// fill writes a value, unless it is null, at those of the paths where the binding has a place for it.
func (b *Binding) fill(frame, value any, paths ...Path) error {
	for _, path := range paths {
		if value == nil || b.place(path) == nil {
			continue
		}
		path.clear(frame)
		if _, err := path.Put(frame, value); err != nil {
			return err
		}
	}
	return nil
}
