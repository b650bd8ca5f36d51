package script

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// handshake is what a recorded connection said before the surface's first request.
type handshake struct {
	script   *Script
	greeting []any // what the server said before it was asked
	steps    []step
}

// step is a message of the client's, and the frames that followed it.
type step struct {
	sent     any
	received []any
}

func (h *handshake) take(isSent bool, message any) {
	switch {
	case isSent:
		h.steps = append(h.steps, step{sent: message})
	case h.steps == nil:
		h.greeting = append(h.greeting, message)
	default:
		last := h.stepOf(message)
		last.received = append(last.received, message)
	}
}

// stepOf is the step whose message a frame answers, or else the latest. A client may send several without waiting.
func (h *handshake) stepOf(frame any) *step {
	for i, candidate := range h.steps {
		answers := func(link eventmap.Link) bool { return isLinked(link, frame, candidate.sent) }
		if slices.ContainsFunc(h.script.surface.Map.Links, answers) {
			return &h.steps[i]
		}
	}
	return &h.steps[len(h.steps)-1]
}

func isLinked(link eventmap.Link, frame, request any) bool {
	name := shape.ValueAt(frame, link.Frame)
	return name != nil && eventmap.Equal(name, shape.ValueAt(request, link.Request))
}

// size is how many frames the server said. It is -1 for no handshake.
func (h *handshake) size() int {
	if h == nil {
		return -1
	}
	size := len(h.greeting)
	for _, s := range h.steps {
		size += len(s.received)
	}
	return size
}

// Greeting is the frames that a server sends as soon as a client connects.
func (s *Script) Greeting() []any {
	if s.recorded.handshake == nil {
		return nil
	}
	return s.recorded.handshake.greeting
}

// Answer is the frames for a message that is not the surface's request. They are those that followed
// the recorded message which is most like it. It is nil if no capture has such a message.
func (s *Script) Answer(message any) []any {
	if s.recorded.handshake == nil {
		return nil
	}
	steps := s.recorded.handshake.steps
	i := slices.IndexFunc(steps, func(recorded step) bool { return s.isSameCall(recorded.sent, message) })
	if i < 0 {
		return nil
	}

	frames := slices.Clone(steps[i].received)
	if frames == nil {
		return s.addressed(s.acknowledgement(message), message)
	}
	for n, frame := range frames {
		for _, link := range s.surface.Map.Links {
			if isLinked(link, frame, steps[i].sent) && has(message, link.Request) {
				frames[n] = with(frames[n], link.Frame, shape.ValueAt(message, link.Request))
			}
		}
	}
	return frames
}

// isSameCall compares two messages where the surface's own request has its constants, such as at method.
func (s *Script) isSameCall(a, b any) bool {
	request := s.surface.Map.Request
	differs := func(constant eventmap.Constant) bool {
		return !eventmap.Equal(shape.ValueAt(a, constant.Path), shape.ValueAt(b, constant.Path))
	}
	return request == nil || !slices.ContainsFunc(request.Set, differs)
}

// acknowledgement stands in for a reply that the capture lacks. It is the frame that accepts the surface's own
// request, with only what upstream requires, and its link to the message. It is nil if a run has no such frame.
func (s *Script) acknowledgement(message any) []any {
	for _, frame := range s.Stream.frames[:s.Stream.head] {
		isKept := func(key string) bool {
			found := shape.Lookup(s.kindOf(frame).shape, eventmap.Keys(key))
			return found.Declared() && found.Steps[0].Required
		}
		bare := map[string]any{}
		for key, value := range frame.(map[string]any) {
			if isKept(key) {
				bare[key] = value
			}
		}
		isLink := func(link eventmap.Link) bool { return has(bare, link.Frame) && has(message, link.Request) }
		if slices.ContainsFunc(s.surface.Map.Links, isLink) {
			return []any{bare}
		}
	}
	return nil
}
