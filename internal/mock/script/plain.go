package script

import (
	"errors"
	"slices"
	"strings"

	"evidence/eventmap"
)

// plainPieces is the text of a reply that is made from the map. Its last two characters take several bytes.
var plainPieces = []string{"Hello from", " the mock, é🌅"}

var plainText = strings.Join(plainPieces, "")

// plainName is the name of the case that changes nothing.
const plainName = "plain"

// plainStream takes the plainest recorded run. Where that has more than text, or there is none, it makes one.
func (s *Script) plainStream() (*Play, error) {
	best := s.recorded.plainest()
	if best != nil && (best.isOnlyText || !s.codec.BindsTerminal()) {
		return s.recordedPlay(best), nil
	}
	frames, err := s.plainFrames()
	if err == nil {
		p := s.newPlay(frames)
		err = p.checkPlain()
		if err == nil {
			return p, nil
		}
	}
	if best != nil {
		return s.recordedPlay(best), nil
	}
	return nil, err
}

func (s *Script) recordedPlay(run *recordedRun) *Play {
	s.recordedPlain = run.frames
	p := s.newPlay(run.frames)
	p.Source = run.file
	return p
}

func (s *Script) newPlay(frames []any) *Play {
	p := &Play{script: s, root: s.surface.Frames.Shape, frames: frames, end: len(frames) - 1}
	p.Plain = plainCase(plainName, frames)
	ends := func(frame any) bool { return s.effectOf(frame).gives(s.codec.Terminal) }
	if i := slices.IndexFunc(frames, ends); i >= 0 {
		p.end = i
	}
	for p.head < p.end && s.isInHead(frames[p.head]) {
		p.head++
	}
	return p
}

func plainCase(name string, frames []any) *Case {
	return &Case{Name: name, Class: Legal, Says: "the plainest reply", scene: &scene{frames: frames}, frame: frames[0]}
}

// isInHead reports whether a frame may come before all that a case adds. One that opens the run must.
func (s *Script) isInHead(frame any) bool {
	e := s.effectOf(frame)
	switch {
	case e.span != nil && !isOuter(e.span):
		return false
	case e.role.Opens, e.gives(s.codec.Opening):
		return true
	}
	return e.fired == nil && e.role.Closing == 0 && s.codec.BindsTerminal()
}

func (p *Play) checkPlain() error {
	reply, err := p.plainReply()
	if err != nil {
		return err
	}
	return p.script.check(reply.Frames, Legal, lenient)
}

// plainFrames opens a run, gives some text, and ends the run well.
func (s *Script) plainFrames() ([]any, error) {
	end := s.firstBound(s.codec.Succeeds)
	if s.isDocument() {
		frame, err := s.documentFrame(end, nil)
		return []any{frame}, err
	}
	if end == nil {
		return nil, errors.New("no binding and no capture says how a run ends well")
	}

	w := &passage{script: s, keepsToSure: true}
	if s.text != nil {
		ofText, _ := s.sketch(s.text) // an error comes again with the frame itself
		w.chain = s.chainOf(ofText.span)
	}
	ofEnd, _ := s.sketch(end)
	if w.chain == nil {
		w.chain = s.chainOf(ofEnd.span)
	}
	w.openRun()
	w.addText()
	w.endRun(end, ofEnd)
	return w.frames, w.err
}

// chainOf lists the spans that a frame in one is in. It is nil for no span.
func (s *Script) chainOf(span *eventmap.Span) []*eventmap.Span {
	if span == nil {
		return nil
	}
	return s.surface.Map.Chain(span)
}

// openRun adds the frame that says that the run has begun, and those that open the spans of its text.
func (w *passage) openRun() {
	toOpen := w.chain
	if start := w.script.firstBound(w.script.codec.Opening); start != nil {
		e, _ := w.script.sketch(start)
		d := w.draft(start, e.span, "")
		d.bind(start.binding, "")
		w.add(d)
		toOpen = toOpen[slices.Index(toOpen, e.span)+1:]
	}
	w.open(toOpen)
}

func (w *passage) addText() {
	if w.script.text == nil {
		return
	}
	var span *eventmap.Span
	if len(w.chain) > 0 {
		span = w.chain[len(w.chain)-1]
	}
	for _, piece := range plainPieces {
		d := w.draft(w.script.text, span, piece)
		d.bind(w.script.text.binding, piece)
		w.add(d)
	}
}

// endRun closes the spans. The frame that ends the run may be in the outer ones, and may itself close one.
func (w *passage) endRun(end *kind, e effect) {
	endChain := w.script.chainOf(e.span)
	shared := 0
	for shared < min(len(w.chain), len(endChain)) && w.chain[shared] == endChain[shared] {
		shared++
	}
	w.close(w.chain[shared:], plainText)

	w.chain = endChain
	w.open(endChain[shared:])
	if e.span == nil {
		w.add(w.endDraft(end, nil))
		return
	}
	w.addEach(e.span, e.span.Close[:max(e.role.Closing-1, 0)], "")
	w.add(w.endDraft(end, e.span))
	w.addEach(e.span, e.span.Close[e.role.Closing:], "")
	w.close(endChain[:len(endChain)-1], "")
}

// endDraft is the frame that ends a run well. It also has each late event, such as usage, that is meant for it.
func (w *passage) endDraft(end *kind, span *eventmap.Span) *draft {
	s := w.script
	start := func(late []*kind) *draft {
		d := w.draft(end, span, "")
		d.bind(end.binding, "")
		for _, k := range late {
			d.bind(k.binding, "")
		}
		return d
	}

	var late []*kind
	for _, k := range s.kinds {
		if !k.isBoundTo(s.codec.Late) || k.binding.When == nil || !end.mayFire(k.binding) {
			continue
		}
		more := append(slices.Clip(late), k)
		frame, err := start(more).finish()
		if e := s.effectOf(frame); err == nil && e.gives(s.codec.Succeeds) && e.gives(is(k.binding.Type)) {
			late = more
		}
	}
	return start(late)
}

// documentFrame is a whole run in one frame, with text and perhaps one more binding. Either kind may be nil.
func (s *Script) documentFrame(end, more *kind) (any, error) {
	k := &kind{name: plainName, shape: s.surface.Frames.Shape}
	if end != nil {
		k = end
	}
	d := s.newDraft(k)
	d.keepsToSure = true
	if s.text != nil {
		d.bind(s.text.binding, plainText)
	}
	for _, bound := range []*kind{more, end} {
		if bound != nil {
			d.bind(bound.binding, "")
		}
	}
	return d.finish()
}
