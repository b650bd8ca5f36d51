package script

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// wholeName starts the names of the cases for a reply that is not streamed.
const wholeName = "whole"

// Whole answers a request that asks for no stream, or whose events come from another route. It is nil if
// upstream gives that reply no shape.
//
// No binding describes the reply. It has what the stream's last frame has, wherever its shape takes that, and the text.
func (s *Script) Whole() *Play {
	if s.whole != nil || s.isDocument() && !s.HasEventsRoute() {
		return s.whole
	}
	p := &Play{script: s, root: s.surface.JSONReply(""), isWhole: true}
	switch {
	case p.root == nil:
	case s.HasEventsRoute():
		p.frames = s.Document("", s.RunID()).Frames
	default:
		p.frames = p.fromStream()
	}
	if p.frames == nil {
		return nil
	}
	p.Plain = plainCase(wholeName+":"+plainName, p.frames)
	s.whole = p
	return p
}

// HasEventsRoute reports whether a run's frames come from another route than the one that starts it.
func (s *Script) HasEventsRoute() bool { return s.surface.Map.Routes[eventmap.EventsRoute] != nil }

// fromStream makes the one frame of a reply that is not streamed. It is nil if there is no stream to make it from.
func (p *Play) fromStream() []any {
	s := p.script
	stream, err := s.Stream.plainReply()
	if err != nil {
		return nil
	}
	p.Source = s.Stream.Source
	last := shape.DeepCopy(stream.Frames[s.Stream.end]) // the text may be written into a part of it
	p.mount = mountOf(p.root, last)
	document := p.withText(overlap(p.root, shape.ValueAt(last, p.mount)), strings.Join(stream.Text, ""))

	words := append([]any{s.successWord()}, usualWords...)
	f := &filler{script: s, limits: p.wholeLimits(), words: words, keepsToSure: true}
	return []any{f.complete(p.root, document)}
}

// mountOf finds a key of a frame that holds a whole document. It is nil if there is none.
func mountOf(root *shape.Shape, frame any) eventmap.Path {
	object, _ := frame.(map[string]any)
	outer, _ := overlap(root, frame).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		own, _ := overlap(root, object[key]).(map[string]any)
		if len(own) > len(outer) {
			return eventmap.Keys(key)
		}
	}
	return nil
}

// overlap is those parts of a value that a shape declares and allows. It is nil if there are none.
func overlap(of *shape.Shape, value any) any {
	switch v := value.(type) {
	case map[string]any:
		if isValid(of, v) && altOf(of, v) != nil && len(of.Objects()) > 1 {
			return v
		}
		kept := map[string]any{}
		for key, member := range v {
			found := shape.Lookup(of, eventmap.Keys(key))
			if part := overlap(found.Shape, member); found.Declared() && part != nil {
				kept[key] = part
			}
		}
		return kept
	case []any:
		found := shape.Lookup(of, eventmap.Keys(eventmap.Each))
		kept := []any{}
		for _, element := range v {
			kept = append(kept, overlap(found.Shape, element))
		}
		if found.Declared() {
			return kept
		}
	default:
		if isValid(of, v) {
			return v
		}
	}
	return nil
}

// withText puts the text in a document that lacks it. Its place is the string that is most like that in a frame.
func (p *Play) withText(document any, text string) any {
	if p.script.text == nil || text == "" {
		return document
	}
	p.textPath = pathOf(document, text, nil)
	if p.textPath != nil {
		return document
	}

	inFrame := textField(p.script.text.binding).Path
	best := -1
	shape.Walk(p.root, func(path eventmap.Path, field shape.Field) bool {
		shared := 0
		for shared < min(len(path), len(inFrame)) && shape.SamePath(path[:shared+1], inFrame[:shared+1]) {
			shared++
		}
		if field.Name == keyOf(inFrame) && field.Shape.Takes(shape.String) && shared > best {
			best = shared
			p.textPath = firstOf(path)
		}
		return len(path) <= len(inFrame)
	})
	if p.textPath == nil {
		return document
	}
	written, err := p.textPath.Put(without(document, p.textPath), text)
	if err != nil {
		p.textPath = nil
		return document
	}
	return written
}

// pathOf finds a text in a value. It is nil if that has none.
func pathOf(value any, text string, at eventmap.Path) eventmap.Path {
	switch v := value.(type) {
	case string:
		if v == text {
			return at
		}
	case []any:
		for i, element := range v {
			if path := pathOf(element, text, append(slices.Clip(at), eventmap.Step{Index: i})); path != nil {
				return path
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if path := pathOf(v[key], text, at.Child(key)); path != nil {
				return path
			}
		}
	}
	return nil
}

// wholeText is the plain reply's text, if a changed document still has it anywhere.
func (p *Play) wholeText(document any) []string {
	text, _ := shape.ValueAt(p.frames[0], p.textPath).(string)
	if text == "" || pathOf(document, text, nil) == nil {
		return nil
	}
	return []string{text}
}

func (p *Play) wholeKind() *kind { return &kind{name: wholeName, shape: p.root, at: p.root.At()} }

// wholeLimits is what the stream's last frame must keep, as paths of the document.
func (p *Play) wholeLimits() limits {
	s := p.script
	if s.HasEventsRoute() {
		return limits{ties: []eventmap.Path{eventmap.Keys(s.runKey())}}
	}
	inFrame := s.limitsOf(s.kindOf(s.Stream.frames[s.Stream.end]))
	inDocument := func(paths []eventmap.Path) (own []eventmap.Path) {
		for _, path := range paths {
			if len(path) > len(p.mount) && shape.HasPrefix(path, p.mount) {
				own = append(own, path[len(p.mount):])
			}
		}
		return own
	}

	return limits{
		echoes: inDocument(inFrame.echoes),
		quiet:  inDocument(inFrame.quiet),
		ties:   inDocument(inFrame.ties),
		text:   p.textPath,
	}
}
