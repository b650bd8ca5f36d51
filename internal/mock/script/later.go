package script

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// laterName is what upstream is taken to call a key or an event that it adds.
const laterName = "x_added_later"

// addLater adds an event that upstream does not have yet. It is the frame of some text, under another name.
func (p *Play) addLater() {
	text := p.script.text
	if p.isDocument() || text == nil || text.tags == nil {
		return
	}
	i := slices.IndexFunc(p.frames, text.describes)
	if i < 0 {
		return
	}

	tag := p.eventTag(text)
	frame := with(p.frames[i], tag.Path, laterName)
	if e := p.script.effectOf(frame); e.fired != nil || e.span != nil {
		return
	}
	p.add(&Case{
		Name:     "later:event",
		Class:    Later,
		Says:     "an event that upstream may add later",
		Wire:     tag.Path.String(),
		Upstream: shape.Lookup(text.shape, tag.Path).At(),
		scene:    &scene{frames: []any{frame}, place: afterHead},
		frame:    frame,
	})
}

// eventTag is the innermost of the tags by which upstream itself tells a kind's event from the others.
func (p *Play) eventTag(k *kind) shape.Tag {
	for _, event := range shape.EvidentEvents(p.root) {
		if n := len(event.Tags); n > 0 && n <= len(k.tags) && slices.EqualFunc(event.Tags, k.tags[:n], sameTag) {
			return event.Tags[n-1]
		}
	}
	return k.tags[0]
}

func sameTag(a, b shape.Tag) bool {
	return shape.SamePath(a.Path, b.Path) && eventmap.Equal(a.Value, b.Value)
}

// addLaterKey gives an object a key that upstream may add. A client that fails on the first such case is
// spared the rest. Data that upstream does not describe gets none, and nor does an element that a case has added.
func (v *varier) addLaterKey(at place, object *shape.Alt) {
	isInner := len(at.path) > 0
	isAddedOrUndescribed := v.inList || len(object.Fields) == 0
	if v.scene.isFailure() || isInner && isAddedOrUndescribed {
		return
	}
	key := at.child(laterName)
	name := "later"
	where := v.words()
	if isInner {
		name = at.label + "+later"
		where = shape.WithoutIndexes(at.path).String() + " in " + where
	}

	c := v.newCase(key, with(at.frame, key.path, true), name)
	c.Class = Later
	c.Says = "a key that upstream may add later to " + where
	c.Wire = shape.WithoutIndexes(key.path).String()
	c.Upstream = cmp.Or(object.At, v.kind.at)

	p := v.play
	c.Also = p.laterKey
	if isInner {
		c.Also = cmp.Or(p.innerLaterKey, p.laterKey)
		p.innerLaterKey = cmp.Or(p.innerLaterKey, c)
	}
	p.laterKey = cmp.Or(p.laterKey, c)
	p.add(c)
}
