package capture

import (
	"io"
	"net/http"

	"evidence/eventmap"
)

// Kind is one sort of message in a surface's traffic.
type Kind int

// The kinds.
const (
	Frames Kind = iota
	Requests
	ErrorBodies
)

// Values gives each message of one kind that a file holds for the surface, as JSON, until yield
// returns false. It then returns false too. It passes over whatever cannot be read.
func (s *Selector) Values(file io.Reader, kind Kind, yield func(any) bool) bool {
	give := func(data []byte) bool {
		value, err := eventmap.ParseJSON(data)
		return err != nil || yield(value)
	}
	for x, err := range Read(file) {
		if err != nil {
			break
		}
		if !valuesOf(x, s.PartOf(x), s.surface, kind, give) {
			return false
		}
	}
	return true
}

func (m Message) kind() Kind {
	if m.Sent {
		return Requests
	}
	return Frames
}

func valuesOf(x *Exchange, part Part, surface *eventmap.Surface, kind Kind, give func([]byte) bool) bool {
	isError := x.Status >= http.StatusMultipleChoices
	mayBeError := isError || x.Bare
	switch {
	case !part.Any():
	case x.Messages != nil:
		for message, err := range x.Messages {
			if err == nil && message.kind() == kind && !give(message.Data) {
				return false
			}
		}
	case kind == Requests && part.Request:
		body, _ := x.Request.ReadBody()
		return give(body)
	case kind == ErrorBodies && part.Reply && mayBeError:
		body, _ := io.ReadAll(io.LimitReader(x.Body, eventmap.MaxFrame))
		return give(body)
	case kind == Frames && part.Reply && !isError:
		frames := surface.NewFrameReader(x.Body)
		for frame, err := frames.Next(); err == nil; frame, err = frames.Next() {
			if !give(frame.Data) {
				return false
			}
		}
	}
	return true
}
