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

	open []openSpan // the outer ones first

	// These only grow, so that a copy of the writer may share them.
	begun []begunSpan // its index there is a span's serial
	parts []part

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

type begunSpan struct {
	span   *Span
	parent int
}

// NewSpanWriter starts on a run. The ids that it makes up have the run's id in them.
func (c *Codec) NewSpanWriter(runID string) *SpanWriter { return &SpanWriter{codec: c, runID: runID} }

// clone returns a writer to try a frame on. Only one of the two may go on to be used.
func (w *SpanWriter) clone() *SpanWriter {
	copied := *w
	copied.open = slices.Clone(w.open)
	return &copied
}

// Write returns the frames that must come before a binding's frame, and then that frame, to which
// it adds the values of its spans. It changes the frame in place. After an error the writer is of no more use.
func (w *SpanWriter) Write(b *Binding, frame any) ([]SpanFrame, error) {
	w.ready = nil
	span, role := w.codec.surface.SpanOf(frame)

	var err error
	switch {
	case role.Aborts:
		err = w.abort(span, b, frame)
	case span != nil:
		err = w.place(span, role, b, frame)
	case w.codec.Succeeds(b.Type):
		err = w.closeChildren(outermost)
	}
	return append(w.ready, SpanFrame{Binding: b, Frame: frame}), err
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
	if role.Closing > 0 {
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
	serial := len(w.begun)
	if found != nil {
		serial = found.serial
		if role.Opens && !role.IsInside && span.Close != nil {
			return 0, fail(CapabilityMismatch, "the span %s is open already", span.Name)
		}
		found.learn(frame)
	}

	for _, beside := range slices.Clone(w.open) {
		if beside.parent != parent || beside.serial == serial || beside.chosenBy != nil {
			continue
		}
		if err := w.close(beside.serial); err != nil {
			return 0, err
		}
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
	key := span.firstKey(frame)
	if key == nil && role.Opens && span.Key != nil {
		return nil
	}
	for i, open := range slices.Backward(w.open) {
		if open.span != span || open.parent != parent {
			continue
		}
		if key != nil && Equal(key, open.chosenBy) || key == nil && !open.contradicts(frame) {
			return &w.open[i]
		}
	}
	return nil
}

// find returns nil if no open span has the serial. The result is good until one opens or closes.
func (w *SpanWriter) find(serial int) *openSpan {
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
	if err := w.closeChildren(serial); err != nil {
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

func (w *SpanWriter) closeChildren(parent int) error {
	for _, open := range slices.Clone(w.open) {
		if open.parent != parent {
			continue
		}
		if err := w.close(open.serial); err != nil {
			return err
		}
	}
	return nil
}

// abort ends a span where it stands. What is open in it stays unclosed: a client would
// otherwise take half of a tool call for a whole one.
func (w *SpanWriter) abort(span *Span, b *Binding, frame any) error {
	for _, open := range slices.Backward(w.open) {
		if open.span == span {
			err := w.fill(&open, Role{Aborts: true}, b, frame)
			w.drop(open.serial)
			return err
		}
	}
	unopened := openSpan{span: span, serial: len(w.begun), parent: outermost}
	return w.fillLists(&unopened, b, frame)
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
