package script

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// A schema allows frames that no server would send, such as a run that has completed with the status
// "failed". A client may rightly stumble on those. This file finds, from the map, what a frame must keep.

// effect is what a frame does, by the map.
type effect struct {
	fired     []*eventmap.Binding
	isRefused bool
	span      *eventmap.Span
	role      eventmap.Role
}

func (s *Script) effectOf(frame any) effect {
	var e effect
	err := s.codec.Fire(frame, func(b *eventmap.Binding, _ map[string]any) { e.fired = append(e.fired, b) })
	e.isRefused = err != nil
	e.span, e.role = s.surface.Map.SpanOf(frame)
	return e
}

func (e effect) gives(test func(eventType string) bool) bool {
	return slices.ContainsFunc(e.fired, func(b *eventmap.Binding) bool { return test(b.Type) })
}

func is(eventType string) func(string) bool {
	return func(other string) bool { return other == eventType }
}

// keepsMeaning reports whether a changed frame may stand where the old one did. It may say less, short
// of not ending the run. It may not give another event, or do something else to a span.
func (s *Script) keepsMeaning(old, changed effect) bool {
	isNew := func(eventType string) bool { return !old.gives(is(eventType)) }
	isLostEnd := func(eventType string) bool { return s.codec.Terminal(eventType) && !changed.gives(is(eventType)) }
	if changed.isRefused || changed.gives(isNew) || old.gives(isLostEnd) {
		return false
	}
	onlyLeavesSpan := old.role == eventmap.Role{IsInside: true} && changed.span == nil
	return onlyLeavesSpan || changed.span == old.span && changed.role == old.role
}

// echoDepth is how far down in a frame an echo is looked for.
const echoDepth = 2

// findEchoes finds the fields that repeat how the run stands. The event run.failed shows one, if
// it has a status with "failed" among its values.
func (s *Script) findEchoes() {
	for _, k := range s.kinds {
		isFailure := k.isBoundTo(is(s.failure))
		if !isFailure && (k.lastWord() != usualFailure || !isAboutRun(k, s.firstBound(s.codec.Succeeds))) {
			continue
		}
		shape.Walk(k.shape, func(path eventmap.Path, field shape.Field) bool {
			values, _ := field.Shape.Constants()
			isWord := func(value shape.Value) bool { return value.V == k.lastWord() }
			if len(values) > 1 && slices.ContainsFunc(values, isWord) {
				s.echoes = append(s.echoes, shape.Lookup(k.shape, path))
			}
			return len(path) < echoDepth
		})
	}
}

// isAboutRun reports whether an event is named like the one that ends a run well, but for its last word.
// The end may be nil.
func isAboutRun(k, end *kind) bool {
	stem := func(of *kind) string { return strings.TrimSuffix(of.name, of.lastWord()) }
	return stem(k) == "" || end != nil && stem(k) == stem(end)
}

// endWords end the names of events that are likely to end a run, whether or not the map binds them.
var endWords = []string{errorKey, usualFailure, "incomplete", "cancelled", "canceled", "aborted"}

// isEndWord reports whether a constant is the name of some way in which a run ends.
func (s *Script) isEndWord(value any) bool {
	word, _ := value.(string)
	ends := func(k *kind) bool { return k.isBoundTo(s.codec.Terminal) && k.lastWord() == word }
	return s.codec.Terminal(word) || slices.Contains(endWords, word) || slices.ContainsFunc(s.kinds, ends)
}

// limits is what the frames of one kind must keep, as paths.
type limits struct {
	echoes []eventmap.Path // they agree with the kind's name
	quiet  []eventmap.Path // they tell of its start or of another end, and stay null or absent
	taken  []eventmap.Path // other bindings and spans name them, so a value there would mean something
	ties   []eventmap.Path // they hold the frames of a run together

	text eventmap.Path // where a frame like these has the reply's text; it may be nil
}

func (s *Script) limitsOf(k *kind) limits {
	var l limits
	for _, echo := range s.echoes {
		if own := shape.Lookup(k.shape, echo.Path); own.Declared() && own.At() == echo.At() {
			l.echoes = append(l.echoes, echo.Path)
		}
	}

	if s.text != nil && k.mayFire(s.text.binding) {
		l.text = textField(s.text.binding).Path
	}

	l.ties = s.surface.Map.NamingPaths()
	for _, wire := range []*eventmap.Wire{s.surface.Map.RunID, s.surface.Map.Sequence} {
		if wire != nil {
			l.ties = append(l.ties, wire.Path)
		}
	}
	for _, tag := range k.tags {
		l.ties = append(l.ties, tag.Path)
	}

	var own []eventmap.Path
	if k.binding != nil {
		own = k.binding.Paths()
	}
	for _, b := range s.namers() {
		if b == k.binding || !k.mayFire(b) {
			continue
		}
		l.taken = slices.Concat(l.taken, b.Paths(), testedPaths(b))
		if s.opens(b) {
			l.quiet = append(l.quiet, testedPaths(b)...)
		}
	}
	for _, other := range s.kinds {
		if other.isBoundTo(s.codec.Terminal) && other.binding != k.binding {
			l.quiet = append(l.quiet, quietPaths(k, other, slices.Concat(own, l.ties))...)
		}
	}
	return l
}

// opens reports whether a binding's frames open the run or a span.
func (s *Script) opens(b *eventmap.Binding) bool {
	isOpener := func(span *eventmap.Span) bool { return span.Open == b }
	return s.codec.Opening(b.Type) || slices.ContainsFunc(s.surface.Map.Spans, isOpener)
}

func testedPaths(b *eventmap.Binding) (paths []eventmap.Path) {
	for _, test := range b.When {
		paths = append(paths, test.Path)
	}
	return paths
}

// quietPaths finds where a kind's frames could say what belongs in the frame of some end. For that one's
// field run.error.code it is run.error, the first step that may be empty and that the kind does not need.
func quietPaths(k, end *kind, needed []eventmap.Path) (paths []eventmap.Path) {
	for _, path := range end.binding.Paths() {
		found := shape.Lookup(k.shape, path)
		if !found.Declared() || found.At() != shape.Lookup(end.shape, path).At() {
			continue
		}
		for i, step := range found.Steps {
			if (step.Optional || step.Nullable) && !leadsTo(needed, path[:i+1]) {
				paths = append(paths, path[:i+1])
				break
			}
		}
	}
	return paths
}

// spanTies lists the paths at which a frame has the values of its spans. One that is in none may have any span's.
func (s *Script) spanTies(frame any) (paths []eventmap.Path) {
	own, _ := s.surface.Map.SpanOf(frame)
	for _, span := range s.surface.Map.Spans {
		if own == nil || slices.Contains(s.surface.Map.Chain(own), span) {
			paths = slices.Concat(paths, []eventmap.Path{span.Key}, span.ID, slices.Concat(span.Keep...))
		}
		if span == own {
			paths = append(paths, span.Text...)
		}
		isWithinOwn := own != nil && span.In == own.Name
		if span.Repeat != nil && (own == nil || isWithinOwn) {
			paths = append(paths, span.Repeat.To)
		}
		if isWithinOwn && span.Numbered && span.Repeat == nil {
			paths = append(paths, s.listsOfParts(frame, span)...)
		}
	}
	return slices.DeleteFunc(paths, func(path eventmap.Path) bool { return path == nil })
}

// listsOfParts finds the lists in a frame that hold what a span within it opens. The span's key counts
// through such a list, so an element that was there from the start would take the place of the first.
func (s *Script) listsOfParts(frame any, inner *eventmap.Span) (paths []eventmap.Path) {
	parts := map[shape.Place]bool{}
	for _, path := range testedPaths(inner.Open) {
		if len(path) == 1 {
			continue // it is the frame's own tag
		}
		for _, part := range shape.Lookup(s.surface.SpanVariants[inner.Open], path[:len(path)-1]).Shape.Objects() {
			parts[part.At] = true
		}
	}
	isPart := func(element *shape.Alt) bool { return parts[element.At] }
	holdsParts := func(list *shape.Alt) bool { return slices.ContainsFunc(list.Items.Objects(), isPart) }
	shape.Walk(s.kindOf(frame).shape, func(path eventmap.Path, field shape.Field) bool {
		if slices.ContainsFunc(field.Shape.Alts(), holdsParts) {
			paths = append(paths, path)
		}
		return len(path) < echoDepth
	})
	return paths
}

// indexPath is where a binding's frames say which call they are a piece of. It is nil for any other binding.
func indexPath(b *eventmap.Binding) eventmap.Path {
	if b == nil {
		return nil
	}
	if i := slices.IndexFunc(b.Fields, func(f eventmap.Field) bool { return f.Name == indexField }); i >= 0 {
		return b.Fields[i].Path
	}
	return nil
}

// departures words what conform --strict would have against a frame.
func (p *Play) departures(frame any) (found []string) {
	side := p.script.surface.Frames
	for _, d := range p.script.surface.Judge(side).Validate(p.root, frame) {
		if (shape.Departures{d}).Verdict() != shape.Yes && !p.script.surface.Excuses(side, d) {
			d.Path = shape.WithoutIndexes(d.Path)
			found = append(found, d.String())
		}
	}
	return found
}

// original is a frame before any change. A recorded one may depart from its shape in ways that are accepted.
type original struct {
	effect     effect
	departures []string
}

func (p *Play) originalOf(frame any) original {
	return original{effect: p.effectOf(frame), departures: p.departures(frame)}
}

// effectOf reads a reply in one piece only for how its run ends. It does so in the place that it has in the last frame.
func (p *Play) effectOf(frame any) effect {
	s := p.script
	if !p.isWhole {
		return s.effectOf(frame)
	}
	if s.HasEventsRoute() {
		return effect{}
	}
	inFrame := with(s.Stream.frames[s.Stream.end], p.mount, frame)
	isMiddle := func(b *eventmap.Binding) bool { return !s.codec.Terminal(b.Type) }
	return effect{fired: slices.DeleteFunc(s.effectOf(inFrame).fired, isMiddle)}
}

// allows reports whether a changed frame is legal, and may stand where the original did.
func (p *Play) allows(o original, changed any) bool {
	isNew := func(departure string) bool { return !slices.Contains(o.departures, departure) }
	return p.script.keepsMeaning(o.effect, p.effectOf(changed)) && !slices.ContainsFunc(p.departures(changed), isNew)
}
