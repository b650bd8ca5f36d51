package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// kind is one sort of frame. It is one of upstream's events, split further wherever a binding or a span
// tells its variants apart. So if some when asks for item.type, the event added is as many kinds as there
// are items: added/message, added/call and so on.
type kind struct {
	name    string
	shape   *shape.Shape
	tags    []shape.Tag
	at      shape.Place
	binding *eventmap.Binding // the one that its frame is to fire; nil if there is none
}

// isBoundTo reports whether the kind has a binding, of a type that passes a test.
func (k *kind) isBoundTo(test func(eventType string) bool) bool {
	return k.binding != nil && test(k.binding.Type)
}

// lastWord is how a kind's event ends, as in "failed" for run.failed.
func (k *kind) lastWord() string {
	event, _, _ := strings.Cut(k.name, "/")
	return event[strings.LastIndexAny(event, ".:")+1:]
}

// words names the kind in a sentence.
func (k *kind) words() string {
	switch {
	case k.tags == nil && k.binding == nil:
		return "a frame"
	case k.tags == nil:
		return "the frame of " + k.name
	}
	return "the event " + k.name
}

// mayFire reports whether the kind's tags pass those tests of a binding that are about them.
func (k *kind) mayFire(b *eventmap.Binding) bool {
	for _, test := range b.When {
		if value, isTag := k.tagAt(test.Path); isTag && !test.Holds(value) {
			return false
		}
	}
	return true
}

func (k *kind) tagAt(path eventmap.Path) (any, bool) {
	i := slices.IndexFunc(k.tags, func(tag shape.Tag) bool { return shape.SamePath(tag.Path, path) })
	if i < 0 {
		return nil, false
	}
	return k.tags[i].Value, true
}

// rank is how far down its binding's lists the kind's tags are. The first that is listed is the usual one.
func (k *kind) rank() (rank int) {
	for _, test := range k.binding.When {
		if value, isTag := k.tagAt(test.Path); isTag {
			rank += slices.IndexFunc(test.Is, func(listed any) bool { return eventmap.Equal(listed, value) })
		}
	}
	return rank
}

// describes reports whether the kind's tags show a frame to be one of its own.
func (k *kind) describes(frame any) bool { return k.tags != nil && k.mayDescribe(frame) }

// mayDescribe is true for any frame if the kind has no tag.
func (k *kind) mayDescribe(frame any) bool {
	isOther := func(tag shape.Tag) bool { return !eventmap.Equal(shape.ValueAt(frame, tag.Path), tag.Value) }
	return !slices.ContainsFunc(k.tags, isOther)
}

func narrowed(s *shape.Shape, tags ...shape.Tag) *shape.Shape {
	for _, tag := range tags {
		s = shape.Narrow(s, tag.Path, eventmap.Match{Is: []any{tag.Value}})
	}
	return s
}

func (s *Script) findKinds() {
	for _, event := range shape.EvidentEvents(s.surface.Frames.Shape) {
		if event.Tags != nil {
			s.split(&kind{name: event.Name, shape: event.Shape, tags: event.Tags, at: event.At})
		}
	}

	if len(s.variants) == 1 {
		s.variants = nil // its tag tells nothing apart
	}

	isBound := map[*kind]bool{}
	for i, b := range s.surface.Map.Events {
		before := len(s.kinds)
		for _, variant := range s.variants {
			if own := s.boundKind(variant, b, s.surface.Variants[i]); own != nil {
				s.kinds = append(s.kinds, own)
				isBound[variant] = true
			}
		}
		slices.SortStableFunc(s.kinds[before:], func(a, b *kind) int { return cmp.Compare(a.rank(), b.rank()) })
		if len(s.kinds) == before {
			selected := s.surface.Variants[i]
			s.kinds = append(s.kinds, &kind{name: b.Type, shape: selected, at: selected.At(), binding: b})
		}
	}
	for _, variant := range s.variants {
		if !isBound[variant] {
			s.kinds = append(s.kinds, variant)
		}
	}
	s.addUnboundKinds()
	s.text = s.findText()
}

// addUnboundKinds adds the events that only an exception names. All that is known of one is its tag.
func (s *Script) addUnboundKinds() {
	for _, exception := range s.surface.Exceptions {
		if !exception.Unbound {
			continue
		}
		tag := shape.Tag{Path: exception.Path, Value: exception.Value}
		at := s.surface.Frames.Shape.At()
		frame := shape.Enum(shape.Value{V: with(map[string]any{}, tag.Path, tag.Value), At: at})
		k := &kind{name: fmt.Sprint(tag.Value), shape: frame, tags: []shape.Tag{tag}, at: at}
		s.variants = append(s.variants, k)
		s.kinds = append(s.kinds, k)
	}
}

// split enters a variant, or else the several that some test tells apart in it.
func (s *Script) split(k *kind) {
	for _, b := range s.namers() {
		for _, test := range b.When {
			if _, isSplit := k.tagAt(test.Path); isSplit || !k.mayFire(b) {
				continue
			}
			if parts := k.splitAt(test.Path); len(parts) > 1 {
				for _, part := range parts {
					s.split(part)
				}
				return
			}
		}
	}
	s.variants = append(s.variants, k)
}

// splitAt gives a kind for each variant of the object that has its tag at a path.
func (k *kind) splitAt(path eventmap.Path) (parts []*kind) {
	last := len(path) - 1
	holder := shape.Lookup(k.shape, path[:last])
	isElement := func(step shape.StepInfo) bool { return step.Element }
	if !holder.Declared() || len(holder.Shape.Objects()) < 2 || slices.ContainsFunc(holder.Steps, isElement) {
		return nil
	}

	var seen []any
	for _, variant := range holder.Shape.Objects() {
		for _, value := range variant.TagValues(path[last].Name()) {
			if eventmap.Contains(seen, value.V) {
				continue
			}
			seen = append(seen, value.V)
			tag := shape.Tag{Path: path, Value: value.V}
			parts = append(parts, &kind{
				name:  fmt.Sprintf("%s/%v", k.name, value.V),
				shape: narrowed(k.shape, tag),
				tags:  append(slices.Clip(k.tags), tag),
				at:    variant.At,
			})
		}
	}
	return parts
}

// namers lists the bindings, and the frames of the spans.
func (s *Script) namers() []*eventmap.Binding {
	all := slices.Clone(s.surface.Map.Events)
	for _, span := range s.surface.Map.Spans {
		all = append(all, span.Frames()...)
	}
	return all
}

// boundKind is the part of a variant that a binding selects, or nil if there is none.
func (s *Script) boundKind(variant *kind, b *eventmap.Binding, selected *shape.Shape) *kind {
	if !variant.mayFire(b) {
		return nil
	}
	own := *variant
	own.binding = b
	own.shape = narrowed(selected, variant.tags...)
	if own.shape.Empty() {
		return nil
	}
	return &own
}

// findText picks the frames of the reply's text. Under another contract they are the first in the middle of a run
// that have a string.
func (s *Script) findText() *kind {
	hasText := func(k *kind) bool { return k.binding != nil && textField(k.binding) != nil }
	isUsual := func(k *kind) bool { return hasText(k) && k.binding.Type == textEvent }
	isMiddle := func(k *kind) bool { return hasText(k) && s.isMiddle(k.binding.Type) }
	if slices.Contains(s.surface.Map.Unsupported, textEvent) {
		return nil
	}
	return cmp.Or(s.firstKind(isUsual), s.firstKind(isMiddle))
}

func (s *Script) isMiddle(eventType string) bool {
	return !s.codec.Opening(eventType) && !s.codec.Terminal(eventType) && !s.codec.Late(eventType)
}

// textField is the first field of a binding that is free text on the wire, or nil.
func textField(b *eventmap.Binding) *eventmap.Field {
	if i := slices.IndexFunc(b.Fields, isFreeText); i >= 0 {
		return &b.Fields[i]
	}
	return nil
}

func isFreeText(field eventmap.Field) bool {
	isUntyped := shape.Type(field.Type) == shape.Any || shape.Type(field.Type) == shape.Unknown
	mayBeText := isUntyped || strings.Contains(field.Type, string(shape.String))
	return mayBeText && field.Enum == nil && field.Codec == ""
}

func (s *Script) firstKind(test func(*kind) bool) *kind {
	if i := slices.IndexFunc(s.kinds, test); i >= 0 {
		return s.kinds[i]
	}
	return nil
}

// firstBound is the first kind whose binding has a type that passes a test, or nil.
func (s *Script) firstBound(test func(eventType string) bool) *kind {
	return s.firstKind(func(k *kind) bool { return k.isBoundTo(test) })
}

// kindOf says what a finished frame is. If it fires several bindings, the one that ends the run counts.
func (s *Script) kindOf(frame any) *kind {
	k := kind{name: "frame", shape: s.surface.Frames.Shape}
	k.at = k.shape.At()
	if fired := s.effectOf(frame).fired; fired != nil {
		ends := slices.IndexFunc(fired, func(b *eventmap.Binding) bool { return s.codec.Terminal(b.Type) })
		k.binding = fired[max(ends, 0)]
		k.name = k.binding.Type
	}
	if i := slices.IndexFunc(s.variants, func(variant *kind) bool { return variant.describes(frame) }); i >= 0 {
		binding := k.binding
		k = *s.variants[i]
		k.binding = binding
	}
	return &k
}
