package conform_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

// These tests take each key that spans frames from a definition, through its map, to the events.

const relay = `
openapi: 3.1.0
paths:
  /models/{name}:talk:
    post:
      parameters: [{name: name, in: path, schema: {type: string, maxLength: 20}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Ask"}}}}
      responses:
        "200": {content: {text/event-stream: {schema: {$ref: "#/components/schemas/Frame"}}}}
        "4XX": {content: {application/json: {schema: {required: [fault], properties: {fault: {type: string}}}}}}
components:
  schemas:
    Ask:
      properties: {id: {type: [integer, string]}, room: {type: string}, prompt: {type: string}, count: {type: integer}}
    Named:
      oneOf:
        - {required: [event, data], properties: {event: {const: word}, data: {properties: {text: {type: string}}}}}
        - {required: [event, data], properties: {event: {const: done}, data: {const: "[DONE]"}}}
        - {required: [event, data], properties: {event: {const: piece}, data: {type: string}}}
    Frame:
      type: object
      required: [type]
      properties:
        type: {enum: [ack, word, call, update, result, count, end]}
        id: {type: [integer, string]}
        room: {type: string}
        run: {type: string}
        text: {type: string}
        parts: {type: array, items: {type: string}}
        content: {type: [string, array], items: {type: string}}
        call: {type: string}
        name: {type: string}
        input: {}
        in: {type: integer}
        out: {type: integer}
`

const (
	onRoute  = "route: 'POST /models/{model}:talk', stream: sse, "
	onSocket = "stream: jsonl, request_schema: Ask, event_schema: Frame, "
	ends     = "completed: {when: {type: end}}"
	words    = "output_delta: {when: {type: word}, fields: {text: text}}, "
)

func judgeRelay(t testing.TB, surface string) *mapgen.Result {
	t.Helper()
	return kit.Judge(t, kit.Files{"api.yaml": relay}, "allow_unproven: true\nsurfaces: {s: {"+surface+"}}")
}

// relayCodec loads a surface's map from its JSON, and checks that the map passes its own suite.
func relayCodec(t *testing.T, surface string) *eventmap.Codec {
	t.Helper()
	result := judgeRelay(t, surface)
	if !result.Findings.Holds() {
		t.Fatal(result.Findings.Err())
	}
	m, err := eventmap.Load(bytes.NewReader(doc.Indented(result.Map)))
	kit.Check(t, err)
	kit.Equal(t, m.Format, 2)
	codec, err := m.Codec("s")
	kit.Check(t, err)

	cases, err := suite.Build(result, result.Surfaces[0], kit.Contract(t))
	kit.Check(t, err)
	kit.Equal(t, cases.Unbuilt, nil)
	return codec
}

func spell(events []eventmap.Event) string {
	var words []string
	for _, event := range events {
		words = append(words, event.Type+strings.TrimSuffix(doc.Compact(event.Payload), "{}"))
	}
	return strings.Join(words, " ")
}

// decoded spells the events of some frames, or the code of their error.
func decoded(t *testing.T, run *eventmap.Run, frames string) string {
	t.Helper()
	list, fault := doc.Parse("frames.yaml", []byte("["+frames+"]"))
	if fault != nil {
		t.Fatal(fault)
	}
	events, err := run.DecodeFrames(list.Value())
	return spell(events) + string(eventmap.CodeOf(err))
}

func drain(decoder *eventmap.Decoder) string {
	var events []eventmap.Event
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return spell(events)
		}
		if err != nil {
			return spell(events) + string(eventmap.CodeOf(err))
		}
		events = append(events, event)
	}
}

func TestEventsThatDependOnOthers(t *testing.T) {
	const (
		calls = "tool_call: [{when: {type: call}, fields: {id: call, name: name, arguments: input}, merge: id}, " +
			"{when: {type: update}, fields: {id: call, arguments: input}, merge: id}], " +
			"tool_result: {when: {type: result}, fields: {id: call}}, "
		usage    = "usage: {when: {type: count}, fields: {input_tokens: in, output_tokens: out}, merge: true}, "
		fallback = "output_delta: [{when: {type: word}, fields: {text: text}}, " +
			"{when: {type: end}, fields: {text: parts.*}, unless: output_delta}], "
		byType = "output_delta: [{when: {content: {type: string}}, fields: {text: content}}, " +
			"{when: {content: {type: array}}, fields: {text: content.*}}], "
	)
	cases := []struct{ name, events, frames, want string }{
		{"once", "started: {when: {type: ack}, once: true}, ", "{type: ack}, {type: ack}, {type: end}, {type: ack}", "started completed"},
		{"unless, when the other came", fallback, "{type: word, text: a}, {type: end, parts: [a]}", `output_delta{"text":"a"} completed`},
		{
			"unless, when the other was empty", fallback, "{type: word, text: ''}, {type: end, parts: [a]}",
			`output_delta{"text":""} output_delta{"text":"a"} completed`,
		},
		{
			"two calls with one id", calls,
			"{type: call, call: a, name: f}, {type: result, call: a}, {type: call, call: a, name: g}, {type: end}",
			`tool_call{"id":"a","name":"f"} tool_result{"id":"a"} tool_call{"id":"a","name":"g"} completed`,
		},
		{"unless, for each element", fallback, "{type: end, parts: [a, b]}", `output_delta{"text":"a"} output_delta{"text":"b"} completed`},
		{
			"a call whose arguments come later", calls,
			"{type: call, call: a, name: f, input: {}}, {type: update, call: a, input: {x: 1}}, {type: update, call: a, input: {}}, " +
				"{type: result, call: a}, {type: update, call: a, input: {x: 2}}, {type: end}",
			`tool_call{"arguments":{"x":1},"id":"a","name":"f"} tool_result{"id":"a"} completed`,
		},
		{
			"calls that overlap, and one with no result", calls,
			"{type: call, call: a, name: f}, {type: call, call: b, name: g}, {type: result, call: b}, {type: update, call: a, input: 1}, {type: end}",
			`tool_call{"id":"b","name":"g"} tool_result{"id":"b"} tool_call{"arguments":1,"id":"a","name":"f"} completed`,
		},
		{"a part with no key", calls, "{type: call, name: f}, {type: call, name: g}, {type: end}", `tool_call{"name":"f"} tool_call{"name":"g"} completed`},
		{"usage in two frames", usage, "{type: count, in: 3, out: 1}, {type: count, out: 7}, {type: end}", `usage{"input_tokens":3,"output_tokens":7} completed`},
		{"usage around the end", usage, "{type: count, in: 3}, {type: end}, {type: count, out: 7}", `usage{"input_tokens":3,"output_tokens":7} completed`},
		{"usage that is never whole", usage, "{type: count, in: 3}, {type: end}", `usage{"input_tokens":3} completed`},
		{"a test of a type", byType, "{type: word, content: a}, {type: word, content: [b]}, {type: end}", `output_delta{"text":"a"} output_delta{"text":"b"} completed`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			codec := relayCodec(t, onSocket+"events: {"+c.events+ends+"}")
			kit.Equal(t, decoded(t, codec.NewRun(), c.frames), c.want)
		})
	}

	t.Run("a stream that is cut off still gives what it held", func(t *testing.T) {
		codec := relayCodec(t, onSocket+"events: {"+calls+ends+"}")
		kit.Equal(t, drain(codec.NewDecoder(strings.NewReader(`{"type":"call","call":"a"}`))), `tool_call{"id":"a"}STREAM_TRUNCATED`)
	})
	t.Run("End does not drop an event that Finish would give", func(t *testing.T) {
		run := relayCodec(t, onSocket+"events: {"+usage+ends+"}").NewRun()
		for _, frame := range []string{`{"type":"count","in":3}`, `{"type":"end"}`} {
			_, err := run.Push([]byte(frame))
			kit.Check(t, err)
		}
		_, err := run.End()
		kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
	})
	t.Run("an encoder refuses what a reader would skip or join", func(t *testing.T) {
		codec := relayCodec(t, onSocket+"events: {started: {when: {type: ack}, once: true}, "+calls+ends+"}")
		for eventType, payload := range map[string]map[string]any{"started": {}, "tool_call": {"id": "a"}} {
			encoder := codec.NewEncoder(io.Discard)
			kit.Check(t, encoder.Encode(eventmap.Event{RunID: "r", Type: eventType, Payload: payload}))
			err := encoder.Encode(eventmap.Event{RunID: "r", Sequence: 1, Type: eventType, Payload: payload})
			kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
		}
	})
}

func TestFollowingOneRun(t *testing.T) {
	const (
		byRoom  = "match: {id: id, room: room}, "
		byReply = "match: {id: id}, run_id: run, "
		mine    = `output_delta{"text":"mine"} completed`
	)
	cases := []struct{ name, match, frames, want, wantUnfollowed string }{
		{"alone", byRoom, "{type: word, room: a, text: mine}, {type: ack, id: 9, room: a}, {type: end, id: 7}", mine, mine},
		{"another room", byRoom, "{type: word, room: b, text: theirs}, {type: word, room: a, text: mine}, {type: end, id: 7}", mine, "FOREIGN_RUN_ID"},
		{"another's reply", byRoom, "{type: end, id: 3}, {type: word, room: a, text: mine}, {type: end, id: 7}", mine, "EVENT_AFTER_TERMINAL"},
		{
			"another's end, after my reply", byRoom, "{type: word, room: b, text: theirs}, {type: end, id: 7}, {type: end, room: b}",
			"completed", "FOREIGN_RUN_ID",
		},
		{"only another's reply", byRoom, `{type: end, id: "7"}`, "STREAM_TRUNCATED", "completed"},
		{"a frame that names no one", byRoom, "{type: word, text: news}, {type: end, id: 7}", "completed", `output_delta{"text":"news"} completed`},
		{"the next turn", byRoom, "{type: word, room: a, text: mine}, {type: end, id: 7}, {type: word, room: a, text: next}", mine, "EVENT_AFTER_TERMINAL"},
		{
			"an id that the server chooses", byReply,
			"{type: ack, id: 3, run: x}, {type: ack, id: 7, run: y}, {type: word, run: x, text: theirs}, {type: word, run: y, text: mine}, {type: end, run: y}",
			mine, "FOREIGN_RUN_ID",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			codec := relayCodec(t, onSocket+c.match+"events: {"+words+ends+"}")
			run, err := codec.Follow(&eventmap.Request{Body: map[string]any{"id": 7, "room": "a"}})
			kit.Check(t, err)
			kit.Equal(t, decoded(t, run, c.frames), c.want)
			kit.Equal(t, decoded(t, codec.NewRun(), c.frames), c.wantUnfollowed)
		})
	}

	_, err := relayCodec(t, onSocket+byRoom+"events: {"+ends+"}").Follow(&eventmap.Request{Body: map[string]any{"id": 7}})
	kit.Contains(t, err.Error(), "the request has no room")
}

func TestAnHTTPErrorIsAFailure(t *testing.T) {
	codec := relayCodec(t, onRoute+"events: {"+words+ends+"}, http_error: {fields: {detail: fault}}")
	cases := []struct {
		name   string
		status int
		body   string
		want   string
	}{
		{"its own body", 404, `{"fault": "no such model"}`, `failed{"code":404,"detail":"no such model"}`},
		{"a proxy's page", 502, "<h1>Down</h1>\n", `failed{"code":502,"detail":"<h1>Down</h1>"}`},
		{"no body", 503, "", `failed{"code":503,"detail":"Service Unavailable"}`},
		{"a body that looks like success", 500, "data: {\"type\":\"end\"}\n\n", `failed{"code":500,"detail":"data: {\"type\":\"end\"}"}`},
		{"no status", eventmap.UnknownStatus, "{\n  \"fault\": \"no\"\n}\n", `failed{"detail":"no"}`},
		{"no status, and no error", eventmap.UnknownStatus, `{"other": 1}`, "STREAM_TRUNCATED"},
		{"a stream", 200, "data: {\"type\":\"end\"}\n\n", "completed"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			response := &http.Response{StatusCode: c.status, Body: io.NopCloser(strings.NewReader(c.body))}
			kit.Equal(t, drain(codec.DecodeResponse(response)), c.want)
		})
	}
}

func TestTheNameOnTheEventLine(t *testing.T) {
	const stream = "event: word\ndata: {\"text\":\"a\"}\n\nevent: done\ndata: [DONE]\n\n"
	const events = "sse: {envelope: true}, events: {output_delta: {when: {event: word}, fields: {text: data.text}}, " +
		"completed: {when: {event: done}, set: {data: '[DONE]'}}}"
	codec := relayCodec(t, "stream: sse, event_schema: Named, "+events)
	kit.Equal(t, drain(codec.NewDecoder(strings.NewReader(stream))), `output_delta{"text":"a"} completed`)

	var written strings.Builder
	encoder := codec.NewEncoder(&written)
	kit.Check(t, encoder.Encode(eventmap.Event{RunID: "r", Type: "output_delta", Payload: map[string]any{"text": "a"}}))
	kit.Check(t, encoder.Encode(eventmap.Event{RunID: "r", Sequence: 1, Type: "completed"}))
	kit.Equal(t, written.String(), stream)

	// A root that is the data alone names no event, so each name needs a witness.
	bare := onRoute + "sse: {envelope: true}, events: {completed: {when: {event: done}, fields: {finish_reason: data.text}}}"
	kit.Equal(t, kit.Rules(judgeRelay(t, bare).Findings), "event-absent event")
	vouched := relayCodec(t, bare+", exceptions: [{wire: event, value: done, why: w}]")
	kit.Equal(t, drain(vouched.NewDecoder(strings.NewReader("event: done\ndata: {\"text\":\"x\"}\n\n"))), `completed{"finish_reason":"x"}`)
}

func TestPlainTextOnTheDataLine(t *testing.T) {
	codec := relayCodec(t, "stream: sse, event_schema: Named, sse: {envelope: true}, events: "+
		"{output_delta: {when: {event: piece}, fields: {text: data}}, completed: {when: {event: done}, set: {data: '[DONE]'}}}")
	for text, data := range map[string]string{" a ": " a ", "42": "42", `"q"`: `"q"`, "[1]": "[1]", "\n": "\ndata: "} {
		stream := "event: piece\ndata: " + data + "\n\n"
		event, err := codec.NewDecoder(strings.NewReader(stream)).Next()
		kit.Check(t, err)
		kit.Equal(t, event.Payload["text"], any(text))

		var written strings.Builder
		kit.Check(t, codec.NewEncoder(&written).Encode(event))
		kit.Equal(t, written.String(), stream)
	}
}

func TestAFieldInThePath(t *testing.T) {
	codec := relayCodec(t, onRoute+"request: {fields: {model_ref: 'path:model', context_ref: {wire: room, omit: lobby}}}")
	canonical := map[string]any{"model_ref": "a/b c", "context_ref": "lobby"}
	request, err := codec.EncodeRequest(canonical)
	kit.Check(t, err)
	kit.Equal(t, doc.Compact(request), `{"method":"POST","path":"/models/a%2Fb%20c:talk","body":{}}`)

	back, err := codec.DecodeRequest(request)
	kit.Check(t, err)
	kit.Equal(t, back, map[string]any{"model_ref": "a/b c"})

	_, err = codec.EncodeRequest(map[string]any{"model_ref": ".."})
	kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
	_, err = codec.EncodeRequest(map[string]any{})
	kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
}

func TestFalseClaimsInTheNewKeysFail(t *testing.T) {
	cases := map[string]string{
		onSocket + "match: {talk: room}":                                "field-absent talk",
		onSocket + "match: {room: talk}":                                "field-absent talk",
		onSocket + "match: {room: count}":                               "type-mismatch room",
		onSocket + "events: {completed: {when: {in: {type: string}}}}":  "event-absent in",
		onRoute + "http_error: {fields: {detail: message}}":             "field-absent message",
		onSocket + "http_error: {fields: {detail: fault}}":              "field-absent fault",
		onRoute + "request: {fields: {generation.top_p: 'path:model'}}": "type-mismatch path:model",
	}
	for surface, want := range cases {
		kit.Equal(t, kit.Rules(judgeRelay(t, surface).Findings), want)
	}
}

func TestSlipsInTheNewKeysAreExplained(t *testing.T) {
	cases := map[string]string{
		onSocket + "match: {id: id}, request: {fields: {input: prompt}}":                  "which no field of the request carries",
		onSocket + "events: {started: {when: {type: ack}, unless: started}}":              "write once: true",
		onSocket + "events: {started: {when: {type: ack}, unless: begun}}":                `has no event "begun"`,
		onSocket + "events: {tool_call: {fields: {name: name}, merge: id}}":               "which the binding does not have",
		onSocket + "events: {completed: {when: {type: end}, merge: true}}":                "add up already",
		onSocket + "events: {completed: {when: {input: {type: call}}}}":                   "write input.type",
		onRoute + "request: {fields: {model_ref: 'path:name'}}":                           `has no parameter "name"`,
		onRoute + "http_error: {event: started, fields: {model_ref: fault}}":              "must end the run",
		onRoute + "captures: [../elsewhere/**]":                                           "leads outside the project",
		onRoute + "exceptions: [{borrowed: other, why: w, witness: {file: a, quote: b}}]": "only a capture",
	}
	for surface, want := range cases {
		_, err := adapter.Parse("up", "up.yaml", []byte("surfaces: {s: {"+surface+"}}"), kit.Contract(t))
		faults := finding.Of(err, finding.InputInvalid)
		if len(faults) != 1 {
			t.Fatalf("%s: want one fault, got %v", surface, err)
		}
		kit.Contains(t, kit.Words(faults[0]), want)
	}
}

func TestOnlyAMapThatAsksGetsTheNewKeysOfTheContract(t *testing.T) {
	plain := judgeRelay(t, onSocket+"events: {"+words+"tool_result: {fields: {id: call}}}").Map
	kit.Equal(t, plain.Format, 1)
	kit.Lacks(t, doc.Compact(plain), "replace", "is_error")

	asking := judgeRelay(t, onSocket+"events: {tool_result: {when: {type: [result, end]}, "+
		"fields: {is_error: {wire: type, values: {result: false, end: true}}}}}").Map
	kit.Equal(t, asking.Format, 2)
	kit.Equal(t, asking.Canonical.Events["tool_result"]["is_error"], "boolean")
	kit.Equal(t, asking.Canonical.Opening, []string{"started"})
	kit.Lacks(t, doc.Compact(asking), "replace")
}
