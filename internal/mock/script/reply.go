package script

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// Reply is what a mock sends. It shares nothing that is ever changed, so any goroutine may read it.
type Reply struct {
	Status   int
	Frames   []any
	Page     string // a body that is not JSON, in place of frames
	Delivery Delivery

	// Text is the pieces of the plain reply's text that it has, in order.
	Text []string

	// Quotable is the ids and names that it has and the plain reply lacks. A request with one goes on from this reply.
	Quotable []string

	// IsDocument marks one frame that is sent as plain JSON, whatever the surface's stream is.
	IsDocument bool

	surface *eventmap.Surface
}

func (p *Play) newReply(frames []any) *Reply {
	return &Reply{
		Status:     http.StatusOK,
		Frames:     frames,
		IsDocument: p.isDocument(),
		surface:    p.script.surface.Map,
	}
}

// Reply is the plain reply with some cases in it, which must be able to share one. See [Batch].
func (p *Play) Reply(cases []*Case) (*Reply, error) {
	if len(cases) == 0 {
		return p.plainReply()
	}
	reply, err := p.reply(cases)
	if err != nil {
		return nil, err
	}
	plain := p.namesIn(p.frames)
	isPlain := func(name string) bool { return slices.Contains(plain, name) }
	reply.Quotable = slices.DeleteFunc(p.namesIn(reply.Frames), isPlain)
	return reply, nil
}

// plainReply is made once. Each caller gets a copy with its own list of frames, and shares the frames themselves.
func (p *Play) plainReply() (*Reply, error) {
	if p.unchanged == nil {
		reply, err := p.reply(nil)
		if err != nil {
			return nil, err
		}
		p.unchanged = reply
	}
	own := *p.unchanged
	own.Frames = slices.Clone(own.Frames)
	return &own, nil
}

// namesIn lists the made-up ids and names in some frames, and the ids of their tool calls.
func (p *Play) namesIn(frames []any) (names []string) {
	for _, frame := range frames {
		withTexts(frame, func(text string) string {
			if strings.HasPrefix(text, idPrefix) {
				names = append(names, text)
			}
			return text
		})
		_ = p.script.codec.Fire(frame, func(_ *eventmap.Binding, payload map[string]any) { // any that it gives will do
			if id, _ := payload["id"].(string); id != "" {
				names = append(names, id)
			}
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (p *Play) reply(cases []*Case) (*Reply, error) {
	if len(cases) == 1 && cases[0].ready != nil {
		reply := *cases[0].ready
		return &reply, nil
	}

	frames := slices.Clone(p.frames)
	added := map[placement][]any{}
	hasOtherEnd := false
	for n, c := range cases {
		slot, isInPlace := p.slotOf(c)
		if c.scene.place == asEnd && !hasOtherEnd {
			frames[slot] = c.scene.frames[0]
			hasOtherEnd = true
		}
		switch {
		case c == p.Plain:
		case isInPlace:
			frames[slot] = c.applyTo(frames[slot], n+1)
		default:
			added[c.scene.place] = append(added[c.scene.place], p.ownFrames(c, n+1)...)
		}
	}

	reply := p.newReply(frames)
	if p.isWhole {
		reply.Text = p.wholeText(frames[0])
		return reply, nil
	}
	switch {
	case added[asRefusal] != nil:
		reply.Frames = added[asRefusal]
	case added[asFailure] != nil:
		reply.Frames = slices.Concat(frames[:p.firstPieces()], added[asFailure])
	default:
		reply.Text = p.script.textOf(frames)
		middle := slices.Concat(added[afterHead], added[beforeText])
		reply.Frames = slices.Concat(frames[:p.head], middle, frames[p.head:], added[afterEnd])
		p.countCalls(cases, reply.Frames)
	}

	var err error
	reply.Frames, err = p.script.tied(reply.Frames)
	return reply, err
}

// firstPieces is how many frames of the plain reply bring it to its first text.
func (p *Play) firstPieces() int {
	for i := p.head; i < p.end; i++ {
		if p.script.textOf(p.frames[i:i+1]) != nil {
			return i + 1
		}
	}
	return p.head
}

// ownFrames is a case's scene, with its change, and with ids that no other scene in the reply has.
func (p *Play) ownFrames(c *Case, number int) []any {
	frames := slices.Clone(c.scene.frames)
	frames[c.index] = c.frame
	for i, frame := range frames {
		frames[i] = replaced(p.withSharedValues(withNumberedIDs(frame, number)), c.scene.index, callMark(number))
	}
	return frames
}

// withSharedValues replaces each made-up text that all frames of the plain reply have alike, as they may its id.
func (p *Play) withSharedValues(frame any) any {
	first, _ := p.frames[0].(map[string]any)
	for key, value := range first {
		path := eventmap.Keys(key)
		own, _ := shape.ValueAt(frame, path).(string)
		differs := func(other any) bool { return !eventmap.Equal(shape.ValueAt(other, path), value) }
		if strings.HasPrefix(own, someText) && len(p.frames) > 1 && !slices.ContainsFunc(p.frames, differs) {
			frame = with(frame, path, value)
		}
	}
	return frame
}

// Example is the frame that a case is about, as it is sent alone but for its numbers. It is nil if it is
// about no one frame.
func (p *Play) Example(c *Case) any {
	if _, isInPlace := p.slotOf(c); isInPlace || c.scene == nil {
		return c.frame
	}
	return p.withSharedValues(withNumberedIDs(c.frame, 1))
}

func withNumberedIDs(value any, number int) any {
	return withTexts(value, func(text string) string { return numbered(text, number) })
}

func numbered(text string, number int) string {
	if !strings.HasPrefix(text, idPrefix) {
		return text
	}
	return text + "_" + strconv.Itoa(number)
}

// callMark stands for the index of a call until the order of the calls is known.
type callMark int

// countCalls numbers from 0 the calls whose pieces say by an index which they are of.
func (p *Play) countCalls(cases []*Case, frames []any) {
	var marks []callMark
	for i, frame := range frames {
		for _, c := range cases {
			mark, isMark := shape.ValueAt(frame, firstOf(c.scene.index)).(callMark)
			if !isMark {
				continue
			}
			if !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
			frames[i] = replaced(frame, c.scene.index, slices.Index(marks, mark))
			break
		}
	}
}

// tied makes a run of whole frames: it numbers them and their spans, and repeats in a closing frame what came before.
func (s *Script) tied(frames []any) ([]any, error) {
	m := s.surface.Map
	spans := s.codec.NewSpanWriter("")
	run := make([]any, len(frames))
	for i, frame := range frames {
		run[i] = shape.DeepCopy(frame)
		if m.Sequence != nil {
			run[i] = replaced(run[i], m.Sequence.Path, i)
		}
		if m.Spans == nil {
			continue
		}

		// The writer's own frames are dropped. A scene has all of them, and a capture may do without an optional span.
		b := s.placeOf(run[i])
		if b == nil {
			s.inheritKeys(run[:i+1])
		} else if _, err := spans.Write(b, run[i]); err != nil {
			return nil, err
		}
	}
	return shape.DeepCopy(run).([]any), nil
}

// placeOf is the binding that tells a [eventmap.SpanWriter] about a frame. It is nil if the frame is in no span.
func (s *Script) placeOf(frame any) *eventmap.Binding {
	e := s.effectOf(frame)
	if e.span == nil {
		return nil
	}
	candidates := e.span.Frames()
	if e.gives(s.codec.Terminal) {
		candidates = slices.DeleteFunc(e.fired, func(b *eventmap.Binding) bool { return !s.codec.Terminal(b.Type) })
	}
	b := *candidates[slices.IndexFunc(candidates, func(b *eventmap.Binding) bool { return b.Selects(frame) })]

	// A map has no places for the frames that it only ever reads.
	for _, span := range s.surface.Map.Chain(e.span) {
		if has(frame, span.Key) {
			b.Fills = append(slices.Clip(b.Fills), eventmap.Wire{Path: span.Key})
		}
	}
	return &b
}

// inheritKeys gives the last frame, which no span names, the keys of the frame before it.
func (s *Script) inheritKeys(run []any) {
	last := len(run) - 1
	for _, span := range s.surface.Map.Spans {
		isCounted := span.Numbered && span.Close != nil
		if isCounted && last > 0 && has(run[last-1], span.Key) {
			run[last] = replaced(run[last], span.Key, shape.ValueAt(run[last-1], firstOf(span.Key)))
		}
	}
}
