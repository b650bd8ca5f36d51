package script

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file is for a connection that other traffic shares.

// othersNames are what the frames of another run have where frames say whose they are, as a text and as a number.
var othersNames = []any{"another-run", json.Number("987654321")}

// Addressed is a reply whose frames have the values that tie them to a request. It needs no shape, so
// any goroutine may call it.
func (s *Script) Addressed(reply *Reply, request any) *Reply {
	addressed := *reply
	addressed.Frames = s.addressed(reply.Frames, request)
	return &addressed
}

// addressed leaves the frames of another run as they are.
func (s *Script) addressed(frames []any, request any) []any {
	frames = slices.Clone(frames)
	for _, link := range s.surface.Map.Links {
		for i, frame := range frames {
			if has(request, link.Request) && !eventmap.Contains(othersNames, shape.ValueAt(frame, link.Frame)) {
				frames[i] = replaced(frame, link.Frame, shape.ValueAt(request, link.Request))
			}
		}
	}
	return frames
}

// addOtherRuns catches a client that takes the end of another's run for that of its own. It is given a
// frame that fails one.
func (p *Play) addOtherRuns(failure any) {
	p.addOtherRun("another-run", "another run that fails meanwhile", []any{failure})

	var success []any
	for _, frame := range p.frames {
		if p.script.textOf([]any{frame}) == nil {
			success = append(success, frame)
		}
	}
	if p.script.text != nil {
		ownText := strings.Join(p.script.textOf(p.frames), "")
		success = withTexts(success, func(text string) string {
			if strings.HasPrefix(text, ownText) {
				return someText // or a client that took the wrong run would still print the right text
			}
			return text
		}).([]any)
	}
	p.addOtherRun("another-run:ends", "another run that ends well meanwhile", success)
}

func (p *Play) addOtherRun(name, says string, frames []any) {
	var others []any
	for _, frame := range frames {
		other := p.script.ofOtherRun(frame)
		if !p.allows(p.originalOf(frame), other) {
			return
		}
		others = append(others, other)
	}
	reply, err := p.plainReply()
	if err != nil || others == nil {
		return
	}
	reply.Frames = slices.Insert(reply.Frames, p.head, others...)
	last := others[len(others)-1]
	p.add(&Case{Name: name, Class: Legal, Says: says, Upstream: p.root.At(), ready: reply, frame: last})
}

func (s *Script) ofOtherRun(frame any) any {
	for _, path := range s.surface.Map.NamingPaths() {
		for _, name := range othersNames {
			if eventmap.TypeOf(name) == eventmap.TypeOf(shape.ValueAt(frame, path)) {
				frame = with(frame, path, name)
			}
		}
	}
	return frame
}
