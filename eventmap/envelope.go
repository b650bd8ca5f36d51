package eventmap

import (
	"encoding/json"
	"io"
	"strings"
)

// The keys of a frame on a surface with [SSEStyle.Envelope].
const (
	EventKey = "event"
	DataKey  = "data"
)

// NewFrameReader reads the surface's frames. Unlike the function of that name, it
// knows whether they are in an envelope.
func (s *Surface) NewFrameReader(r io.Reader) *FrameReader {
	frames := NewFrameReader(s.Stream, r)
	frames.envelope = s.SSE.Envelope
	return frames
}

// inEnvelope makes one frame of a server-sent event's name and its data. Data that is not JSON stays text:
//
//	event: delta, data: {"a":1}   gives {"event":"delta","data":{"a":1}}
//	event: done, data: [DONE]     gives {"event":"done","data":"[DONE]"}
//	data: {"a":1}                 gives {"data":{"a":1}}
func inEnvelope(name, data []byte) []byte {
	frame := struct {
		Event string `json:"event,omitempty"`
		Data  any    `json:"data"`
	}{Event: string(name), Data: string(data)}
	if json.Valid(data) {
		frame.Data = json.RawMessage(data)
	}
	text, _ := marshal(frame) // it holds only text and valid JSON
	return text
}

// outOfEnvelope is the reverse of [inEnvelope]. It returns the lines of a server-sent event.
func outOfEnvelope(frame any) (string, error) {
	name := SSEStyle{Event: Keys(EventKey)}.eventLine(frame)
	value := Keys(DataKey).first(frame)
	if value == nil {
		value = map[string]any{}
	}

	text, isText := value.(string)
	isPlainLine := isText && text == strings.TrimSpace(text) && !strings.ContainsAny(text, "\r\n")
	if isPlainLine && name != "" && !json.Valid([]byte(text)) {
		return name + sseDataPrefix + text + "\n\n", nil
	}
	data, err := marshal(value)
	return name + sseDataPrefix + string(data) + "\n\n", err
}
