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

// Whole answers a request that asks for no stream. It is nil if upstream gives that reply no shape.
//
// No binding describes the reply. It has what the stream's last frame has, wherever its shape takes that, and the text.
func (s *Script) Whole() *Play {
	root := s.surface.JSONReply("")
	if s.whole != nil || root == nil || s.isDocument() {
		return s.whole
	}
	stream, err := s.Stream.Reply(nil)
	if err != nil {
		return nil
	}

	p := &Play{script: s, root: root, isWhole: true, Source: s.Stream.Source}
	last := stream.Frames[s.Stream.end]
	p.mount = mountOf(root, last)
	document := p.withText(overlap(root, shape.ValueAt(last, p.mount)), strings.Join(stream.Text, ""))

	f := &filler{script: s, limits: p.wholeLimits(), words: append([]any{s.successWord()}, usualWords...), keepsToSure: true}
	p.frames = []any{f.complete(root, document)}
	p.Plain = &Case{
		Name:  wholeName + ":" + PlainName,
		Class: Legal,
		Says:  "the plainest reply",
		scene: &scene{frames: p.frames},
		frame: p.frames[0],
	}
	s.whole = p
	return p
}

// mountOf finds a key of a frame that holds a whole document. It is nil if there is none.
func mountOf(root *shape.Shape, frame any) eventmap.Path {
	object, _ := frame.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		own, _ := overlap(root, object[key]).(map[string]any)
		outer, _ := overlap(root, frame).(map[string]any)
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
	if p.textPath = pathOf(document, text, nil); p.textPath != nil {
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
	end := s.kindOf(s.Stream.frames[s.Stream.end])
	inFrame := s.limitsOf(end)
	if end.binding != nil {
		inFrame.ties = append(inFrame.ties, testedPaths(end.binding)...)
	}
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

// The names of the routes whose replies are more than their shapes say.
const cancelRoute = "cancel"

// Document is the reply of one of the surface's other routes, such as that of its models. The name is "" for
// the route that starts a run whose events come from another. It is about the run with the given id.
func (s *Script) Document(route string, runID any) *Reply {
	f := &filler{script: s, words: slices.Concat([]any{"cancelled"}, usualWords), keepsToSure: route != cancelRoute}
	f.fillsLists = route != cancelRoute && route != ""
	of := s.surface.JSONReply(route)

	var body any = map[string]any{}
	if wire := s.surface.Map.RunID; wire != nil && !f.fillsLists {
		body = shape.WithKey(body, keyOf(wire.Path), runID) // frames may have at run.id what the reply has at id
	}
	if of != nil {
		if whole := s.Whole(); whole != nil && route == cancelRoute {
			f.quiet = slices.DeleteFunc(whole.wholeLimits().quiet, func(path eventmap.Path) bool {
				return isAmong(whole.wholeLimits().echoes, path)
			})
		}
		if len(of.Objects()) == 0 {
			body = nil
		}
		body = f.complete(of, body)
	}
	reply := s.Stream.newReply([]any{body})
	reply.IsDocument = true
	return reply
}
