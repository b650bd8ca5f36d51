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

func faultsOf(s *eventmap.Surface, frames []any) (faults []string) {
	order := s.NewOrder()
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
			kit.Equal(t, faultsOf(server.Surface(), frames), nil)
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

func TestARefusedEventLeavesTheSpansAsTheyWere(t *testing.T) {
	text := `output_delta {"text":"a"}`
	piece := `tool_call_delta {"index":0,"id":"a","name":"f","arguments":"[1]"}`
	for _, c := range []struct{ name, before, refused, says string }{
		{"a second start", text, started, "the span response is open already"},
		{"a piece of no call", text, `tool_call_delta {"index":0,"arguments":"x"}`, "requires item.call_id"},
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
	kit.Contains(t, fmt.Sprint(err), "upstream requires response.model", "no event so far has given it")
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
		{"a lost piece", drop(3), "text text, text text"},
		{"another id", edit(3, 3, "message_r_1", "other"), "message renamed"},
		{"a count from 1", edit(1, 7, `"output_index":0`, `"output_index":1`), "message misnumbered"},
		{"an end with no output", edit(8, 8, `"output":`, `"other":`), "response unrepeated"},
		{"an end with another text", edit(8, 8, `"ab"`, `"a"`), "response unrepeated"},
		{"a failure in the middle", func(f []any) []any { return append(f[:4], parse(t, `{"type":"error"}`)) }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := responsesServer(t)
			frames := c.change(encoded(t, server, started, `output_delta {"text":"a"}`, `output_delta {"text":"b"}`, completed))
			kit.Equal(t, strings.Join(faultsOf(server.Surface(), frames), ", "), c.want)
		})
	}
}

func TestEachElementOfAnArrayIsInItsOwnSpan(t *testing.T) {
	chunk := func(delta string) any { return parse(t, `{"choices":[{"index":0,"delta":`+delta+`}]}`) }
	role := chunk(`{"role":"assistant"}`)
	first := chunk(`{"tool_calls":[{"index":0,"function":{"name":"f"}}]}`)
	both := chunk(`{"tool_calls":[{"index":0,"function":{"arguments":"1"}},{"index":1,"function":{"arguments":"2"}}]}`)

	surface := codec(t, "openclaw/chat").Surface()
	kit.Equal(t, faultsOf(surface, []any{role, first, role, both}), []string{"call unopened"})
	kit.Equal(t, faultsOf(surface, []any{first}), []string{"choice unopened"})
}

func TestTheMessagesOfSubagentsMayInterleave(t *testing.T) {
	event := func(parent, name string) any {
		return parse(t, `{"type":"stream_event","parent_tool_use_id":`+parent+`,"event":{"type":"`+name+`","index":0}}`)
	}
	retry := parse(t, `{"type":"system","subtype":"api_retry"}`)
	kit.Equal(t, faultsOf(codec(t, "claude-code/cli").Surface(), []any{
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

			order := s.NewOrder()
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
