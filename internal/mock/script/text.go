package script

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// textOf lists the pieces of text in some frames. It goes by their path alone, so it needs no whole run.
func (s *Script) textOf(frames []any) (pieces []string) {
	if s.text == nil {
		return nil
	}
	for _, frame := range frames {
		piece, _ := shape.ValueAt(frame, s.textPath()).(string)
		if piece != "" && s.text.binding.Selects(frame) && s.text.mayDescribe(frame) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func (s *Script) textPath() eventmap.Path { return firstOf(textField(s.text.binding).Path) }

// addTexts adds the changes to the text itself, which no other case touches.
func (p *Play) addTexts() {
	s := p.script
	first := p.firstPieces() - 1
	if s.text == nil || s.isDocument() || first < p.head {
		return
	}
	at := shape.Lookup(s.text.shape, s.textPath()).At()
	add := func(name, says string, frame any, frames []any) {
		tied, err := s.tied(frames)
		if err != nil || s.check(tied, Legal, strict) != nil {
			return // upstream does not allow it
		}
		reply := p.newReply(tied)
		reply.Text = s.textOf(tied)
		p.add(&Case{Name: "text:" + name, Class: Legal, Says: says, Upstream: at, frame: frame, ready: reply})
	}

	empty := with(p.frames[first], s.textPath(), "")
	add("empty-piece", "a piece of text that is empty", empty, slices.Insert(slices.Clone(p.frames), first+1, empty))

	last, err := s.textPath().Put(without(shape.DeepCopy(p.frames[p.end]), s.textPath()), " Goodbye.")
	if err == nil && s.textOf([]any{last}) != nil && s.textOf(p.frames[p.end:]) == nil {
		frames := slices.Clone(p.frames)
		frames[p.end] = last
		add("in-the-last-frame", "text in the frame that ends the run", last, frames)
	}
}
