package eventmap

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// The keys of a frame on a surface that [Surface.HasEnvelope].
const (
	EventKey = "event"
	DataKey  = "data"
)

// HasEnvelope reports whether a frame is an event's name beside its data.
func (s *Surface) HasEnvelope() bool { return s.SSE.Envelope || s.Stream == EventStream }

// NewFrameReader reads the surface's frames. Unlike the function of that name, it
// knows whether they are in an envelope.
func (s *Surface) NewFrameReader(r io.Reader) *FrameReader {
	frames := NewFrameReader(s.Stream, r)
	if s.SSE.Envelope {
		frames.envelope = s
	}
	return frames
}

// readsAsText reports whether a binding takes the whole data of such an event for a string. That
// data is then never JSON, since a piece of a model's text may well be 42 or [1].
func (s *Surface) readsAsText(name, data string) bool {
	isText := func(f Field) bool { return f.Type == "string" && len(f.Path) == 1 && f.Path[0].Key == DataKey }
	return slices.ContainsFunc(s.Events, func(b *Binding) bool {
		if !slices.ContainsFunc(b.Fields, isText) {
			return false
		}
		frame := map[string]any{DataKey: data}
		if name != "" {
			frame[EventKey] = name
		}
		return b.Selects(frame)
	})
}

// inEnvelope makes one frame of a server-sent event's name and its data. Data that is not JSON stays text:
//
//	event: delta, data: {"a":1}   gives {"event":"delta","data":{"a":1}}
//	event: done, data: [DONE]     gives {"event":"done","data":"[DONE]"}
//	data: {"a":1}                 gives {"data":{"a":1}}
//
// It returns nil for an event with no name whose data says nothing.
func (s *Surface) inEnvelope(name, data []byte) []byte {
	frame := struct {
		Event string `json:"event,omitempty"`
		Data  any    `json:"data"`
	}{Event: string(name), Data: string(data)}

	isText := s.readsAsText(frame.Event, string(data))
	trimmed := string(bytes.TrimSpace(data))
	isFiller := trimmed == sseDone || trimmed == "" && !isText
	if frame.Event == "" && isFiller {
		return nil
	}
	if !isText && json.Valid(data) {
		frame.Data = json.RawMessage(data)
	}
	text, _ := marshal(frame) // it holds only text and valid JSON
	return text
}

// outOfEnvelope is the reverse of inEnvelope. It returns the lines of a server-sent event.
func (s *Surface) outOfEnvelope(frame any) (string, error) {
	name := SSEStyle{Event: Keys(EventKey)}.eventLine(frame)
	value := Keys(DataKey).first(frame)
	if value == nil {
		value = map[string]any{}
	}

	text, isText := value.(string)
	event, _ := Keys(EventKey).first(frame).(string)
	if isText && s.readsAsText(event, text) {
		looksLikeTheEnd := event == "" && strings.TrimSpace(text) == sseDone
		if strings.Contains(text, "\r") || looksLikeTheEnd {
			return "", fail(CapabilityMismatch, "a server-sent event cannot carry %s as plain text", shortJSON(text))
		}
		return name + sseDataPrefix + strings.ReplaceAll(text, "\n", "\n"+sseDataPrefix) + "\n\n", nil
	}

	isPlainLine := isText && text == strings.TrimSpace(text) && !strings.ContainsAny(text, "\r\n")
	if isPlainLine && name != "" && !json.Valid([]byte(text)) {
		return name + sseDataPrefix + text + "\n\n", nil
	}
	data, err := marshal(value)
	return name + sseDataPrefix + string(data) + "\n\n", err
}
