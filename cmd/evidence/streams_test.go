package main

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestConform(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": editedSpec(t, "required: [type]\n", "required: [type, pitch]\n")})
	w.Write(kit.Files{definitionFile: example(t, "parrot.yaml")})
	w.Run(0, "pin", "parrot", w.url, "openapi.yaml")

	cases := []struct {
		name, stream     string
		exit, strictExit int
		want             string
	}{
		{"a sound stream", sse(word, done), 0, 0, ""},
		{"an unknown event", sse(`{"type":"keepalive"}`, word, done), 0, 2, "warning frame-unknown type"},
		{"a bound field of the wrong type", sse(`{"type":"word","text":5}`, done), 2, 2, "frame-invalid text"},
		{"a bound field that is missing", sse(`{"type":"word"}`, done), 2, 2, "frame-invalid text"},
		{"no tag", sse(`{"text":"hi"}`, done), 2, 2, "frame-invalid type"},
		{"a value outside the enum", sse(`{"type":"done","reason":"bored"}`), 2, 2, "frame-invalid reason"},
		{"a fault in an unbound event", sse(`{"type":"squawk"}`, `{"type":"squawk"}`, done), 0, 2, "warning frame-invalid pitch"},
		{"an undeclared field", sse(`{"type":"word","text":"hi","mood":1}`, done), 0, 0, "note frame-invalid"},
		{"no terminal event", sse(word), 2, 2, "stream-truncated"},
		{"an event after the terminal one", sse(done, word), 2, 2, "frame-invalid"},
		{"a frame that is not JSON", sse("nonsense", done), 2, 2, "frame-invalid"},
		{"JSON Lines in place of SSE", word + "\n" + done + "\n", 2, 2, "stream-truncated"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Stdin = c.stream
			kit.Equal(t, kit.Rules(p.Findings(c.exit, "conform", "parrot/say", "-")), c.want)
			p.Run(c.strictExit, "conform", "parrot", "-", "--strict")
		})
	}

	t.Run("like faults are one finding, at the first", func(t *testing.T) {
		p := w.In(t)
		p.Stdin = sse(word, `{"type":"word"}`, `{"type":"word"}`, done)
		fault := p.Fails(finding.FrameInvalid, "conform", "parrot/say", "-")
		kit.Equal(t, fault.At.Line, 3)
		kit.Equal(t, fault.Upstream.Line, 37)
		kit.Equal(t, fault.Count, 2)
	})
}

func TestRealStreamsAgainstTodaysPin(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	capture := func(name string) string { return kit.Shared(t, "captures/"+name) }
	found := p.Findings(2, "conform", "codex/responses", capture("responses-2025-no-sequence-number.sse"))
	kit.Equal(t, found.Count(finding.Error), 1)
	kit.Equal(t, found[0].Message, "sequence_number is missing, and upstream requires it")
	kit.Equal(t, found[0].Count, 11)

	for _, name := range []string{"responses-text.sse", "responses-function-call.sse", "responses-reasoning.sse"} {
		kit.Contains(t, p.Run(0, "conform", "codex/responses", capture(name)), "warning[frame-invalid]")
	}
	p.Run(0, "conform", "--strict", "codex/chat", capture("chat-text.sse"), capture("chat-tool-calls-usage.sse"))
	p.Run(0, "conform", "--strict", "ollama/chat", capture("ollama-chat-text.ndjson"), capture("ollama-chat-tool-call.ndjson"))
}
