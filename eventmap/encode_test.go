package eventmap_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func TestEncodeRefusesWhatWouldNotComeBack(t *testing.T) {
	for _, c := range []struct {
		name, target, eventType, payload string
		want                             eventmap.Code
	}{
		{
			name:      "an unbound key",
			target:    "ollama/chat",
			eventType: "failed",
			payload:   `{"code":"c","detail":"d"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a type that upstream does not take",
			target:    "ollama/chat",
			eventType: "tool_call",
			payload:   `{"name":"f","arguments":"text"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a field that its parent requires is missing",
			target:    "ollama/chat",
			eventType: "tool_call",
			payload:   `{"arguments":{}}`,
			want:      eventmap.InvalidRequest,
		},
		{
			name:      "an unbound event",
			target:    "ollama/chat",
			eventType: "cancelled",
			payload:   `{}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a frame that would not be selected",
			target:    "ollama/chat",
			eventType: "failed",
			payload:   `{}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a frame that would be read as another event",
			target:    "acp/session",
			eventType: "completed",
			payload:   `{"finish_reason":"cancelled"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "an event that is not canonical",
			target:    "ollama/chat",
			eventType: "thought",
			payload:   `{}`,
			want:      eventmap.InvalidRequest,
		},
		{
			name:      "a type that the contract does not take",
			target:    "ollama/chat",
			eventType: "output_delta",
			payload:   `{"text":1}`,
			want:      eventmap.InvalidRequest,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			event := eventmap.Event{RunID: "r", Type: c.eventType, Payload: parse(t, c.payload).(map[string]any)}
			err := codec(t, c.target).NewEncoder(&out).Encode(event)
			kit.Equal(t, eventmap.CodeOf(err), c.want)
			kit.Equal(t, out.String(), "")
		})
	}
}
