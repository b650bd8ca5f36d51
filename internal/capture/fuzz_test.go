package capture_test

import (
	"io"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/capture"
	kit "evidence/internal/testkit"
)

// FuzzValues wants no message once the caller has had enough.
func FuzzValues(f *testing.F) {
	for _, c := range forms {
		f.Add(c.file)
	}
	selector := capture.NewSelector(&eventmap.Surface{Stream: eventmap.SSE})
	f.Fuzz(func(t *testing.T, file string) {
		for _, kind := range []capture.Kind{capture.Frames, capture.Requests, capture.ErrorBodies} {
			count := 0
			wantsMore := selector.Values(strings.NewReader(file), kind, func(any) bool {
				count++
				return false
			})
			kit.Equal(t, count <= 1, true)
			kit.Equal(t, wantsMore, count == 0)
		}
	})
}

// FuzzWireRequest wants a request for any JSON, and no query left in its path.
func FuzzWireRequest(f *testing.F) {
	f.Add(`{"method":"POST","path":"/say?a=b&c=%zz","headers":{"A":"b"},"query":{"d":"e"},"body":{}}`)
	f.Add(`{"prompt":"Hello"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := eventmap.ParseJSON([]byte(text)); err == nil {
			request, _ := capture.AsRequest(value)
			kit.Lacks(t, request.Path, "?")
		}
	})
}

// FuzzBinaryLines wants the messages that are made from some lines to be the same after a trip through a capture.
func FuzzBinaryLines(f *testing.F) {
	f.Add(`{"event":"word","data":{"text":"é"}}` + "\n" + `{"event":"sorry","exception":true,"data":{}}` + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		messages, err := io.ReadAll(capture.AsMessages(strings.NewReader(text)))
		if err != nil {
			return
		}
		lines, err := io.ReadAll(capture.AsLines(strings.NewReader(string(messages))))
		kit.Check(t, err)
		again, err := io.ReadAll(capture.AsMessages(strings.NewReader(string(lines))))
		kit.Check(t, err)
		kit.Equal(t, string(again), string(messages))
	})
}
