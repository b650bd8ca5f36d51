package main

import (
	"encoding/json"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// These tests run the project's maps on recordings that someone else made of the same programs.

// recordFor is the project's record, in which the pins of a target's adapter can be had.
func recordFor(t *testing.T, target string) *kit.Project {
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, kit.Repository("generated", path.Dir(target)+".map.json"))))
	kit.Check(t, err)
	p := recordAt(t, ".", m)
	if out, _ := p.Command("conform", target, "--samples").CombinedOutput(); cannotBeHad.Match(out) {
		return nil // this build reads no TypeScript
	}
	return p
}

// targetOf is the surface of a recording named as in PROGRAM/ADAPTER-SURFACE/CASE.
func targetOf(recording string) string {
	return strings.Replace(path.Base(path.Dir(recording)), "-", "/", 1)
}

// summary gives the text that a reader ends up with, and then every other event.
func summary(t *testing.T, output string) string {
	text, others := "", ""
	for line := range strings.Lines(output) {
		var event eventmap.Event
		kit.Check(t, json.Unmarshal([]byte(line), &event))
		if event.Payload["replace"] == true {
			text = ""
		}
		if event.Type == "output_delta" {
			text += event.Payload["text"].(string)
		} else {
			others += " " + event.Type + doc.Compact(event.Payload)
		}
	}
	return "«" + text + "»" + others
}

func TestRealRecordingsGiveTheRightEvents(t *testing.T) {
	t.Parallel()
	const hello = "«Hello wörld 🌍\n\nend.»"
	cases := []struct {
		recording, request string
		wants              []any
	}{
		{"openclaw/openclaw-gateway/refused-beside-other", "", []any{`«» failed{"code":"INVALID_REQUEST","detail":"Unknown agent id`}},
		{"openclaw/openclaw-gateway/two-runs", "two-runs.first", []any{hello}},
		{"openclaw/openclaw-gateway/two-runs", "two-runs.second", []any{"«Answer 42.»"}},
		{"openclaw/openclaw-gateway/replace", "", []any{"«Real answer.»"}},
		{"openclaw/openclaw-gateway/slash", "", []any{"«ℹ️ Help"}},
		{"openclaw/openclaw-gateway/default-agent", "", []any{`«» failed{`, "Unknown agent id"}},
		{"openclaw/openclaw-gateway/repeat", "", []any{`«» completed{"finish_reason":"already_run"}`}},
		{"openclaw/openclaw-gateway/think", "", []any{`«Answer 42.» started{} reasoning_delta{"text":"Let me"}`, `usage{"output_tokens":7}`}},
		{"openclaw/openclaw-gateway/text", "", []any{hello}},
		{"openclaw/openclaw-chat/fail", "", []any{`failed{"code":"invalid_request_error","detail":"400 stub says no"}`}},
		{"openclaw/openclaw-chat/no-auth", "", []any{`"detail":"Unauthorized"`}},
		{"openclaw/openclaw-chat/unknown-model", "", []any{"failed{", "Invalid `model`"}},
		{"openclaw/openclaw-responses/unknown-model", "", []any{"failed{", "Invalid `model`"}},
		{"ollama/codex-chat/unknown-model", "", []any{"failed{", "not found"}},
		{"ollama/codex-responses/unknown-model", "", []any{"failed{", "not found"}},
		{"ollama/ollama-chat/unknown-model", "", []any{"failed{", "not found"}},
		{"ollama/codex-chat/text", "", []any{hello + ` started{"model_ref":"tiny"} usage{`}},
		{"ollama/ollama-chat/tool", "", []any{`"id":"call_1p8mx8h2"`}},
		{"opencode/acp-session/tool", "", []any{`» tool_call{"arguments":{"filePath":"note.txt"},"id":"call_66","name":"read"} tool_result{`, "usage{"}},
		{"gemini/acp-session/edit-deny", "", []any{`"is_error":true,"output":[`, "canceled by the user"}},
		{"gemini/acp-session/edit", "", []any{`"is_error":false`}},
		{"gemini/acp-session/slow-side", "", []any{"tick39 »", `completed{"finish_reason":"end_turn"}`}},
		{"gemini/acp-session/connection", "slow-side", []any{"«tick0 ", "tick39 »", "completed{"}},
		{"opencode/acp-session/connection", "text", []any{hello}},
	}
	p := ownRecord(t)
	for _, c := range cases {
		t.Run(c.recording, func(t *testing.T) {
			stem := filepath.Join(kit.Shared(t, "recordings"), c.recording)
			request := stem
			if c.request != "" {
				request = filepath.Join(filepath.Dir(stem), c.request)
			}
			out := p.In(t).Run(0, "translate", targetOf(c.recording), stem+".reply", "--for", request+".request.json")
			kit.Contains(t, summary(t, out), c.wants...)
		})
	}
}

func TestWhatTranslateSaysBesideTheEvents(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	translate := func(exit int, recording string) string {
		return p.Run(exit, "translate", targetOf(recording), kit.Shared(t, "recordings/"+recording+".reply"))
	}
	kit.Contains(t, translate(0, "openclaw/openclaw-responses/ctx1"), `{"run_id":"resp_`)
	kit.Contains(t, translate(0, "openclaw/openclaw-chat/text"), `{"run_id":"chatcmpl_`)
	kit.Contains(t, translate(0, "ollama/codex-chat/think"), "warning[text-unread]: choices.0.delta.reasoning holds text")
	kit.Contains(t, translate(2, "ollama/codex-chat/runner-dies"), "stream-truncated")

	// With no request, it gives up before it mixes two runs.
	mixed := translate(2, "openclaw/openclaw-gateway/refused-beside-other")
	kit.Contains(t, mixed, "--for")
	kit.Lacks(t, mixed, "Answer 42.")

	p.Stdin = `{"model_ref": "openclaw/default", "input": "Hi", "context_ref": "s", "idempotency_key": "k"}`
	kit.Lacks(t, p.Run(0, "translate", "openclaw/gateway", "--request", "--encode"), "agentId")
}

func TestHealthyRecordingsPassStrictly(t *testing.T) {
	folders := map[string]string{
		"openclaw/openclaw-gateway": "", "openclaw/openclaw-responses": "", "openclaw/openclaw-chat": "",
		"gemini/acp-session": "", "opencode/acp-session": "", "ollama/ollama-chat": "", "ollama/ollama-generate": "",
		"codex/exec": "codex/exec",
	}
	for folder, target := range folders {
		t.Run(folder, func(t *testing.T) {
			if target == "" {
				target = targetOf(folder + "/case")
			}
			p := recordFor(t, target)
			if p == nil {
				return
			}
			dir := kit.Shared(t, "recordings/"+folder)
			for name := range kit.Tree(t, dir) {
				if strings.HasSuffix(name, ".json") {
					continue
				}
				// One that holds several runs needs its request. Without it, only the order goes unchecked.
				for _, f := range p.Findings(0, "conform", target, filepath.Join(dir, name)) {
					if f.Severity != finding.Note && !strings.Contains(f.Message, "holds several runs") {
						t.Errorf("%s: %v", f.Rule, f)
					}
				}
			}
		})
	}
}

func TestRealBadRequestsAreFound(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	request := func(name string) string { return kit.Shared(t, "recordings/ollama/ollama-chat/"+name+".request.json") }
	kit.Equal(t, p.Fails(finding.RequestInvalid, "conform", "ollama/chat", "--request", request("bad-content-parts")).Wire, "messages.*.content")
	kit.Equal(t, p.Fails(finding.RequestInvalid, "conform", "ollama/chat", "--request", request("tools-flat")).Wire, "tools.*.function")
	p.Run(0, "conform", "ollama/chat", "--strict", "--request", request("tool"), request("format"), request("options-and-temp2"))
}

func TestABorrowedShapeGivesOneLineThatCanBeAcceptedOnce(t *testing.T) {
	p := recordFor(t, "openclaw/responses")
	reply := kit.Shared(t, "recordings/openclaw/openclaw-responses/text.reply")
	kit.Equal(t, kit.Rules(p.Findings(0, "conform", "openclaw/responses", "--strict", reply)), "note frame-invalid")

	const file = "research/adapters/openclaw.yaml"
	before, accepted, _ := strings.Cut(p.Read(file), "      - borrowed: codex\n")
	p.Write(kit.Files{file: before + strings.SplitN(accepted, "\n", 3)[2]})
	kit.Equal(t, kit.Rules(p.Findings(0, "conform", "openclaw/responses", reply)), "warning frame-invalid")
}

func TestOurOwnRecordingsExerciseEveryBinding(t *testing.T) {
	for _, target := range []string{"ollama/chat", "openclaw/gateway", "acp/session", "claude-code/cli", "codex/exec"} {
		t.Run(target, func(t *testing.T) {
			p := recordFor(t, target)
			if p == nil {
				return
			}
			for _, f := range p.Findings(0, "verify", "--strict", path.Dir(target)) {
				isOfTheService := f.Adapter == "codex" && f.Surface != "exec"
				if !isOfTheService && (f.Rule == finding.BindingUnobserved || f.Severity != finding.Note) {
					t.Errorf("%s: %v", f.Rule, f)
				}
			}
		})
	}
}
