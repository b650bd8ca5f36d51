package eventmap_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func load(t testing.TB, file string) *eventmap.Map {
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, file)))
	kit.Check(t, err)
	return m
}

// codec is a surface of this project's own maps.
func codec(t testing.TB, target string) *eventmap.Codec {
	name, surface, _ := strings.Cut(target, "/")
	c, err := load(t, kit.Repository("generated", name+".map.json")).Codec(surface)
	kit.Check(t, err)
	return c
}

func decodeAll(c *eventmap.Codec, r io.Reader) ([]eventmap.Event, error) {
	var events []eventmap.Event
	for d := c.NewDecoder(r); ; {
		e, err := d.Next()
		if errors.Is(err, io.EOF) {
			return events, nil
		} else if err != nil {
			return events, err
		}
		events = append(events, e)
	}
}

func sse(frames ...string) string { return "data: " + strings.Join(frames, "\n\ndata: ") + "\n\n" }

func parse(t testing.TB, text string) any {
	v, err := eventmap.ParseJSON([]byte(text))
	kit.Check(t, err)
	return v
}

func TestItUsesTheStandardLibraryAlone(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	kit.Check(t, err)
	kit.Equal(t, strings.TrimSpace(string(out)), "evidence/eventmap")
}

func TestDecode(t *testing.T) {
	const (
		hi      = `{"id":"r","choices":[{"delta":{"content":"hi"}}]}`
		stop    = `{"id":"r","choices":[{"delta":{},"finish_reason":"stop"}]}`
		plain   = `output_delta{"text":"hi"} completed{"finish_reason":"stop"}`
		created = `{"type":"response.created","sequence_number":4,"response":{"id":"r"}}`
	)
	for name, c := range map[string]struct{ target, stream, want string }{
		"late usage, with empty choices": {"codex/chat", sse(hi, stop, `{"id":"r","choices":[],"usage":{"prompt_tokens":9007199254740993}}`, "[DONE]"),
			`output_delta{"text":"hi"} usage{"input_tokens":9007199254740993} completed{"finish_reason":"stop"}`},
		"SSE as the standard has it": {"codex/chat",
			"\ufeffdata:" + hi[:10] + "\r\n: comment\r\nretry: 5\r\ndata: " + hi[10:] + "\r\n\r\nevent: x\rdata\r\rdata: \n\nid: 1\ndata: " + stop + "\r\rdata: [DONE]", plain},
		"an event with no blank line after it": {"codex/chat", sse(hi) + "data: " + stop + "\n", `output_delta{"text":"hi"} STREAM_TRUNCATED@3`},
		"one event for each element": {"codex/chat", sse(`{"choices":[{"delta":{"tool_calls":[{"index":0},{"index":1,"id":"b"}]}}]}`),
			`tool_call_delta{"index":0} tool_call_delta{"id":"b","index":1} STREAM_TRUNCATED@1`},
		"an object is not an array":   {"codex/chat", sse(`{"choices":{"0":{"finish_reason":"stop"}}}`), "STREAM_TRUNCATED@1"},
		"an object for the elements":  {"ollama/chat", `{"message":{"tool_calls":{"0":{}}}}`, "INVALID_REQUEST@1"},
		"a required field is missing": {"codex/responses", sse(`{"type":"response.output_text.delta"}`), "INVALID_REQUEST@1"},
		"after the terminal event":    {"codex/chat", sse(stop, hi), "EVENT_AFTER_TERMINAL@3"},
		"a foreign run":               {"codex/chat", sse(hi, `{"id":"other","choices":[]}`), `output_delta{"text":"hi"} FOREIGN_RUN_ID@3`},
		"a wrong type":                {"codex/chat", sse(`{"choices":[{"delta":{"content":5}}]}`), "INVALID_REQUEST@1"},
		"not an object":               {"codex/chat", sse("[1]"), "INVALID_REQUEST@1"},
		"two values in a frame":       {"codex/chat", sse(hi + hi), "INVALID_REQUEST@1"},
		"a gap at an unmapped frame": {"codex/responses", sse(created, `{"type":"keepalive","sequence_number":5}`, `{"type":"keepalive","sequence_number":7}`),
			"started{} SEQUENCE_GAP@5"},
		"error and then failed": {"codex/responses", sse(`{"type":"error","message":"first"}`, `{"type":"response.failed","response":{"error":{"code":"c","message":"second"}}}`),
			`failed{"code":"c","detail":"first"}`},
		"the first terminal event wins": {"codex/responses", sse(`{"type":"error"}`, `{"type":"response.completed","response":{"status":"completed"}}`), "failed{}"},
		"a bare error object":           {"ollama/chat", `{"message":{"content":"hi"}}` + "\r\n\n" + `{"error":"boom"}`, `output_delta{"text":"hi"} failed{"detail":"boom"}`},
		"it just stops":                 {"ollama/chat", `{"done":false}` + "\n", "STREAM_TRUNCATED@1"},
		"it stops inside a line":        {"ollama/chat", "{}\n" + `{"done":tr`, "STREAM_TRUNCATED@2"},
		"JSON frames": {"openclaw/gateway", "[{\"type\":\"event\",\"event\":\"chat\",\n\"payload\":{\"state\":\"delta\",\"deltaText\":\"}\\\"\"}},\n{\"type\":\"event\",\"event\":\"chat\",\"payload\":{\"state\":\"aborted\"}}]",
			`output_delta{"text":"}\""} cancelled{}`},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
			events, err := decodeAll(codec(t, c.target), r)
			var words []string
			for i, e := range events {
				if words = append(words, e.Type+doc.Compact(e.Payload)); e.Sequence != int64(i) || e.RunID == "" || e.RunID != events[0].RunID {
					t.Errorf("%s: event %d is %+v", name, i, e)
				}
			}
			if e, ok := errors.AsType[*eventmap.Error](err); ok {
				words = append(words, fmt.Sprintf("%s@%d", e.Code, e.Line))
			}
			kit.Equal(t, name+": "+strings.Join(words, " "), name+": "+c.want)
		}
	}
}

func TestALargeFrameIsReadWholeUpToTheLimit(t *testing.T) {
	frame := func(size int) string {
		return `{"choices":[{"delta":{"content":"` + strings.Repeat("x", size) + `"},"finish_reason":"stop"}]}`
	}
	events, err := decodeAll(codec(t, "codex/chat"), strings.NewReader(sse(frame(5<<20))))
	kit.Check(t, err)
	kit.Equal(t, len(events[0].Payload["text"].(string)), 5<<20)
	for stream, text := range map[string]string{eventmap.SSE: sse(frame(eventmap.MaxFrame)), eventmap.NDJSON: frame(eventmap.MaxFrame), eventmap.JSON: frame(eventmap.MaxFrame)} {
		_, err = eventmap.NewFrameReader(stream, strings.NewReader(text)).Next()
		kit.Contains(t, fmt.Sprint(err), "limit of 16 MiB")
	}
}

func TestEncodeRequest(t *testing.T) {
	for _, c := range []struct{ target, canonical, want string }{
		{"openclaw/gateway", `{"idempotency_key":"k","model_ref":"openclaw/main","context_ref":"s","input":"hi"}`,
			`{"body":{"id":"k","method":"chat.send","params":{"agentId":"main","idempotencyKey":"k","message":"hi","sessionKey":"s"},"type":"req"}}`},
		{"openclaw/gateway", `{"idempotency_key":"k","model_ref":"main","context_ref":"s","input":"hi"}`, "CAPABILITY_MISMATCH"},
		{"ollama/chat", `{"model_ref":"m","input":[],"tools":null,"generation":{"stream":true,"top_p":0.50,"options":{"seed":18446744073709551615}}}`,
			`{"method":"POST","path":"/api/chat","body":{"messages":[],"model":"m","options":{"seed":18446744073709551615,"top_p":0.50},"stream":true}}`},
		{"ollama/chat", `{"model_ref":"m","input":[],"generation":{"top_p":1,"options":{"top_p":2}}}`, "CAPABILITY_MISMATCH"},
		{"ollama/chat", `{"model_ref":"m","input":[],"generation":{"stream":false}}`, "CAPABILITY_MISMATCH"},
		{"ollama/chat", `{"model_ref":"m","input":[],"context_ref":"c"}`, "CAPABILITY_MISMATCH"},
		{"ollama/chat", `{"model_ref":"m","input":"text"}`, "CAPABILITY_MISMATCH"},
		{"codex/chat", `{"model_ref":"m","input":[],"reasoning":"extreme"}`, "CAPABILITY_MISMATCH"},
		{"ollama/chat", `{"input":[]}`, "INVALID_REQUEST"},
		{"ollama/chat", `{"model_ref":5,"input":[]}`, "INVALID_REQUEST"},
		{"ollama/chat", `{"model":"m","input":[]}`, "INVALID_REQUEST"},
		{"ollama/chat", `{"model_ref":"m","input":[],"generation":[]}`, "INVALID_REQUEST"},
	} {
		wire, err := codec(t, c.target).EncodeRequest(parse(t, c.canonical))
		if err != nil {
			kit.Equal(t, c.canonical+string(eventmap.CodeOf(err)), c.canonical+c.want)
			continue
		}
		kit.Equal(t, doc.Compact(wire), c.want)
		back, err := codec(t, c.target).DecodeRequest(wire)
		kit.Check(t, err)
		again, err := codec(t, c.target).EncodeRequest(back)
		kit.Check(t, err)
		kit.Equal(t, doc.Compact(again), c.want)
	}
}

func TestHeadersAndCredentials(t *testing.T) {
	result := kit.Judge(t, kit.Files{"o.yaml": `
openapi: 3.1.0
paths: {/r: {post: {parameters: [{name: Idempotency-Key, in: header}, {name: n, in: query, schema: {type: integer}}]}}}`},
		"surfaces: {s: {route: POST /r, request: {fields: {idempotency_key: 'header:idempotency-key', generation.max_output_tokens: 'query:n'}}}}")
	c, err := result.Map.Codec("s")
	kit.Check(t, err)
	wire, err := c.EncodeRequest(parse(t, `{"idempotency_key":"k","generation":{"max_output_tokens":7}}`))
	kit.Check(t, err)
	kit.Equal(t, doc.Compact(wire), `{"method":"POST","path":"/r","headers":{"Idempotency-Key":"k"},"query":{"n":"7"},"body":{}}`)
	wire.Headers = map[string]string{"idempotency-key": "k", "Authorization": "Bearer secret", "Cookie": "a=b"}
	canonical, err := c.DecodeRequest(wire)
	kit.Check(t, err)
	kit.Equal(t, doc.Compact(canonical), `{"generation":{"max_output_tokens":7},"idempotency_key":"k"}`)
	_, err = c.EncodeRequest(map[string]any{"idempotency_key": "k\r\nHost: x"})
	kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
	for _, header := range []string{"Authorization", "Cookie", "X-Api-Key", "Proxy-Authorization"} {
		_, err = eventmap.Load(strings.NewReader(strings.ReplaceAll(doc.Compact(result.Map), "Idempotency-Key", header)))
		kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
	}
}

func TestEncodeRefusesWhatWouldNotComeBack(t *testing.T) {
	for _, c := range []struct {
		target, kind, payload string
		want                  eventmap.Code
	}{
		{"ollama/chat", "tool_call", `{"id":"c","name":"f"}`, eventmap.CapabilityMismatch},
		{"ollama/chat", "tool_call", `{"name":"f","arguments":"text"}`, eventmap.CapabilityMismatch},
		{"ollama/chat", "tool_call", `{"arguments":{}}`, eventmap.InvalidRequest},
		{"ollama/chat", "cancelled", `{}`, eventmap.CapabilityMismatch},
		{"ollama/chat", "failed", `{}`, eventmap.CapabilityMismatch},
		{"acp/session", "completed", `{"finish_reason":"cancelled"}`, eventmap.CapabilityMismatch},
		{"ollama/chat", "thought", `{}`, eventmap.InvalidRequest},
		{"ollama/chat", "output_delta", `{"text":1}`, eventmap.InvalidRequest},
	} {
		var out bytes.Buffer
		err := codec(t, c.target).NewEncoder(&out).Encode(eventmap.Event{RunID: "r", Type: c.kind, Payload: parse(t, c.payload).(map[string]any)})
		kit.Loose(t, []any{c, eventmap.CodeOf(err), out.Len()}, []any{c, c.want, 0})
	}
}

func TestCancel(t *testing.T) {
	c := codec(t, "codex/responses")
	request, err := c.Cancel("a/b")
	kit.Check(t, err)
	kit.Equal(t, request.Path, "/v1/responses/a%2Fb/cancel")
	for reply, want := range map[string]eventmap.Code{`{"id":"r"}`: "", `{"id":"x"}`: eventmap.ForeignRunID, `{}`: eventmap.InvalidRequest} {
		kit.Equal(t, eventmap.CodeOf(c.CheckCancel("r", parse(t, reply))), want)
	}
	_, err = codec(t, "ollama/chat").Cancel("r")
	kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
}

// eachSurface runs a test on every surface of every map in the repository.
func eachSurface(t *testing.T, test func(t *testing.T, m *eventmap.Map, s *eventmap.Surface, c *eventmap.Codec)) {
	own, _ := filepath.Glob(kit.Repository("generated", "*.map.json"))
	examples, _ := filepath.Glob(kit.Repository("examples", "*", "generated", "*.map.json"))
	for _, file := range append(own, examples...) {
		m := load(t, file)
		for name, s := range m.Surfaces {
			c, err := m.Codec(name)
			kit.Check(t, err)
			t.Run(m.Adapter+"/"+name, func(t *testing.T) { test(t, m, s, c) })
		}
	}
}

func TestAWrongShapeIsAnErrorAtEveryEntry(t *testing.T) {
	loop := map[string]any{}
	loop["input"] = loop
	eachSurface(t, func(t *testing.T, _ *eventmap.Map, _ *eventmap.Surface, c *eventmap.Codec) {
		for _, v := range []any{nil, 5, "text", []any{nil}, []any{[]any{}}, func() {}, loop, (*eventmap.Event)(nil), json.RawMessage("{")} {
			_, request := c.EncodeRequest(v)
			_, body := c.DecodeRequest(&eventmap.Request{Body: v})
			_, frames := c.DecodeFrames(v)
			_, events := c.EncodeEvents(v)
			for _, err := range []error{request, body, frames, events} {
				kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
			}
		}
		_, noRequest := c.DecodeRequest(nil)
		_, noStream := c.NewDecoder(nil).Next()
		_, noFrame := c.NewRun().Push(nil)
		for _, err := range []error{noRequest, noStream, noFrame, c.NewEncoder(nil).Encode(eventmap.Event{})} {
			kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
		}
	})
	for _, text := range []string{"", "null", `{"format":2}`, `{"format":1,"surfaces":{"s":{"stream":"sse","events":[null]}}}`} {
		_, err := eventmap.Load(strings.NewReader(text))
		kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
	}
}

func FuzzStreams(f *testing.F) {
	f.Add("\ufeffdata: {\"choices\":[{\"delta\":{\"tool_calls\":[{}]},\"finish_reason\":\"stop\"}]}\r\n\r: x\ndata\n\n")
	f.Add(`[{"type":"event","event":"chat","payload":{"state":"final"}},{"done":true}]`)
	f.Add("data: {\"type\":\"error\",\"sequence_number\":1e2}\n\n")
	codecs := []*eventmap.Codec{codec(f, "codex/chat"), codec(f, "codex/responses"), codec(f, "ollama/chat"), codec(f, "openclaw/gateway")}
	f.Fuzz(func(t *testing.T, stream string) {
		for _, c := range codecs {
			whole, err := decodeAll(c, strings.NewReader(stream))
			bytewise, errBytewise := decodeAll(c, iotest.OneByteReader(strings.NewReader(stream)))
			kit.Loose(t, []any{bytewise, errBytewise}, []any{whole, err})
			if err != nil && eventmap.CodeOf(err) == "" || err == nil && !c.Terminal(whole[len(whole)-1].Type) {
				t.Errorf("it ended with %v after %v", err, whole)
			}
		}
	})
}
