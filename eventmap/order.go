package eventmap

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"slices"
)

// Order checks the frames of one run against the surface's spans. A [Run] does not, since a
// client loses nothing by reading a stream that a stricter one would refuse.
//
// It keeps the spans that are open as a tree. A frame finds its place there by the keys that it has:
// first that of the outermost span, and last that of its own. Where a span on the way is not open,
// that is reported, and the span is taken to be open from then on. So one missing frame is one fault.
type Order struct {
	// Observe, if set, is called for each span that has been opened and then closed by its own frames.
	// For one with no closing frame, it is called at each frame inside it.
	Observe func(*Span)

	surface  *Surface
	terminal []string
	chains   [][]*Span // of each span
	root     *watched
	faults   []OrderFault // of the latest frame
}

// OrderFault is one way in which a stream breaks a span.
type OrderFault struct {
	Span    *Span
	Kind    string // one word, which does not change between releases
	Message string
}

// watched is a span that is open.
type watched struct {
	span      *Span // nil for the root
	parent    *watched
	name      watchedName
	isImplied bool // its opening frame has not come
	place     int  // among the elements of its list
	closing   int  // how far it has closed, as in [Role]

	id   any
	kept []any
	text hash.Hash // of its pieces; nil until one has come

	children map[watchedName]*watched
	owed     owed
}

type watchedName struct {
	span int    // its index in the surface
	key  string // as JSON
}

// NewOrder starts the check of a run.
func (c *Codec) NewOrder() *Order { return c.surface.NewOrder(c.contract.Terminal) }

// NewOrder is [Codec.NewOrder] for a map that is still being made. It takes the contract's terminal events.
func (s *Surface) NewOrder(terminal []string) *Order {
	o := &Order{surface: s, terminal: terminal, root: &watched{}}
	for _, span := range s.Spans {
		o.chains = append(o.chains, s.Chain(span))
	}
	return o
}

// Push takes the next frame, as [ParseJSON] gives it, and returns the faults that it shows.
func (o *Order) Push(frame any) []OrderFault {
	o.faults = nil
	var ends []func()
	for i, span := range o.surface.Spans {
		span.forEachKeyed(frame, func(e element) {
			role := span.roleOf(frame, e)
			if role.Aborts || role.Closing > 0 && o.isFailure(frame) {
				ends = append(ends, func() { o.root.abort(span, span.keyIn(frame, e)) })
				return
			}
			if !role.belongs() || !role.Opens && o.isOfAnotherSpan(i, frame, e) {
				return
			}
			w := o.enter(o.chains[i], role, frame, e)
			if span.isLast(role) {
				ends = append(ends, func() { o.close(w, frame) })
			}
		})
	}

	// One frame may close a span and also the span around it.
	for _, end := range reversed(ends) {
		end()
	}
	return o.faults
}

// isOfAnotherSpan is for a frame that several spans have in common, as blocks of three kinds may have one
// closing frame. It is of the one that is open at its key. If none is, the first of them gets the blame.
func (o *Order) isOfAnotherSpan(index int, frame any, e element) bool {
	if o.isOpen(index, frame, e) {
		return false
	}
	span := o.surface.Spans[index]
	for i, other := range o.surface.Spans {
		isRival := i != index && other.In == span.In && other.roleOf(frame, e).belongs()
		if isRival && (i < index || o.isOpen(i, frame, e)) {
			return true
		}
	}
	return false
}

func (o *Order) isOpen(index int, frame any, e element) bool {
	w := o.root
	for _, span := range o.chains[index] {
		w = w.children[o.nameOf(span, span.keyIn(frame, e))]
		if w == nil {
			return false
		}
	}
	return true
}

func (o *Order) nameOf(span *Span, key any) watchedName {
	return watchedName{span: slices.Index(o.surface.Spans, span), key: spellKey(key)}
}

// isFailure reports whether a frame ends the run badly. One kind of frame may serve for both ends.
func (o *Order) isFailure(frame any) bool {
	for _, b := range o.surface.Events {
		if i := slices.Index(o.terminal, b.Type); i >= 0 && b.isConditional() && b.Selects(frame) {
			return i > 0
		}
	}
	return false
}

// End returns a fault for each span that is still open. Call it only for a run that has ended well.
func (o *Order) End() []OrderFault {
	o.faults = nil
	o.reportUnclosed(o.root, "the run")
	return o.faults
}

func (o *Order) report(span *Span, kind, format string, args ...any) {
	o.faults = append(o.faults, OrderFault{Span: span, Kind: kind, Message: fmt.Sprintf(format, args...)})
}

// forEachKeyed visits each element of the array that the span's key runs through, or else the whole frame.
func (s *Span) forEachKeyed(frame any, visit func(element)) {
	if array := s.Key.throughLastEach(); array != nil {
		forEachElement(frame, array, visit)
		return
	}
	visit(wholeFrame)
}

// keyIn returns nil if the span has no key, or the frame has none.
func (s *Span) keyIn(frame any, e element) any {
	if s.Key == nil {
		return nil
	}
	return e.firstOf(frame, s.Key)
}

// enter finds the span that a frame belongs to, which is the last of the chain, and adds the frame to it.
func (o *Order) enter(chain []*Span, role Role, frame any, e element) *watched {
	w := o.root
	for i, span := range chain {
		var roleHere Role
		if i == len(chain)-1 {
			roleHere = role
		}
		w = o.child(w, span, roleHere, span.keyIn(frame, e))
		o.checkSame(w, &w.id, frame, e, span.ID)
		for k, paths := range span.Keep {
			o.checkSame(w, &w.kept[k], frame, e, paths)
		}
	}

	if role.Opens {
		o.checkStartsEmpty(w.span, frame)
	}
	text := e.firstOf(frame, w.span.Text...)
	isLatePiece := role.Closing == 0 && w.closing > 0 && !isBlank(text)
	if isLatePiece || role.Closing > 0 && role.Closing <= w.closing {
		o.report(w.span, "late", "the span %s goes on after it has begun to close", w.span.Name)
		return w
	}
	w.closing = max(w.closing, role.Closing)
	o.takeText(w, role, text)

	isShown := role.IsInside && w.span.Close == nil && !w.isImplied
	if isShown && o.Observe != nil {
		o.Observe(w.span)
	}
	return w
}

// child returns the open span with a key, and opens it if need be.
func (o *Order) child(parent *watched, span *Span, role Role, key any) *watched {
	name := o.nameOf(span, key)
	w := parent.children[name]
	switch {
	case w == nil && role.Opens:
		o.checkNumber(parent, span, key)
	case w == nil && !span.Optional:
		o.report(span, "unopened", "the span %s is not open here; it opens with %s", span.Name, span.Open.describe())
	case w == nil:
	case role.Opens && !role.IsInside && span.Close != nil && !w.isImplied:
		o.report(span, "reopened", "the span %s is opened again before it is closed", span.Name)
	default:
		return w
	}

	earlier := w
	w = &watched{span: span, parent: parent, name: name, isImplied: !role.Opens, kept: make([]any, len(span.Keep))}
	if parent.children == nil {
		parent.children = map[watchedName]*watched{}
	}
	parent.children[name] = w
	if earlier == nil {
		w.place = parent.owed.begin(span, key)
	} else {
		w.place = earlier.place
	}
	return w
}

func spellKey(key any) string {
	if number, isNumber := asInt64(key); isNumber {
		return fmt.Sprint(number)
	}
	return jsonText(key)
}

// checkSame remembers the value that a frame has at one of some paths, or compares it with the one remembered.
func (o *Order) checkSame(w *watched, known *any, frame any, e element, paths []Path) {
	switch value := e.firstOf(frame, paths...); {
	case isBlank(value):
	case *known == nil:
		*known = value
	case !Equal(value, *known):
		o.report(w.span, "changed", "%s changes in the course of the span %s", paths[0], w.span.Name)
	}
}

// takeText adds a piece, or compares a closing frame's text with the pieces. If there were none, any text will do.
func (o *Order) takeText(w *watched, role Role, value any) {
	text, isText := value.(string)
	switch {
	case !isText || w.isImplied && !w.span.Optional:
	case role.Closing > 0:
		if w.text != nil && textDigest(w.text.Sum(nil)) != digestOf(text) {
			o.report(w.span, "text", "the span %s is closed with another text than its pieces add up to", w.span.Name)
		}
	case text != "":
		if w.text == nil {
			w.text = sha256.New()
		}
		_, _ = io.WriteString(w.text, text) // a hash never fails to write
	}
}

func (o *Order) close(w *watched, frame any) {
	delete(w.parent.children, w.name)
	o.reportUnclosed(w, "the span "+w.span.Name)
	if lack := w.owed.lackedBy(frame); lack != "" {
		o.report(w.span, "unrepeated", "the frame that closes the span %s does not repeat %s", w.span.Name, lack)
	}
	if w.isImplied {
		return
	}
	w.parent.owed.add(w, frame)
	if o.Observe != nil {
		o.Observe(w.span)
	}
}

// reportUnclosed reports the outermost spans that are open in one that ends.
func (o *Order) reportUnclosed(ending *watched, what string) {
	names := keysOf(ending.children)
	slices.SortFunc(names, func(a, b watchedName) int { return cmp.Or(a.span-b.span, cmp.Compare(a.key, b.key)) })
	for _, name := range names {
		w := ending.children[name]
		if w.span.Close == nil || w.span.Optional || w.isImplied {
			o.reportUnclosed(w, what)
			continue
		}
		last := w.span.Close[len(w.span.Close)-1]
		o.report(w.span, "unclosed", "%s ends while the span %s is open; it closes with %s",
			what, w.span.Name, last.describe())
	}
}

// abort drops the open spans of one kind that are below w. A nil key stands for any.
func (w *watched) abort(span *Span, key any) {
	for name, child := range w.children {
		switch {
		case child.span != span:
			child.abort(span, key)
		case key == nil || name.key == spellKey(key):
			delete(w.children, name)
		}
	}
}
