package script

import (
	"slices"

	"evidence/internal/shape"
)

// Batch is some cases that share one reply, in which each is still what it says.
type Batch struct {
	Cases []*Case

	play   *Play
	frames map[int]any // those of the plain reply that its cases have changed
}

// NewBatch starts one with no case.
func (p *Play) NewBatch() *Batch { return &Batch{play: p, frames: map[int]any{}} }

// Add takes one more case, and reports whether it could. Two changes that are each legal may not be so
// together, as with two elements for a list that takes one.
func (b *Batch) Add(c *Case) bool {
	p := b.play
	if slices.ContainsFunc(b.Cases, func(other *Case) bool { return p.clash(c, other) }) {
		return false
	}
	if slot, isInPlace := p.slotOf(c); isInPlace && c != p.Plain {
		unchanged := c.scene.frames[c.index]
		earlier, hasOthers := b.frames[slot]
		if !hasOthers {
			earlier = unchanged
		}
		frame := c.applyTo(earlier, len(b.Cases)+1)
		if hasOthers && !p.allowsTogether(c, unchanged, frame) {
			return false
		}
		b.frames[slot] = frame
	}
	b.Cases = append(b.Cases, c)
	return true
}

// allowsTogether leaves aside the key that upstream may add later, which need not be legal today.
func (p *Play) allowsTogether(c *Case, unchanged, frame any) bool {
	if _, isObject := frame.(map[string]any); isObject {
		frame = shape.WithoutKey(frame, laterName)
	}
	if c.scene.originals == nil {
		c.scene.originals = map[int]original{}
	}
	if _, isKnown := c.scene.originals[c.index]; !isKnown {
		c.scene.originals[c.index] = p.originalOf(unchanged)
	}
	return p.allows(c.scene.originals[c.index], frame)
}

// clash reports whether one of two cases would undo the other, or could hide it.
func (p *Play) clash(a, b *Case) bool {
	if a == b || a.IsAlone() || b.IsAlone() {
		return true
	}
	slot, isInPlace := p.slotOf(a)
	other, isOtherInPlace := p.slotOf(b)
	switch {
	case !isInPlace || !isOtherInPlace || slot != other:
		return false
	case a.scene != b.scene, a.mayMute, b.mayMute:
		return true
	case a.addsToList && b.addsToList && slices.Equal(a.anchor, b.anchor):
		return false
	}
	return shape.Overlaps(a.anchor, b.anchor)
}

// slotOf finds the frame of the plain reply that a case changes. It reports false if the case brings its own.
func (p *Play) slotOf(c *Case) (int, bool) {
	switch {
	case c.scene == nil:
	case c.scene.place == asPlain:
		return c.index, true
	case c.scene.place == asEnd:
		return p.end, true
	}
	return 0, false
}
