package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// passage writes a frame among those that its spans need. For a piece of text that may be
//
//	a message opens, a text opens, the piece, the text closes, the message closes
//
// Each passage has the key 0 and the same ids. A reply renumbers them.
type passage struct {
	script *Script
	tags   []shape.Tag      // those of the frame that it is about, which its spans' frames take on
	chain  []*eventmap.Span // all the spans that the frame is in

	keepsToSure bool

	frames []any
	err    error
}

func (w *passage) add(d *draft) {
	d.keepsToSure = w.keepsToSure
	frame, err := d.finish()
	w.frames = append(w.frames, frame)
	w.err = errors.Join(w.err, err)
}

// draft starts a frame that is in the spans down to one of the chain. It has their values before any made-up one.
func (w *passage) draft(k *kind, span *eventmap.Span, text string) *draft {
	d := w.script.newDraft(k)
	for _, level := range w.chain[:slices.Index(w.chain, span)+1] {
		w.putKey(d, level)
		d.putIfDeclared(idPrefix+level.Name, level.ID...)
		for _, paths := range level.Keep {
			d.putIfDeclared(idPrefix+keyOf(paths[0]), paths...)
		}
	}
	if span != nil {
		d.putIfDeclared(text, span.Text...)
	}
	return d
}

func (w *passage) putKey(d *draft, span *eventmap.Span) {
	found := shape.Lookup(d.kind.shape, span.Key)
	switch {
	case span.Key == nil || !found.Declared():
	case span.Numbered || found.Shape.Takes(shape.Integer):
		d.put(span.Key, 0)
	case found.Shape.Nullable():
		d.put(span.Key, nil)
	default:
		d.put(span.Key, idPrefix+span.Name)
	}
}

// addOwn adds one of a span's own frames.
func (w *passage) addOwn(span *eventmap.Span, b *eventmap.Binding, text string) {
	k := &kind{name: span.Name, shape: w.script.surface.SpanVariants[b], binding: b}
	for _, tag := range w.tags {
		fixes := func(test eventmap.Condition) bool { return test.Is != nil && shape.SamePath(test.Path, tag.Path) }
		if part := narrowed(k.shape, tag); !slices.ContainsFunc(b.When, fixes) && !part.Empty() {
			k.shape = part
			k.tags = append(k.tags, tag)
		}
	}
	for _, test := range b.When {
		if len(test.Is) > 0 {
			k.tags = append(k.tags, shape.Tag{Path: test.Path, Value: test.Is[0]})
		}
	}
	k.shape = narrowed(k.shape, k.tags...)

	d := w.draft(k, span, text)
	d.bind(b, "")
	w.add(d)
}

// open adds the frames that open some spans, from the outermost.
func (w *passage) open(spans []*eventmap.Span) {
	for _, span := range spans {
		w.addOwn(span, span.Open, "")
	}
}

// close adds the frames that close some spans, from the innermost, which has a text.
func (w *passage) close(spans []*eventmap.Span, text string) {
	for _, span := range slices.Backward(spans) {
		w.addEach(span, span.Close, text)
		text = ""
	}
}

func (w *passage) addEach(span *eventmap.Span, frames []*eventmap.Binding, text string) {
	for _, b := range frames {
		w.addOwn(span, b, text)
	}
}

// isOuter reports whether a span lasts as long as the run does, as far as a mock need care.
func isOuter(span *eventmap.Span) bool {
	return span.In == "" && (span.Close == nil || !span.Numbered)
}

// sketch is a kind's frame with nothing of its spans, to see what it does.
func (s *Script) sketch(k *kind) (effect, error) {
	d := s.newDraft(k)
	if k.binding != nil {
		d.bind(k.binding, "")
	}
	frame, err := d.finish()
	return s.effectOf(frame), err
}

// passageOf writes the frames that a kind needs once the run is open. It also returns the index of its own.
func (p *Play) passageOf(k *kind, e effect) (frames []any, own int, err error) {
	s := p.script
	w := &passage{script: s, tags: k.tags}
	span := e.span
	if span == nil {
		if home, opener := s.homeOf(k); home != nil {
			span = home
			w.tags = opener.tags
		}
	}
	w.chain = s.chainOf(span)
	toOpen := slices.DeleteFunc(slices.Clone(w.chain), p.isOpen)

	const text = someJSON // it does for any text, and some are read as JSON
	ownText := text
	if e.role.Opens && !e.role.IsInside {
		ownText = ""
	}
	d := w.draft(k, span, ownText)
	if e.span == nil && span != nil {
		for _, sibling := range s.surface.Map.Spans {
			d.putIfDeclared(idPrefix+span.Name, sibling.ID...) // its own span may not know that it has the id there
		}
	}
	if k.binding != nil {
		d.bind(k.binding, "")
	}
	if len(toOpen) == 0 {
		w.add(d)
		w.addNextPiece(k)
		return w.frames, 0, w.err
	}

	outer := toOpen[:len(toOpen)-1]
	w.open(outer)
	if !e.role.Opens {
		w.addOwn(span, span.Open, "")
	}
	closed := max(e.role.Closing-1, 0)
	w.addEach(span, span.Close[:closed], text)
	own = len(w.frames)
	w.add(d)
	if e.role.IsInside && !e.role.Opens {
		w.splitArguments(k)
	}
	w.addEach(span, span.Close[e.role.Closing:], text)
	w.close(outer, "")
	return w.frames, own, w.err
}

// halveArguments leaves the latest frame with the first half of a call's arguments, if it is a piece of one.
// It returns where it has them, and the other half.
func (w *passage) halveArguments(k *kind) (path eventmap.Path, rest string) {
	if indexPath(k.binding) == nil || w.err != nil {
		return nil, ""
	}
	last := len(w.frames) - 1
	for _, field := range k.binding.Fields {
		arguments, _ := shape.ValueAt(w.frames[last], firstOf(field.Path)).(string)
		if field.Name == argumentsField && arguments != "" {
			half := len(arguments) / 2
			w.frames[last] = replaced(w.frames[last], field.Path, arguments[:half])
			return field.Path, arguments[half:]
		}
	}
	return nil, ""
}

// splitArguments makes two pieces of one inside a span.
func (w *passage) splitArguments(k *kind) {
	if path, rest := w.halveArguments(k); path != nil {
		w.frames = append(w.frames, replaced(w.frames[len(w.frames)-1], path, rest))
	}
}

// addNextPiece follows the first piece of a call with one that has only more of its arguments.
func (w *passage) addNextPiece(k *kind) {
	if path, rest := w.halveArguments(k); path != nil {
		d := w.draft(k, nil, "")
		d.taken = append(d.taken, k.binding.Paths()...)
		d.put(indexPath(k.binding), 0)
		d.put(path, rest)
		w.add(d)
	}
}

// homeOf finds the span for a frame that no span names, though it has the key of one. Its name must hold the
// tag of the frame that opens that span: search_call.started goes in the span that added/search_call opens.
func (s *Script) homeOf(k *kind) (home *eventmap.Span, opener *kind) {
	longest := 0
	for _, span := range s.surface.Map.Spans {
		if span.Key == nil || !shape.Lookup(k.shape, span.Key).Declared() {
			continue
		}
		for _, variant := range s.variants {
			tag := fmt.Sprint(variant.tags[len(variant.tags)-1].Value)
			isNamed := len(variant.tags) > 1 && len(tag) > longest && strings.Contains(k.name, tag)
			if isNamed && variant.mayFire(span.Open) {
				home = span
				opener = variant
				longest = len(tag)
			}
		}
	}
	return home, opener
}

// isOpen reports whether the plain reply has opened a span by the time that passages come.
func (p *Play) isOpen(span *eventmap.Span) bool {
	return slices.ContainsFunc(p.frames[:p.head], span.Open.Selects)
}
