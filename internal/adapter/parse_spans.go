package adapter

import (
	"reflect"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// Span is a stretch of a stream between two frames. Its keys are as in [eventmap.Span].
type Span struct {
	Name, In string
	At       finding.Place

	// Each has the span's name as its Type, and no fields.
	Open                 *Binding
	Inside, Close, Abort []*Binding

	Optional bool
	Key      *Ref
	ID, Text []Ref
	Keep     [][]Ref
	Repeat   *Repeat
	Witness  *Witness // nil if it has none
}

// Repeat says that the frames which close a span's parent list, at To, what its own last frame has at From.
type Repeat struct {
	From, To Ref
}

// Frames lists every kind of frame that the span names.
func (s *Span) Frames() []*Binding {
	return slices.Concat([]*Binding{s.Open}, s.Inside, s.Close, s.Abort)
}

// spans reads a surface's spans.
func (p *parser) spans(entry doc.Entry) []*Span {
	var spans []*Span
	for _, pair := range p.Pairs(entry) {
		spans = append(spans, p.span(pair, spans))
	}
	return spans
}

func (p *parser) span(entry doc.Entry, earlier []*Span) *Span {
	faultsBefore := len(p.Faults)
	p.checkName(entry.Key, entry.Line, "a span")
	node := p.Object(entry,
		"in", "key", "open", "inside", "close", "abort", "optional", "id", "keep", "text", "repeat", "witness")
	span := &Span{
		Name:     entry.Key,
		In:       p.outerSpan(node.Entry("in"), earlier),
		At:       p.At(entry.Line),
		Inside:   p.spanFrames(entry.Key, node.Entry("inside"), "when"),
		Close:    p.spanFrames(entry.Key, node.Entry("close"), "when", "set"),
		Abort:    p.spanFrames(entry.Key, node.Entry("abort"), "when"),
		Optional: p.Bool(node.Entry("optional")),
		ID:       p.framePaths(node.Entry("id")),
		Text:     p.framePaths(node.Entry("text")),
		Repeat:   p.repeat(node.Entry("repeat")),
	}
	if open := node.Entry("open"); open.Value != nil {
		span.Open = p.spanFrame(entry.Key, open, "when", "set")
	}
	span.Key = p.framePath(node.Entry("key"))
	for _, item := range p.Each(node.Entry("keep")) {
		paths := p.framePaths(item)
		if paths == nil && len(p.Faults) == faultsBefore {
			p.Fail(item.Line, "write a path, or a list of the paths of one value", "keep has an empty item")
		}
		span.Keep = append(span.Keep, paths)
	}
	if witness := node.Entry("witness"); witness.Value != nil {
		span.Witness = p.witness(witness)
	}

	if len(p.Faults) == faultsBefore {
		p.checkSpan(span, earlier)
	}
	return span
}

func (p *parser) checkSpan(span *Span, earlier []*Span) {
	line := span.At.Line
	holderCloses := func(outer *Span) bool { return outer.Name == span.In && outer.Close != nil }
	switch {
	case span.Open == nil:
		p.Fail(line, "add open: {when: …}", "the span %s does not say which frame opens it", span.Name)
	case span.Inside == nil && span.Close == nil:
		p.Fail(line, "add inside or close",
			"the span %s has only its opening frame, so no stream could break it", span.Name)
	case span.Repeat != nil && (span.Close == nil || !slices.ContainsFunc(earlier, holderCloses)):
		p.Fail(span.Repeat.From.At.Line, "give the span a close, and put it in a span that has one",
			"repeat takes a value from one closing frame to another")
	case span.Witness != nil && span.Witness.Schema != nil:
		p.Fail(span.Witness.At.Line, "cite a quote or a capture", "a schema cannot show the order of frames")
	default:
		p.checkFramesDiffer(span)
	}
}

// checkFramesDiffer reports a frame that ends a span, and has the very tests of another of its frames.
func (p *parser) checkFramesDiffer(span *Span) {
	sameTest := func(a, b Condition) bool { return slices.Equal(a.Path, b.Path) && reflect.DeepEqual(a.Match, b.Match) }
	frames := span.Frames()
	for i := 1 + len(span.Inside); i < len(frames); i++ {
		isSame := func(earlier *Binding) bool { return slices.EqualFunc(earlier.When, frames[i].When, sameTest) }
		if k := slices.IndexFunc(frames[:i], isSame); k >= 0 {
			p.Fail(frames[i].At.Line, "keep one of them",
				"line %d gives this frame another part in the span", frames[k].At.Line)
		}
	}
}

// outerSpan reads the name of a span that stands earlier. So no span can be in itself.
func (p *parser) outerSpan(entry doc.Entry, earlier []*Span) string {
	name := p.String(entry)
	var names []string
	for _, span := range earlier {
		names = append(names, span.Name)
	}
	if name == "" || slices.Contains(names, name) {
		return name
	}

	hint := "write the outer span first"
	if names != nil {
		hint += "; " + suggest.Hint(name, names)
	}
	p.Fail(entry.Line, hint, "there is no span %q above this one", name)
	return ""
}

func (p *parser) spanFrames(span string, entry doc.Entry, keys ...string) []*Binding {
	var frames []*Binding
	for _, item := range p.Each(entry) {
		frames = append(frames, p.spanFrame(span, item, keys...))
	}
	return frames
}

func (p *parser) spanFrame(span string, entry doc.Entry, keys ...string) *Binding {
	faultsBefore := len(p.Faults)
	failNoWhen := func() {
		p.Fail(entry.Line, "write {when: {…}}, as in a binding", "a frame of the span %s has no when", span)
	}
	node := entry.Value
	if len(node.Pairs()) > 0 && node.Get("when") == nil && node.Get("set") == nil {
		failNoWhen()
		return &Binding{}
	}

	p.Object(entry, keys...)
	frame := &Binding{
		Type:    span,
		When:    p.when(node.Entry("when")),
		Message: Message{At: p.At(entry.Line), Set: p.set(node.Entry("set"), frameSide)},
	}
	if frame.When == nil && len(p.Faults) == faultsBefore {
		failNoWhen()
	}
	return frame
}

// framePaths reads one path, or a list of them.
func (p *parser) framePaths(entry doc.Entry) []Ref {
	var refs []Ref
	for _, item := range p.Each(entry) {
		if ref := p.framePath(item); ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs
}

// repeat reads {FROM: TO}.
func (p *parser) repeat(entry doc.Entry) *Repeat {
	if entry.Value == nil {
		return nil
	}
	pairs := entry.Value.Pairs()
	if len(pairs) != 1 || pairs[0].Value.Str() == "" {
		p.Fail(entry.Line, "write one pair, as in {item: response.output}",
			"repeat must name a value, and the list for it")
		return nil
	}
	from := p.keyAsFramePath("repeat", pairs[0])
	to := p.singleFramePath(pairs[0])
	if from == nil || to == nil {
		return nil
	}
	return &Repeat{From: *from, To: *to}
}
