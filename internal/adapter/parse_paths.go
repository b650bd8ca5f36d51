package adapter

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// side is what a path leads into, which decides what it may hold.
type side int

const (
	requestSide side = iota
	frameSide
)

// eachStep is the * of a path.
var eachStep = eventmap.Step{Key: eventmap.Each}

// OutsideBody reports whether a path addresses something outside a request's body: a
// header, or a parameter of its query or its path. The path must not be empty.
func OutsideBody(path eventmap.Path) bool {
	return shape.IsParameter(path[0].Key)
}

// ref reads a path. It reports false after a fault.
func (p *parser) ref(text string, line int) (Ref, bool) {
	path, err := eventmap.ParsePath(text)
	if len(path) > doc.MaxDepth {
		err = fmt.Errorf("it is past the limit of %d levels", doc.MaxDepth)
	}
	if err != nil {
		p.Fail(line, `write it as a.b, choices.0.delta, calls.*.name, dotted\.key or header:Name`,
			"%q is not a path: %v", text, err)
		return Ref{}, false
	}
	if path.Credential() {
		p.Fail(line, "remove it, and let the caller add credentials to the request",
			"%s carries a credential, which never goes into a map or a canonical record", path[0].Key)
		return Ref{}, false
	}
	return Ref{Path: path, At: p.At(line)}, true
}

// wirePath reads a path into a request or a frame. It reports false after a fault.
func (p *parser) wirePath(text string, line int, into side) (Ref, bool) {
	ref, ok := p.ref(text, line)
	if !ok {
		return Ref{}, false
	}
	if into == requestSide && slices.Contains(ref.Path, eachStep) {
		p.Fail(line, "bind the whole array, or one index", "a request's path cannot hold *")
		return Ref{}, false
	}
	if into == frameSide && OutsideBody(ref.Path) {
		p.Fail(line, "", "a frame has no %s", ref.Path[0].Key)
		return Ref{}, false
	}
	return ref, true
}

// framePath reads a path into a frame. It returns nil if the entry is absent, or is no such path.
func (p *parser) framePath(entry doc.Entry) *Ref {
	text := p.String(entry)
	if text == "" {
		return nil
	}
	ref, ok := p.wirePath(text, entry.Line, frameSide)
	if !ok {
		return nil
	}
	return &ref
}

// singleFramePath is [parser.framePath] for a path that leads to one value, and so has no *.
func (p *parser) singleFramePath(entry doc.Entry) *Ref {
	ref := p.framePath(entry)
	if ref != nil && slices.Contains(ref.Path, eachStep) {
		p.Fail(entry.Line, "use an index", "%s cannot hold *", entry.Key)
	}
	return ref
}

// keyAsFramePath is [parser.singleFramePath] for the key of a pair in the named mapping.
func (p *parser) keyAsFramePath(mapping string, pair doc.Entry) *Ref {
	key := &doc.Node{Kind: doc.String, Text: pair.Key}
	return p.singleFramePath(doc.Entry{Key: mapping, Line: pair.Line, Value: key})
}
