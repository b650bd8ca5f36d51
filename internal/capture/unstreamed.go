package capture

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// IsUnstreamed reports whether a reply is one JSON document, because its request did not
// ask for a stream. Many routes give both, and a surface that streams has no map for that.
func (s *Selector) IsUnstreamed(x *Exchange, request *eventmap.Request) bool {
	isSuccess := x.Status < http.StatusMultipleChoices
	surfaceStreams := s.surface.Stream != eventmap.JSON
	wantsDocument := request != nil && !s.asksForStream(request)
	if !isSuccess || !surfaceStreams || !wantsDocument {
		return false
	}

	start, _ := x.Body.Peek(x.Body.Size()) // it may be shorter
	start = bytes.TrimSpace(start)
	kind := shape.StreamOf(x.Header.Get("Content-Type"))
	switch {
	case !bytes.HasPrefix(start, []byte("{")) && !bytes.HasPrefix(start, []byte("[")):
		return false
	case s.surface.Stream == eventmap.SSE:
		return kind != eventmap.SSE
	}
	firstLine, _, hasMore := bytes.Cut(start, []byte("\n"))
	isLines := hasMore && json.Valid(firstLine)
	return kind == eventmap.JSON && !isLines
}

// asksForStream reports whether a request has one of the map's switches on. Where
// the map has none and upstream only streams, every request does.
func (s *Selector) asksForStream(request *eventmap.Request) bool {
	switches := StreamSwitches(s.surface)
	if switches == nil {
		return s.OnlyStreams
	}
	isOn := func(path eventmap.Path) bool { return eventmap.Contains(path.Values(request.Body), true) }
	return slices.ContainsFunc(switches, isOn)
}

// UsualSwitch is the key by which most requests ask for a stream.
const UsualSwitch = "stream"

// StreamSwitches lists the constants by which a map's request may ask for a stream. That is
// the usual key alone if the map sets it to true, and else each key that it sets to true.
func StreamSwitches(surface *eventmap.Surface) (paths []eventmap.Path) {
	if surface.Request == nil {
		return nil
	}
	for _, constant := range surface.Request.Set {
		if constant.Value != true {
			continue
		}
		if shape.SamePath(constant.Path, eventmap.Keys(UsualSwitch)) {
			return []eventmap.Path{constant.Path}
		}
		paths = append(paths, constant.Path)
	}
	return paths
}
