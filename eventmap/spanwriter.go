package eventmap

import "slices"

// SpanWriter puts frames into their spans. An [Encoder] has one, so a server need not use it itself.
//
// Given the frame of an event, it works out which spans must close and which must open before that
// frame can come. With a text span in a message span, and a call span beside that:
//
//	a piece of text   opens a message, opens a text, and is written
//	another piece     is written
//	a whole call      closes the text, closes the message, opens a call, and closes it
//
// So a span closes when another begins beside it. The exception is one whose key an event has given,
// as the pieces of a tool call do. Those may take turns, so it stays open until its own last frame
// comes, or the span around it closes.
type SpanWriter struct {
	codec *Codec
	runID string

	open  []openSpan // the outer ones first
	root  openSpan   // it stands for the run, and holds the spans that are in no other
	begun int        // how many spans there have been, which is the next one's serial

	ready []SpanFrame
}

// SpanFrame is a frame, with the binding or the frame of a span that it is made from. It has no
// run id and no sequence number yet.
type SpanFrame struct {
	Binding *Binding
	Frame   any
}

// outermost is the serial of the parent of a span that is in no other.
const outermost = -1

// NewSpanWriter starts on a run. The ids that it makes up have the run's id in them.
func (c *Codec) NewSpanWriter(runID string) *SpanWriter {
	return &SpanWriter{codec: c, runID: runID, root: openSpan{serial: outermost}}
}

// clone returns a writer to try a frame on. Only one of the two may go on to be used.
func (w *SpanWriter) clone() *SpanWriter {
	copied := *w
	copied.open = slices.Clone(w.open)
	return &copied
}

// Write returns a binding's frame, to which it adds the values of its spans, among the frames that must come
// with it. Those come first, unless it ends the run. It changes the frame in place. After an error the
// writer is of no more use.
func (w *SpanWriter) Write(b *Binding, frame any) ([]SpanFrame, error) {
	w.ready = nil
	span, role := w.spanOf(frame)
	succeeds := w.codec.Succeeds(b.Type)

	var err error
	switch {
	case role.Aborts, role.Closing > 0 && w.codec.fails(b.Type):
		err = w.abort(span, b, frame)
	case span != nil:
		err = w.place(span, role, b, frame)
	case succeeds:
		err = w.closeIn(outermost, anySpan)
	}
	w.ready = append(w.ready, SpanFrame{Binding: b, Frame: frame})

	// A span may have closing frames after the one that ends the run.
	if err == nil && succeeds {
		err = w.closeIn(outermost, anySpan)
	}
	return w.ready, err
}

// spanOf is [Surface.SpanOf], but a frame that several spans have in common is of one that is open.
func (w *SpanWriter) spanOf(frame any) (*Span, Role) {
	span, role := w.codec.surface.SpanOf(frame)
	if span == nil || role.Opens {
		return span, role
	}
	for i := len(w.open) - 1; i >= 0; i-- {
		open := w.open[i]
		if own := open.span.roleOf(frame, wholeFrame); open.span.In == span.In && own.belongs() {
			return open.span, own
		}
	}
	return span, role
}

// place makes way for a frame in its span.
func (w *SpanWriter) place(span *Span, role Role, b *Binding, frame any) error {
	serial := outermost
	for _, level := range w.codec.surface.Chain(span) {
		var roleHere Role
		if level == span {
			roleHere = role
		}
		var err error
		serial, err = w.enter(serial, level, roleHere, frame)
		if err != nil {
			return err
		}
	}

	if err := w.find(serial).takeText(role, frame); err != nil {
		return err
	}
	if role.Closing > 0 || w.codec.Succeeds(b.Type) {
		if err := w.closeUpTo(serial, role.Closing-1); err != nil {
			return err
		}
	}
	return w.finishFrame(serial, role, b, frame)
}

// enter returns the serial of the span, in a parent, that a frame belongs to. It closes those beside
// that one, and opens it if need be.
func (w *SpanWriter) enter(parent int, span *Span, role Role, frame any) (int, error) {
	found := w.match(parent, span, role, frame)
	serial := w.begun
	if found != nil {
		serial = found.serial
		if role.Opens && !role.IsInside && span.Close != nil {
			return 0, fail(CapabilityMismatch, "the span %s is open already", span.Name)
		}
		if found.contradicts(frame) {
			return 0, fail(CapabilityMismatch, "it has another id or kept value than the span %s at its key", span.Name)
		}
		found.learn(frame)
	}

	isBeside := func(open openSpan) bool { return open.serial != serial && open.chosenBy == nil }
	if err := w.closeIn(parent, isBeside); err != nil {
		return 0, err
	}
	if found != nil {
		return serial, nil
	}

	w.begin(parent, span, frame)
	if role.Opens {
		return serial, nil
	}
	return serial, w.writeOwn(serial, Role{Opens: true}, span.Open)
}

// match returns the open span that a frame goes on with, or nil if it begins one.
func (w *SpanWriter) match(parent int, span *Span, role Role, frame any) *openSpan {
	key := span.keyIn(frame, wholeFrame)

	// The opening frame of a span with no end may be repeated. But each element of an array is a span of its own.
	beginsAnother := span.Close != nil || slices.ContainsFunc(span.Key, Step.isEach)
	lacksItsKey := key == nil && span.Key != nil
	if role.Opens && lacksItsKey && beginsAnother {
		return nil
	}
	for i := len(w.open) - 1; i >= 0; i-- {
		open := w.open[i]
		if open.span != span || open.parent != parent {
			continue
		}
		hasItsKey := key != nil && Equal(key, open.chosenBy)
		fitsWithoutKey := key == nil && !open.contradicts(frame)
		if hasItsKey || fitsWithoutKey {
			return &w.open[i]
		}
	}
	return nil
}

// find returns nil if no open span has the serial. The result is good until one opens or closes.
func (w *SpanWriter) find(serial int) *openSpan {
	if serial == outermost {
		return &w.root
	}
	i := slices.IndexFunc(w.open, func(open openSpan) bool { return open.serial == serial })
	if i < 0 {
		return nil
	}
	return &w.open[i]
}

// close writes what is left of a span's closing frames.
func (w *SpanWriter) close(serial int) error {
	err := w.closeUpTo(serial, len(w.find(serial).span.Close))
	w.drop(serial) // one with no closing frame is still there
	return err
}

// closeUpTo closes all that is in a span, and writes its own closing frames until that many are out.
func (w *SpanWriter) closeUpTo(serial, count int) error {
	if err := w.closeIn(serial, anySpan); err != nil {
		return err
	}
	open := *w.find(serial)
	for i := open.closersWritten; i < count; i++ {
		if err := w.writeOwn(serial, Role{Closing: i + 1}, open.span.Close[i]); err != nil {
			return err
		}
	}
	return nil
}

func anySpan(openSpan) bool { return true }

// closeIn closes those of the spans in a parent that pass a test.
func (w *SpanWriter) closeIn(parent int, test func(openSpan) bool) error {
	for _, open := range slices.Clone(w.open) {
		if open.parent != parent || !test(open) {
			continue
		}
		if err := w.close(open.serial); err != nil {
			return err
		}
	}
	return nil
}

// abort ends a span where it stands. What is open in it stays unclosed: a client would otherwise take
// half of a tool call for a whole one. A run that ends well, only cut short, still closes its text.
func (w *SpanWriter) abort(span *Span, b *Binding, frame any) error {
	i := slices.IndexFunc(w.open, func(open openSpan) bool { return open.span == span })
	if i < 0 {
		return w.fillLists(&openSpan{span: span}, b, frame)
	}
	serial := w.open[i].serial
	if w.codec.Succeeds(b.Type) {
		if err := w.closeIn(serial, func(open openSpan) bool { return open.chosenBy == nil }); err != nil {
			return err
		}
	}
	err := w.fill(w.find(serial), Role{Aborts: true}, b, frame)
	w.drop(serial)
	return err
}

// drop forgets a span, and those in it.
func (w *SpanWriter) drop(serial int) {
	gone := []int{serial}
	w.open = slices.DeleteFunc(w.open, func(open openSpan) bool {
		if slices.Contains(gone, open.parent) {
			gone = append(gone, open.serial)
		}
		return slices.Contains(gone, open.serial)
	})
}

// writeOwn writes a frame of a span that no event stands for.
func (w *SpanWriter) writeOwn(serial int, role Role, b *Binding) error {
	frame, err := b.draft(map[string]any{}, nil)
	if err != nil {
		return err
	}
	w.ready = append(w.ready, SpanFrame{Binding: b, Frame: frame})
	return w.finishFrame(serial, role, b, frame)
}

// finishFrame gives a frame the values of its span, and takes note of how far that has closed.
func (w *SpanWriter) finishFrame(serial int, role Role, b *Binding, frame any) error {
	open := w.find(serial)
	if err := w.fill(open, role, b, frame); err != nil {
		return err
	}
	open.closersWritten = max(open.closersWritten, role.Closing)
	if open.span.isLast(role) {
		w.keepPart(open, frame)
		w.drop(serial)
	}
	return nil
}
