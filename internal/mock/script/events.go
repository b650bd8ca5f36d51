package script

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// varyPlain changes the first frame of each kind in the plain reply, the one that ends the run before the others.
func (p *Play) varyPlain() {
	if p.isWhole {
		p.vary(p.Plain, 0, p.wholeKind())
		return
	}
	seen := map[string]bool{}
	for i := range p.frames {
		index := (p.end + i) % len(p.frames)
		k := p.script.kindOf(p.frames[index])
		if !seen[k.name] {
			seen[k.name] = true
			p.vary(p.Plain, index, k)
		}
	}
}

// addKinds adds each kind of frame that the plain reply lacks, and its changes.
func (p *Play) addKinds() {
	for _, k := range p.script.kinds {
		if err := p.addKind(k); err != nil {
			p.Unbuilt = append(p.Unbuilt, fmt.Sprintf("%s: %v", k.name, err))
		}
	}
}

func (p *Play) addKind(k *kind) error {
	e, err := p.script.sketch(k)
	if err != nil || !p.mayAdd(k, e) {
		return err
	}
	c, err := p.kindCase(k, e)
	if err != nil {
		return err
	}
	if err := p.checkCase(c); err != nil {
		return err
	}
	c.Also = p.firstWithin(c)
	p.vary(p.add(c), c.index, k)
	return nil
}

// firstWithin finds an earlier passage that has no kind of frame which a new one lacks. It is nil if there is none.
func (p *Play) firstWithin(c *Case) *Case {
	if len(c.scene.frames) < 2 {
		return nil
	}
	for _, frame := range c.scene.frames {
		c.scene.kinds = append(c.scene.kinds, p.script.kindOf(frame).name)
	}
	isLacking := func(name string) bool { return !slices.Contains(c.scene.kinds, name) }
	for _, other := range p.cases {
		if other.scene != nil && other.scene.kinds != nil && !slices.ContainsFunc(other.scene.kinds, isLacking) {
			return other
		}
	}
	return nil
}

// mayAdd reports whether a kind is new to the plain reply, and may be part of a run that ends well.
func (p *Play) mayAdd(k *kind, e effect) bool {
	s := p.script
	isInPlain := func(frame any) bool {
		return k.mayDescribe(frame) && (k.binding == nil || slices.Contains(s.effectOf(frame).fired, k.binding))
	}
	endsBadly := func(eventType string) bool { return s.codec.Terminal(eventType) && !s.codec.Succeeds(eventType) }
	isOnlyForAnEnd := k.binding != nil && !s.codec.Terminal(k.binding.Type) && e.gives(s.codec.Terminal)
	opensOrEndsSpan := e.role.Opens || e.role.Closing > 0 || e.role.Aborts
	belongsToRun := e.span != nil && p.isOpen(e.span) && opensOrEndsSpan
	// A binding with once may match every frame, and still opens the run only with the first.
	opensRun := func(b *eventmap.Binding) bool { return s.codec.Opening(b.Type) && (!b.Once || b == k.binding) }

	switch {
	case slices.ContainsFunc(p.frames, isInPlain), e.gives(endsBadly), isOnlyForAnEnd && !s.isDocument():
		return false
	case e.gives(s.codec.Succeeds):
		return true
	case belongsToRun, slices.ContainsFunc(e.fired, opensRun):
		return false
	case k.binding != nil:
		return true
	}
	mayEndRun := slices.Contains(endWords, k.lastWord()) && isAboutRun(k, s.firstBound(s.codec.Succeeds))
	return !s.isDocument() && s.codec.BindsTerminal() && !mayEndRun
}

func (p *Play) kindCase(k *kind, e effect) (*Case, error) {
	s := p.script
	c := &Case{Name: k.name, Class: Legal, Says: k.words(), Upstream: k.at, scene: &scene{place: afterHead}}
	var err error
	switch {
	case s.isDocument():
		c.scene.place = asEnd
		end := s.firstBound(s.codec.Succeeds)
		if s.codec.Succeeds(k.binding.Type) {
			end = k
		}
		c.frame, err = s.documentFrame(end, k)
		c.scene.frames = []any{c.frame}
	case e.gives(s.codec.Succeeds):
		c.scene.place = asEnd
		w := &passage{script: s, chain: s.chainOf(e.span)}
		w.add(w.endDraft(k, e.span))
		c.scene.frames, err = w.frames, w.err
	default:
		c.scene.frames, c.index, err = p.passageOf(k, e)
		c.scene.place = p.placementOf(k, c.scene.frames)
		c.scene.index = indexPath(k.binding)
	}
	if err != nil {
		return nil, err
	}

	c.frame = c.scene.frames[c.index]
	if len(c.scene.frames) > 1 && k.tags != nil {
		c.Says += ", among the frames of its span"
	}
	if len(c.scene.frames) == 1 && e.span == nil && c.scene.index == nil {
		c.IsUnplaced = s.pointsByNumber(k, c.frame)
	}
	return c, nil
}

func (p *Play) placementOf(k *kind, frames []any) placement {
	isLate := k.isBoundTo(p.script.codec.Late) && k.binding.Merge == nil
	switch {
	case isLate && k.tags == nil && !p.script.codec.Shared():
		return afterEnd
	case len(frames) > 1:
		return beforeText
	}
	return afterHead
}

// pointsByNumber reports whether a frame has a key such as output_index, which frames of another kind have too.
func (s *Script) pointsByNumber(k *kind, frame any) bool {
	object, _ := frame.(map[string]any)
	for key := range object {
		hasKey := func(other *kind) bool {
			return other.name != k.name && shape.Lookup(other.shape, eventmap.Keys(key)).Declared()
		}
		if isIndexKey(key) && slices.ContainsFunc(s.variants, hasKey) {
			return true
		}
	}
	return false
}

// checkCase holds the reply with just this case in it to conform.
func (p *Play) checkCase(c *Case) error {
	reply, err := p.Reply([]*Case{c})
	if err != nil {
		return err
	}
	return p.script.check(reply.Frames, c.Class, strict)
}
