package eventmap_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func responsesServer(t testing.TB) *eventmap.Codec {
	c, err := load(t, kit.Repository("examples", "responses-server", "generated", "openai.map.json")).Codec("responses")
	kit.Check(t, err)
	return c
}

// run makes events of lines such as `output_delta {"text":"Hi"}`.
func run(t testing.TB, lines ...string) (events []eventmap.Event) {
	for i, line := range lines {
		eventType, payload, _ := strings.Cut(line, " ")
		object, _ := parse(t, payload).(map[string]any)
		events = append(events, eventmap.Event{RunID: "r", Sequence: int64(i), Type: eventType, Payload: object})
	}
	return events
}

const (
	started   = `started {"model_ref":"m"}`
	completed = `completed {}`
)

func encoded(t testing.TB, c *eventmap.Codec, lines ...string) []any {
	frames, err := c.EncodeEvents(run(t, lines...))
	kit.Check(t, err)
	return frames
}

// sketch names each frame by its type, its indexes and its text.
func sketch(frames []any) (names []string) {
	for _, frame := range frames {
		object := frame.(map[string]any)
		name := strings.TrimPrefix(object["type"].(string), "response.")
		for _, key := range []string{"output_index", "content_index", "delta", "text", "arguments"} {
			if object[key] != nil {
				name += fmt.Sprint(" ", object[key])
			}
		}
		names = append(names, name)
	}
	return names
}

func faultsOf(c *eventmap.Codec, frames []any) (faults []string) {
	order := c.NewOrder()
	add := func(found []eventmap.OrderFault) {
		for _, fault := range found {
			faults = append(faults, fault.Span.Name+" "+fault.Kind)
		}
	}
	for _, frame := range frames {
		add(order.Push(frame))
	}
	add(order.End())
	return faults
}

func TestWhatAnEncoderWritesForSpans(t *testing.T) {
	for _, c := range []struct {
		name   string
		events []string
		want   []string // between the first frame and the last
		output string   // the texts of the last frame's output
	}{
		{
			name:   "pieces of text share a part",
			events: []string{`output_delta {"text":"a"}`, `output_delta {"text":"b"}`, completed},
			want: []string{
				"output_item.added 0", "content_part.added 0 0", "output_text.delta 0 0 a", "output_text.delta 0 0 b",
				"output_text.done 0 0 ab", "content_part.done 0 0", "output_item.done 0",
			},
			output: `["ab"]`,
		},
		{
			name: "two calls take turns, and are numbered anew",
			events: []string{
				`tool_call_delta {"index":7,"id":"a","name":"f"}`, `tool_call_delta {"index":3,"id":"b","name":"g","arguments":"["}`,
				`tool_call_delta {"index":7,"arguments":"{}"}`, `tool_call_delta {"index":3,"arguments":"]"}`, completed,
			},
			want: []string{
				"output_item.added 0", "output_item.added 1",
				"function_call_arguments.delta 0 {}", "function_call_arguments.delta 1 ]",
				"function_call_arguments.done 0 {}", "output_item.done 0", "function_call_arguments.done 1 []", "output_item.done 1",
			},
			output: `["{}","[]"]`,
		},
		{
			name: "a whole call closes its own pieces, in their spelling",
			events: []string{
				`tool_call_delta {"index":0,"id":"a","name":"f","arguments":"{ }"}`,
				`tool_call {"id":"b","name":"g","arguments":1}`, `tool_call {"id":"a","name":"f","arguments":{}}`, completed,
			},
			want: []string{
				"output_item.added 0", "output_item.added 1", "function_call_arguments.done 1 1", "output_item.done 1",
				"function_call_arguments.done 0 { }", "output_item.done 0",
			},
			output: `["{ }","1"]`,
		},
		{
			name: "a run that is cut short closes its text, and not half a call",
			events: []string{
				`tool_call_delta {"index":0,"id":"a","name":"f","arguments":"{"}`, `output_delta {"text":"a"}`,
				`completed {"finish_reason":"length"}`,
			},
			want: []string{
				"output_item.added 0", "output_item.added 1", "content_part.added 1 0", "output_text.delta 1 0 a",
				"output_text.done 1 0 a", "content_part.done 1 0", "output_item.done 1",
			},
			output: `["a"]`,
		},
		{
			name:   "a failure closes nothing",
			events: []string{`tool_call_delta {"index":0,"id":"a","name":"f"}`, `failed {"code":"server_error","detail":"d"}`},
			want:   []string{"output_item.added 0"},
			output: `null`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := responsesServer(t)
			frames := encoded(t, server, append([]string{started}, c.events...)...)
			last := frames[len(frames)-1]

			kit.Equal(t, sketch(frames[1:len(frames)-1]), c.want)
			kit.Equal(t, faultsOf(server, frames), nil)
			texts := slices.Concat(
				eventmap.FieldPath("response.output.*.content.*.text").Values(last),
				eventmap.FieldPath("response.output.*.arguments").Values(last))
			kit.Equal(t, doc.Compact(texts), c.output)
			kit.Equal(t, eventmap.FieldPath("response.model").Values(last), []any{"m"})
		})
	}
}

func TestUsageRidesInTheLastFrameWithItsTotal(t *testing.T) {
	frames := encoded(t, responsesServer(t), started, `usage {"input_tokens":2,"output_tokens":3}`, `output_delta {"text":"a"}`, completed)
	kit.Contains(t, doc.Compact(frames[len(frames)-1]), `"total_tokens":5`, fmt.Sprintf(`"sequence_number":%d`, len(frames)-1))
}

func TestAFailureGetsOutThoughItsFrameHasNoRoomForUsage(t *testing.T) {
	frames := encoded(t, responsesServer(t), started, `usage {"input_tokens":2,"output_tokens":3}`, `failed {"code":"odd","detail":"d"}`)
	kit.Equal(t, sketch(frames), []string{"created", "error"})
}

func TestTheCallsInTheLastFrameAreThoseThatCame(t *testing.T) {
	server := responsesServer(t)
	frames := encoded(t, server, started,
		`tool_call {"id":"a","name":"f","arguments":1}`, `tool_call {"id":"b","name":"f","arguments":1}`, completed)
	slices.Reverse(eventmap.FieldPath("response.output").Values(frames[len(frames)-1])[0].([]any))
	frames[1] = parse(t, kit.Replace(t, doc.Compact(frames[1]), `"call_id":"a"`, `"call_id":"z"`))
	kit.Equal(t, faultsOf(server, frames), []string{"call changed", "response unrepeated"})
}

// oneEnd has one kind of frame for both ends of a run, and a span that nothing closes.
func oneEnd(t *testing.T) *eventmap.Codec {
	const spec = `$defs: {Frame: {properties: {
  type: {enum: [begin, start, piece, stop, end]}, ok: {type: boolean}, n: {type: integer}, role: {const: a}, text: {}}}}`
	server, err := kit.Judge(t, kit.Files{"s.yaml": spec}, `
role: server
allow_unproven: true
surfaces:
  s:
    event_schema: Frame
    events:
      output_delta: {when: {type: piece}, fields: {text: text}}
      reasoning_delta: {when: {role: a}, fields: {text: text}}
      failed: {when: {type: end, ok: false}}
      completed: {when: {type: end, ok: true}}
    spans:
      reply: {open: {when: {type: begin}}, close: {when: {type: end}}}
      block: {in: reply, open: {when: {type: start}}, inside: {when: {type: piece}}, close: {when: {type: stop}}}
      voice: {in: reply, key: n, open: {when: {role: a}}, inside: {when: {role: a, text: {present: true}}}}
`).Codec("s")
	kit.Check(t, err)
	return server
}

func TestAClosingFrameThatIsAFailureClosesNothing(t *testing.T) {
	frames := encoded(t, oneEnd(t), `output_delta {"text":"a"}`, `failed {}`)
	kit.Equal(t, sketch(frames), []string{"begin", "start", "piece a", "end"})
	kit.Equal(t, faultsOf(oneEnd(t), frames), nil)

	frames[3] = parse(t, `{"type":"end","ok":true}`)
	kit.Equal(t, faultsOf(oneEnd(t), frames), []string{"block unclosed"})
}

func TestARepeatedOpeningFrameStaysInItsSpan(t *testing.T) {
	frames := encoded(t, oneEnd(t), `reasoning_delta {"text":"a"}`, `reasoning_delta {"text":"b"}`, completed)
	kit.Equal(t, doc.Compact(eventmap.FieldPath("*.n").Values(frames)), "[0,0]")
}

func TestARefusedEventLeavesTheSpansAsTheyWere(t *testing.T) {
	text := `output_delta {"text":"a"}`
	piece := `tool_call_delta {"index":0,"id":"a","name":"f","arguments":"[1]"}`
	for _, c := range []struct{ name, before, refused, says string }{
		{"a second start", text, started, "the span response is open already"},
		{"a piece of no call", text, `tool_call_delta {"index":0,"arguments":"x"}`, "requires it as item.call_id"},
		{"other arguments than the pieces", piece, `tool_call {"id":"a","name":"f","arguments":[2]}`, "not what the pieces"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var with, without bytes.Buffer
			server := responsesServer(t)
			tried := server.NewEncoder(&with)
			plain := server.NewEncoder(&without)
			for i, event := range run(t, started, c.before, text, completed) {
				if i == 2 {
					refused := run(t, c.refused)[0]
					refused.Sequence = event.Sequence
					kit.Contains(t, fmt.Sprint(tried.Encode(refused)), c.says)
				}
				kit.Check(t, tried.Encode(event))
				kit.Check(t, plain.Encode(event))
			}
			kit.Equal(t, with.String(), without.String())
		})
	}

	_, err := responsesServer(t).EncodeEvents(run(t, text, completed))
	kit.Contains(t, fmt.Sprint(err), "upstream requires response.model", "no event so far in its spans has given it")
}

func TestHowAStreamCanBreakItsSpans(t *testing.T) {
	// The frames are: 0 created, 1 item added, 2 part added, 3 and 4 deltas, 5 text done, 6 part done, 7 item done, 8 completed.
	drop := func(i int) func([]any) []any { return func(f []any) []any { return slices.Delete(f, i, i+1) } }
	twice := func(i int) func([]any) []any { return func(f []any) []any { return slices.Insert(f, i, f[i]) } }
	swap := func(i int) func([]any) []any {
		return func(f []any) []any {
			f[i], f[i+1] = f[i+1], f[i]
			return f
		}
	}
	edit := func(from, to int, old, replacement string) func([]any) []any {
		return func(f []any) []any {
			for i := from; i <= to; i++ {
				f[i] = parse(t, kit.Replace(t, doc.Compact(f[i]), old, replacement))
			}
			return f
		}
	}

	for _, c := range []struct {
		name   string
		change func([]any) []any
		want   string
	}{
		{"nothing", slices.Clone[[]any], ""},
		{"a closing frame that need not come", drop(5), ""},
		{"no start", drop(0), "response unopened"},
		{"a late start", swap(0), "response unopened"},
		{"an item that never opens", drop(1), "message unopened"},
		{"a part that never opens", drop(2), "text unopened"},
		{"a part that never closes", drop(6), "text unclosed"},
		{"an item that never closes", drop(7), "message unclosed"},
		{"no end", drop(8), "response unclosed"},
		{"a part that opens twice", twice(2), "text reopened"},
		{"an item that closes twice", twice(7), "message unopened"},
		{"a piece after the whole text", swap(4), "text text, text late, text text"},
		{"a closing frame twice", twice(5), "text late"},
		{"an end with an item too many", edit(8, 8, `}],"parallel`, `},{}],"parallel`), "response unrepeated"},
		{"an item that starts with its content", edit(1, 1, `"content":[]`, `"content":[{}]`), "message prefilled"},
		{"an end with another id", edit(8, 8, "message_r_1", "other"), "response unrepeated"},
		{"a lost piece", drop(3), "text text, text text"},
		{"another id", edit(3, 3, "message_r_1", "other"), "message changed"},
		{"a count from 1", edit(1, 7, `"output_index":0`, `"output_index":1`), "message misnumbered"},
		{"an end with no output", edit(8, 8, `"output":`, `"other":`), "response unrepeated"},
		{"an end with another text", edit(8, 8, `"ab"`, `"a"`), "response unrepeated"},
		{"a failure in the middle", func(f []any) []any { return append(f[:4], parse(t, `{"type":"error"}`)) }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := responsesServer(t)
			frames := c.change(encoded(t, server, started, `output_delta {"text":"a"}`, `output_delta {"text":"b"}`, completed))
			kit.Equal(t, strings.Join(faultsOf(server, frames), ", "), c.want)
		})
	}
}

func TestEachElementOfAnArrayIsInItsOwnSpan(t *testing.T) {
	chunk := func(delta string) any { return parse(t, `{"choices":[{"index":0,"delta":`+delta+`}]}`) }
	role := chunk(`{"role":"assistant"}`)
	first := chunk(`{"tool_calls":[{"index":0,"function":{"name":"f"}}]}`)
	both := chunk(`{"tool_calls":[{"index":0,"function":{"arguments":"1"}},{"index":1,"function":{"arguments":"2"}}]}`)

	chat := codec(t, "openclaw/chat")
	kit.Equal(t, faultsOf(chat, []any{role, first, role, both}), []string{"call unopened"})
	kit.Equal(t, faultsOf(chat, []any{first}), []string{"choice unopened"})
}

func TestTheMessagesOfSubagentsMayInterleave(t *testing.T) {
	event := func(parent, name string) any {
		return parse(t, `{"type":"stream_event","parent_tool_use_id":`+parent+`,"event":{"type":"`+name+`","index":0}}`)
	}
	retry := parse(t, `{"type":"system","subtype":"api_retry"}`)
	kit.Equal(t, faultsOf(codec(t, "claude-code/cli"), []any{
		event("null", "message_start"), event("null", "content_block_start"), retry,
		event("null", "message_start"), event(`"t"`, "message_start"), event(`"t"`, "content_block_start"),
		event("null", "content_block_delta"), event(`"t"`, "content_block_stop"),
		event("null", "message_stop"), event(`"t"`, "message_stop"),
	}), []string{"block unopened"})
}

func TestWhateverIsEncodedKeepsItsSpansAndItsText(t *testing.T) {
	textOf := func(events []eventmap.Event) (text string) {
		for _, event := range events {
			if piece, has := event.Payload["text"]; has {
				text += fmt.Sprintln(event.Type, piece)
			}
		}
		return text
	}

	eachSurface(t, func(t *testing.T, m *eventmap.Map, s *eventmap.Surface, c *eventmap.Codec) {
		g := generator{random: rand.New(rand.NewPCG(7, 8)), contract: m.Canonical, surface: s}
		for i := 0; i < runsPerSurface && s.Spans != nil && !t.Failed(); i++ {
			var wire bytes.Buffer
			sent := g.encodeRun(t, c.NewEncoder(&wire))

			order := c.NewOrder()
			reader := s.NewFrameReader(bytes.NewReader(wire.Bytes()))
			for frame, err := reader.Next(); err == nil; frame, err = reader.Next() {
				kit.Equal(t, order.Push(parse(t, string(frame.Data))), nil)
			}
			if c.Succeeds(sent[len(sent)-1].Type) {
				kit.Equal(t, order.End(), nil)
			}
			received, err := decodeAll(c, &wire)
			kit.Check(t, err)
			kit.Equal(t, textOf(received), textOf(sent))
		}
	})
}

func TestAMapWithBrokenSpansIsRefused(t *testing.T) {
	text := kit.Read(t, kit.Repository("examples", "responses-server", "generated", "openai.map.json"))
	for old, replacement := range map[string]string{
		`"in": "message"`:   `"in": "text"`,
		`"name": "summary"`: `"name": "response"`,
		`"spans": [`:        `"spans": [null,`,
		`"from": ["part"]`:  `"from": []`,
	} {
		_, err := eventmap.Load(strings.NewReader(kit.Replace(t, text, old, replacement)))
		kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
	}
}

// Here blocks of two kinds have one closing frame, and the frame that ends the run is not the last.
func TestSpansThatShareAFrameAndCloseAfterTheEnd(t *testing.T) {
	const spec = `$defs: {Frame: {oneOf: [
  {properties: {type: {enum: [begin, end]}}},
  {properties: {type: {const: start}, i: {type: integer}, kind: {enum: [say, think]}}},
  {properties: {type: {enum: [say, think]}, i: {type: integer}, text: {type: string}}},
  {properties: {type: {const: stop}, i: {type: integer}}},
  {required: [tokens], properties: {type: {const: why}, tokens: {type: integer}}}]}}`
	result := kit.Judge(t, kit.Files{"s.yaml": spec}, `
role: server
allow_unproven: true
surfaces:
  s:
    event_schema: Frame
    events:
      reasoning_delta: {when: {type: think}, fields: {text: text}}
      output_delta: {when: {type: say}, fields: {text: text}}
      usage: {when: {type: why}, fields: {output_tokens: tokens}}
      completed: {when: {type: why}, set: {tokens: 0}}
    spans:
      reply: {open: {when: {type: begin}}, close: [{when: {type: why}}, {when: {type: end}}]}
      think: {<<: &block {in: reply, key: i, close: {when: {type: stop}}}, open: {when: {type: start, kind: think}}, inside: {when: {type: think}}}
      say: {<<: *block, open: {when: {type: start, kind: say}}, inside: {when: {type: say}}}
`)
	kit.Equal(t, result.Findings.Holds(), true)
	server, err := result.Codec("s")
	kit.Check(t, err)

	frames := encoded(t, server, `reasoning_delta {"text":"a"}`, `output_delta {"text":"b"}`, `usage {"output_tokens":7}`, completed)
	kit.Equal(t, sketch(frames), []string{"begin", "start", "think a", "stop", "start", "say b", "stop", "why", "end"})
	kit.Equal(t, doc.Compact(eventmap.FieldPath("*.i").Values(frames)), "[0,0,0,1,1,1]")
	kit.Contains(t, doc.Compact(frames), `"tokens":7`)
	kit.Contains(t, doc.Compact(encoded(t, server, completed)), `"tokens":0`)

	kit.Equal(t, faultsOf(server, frames), nil)
	kit.Equal(t, faultsOf(server, slices.Insert(frames, 7, frames[6])), []string{"think unopened"})
}

// FuzzOrder requires that no stream makes the check of its order panic.
func FuzzOrder(f *testing.F) {
	server := responsesServer(f)
	f.Add(doc.Compact(encoded(f, server, started, `reasoning_delta {"text":"a"}`, `tool_call {"id":"a","name":"f","arguments":1}`, completed)))
	f.Add(`[{"choices":[{"index":0,"delta":{"role":"assistant","tool_calls":[{"index":9e9,"function":{"name":"f"}},3]}}]}]`)
	codecs := []*eventmap.Codec{server, codec(f, "openclaw/chat"), codec(f, "claude-code/cli")}
	f.Fuzz(func(_ *testing.T, text string) {
		value, _ := eventmap.ParseJSON([]byte(text))
		frames, _ := value.([]any)
		for _, c := range codecs {
			faultsOf(c, frames)
		}
	})
}

func TestAnEventCannotChangeAKeptValue(t *testing.T) {
	m := load(t, kit.Repository("generated", "openclaw.map.json"))
	chat := m.Surfaces["chat"]
	chat.Spans[1].Keep = [][]eventmap.Path{{{{Key: "choices"}, {}, {Key: "delta"}, {Key: "tool_calls"}, {Key: "*"}, {Key: "id"}}}}
	c, err := m.Codec("chat")
	kit.Check(t, err)

	_, err = c.EncodeEvents(run(t, `tool_call_delta {"index":0,"id":"a","name":"f"}`, `tool_call_delta {"index":0,"id":"b","name":"f"}`))
	kit.Contains(t, fmt.Sprint(err), "another id or kept value than the span call")
}

func TestSpansThatAreLeftOpenAreReportedInOneOrder(t *testing.T) {
	frameWith := func(name string) *eventmap.Binding {
		test := eventmap.Condition{Path: eventmap.Keys("type"), Match: eventmap.Match{Is: []any{name}}}
		return &eventmap.Binding{When: []eventmap.Condition{test}}
	}
	surface := &eventmap.Surface{Spans: []*eventmap.Span{
		{Name: "choice", Key: eventmap.Keys("i"), Optional: true, Open: frameWith("choice")},
		{Name: "text", In: "choice", Open: frameWith("text"), Close: []*eventmap.Binding{frameWith("said")}},
		{Name: "call", In: "choice", Open: frameWith("call"), Close: []*eventmap.Binding{frameWith("called")}},
	}}

	// Go walks a map in another order each time.
	for i := 0; i < 100 && !t.Failed(); i++ {
		order := surface.NewOrder(nil)
		order.Push(parse(t, `{"type":"call","i":0}`))
		order.Push(parse(t, `{"type":"text","i":1}`))
		faults := order.End()
		kit.Equal(t, []string{faults[0].Span.Name, faults[1].Span.Name}, []string{"call", "text"})
	}
}
