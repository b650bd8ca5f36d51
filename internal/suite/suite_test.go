package suite_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

// outline lists the cases that are not skipped, each with the error that it wants, if any.
func outline(cases []suite.Case) []string {
	var lines []string
	for _, c := range cases {
		switch {
		case c.Skip != "":
		case c.Error != "":
			lines = append(lines, c.Name+": "+string(c.Error))
		default:
			lines = append(lines, c.Name)
		}
	}
	return lines
}

func TestTheCasesOfAClient(t *testing.T) {
	f := build(t, spec, client)

	kit.Equal(t, f.Unbuilt, nil)
	kit.Equal(t, outline(f.Cases), []string{
		"request with only what upstream requires",
		"request with input",
		"request with context_ref",
		"request with reasoning",
		"request with generation.max_output_tokens",
		"request with generation.options, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with generation.stream, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with generation.temperature, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with generation.top_p, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with idempotency_key, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with output_schema, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request with tools, which the surface cannot carry: CAPABILITY_MISMATCH",
		"request that is null: INVALID_REQUEST",
		"request that is a list: INVALID_REQUEST",
		"request that lacks what upstream requires: INVALID_REQUEST",
		"event output_delta",
		"event tool_call",
		"event usage",
		"event completed",
		"event failed",
		"event failed, binding 2",
		"a large integer keeps its digits",
		"several events in one frame",
		"usage after the terminal frame comes before the terminal event",
		"events that are null: INVALID_REQUEST",
		"events that are not a list: INVALID_REQUEST",
		"events that are not objects: INVALID_REQUEST",
		"no events at all: STREAM_TRUNCATED",
		"no terminal event: STREAM_TRUNCATED",
		"an event after the terminal one: EVENT_AFTER_TERMINAL",
		"a sequence gap: SEQUENCE_GAP",
		"a foreign run id: FOREIGN_RUN_ID",
		"a whole run keeps its order",
		"a frame with an unknown key is read all the same",
		"event output_delta without text",
		"event tool_call without calls.*.name",
		"event completed with reason cut",
		"event completed without reason",
		"cancel",
		"cancel answered for another run: FOREIGN_RUN_ID",
	})
}

func TestTheCasesOfAServer(t *testing.T) {
	f := build(t, spec, server)

	kit.Equal(t, f.Unbuilt, nil)
	kit.Equal(t, outline(f.Cases), []string{
		"request with only what upstream requires",
		"request with input",
		"request with credentials",
		"request with a field that nothing carries: CAPABILITY_MISMATCH",
		"request that is null: INVALID_REQUEST",
		"request that is a list: INVALID_REQUEST",
		"request that lacks what upstream requires: INVALID_REQUEST",
		"event started, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event reasoning_delta, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event output_delta",
		"event tool_call_delta, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event tool_call, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event tool_result, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event usage",
		"event completed",
		"event cancelled, which the surface cannot carry: CAPABILITY_MISMATCH",
		"event failed, which the surface cannot carry: CAPABILITY_MISMATCH",
		"a large integer keeps its digits",
		"events that are null: INVALID_REQUEST",
		"events that are not a list: INVALID_REQUEST",
		"events that are not objects: INVALID_REQUEST",
		"no events at all: STREAM_TRUNCATED",
		"no terminal event: STREAM_TRUNCATED",
		"an event after the terminal one: EVENT_AFTER_TERMINAL",
		"a sequence gap: SEQUENCE_GAP",
		"a foreign run id: FOREIGN_RUN_ID",
		"a whole run keeps its order",
		"an event that the contract lacks: INVALID_REQUEST",
		"event completed with reason cut",
		"event completed without reason",
	})
}

func TestWhatACaseAsks(t *testing.T) {
	for _, c := range []struct{ name, caseName, op, input string }{
		{
			name:     "the least request",
			caseName: "request with only what upstream requires",
			op:       suite.EncodeRequest,
			input:    `{"model_ref": "sample model_ref é"}`,
		},
		{
			name:     "a field brings what its optional parent requires",
			caseName: "request with reasoning",
			op:       suite.EncodeRequest,
			input: `{"model_ref": "sample model_ref é", "reasoning": "sample reasoning é",
				"context_ref": "sample context_ref é"}`,
		},
		{
			name:     "a terminal frame is a run by itself",
			caseName: "event completed",
			op:       suite.DecodeEvents,
			input:    `[{"run": "run_sample", "n": 0, "at": "2026-01-02", "done": true, "reason": "finished"}]`,
		},
		{
			name:     "another frame has two elements and a false flag, and the terminal one follows",
			caseName: "event tool_call",
			op:       suite.DecodeEvents,
			input: `[
				{"run": "run_sample", "n": 0, "at": "2026-01-02", "done": false,
					"calls": [{"name": "sample name é"}, {"name": "sample name é"}]},
				{"run": "run_sample", "n": 1, "at": "2026-01-02", "done": true, "reason": "finished"}]`,
		},
		{
			name:     "a reply to a cancel",
			caseName: "cancel answered for another run",
			op:       suite.CheckCancel,
			input:    `{"run_id": "run_sample", "reply": {"run": "run_other"}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := build(t, spec, client).find(t, c.caseName)
			kit.Equal(t, got.Op, c.op)
			kit.Equal(t, asJSON(t, got.Input), kit.ParseJSON(t, c.input))
		})
	}
}

func TestSampleFramesAndBodiesAreValidUpstream(t *testing.T) {
	f := build(t, spec, client)
	frames := shape.Judge{}
	requests := shape.Judge{Request: true}

	for _, c := range f.Cases {
		if c.Output == nil || c.Op == suite.CheckCancel || strings.Contains(c.Name, "unknown") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			if request, ok := c.Output.(*eventmap.Request); ok {
				kit.Equal(t, requests.Validate(f.surface.Request.Shape, request.Body), nil)
				return
			}
			for _, frame := range c.Input.([]any) {
				kit.Equal(t, frames.Validate(f.surface.Frames.Shape, frame), nil)
			}
		})
	}
}

func TestSampleEventsHaveTheSampleIDEvenIfTheWireHasNone(t *testing.T) {
	f := build(t, spec, strings.Replace(client, "    run_id: run\n", "", 1))

	events := f.find(t, "event completed").Output.([]eventmap.Event)
	kit.Equal(t, events[0].RunID, "run_sample")
}

func TestACaseIsSkippedForWhatTheMapLacks(t *testing.T) {
	const (
		unbound      = "surfaces: {say: {route: POST /say}}"
		onlyTerminal = "surfaces: {say: {route: POST /say, events: {completed: {when: {done: true}}}}}"
	)
	without := func(line string) string { return strings.Replace(client, "    "+line+"\n", "", 1) }

	for _, c := range []struct{ name, definition, caseName, lacks string }{
		{"no request", unbound, "request", "the capability request"},
		{"no terminal event", unbound, "events", "each of the capabilities [event.completed event.cancelled event.failed]"},
		{"no binding for an event", client, "event started", "the capability event.started"},
		{"no event in the middle", onlyTerminal, "no terminal event", "each of the capabilities [event.started"},
		{"no sequence", without("sequence: n"), "a sequence gap", "the capability sequence"},
		{"no run id", without("run_id: run"), "a foreign run id", "the capability run_id"},
		{"no run id to cancel by", without("run_id: run"), "cancel", "the capability run_id"},
		{"no cancel route", onlyTerminal, "cancel", "the capability route.cancel"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Contains(t, build(t, spec, c.definition).find(t, c.caseName).Skip, "the map lacks "+c.lacks)
		})
	}
}

func TestAServerMustSeeAGapEvenIfItsFramesHaveNoNumbers(t *testing.T) {
	unnumbered := strings.Replace(spec, "required: [run, n, at]", "required: [run, at]", 1)
	f := build(t, unnumbered, strings.Replace(server, "    sequence: n\n", "", 1))

	kit.Equal(t, f.find(t, "a sequence gap").Error, eventmap.SequenceGap)
}

func TestACaseThatCannotBeMadeSaysWhy(t *testing.T) {
	const impossible = "{type: string, minLength: 5, maxLength: 4}"
	for _, c := range []struct{ name, old, new, want string }{
		{
			name: "no value for a field of the request",
			old:  "effort: {type: string}",
			new:  "effort: " + impossible,
			want: "request with reasoning: no value suits both reasoning and memory.effort",
		},
		{
			name: "no value for a field of an event",
			old:  "text: {type: string}",
			new:  "text: " + impossible,
			want: "event output_delta: no value suits both text and text",
		},
		{
			name: "no value for an unbound field that upstream requires",
			old:  "at: {type: string, format: date}",
			new:  "at: " + impossible,
			want: "event completed: no valid frame was found: at is missing",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := build(t, strings.Replace(spec, c.old, c.new, 1), client)
			kit.Contains(t, strings.Join(f.Unbuilt, "\n"), c.want)
		})
	}
}
