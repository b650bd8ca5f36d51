package suite_test

import (
	"strings"
	"testing"
	"time"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/subprocess"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

// quirk makes an adapter out of the map's own codec, by editing the JSON text
// of what goes in or of what comes out.
type quirk struct {
	input, reply edit
}

type edit struct{ old, new string }

func (e edit) apply(text string) string {
	if e.old == "" {
		return text
	}
	return strings.ReplaceAll(text, e.old, e.new)
}

// replay answers each question with the next line of the file "replies".
const replay = `while read -r question; do read -r reply <&3; printf '%s\n' "$reply"; done 3<replies`

// runWith runs the suite on an adapter with a quirk, and returns the messages of the cases that fail.
func (f fixture) runWith(t *testing.T, q quirk) (suite.Tally, string) {
	t.Helper()
	kit.Program(t, "sh")

	var questions, replies strings.Builder
	for id, c := range f.Cases {
		if c.Skip == "" {
			questions.WriteString(doc.Compact(map[string]any{"id": id, "op": c.Op, "input": c.Input}) + "\n")
		}
	}
	kit.Check(t, suite.Serve(f.codec, strings.NewReader(q.input.apply(questions.String())), &replies))

	dir := t.TempDir()
	kit.Write(t, dir, kit.Files{"replies": q.reply.apply(replies.String())})
	tally, found := f.Run(t.Context(), subprocess.Exec{Command: replay, Dir: dir, Timeout: time.Minute})

	var failures strings.Builder
	failed := 0
	for _, failure := range found {
		failures.WriteString(failure.Message + "\n")
		failed += max(failure.Count, 1)
	}
	kit.Equal(t, tally.Failed, failed)
	return tally, failures.String()
}

func TestASoundAdapterPasses(t *testing.T) {
	noRunID := strings.Replace(client, "    run_id: run\n", "", 1)
	for _, c := range []struct {
		name, definition string
		quirk            quirk
	}{
		{name: "a client", definition: client},
		{name: "a server", definition: server},
		{"a client that chooses its own run ids", noRunID, quirk{}},
		{"a client that writes more than the sample", client, quirk{reply: edit{`"bird":`, `"seed":1,"bird":`}}},
		{"a client with a header of its own", client, quirk{reply: edit{`"method":`, `"headers":{"A":"b"},"method":`}}},
		{"a client that gives null for no value", client, quirk{reply: edit{`"detail":`, `"code":null,"detail":`}}},
		{"a server that writes more than the sample", server, quirk{reply: edit{`"at":`, `"error":"","at":`}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := build(t, spec, c.definition)
			asked := len(outline(f.Cases))

			tally, failures := f.runWith(t, c.quirk)
			kit.Equal(t, failures, "")
			kit.Equal(t, tally, suite.Tally{Passed: asked, Skipped: len(f.Cases) - asked})
		})
	}
}

// accepts is an adapter that gives an output where it should refuse with the code.
func accepts(code eventmap.Code) quirk {
	return quirk{reply: edit{`"error":"` + string(code) + `"`, `"output":[]`}}
}

func TestAFaultyClientFailsTheCaseForItsFault(t *testing.T) {
	for _, c := range []struct {
		name  string
		quirk quirk
		want  string // the case, and the start of what it says
	}{
		{
			name:  "it calls another route",
			quirk: quirk{reply: edit{`"path":"/say"`, `"path":"/shout"`}},
			want:  `request with only what upstream requires: the route: got "POST /shout", want "POST /say"`,
		},
		{
			name:  "it writes no request",
			quirk: quirk{reply: edit{`"body":`, `"payload":`}},
			want:  "request with only what upstream requires: INVALID_REQUEST: a wire request is an object",
		},
		{
			name:  "it writes what upstream refuses",
			quirk: quirk{reply: edit{`"bird":`, `"seed":"a","bird":`}},
			want:  "request with only what upstream requires: seed is string, and upstream says integer",
		},
		{
			name:  "it writes another constant",
			quirk: quirk{reply: edit{`"quiet"`, `"loud"`}},
			want:  `request with only what upstream requires: volume: got ["loud"], want ["quiet"]`,
		},
		{
			name:  "it keeps only the first element of a list",
			quirk: quirk{input: edit{`,"sample input two é"`, ``}},
			want:  "request with input: prompt: got",
		},
		{
			name:  "it writes a query parameter that is not a number",
			quirk: quirk{reply: edit{`"limit":"`, `"limit":"max`}},
			want:  "request with generation.max_output_tokens: query:limit is string, and upstream says integer",
		},
		{
			name:  "it drops a field that it cannot carry",
			quirk: quirk{input: edit{`,"tools":"sample tools"`, ``}},
			want:  "request with tools, which the surface cannot carry: got {",
		},
		{
			name:  "it refuses with the wrong code",
			quirk: quirk{reply: edit{`"INVALID_REQUEST"`, `"OOPS"`}},
			want:  "request that is null: got the error OOPS, want INVALID_REQUEST (it said: ",
		},
		{
			name:  "it refuses a sound stream",
			quirk: quirk{input: edit{`"done":true`, `"done":false`}},
			want:  "event completed: got the error STREAM_TRUNCATED, want an output",
		},
		{
			name:  "it mangles text outside ASCII",
			quirk: quirk{reply: edit{"text é", "text Ã©"}},
			want:  "event output_delta: event 0: got",
		},
		{
			name:  "it reads only the first call of a frame",
			quirk: quirk{input: edit{`,{"name":"sample name é"}`, ``}},
			want:  "event tool_call: got",
		},
		{
			name:  "it takes any done for the end",
			quirk: quirk{input: edit{`"done":false`, `"done":true`}},
			want:  "no terminal event: got [{",
		},
		{
			name:  "it does not rename a value",
			quirk: quirk{reply: edit{`"stop"`, `"finished"`}},
			want:  "event completed: event 0: got",
		},
		{
			name:  "it ignores the wire's run id",
			quirk: quirk{reply: edit{`"run_sample"`, `"mine"`}},
			want:  "event completed: event 0: got",
		},
		{
			name:  "it reads numbers as floats",
			quirk: quirk{input: edit{"9007199254740993", "9007199254740992"}},
			want:  "a large integer keeps its digits: event 0: got",
		},
		{
			name:  "it stops at a frame's first event",
			quirk: quirk{input: edit{`"sample text é","tokens":29`, `"sample text é"`}},
			want:  "several events in one frame: got",
		},
		{
			name:  "it stops at the terminal frame",
			quirk: quirk{input: edit{`"n":1,"run":"run_sample","tokens":29`, `"n":1,"run":"run_sample"`}},
			want:  "usage after the terminal frame comes before the terminal event: got",
		},
		{"it accepts a cut stream", accepts(eventmap.StreamTruncated), "no terminal event: got [], want the error"},
		{"it reads past the end", accepts(eventmap.EventAfterTerminal), "an event after the terminal one: got []"},
		{"it accepts a gap", accepts(eventmap.SequenceGap), "a sequence gap: got []"},
		{"it accepts another run's frame", accepts(eventmap.ForeignRunID), "a foreign run id: got []"},
		{
			name:  "it does not read the reply to a cancel",
			quirk: quirk{input: edit{`"reply":{"run":"run_other"}`, `"reply":{"run":"run_sample"}`}},
			want:  "cancel answered for another run: got true, want the error FOREIGN_RUN_ID",
		},
		{
			name:  "it denies a cancel",
			quirk: quirk{reply: edit{`"output":true`, `"output":false`}},
			want:  "cancel: got false, want true",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, failures := build(t, spec, client).runWith(t, c.quirk)
			kit.Contains(t, failures, c.want)
		})
	}
}

func TestAFaultyServerFailsTheCaseForItsFault(t *testing.T) {
	for _, c := range []struct {
		name  string
		quirk quirk
		want  string
	}{
		{
			name:  "it loses part of a request",
			quirk: quirk{input: edit{`,"sample input two é"`, ``}},
			want:  "request with input: got",
		},
		{
			name: "it lets a credential into the request",
			quirk: quirk{input: edit{
				old: `must-not-be-kept"},"body":{`,
				new: `must-not-be-kept"},"body":{"prompt":["credential"],`,
			}},
			want: "request with credentials: got",
		},
		{
			name:  "it drops a key that it does not know",
			quirk: quirk{input: edit{`,"x_sample_unbound":true`, ``}},
			want:  "request with a field that nothing carries: got {",
		},
		{
			name:  "it leaves out a field that upstream requires",
			quirk: quirk{reply: edit{`"at":"2026-03-04",`, ``}},
			want:  "event output_delta: frame 0: at is missing, and upstream requires it",
		},
		{
			name:  "it never ends the run",
			quirk: quirk{reply: edit{`"done":true`, `"done":false`}},
			want:  "event completed: its frames cannot be decoded: STREAM_TRUNCATED",
		},
		{
			name:  "it writes other text",
			quirk: quirk{reply: edit{"sample text", "other text"}},
			want:  "event output_delta: event 0: got",
		},
		{
			name:  "it drops an event that it cannot carry",
			quirk: accepts(eventmap.CapabilityMismatch),
			want:  "event tool_call, which the surface cannot carry: got []",
		},
		{"it accepts a cut run", accepts(eventmap.StreamTruncated), "no terminal event: got []"},
		{"it writes past the end", accepts(eventmap.EventAfterTerminal), "an event after the terminal one: got []"},
		{"it accepts a gap", accepts(eventmap.SequenceGap), "a sequence gap: got []"},
		{"it accepts another run's event", accepts(eventmap.ForeignRunID), "a foreign run id: got []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, failures := build(t, spec, server).runWith(t, c.quirk)
			kit.Contains(t, failures, c.want)
		})
	}
}
