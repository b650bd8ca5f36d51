package eventmap_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

// fault is the code and the line of an error. It is zero for no error.
type fault struct {
	code eventmap.Code
	line int
}

func faultOf(t *testing.T, err error) fault {
	t.Helper()
	if e, ok := errors.AsType[*eventmap.Error](err); ok {
		return fault{code: e.Code, line: e.Line}
	}
	kit.Check(t, err)
	return fault{}
}

// describe writes each event as its type and its payload, such as output_delta{"text":"hi"}.
func describe(events []eventmap.Event) []string {
	var descriptions []string
	for _, event := range events {
		descriptions = append(descriptions, event.Type+doc.Compact(event.Payload))
	}
	return descriptions
}

const (
	hiFrame   = `{"id":"r","choices":[{"delta":{"content":"hi"}}]}`
	stopFrame = `{"id":"r","choices":[{"delta":{},"finish_reason":"stop"}]}`

	hiEvent   = `output_delta{"text":"hi"}`
	stopEvent = `completed{"finish_reason":"stop"}`
)

var decodeCases = []struct {
	name, target, stream string
	events               []string
	fault                fault
}{
	{
		name:   "late usage, with empty choices",
		target: "codex/chat",
		stream: sse(hiFrame, stopFrame, `{"id":"r","choices":[],"usage":{"prompt_tokens":9007199254740993}}`, "[DONE]"),
		events: []string{hiEvent, `usage{"input_tokens":9007199254740993}`, stopEvent},
	},
	{
		name:   "SSE as the standard has it",
		target: "codex/chat",
		stream: "\ufeffdata:" + hiFrame[:10] + "\r\n: comment\r\nretry: 5\r\ndata: " + hiFrame[10:] + "\r\n\r\n" +
			"event: x\rdata\r\r" +
			"data: \n\n" +
			"id: 1\ndata: " + stopFrame + "\r\r" +
			"data: [DONE]",
		events: []string{hiEvent, stopEvent},
	},
	{
		name:   "an event with no blank line after it",
		target: "codex/chat",
		stream: sse(hiFrame) + "data: " + stopFrame + "\n",
		events: []string{hiEvent},
		fault:  fault{code: eventmap.StreamTruncated, line: 3},
	},
	{
		name:   "one event for each element",
		target: "codex/chat",
		stream: sse(`{"choices":[{"delta":{"tool_calls":[{"index":0},{"index":1,"id":"b"}]}}]}`),
		events: []string{`tool_call_delta{"index":0}`, `tool_call_delta{"id":"b","index":1}`},
		fault:  fault{code: eventmap.StreamTruncated, line: 1},
	},
	{
		name:   "an object is not an array",
		target: "codex/chat",
		stream: sse(`{"choices":{"0":{"finish_reason":"stop"}}}`),
		fault:  fault{code: eventmap.StreamTruncated, line: 1},
	},
	{
		name:   "an object for the elements",
		target: "ollama/chat",
		stream: `{"message":{"tool_calls":{"0":{}}}}`,
		fault:  fault{code: eventmap.InvalidRequest, line: 1},
	},
	{
		name:   "a required field is missing",
		target: "codex/responses",
		stream: sse(`{"type":"response.output_text.delta"}`),
		fault:  fault{code: eventmap.InvalidRequest, line: 1},
	},
	{
		name:   "after the terminal event",
		target: "codex/chat",
		stream: sse(stopFrame, hiFrame),
		fault:  fault{code: eventmap.EventAfterTerminal, line: 3},
	},
	{
		name:   "a foreign run",
		target: "codex/chat",
		stream: sse(hiFrame, `{"id":"other","choices":[]}`),
		events: []string{hiEvent},
		fault:  fault{code: eventmap.ForeignRunID, line: 3},
	},
	{
		name:   "a wrong type",
		target: "codex/chat",
		stream: sse(`{"choices":[{"delta":{"content":5}}]}`),
		fault:  fault{code: eventmap.InvalidRequest, line: 1},
	},
	{
		name:   "not an object",
		target: "codex/chat",
		stream: sse("[1]"),
		fault:  fault{code: eventmap.InvalidRequest, line: 1},
	},
	{
		name:   "two values in a frame",
		target: "codex/chat",
		stream: sse(hiFrame + hiFrame),
		fault:  fault{code: eventmap.InvalidRequest, line: 1},
	},
	{
		name:   "a gap at an unmapped frame",
		target: "codex/responses",
		stream: sse(
			`{"type":"response.created","sequence_number":4,"response":{"id":"r"}}`,
			`{"type":"keepalive","sequence_number":5}`,
			`{"type":"keepalive","sequence_number":7}`,
		),
		events: []string{"started{}"},
		fault:  fault{code: eventmap.SequenceGap, line: 5},
	},
	{
		name:   "error and then failed",
		target: "codex/responses",
		stream: sse(
			`{"type":"error","message":"first"}`,
			`{"type":"response.failed","response":{"error":{"code":"c","message":"second"}}}`,
		),
		events: []string{`failed{"code":"c","detail":"first"}`},
	},
	{
		name:   "the first terminal event wins",
		target: "codex/responses",
		stream: sse(`{"type":"error"}`, `{"type":"response.completed","response":{"status":"completed"}}`),
		events: []string{"failed{}"},
	},
	{
		name:   "a bare error object",
		target: "ollama/chat",
		stream: `{"message":{"content":"hi"}}` + "\r\n\n" + `{"error":"boom"}`,
		events: []string{hiEvent, `failed{"detail":"boom"}`},
	},
	{
		name:   "it just stops",
		target: "ollama/chat",
		stream: `{"done":false}` + "\n",
		fault:  fault{code: eventmap.StreamTruncated, line: 1},
	},
	{
		name:   "it stops inside a line",
		target: "ollama/chat",
		stream: "{}\n" + `{"done":tr`,
		fault:  fault{code: eventmap.StreamTruncated, line: 2},
	},
	{
		name:   "JSON frames",
		target: "openclaw/gateway",
		stream: `[{"type":"event","event":"chat",` + "\n" +
			`"payload":{"state":"delta","deltaText":"}\""}},` + "\n" +
			`{"type":"event","event":"chat","payload":{"state":"aborted"}}]`,
		events: []string{`output_delta{"text":"}\""}`, "cancelled{}"},
	},
}

func TestDecode(t *testing.T) {
	for _, c := range decodeCases {
		for delivery, r := range map[string]io.Reader{
			"whole":        strings.NewReader(c.stream),
			"byte by byte": iotest.OneByteReader(strings.NewReader(c.stream)),
		} {
			t.Run(c.name+"/"+delivery, func(t *testing.T) {
				events, err := decodeAll(codec(t, c.target), r)
				kit.Equal(t, describe(events), c.events)
				kit.Equal(t, faultOf(t, err), c.fault)

				for i, event := range events {
					kit.Equal(t, event.Sequence, int64(i))
					kit.Equal(t, event.RunID, events[0].RunID)
					if event.RunID == "" {
						t.Errorf("event %d has no run id", i)
					}
				}
			})
		}
	}
}

func TestALargeFrameIsReadWholeUpToTheLimit(t *testing.T) {
	frameWithText := func(size int) string {
		return `{"choices":[{"delta":{"content":"` + strings.Repeat("x", size) + `"},"finish_reason":"stop"}]}`
	}

	const large = 5 << 20
	events, err := decodeAll(codec(t, "codex/chat"), strings.NewReader(sse(frameWithText(large))))
	kit.Check(t, err)
	kit.Equal(t, len(events[0].Payload["text"].(string)), large)

	tooLarge := frameWithText(eventmap.MaxFrame)
	for kind, stream := range map[string]string{
		eventmap.SSE:    sse(tooLarge),
		eventmap.NDJSON: tooLarge,
		eventmap.JSON:   tooLarge,
	} {
		t.Run(kind, func(t *testing.T) {
			_, err := eventmap.NewFrameReader(kind, strings.NewReader(stream)).Next()
			kit.Contains(t, fmt.Sprint(err), "limit of 16 MiB")
		})
	}
}

func FuzzStreams(f *testing.F) {
	f.Add("\ufeffdata: " + `{"choices":[{"delta":{"tool_calls":[{}]},"finish_reason":"stop"}]}` + "\r\n\r: x\ndata\n\n")
	f.Add(`[{"type":"event","event":"chat","payload":{"state":"final"}},{"done":true}]`)
	f.Add(sse(`{"type":"error","sequence_number":1e2}`))
	codecs := []*eventmap.Codec{
		codec(f, "codex/chat"),
		codec(f, "codex/responses"),
		codec(f, "ollama/chat"),
		codec(f, "openclaw/gateway"),
	}

	f.Fuzz(func(t *testing.T, stream string) {
		for _, c := range codecs {
			events, err := decodeAll(c, strings.NewReader(stream))
			bytewiseEvents, bytewiseErr := decodeAll(c, iotest.OneByteReader(strings.NewReader(stream)))
			kit.Equal(t, bytewiseEvents, events)
			kit.Equal(t, bytewiseErr, err)

			if err != nil && eventmap.CodeOf(err) == "" {
				t.Errorf("the error has no code: %v", err)
			}
			if err == nil && !c.Terminal(events[len(events)-1].Type) {
				t.Errorf("the last event is not terminal: %v", events)
			}
		}
	})
}
