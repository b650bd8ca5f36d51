//go:build live

package live

import (
	"fmt"
	"path/filepath"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestGemini(t *testing.T) {
	model := startModel(t, map[string]reply{
		"read":  {call: &call{name: "read_file", arguments: object{"file_path": "note.txt"}}},
		"write": {call: &call{name: "write_file", arguments: object{"file_path": "new.txt", "content": "Hi"}}},
	})
	w := newWorld(t, "GEMINI_API_KEY="+dummyKey, "GOOGLE_GEMINI_BASE_URL="+model, "GEMINI_CLI_NO_RELAUNCH=true")
	kit.Write(t, w.Home, kit.Files{".gemini/settings.json": doc.Compact(object{
		"model":     object{"name": "gemini-2.5-flash"},
		"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
		"tools":     object{"useRipgrep": false},
	})})
	driveAgent(w, "gemini", installed(t, "gemini", ".bin/gemini")+" --acp", "")
}

func TestOpenCode(t *testing.T) {
	var env []string
	for _, name := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"} {
		env = append(env, "OPENCODE_DISABLE_"+name+"=1")
	}
	w := newWorld(t, env...)
	model := startModel(t, map[string]reply{
		"read":  {call: &call{name: "read", arguments: object{"filePath": "note.txt"}}},
		"write": {call: &call{name: "write", arguments: object{"filePath": filepath.Join(w.work, "new.txt"), "content": "Hi"}}},
	})
	kit.Write(t, w.Home, kit.Files{".config/opencode/opencode.json": doc.Compact(object{
		"model":             "scripted/m",
		"small_model":       "scripted/m",
		"enabled_providers": []string{"scripted"},
		"provider": object{"scripted": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": model + "/v1", "apiKey": dummyKey},
			"models":  object{"m": object{"name": "m"}},
		}},
		"permission": object{"edit": "ask"},
		"autoupdate": false,
		"share":      "disabled",
	})})
	driveAgent(w, "opencode", installed(t, "opencode", "opencode-linux-*/bin/opencode")+" acp --pure", `"arguments":{"filePath":"note.txt"}`)
}

// agent is a client of the Agent Client Protocol, which refuses whatever the agent asks leave for.
type agent struct {
	*session
	work  string
	count int
}

func (a *agent) request(method string, params object) object {
	a.t.Helper()
	a.count++
	return a.call(object{"jsonrpc": "2.0", "id": fmt.Sprint("request-", a.count), "method": method, "params": params})
}

// prompt is a canonical request in a new session.
func (a *agent) prompt(script string) object {
	a.t.Helper()
	reply := a.request("session/new", object{"cwd": a.work, "mcpServers": []any{}})
	created, _ := reply["result"].(object)
	if created == nil {
		a.t.Fatalf("no session: %s", doc.Compact(reply))
	}
	return object{
		"idempotency_key": fmt.Sprint(script, "-", a.count),
		"context_ref":     created["sessionId"],
		"input":           []any{object{"type": "text", "text": "script:" + script}},
	}
}

func (a *agent) refuse(frame object) {
	if frame["method"] != "session/request_permission" {
		return
	}
	for _, option := range eventmap.Keys("params", "options", eventmap.Each).Values(frame) {
		if option := option.(object); option["kind"] == "reject_once" {
			outcome := object{"outcome": "selected", "optionId": option["optionId"]}
			a.send(object{"jsonrpc": "2.0", "id": frame["id"], "result": object{"outcome": outcome}})
		}
	}
}

// driveAgent records all the scenes on one connection. Not every agent tells a call's arguments.
func driveAgent(w *world, name, command, arguments string) {
	t := w.t
	r, stdin, stdout := w.wrap(t, "acp/session", name, command)
	frames := eventmap.NewFrameReader(eventmap.JSONL, stdout)
	a := &agent{work: w.work, session: &session{
		t:     t,
		codec: w.codec("acp/session"),
		write: func(data []byte) error {
			_, err := stdin.Write(append(data, '\n'))
			return err
		},
		read: func() ([]byte, error) {
			frame, err := frames.Next()
			if err != nil {
				err = fmt.Errorf("%w:\n%s", err, r.report.Bytes())
			}
			return frame.Data, err
		},
	}}
	a.onFrame = a.refuse
	a.request("initialize", object{"protocolVersion": 1, "clientCapabilities": object{}})

	text := a.prompt("text")
	events := a.ask(text)
	events.says(t, greeting)
	kit.Equal(t, events.only(t, "usage"), fmt.Sprintf(`{"input_tokens":%d,"output_tokens":%d}`, inputTokens, outputTokens))

	// A second turn in the same session must get nothing of the first.
	text["idempotency_key"] = "again"
	text["input"] = []any{object{"type": "text", "text": "script:think"}}
	events = a.ask(text)
	events.says(t, answer)
	kit.Contains(t, events.joined("reasoning_delta"), "sevens.")

	events = a.ask(a.prompt("read"))
	events.says(t, afterTool)
	kit.Contains(t, events.only(t, "tool_call"), arguments)
	kit.Contains(t, events.only(t, "tool_result"), `"is_error":false`)

	events = a.ask(a.prompt("write"))
	events.only(t, "tool_call")
	kit.Contains(t, events.only(t, "tool_result"), `"is_error":true`, `"output":`)

	kit.Contains(t, a.ask(a.prompt("fail")).only(t, "failed"), refusal)

	// While one run goes on, another request fails and another run is made. Neither ends it.
	beside := a.prompt("text")
	request := a.prompt("slow")
	slow := a.start(request)
	a.awaitText(slow)
	if side := a.request("session/set_mode", object{"sessionId": "absent", "modeId": "absent"}); side["error"] == nil {
		t.Errorf("want an error, got %s", doc.Compact(side))
	}
	a.ask(beside).says(t, greeting)
	kit.Equal(t, slow.Ended(), false)
	a.send(object{"jsonrpc": "2.0", "method": "session/cancel", "params": object{"sessionId": request["context_ref"]}})
	a.finish(slow).only(t, "cancelled")

	r.interrupt()
	r.wait(finding.ExitHolds)
	w.publish("acp/session")
}
