//go:build live

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// cli is a program that takes its prompt as its last argument, and prints one run.
type cli struct {
	*world
	target  string
	command string
}

func (c cli) scene(name, arguments string, check func(*testing.T, run)) {
	c.t.Run(name, func(t *testing.T) {
		r, stdin, stdout := c.wrap(t, c.target, name, c.command+" "+arguments)
		kit.Check(t, stdin.Close())
		events := readRun(t, c.codec(c.target).NewDecoder(stdout), nil)
		r.wait(finding.ExitHolds)
		check(t, events)
	})
}

// commonScenes are those that need no tool.
func (c cli) commonScenes() {
	c.scene("text", "script:text", func(t *testing.T, events run) {
		events.only(t, "started")
		events.says(t, greeting)
		kit.Equal(t, events.only(t, "usage"), fmt.Sprintf(`{"input_tokens":%d,"output_tokens":%d}`, inputTokens, outputTokens))
	})
	c.scene("think", "script:think", func(t *testing.T, events run) {
		events.says(t, answer)
		kit.Equal(t, events.joined("reasoning_delta"), thought)
	})
	c.scene("fail", "script:fail", func(t *testing.T, events run) { kit.Contains(t, events.only(t, "failed"), refusal) })

	// Such a program is cancelled by ending it, which leaves no whole capture.
	c.t.Run("cancel", func(t *testing.T) {
		r, stdin, stdout := c.wrap(t, c.target, "cancel", c.command+" script:slow")
		kit.Check(t, stdin.Close())
		_, err := c.codec(c.target).NewDecoder(stdout).Next()
		kit.Check(t, err)
		r.interrupt()
		kit.Contains(t, r.wait(finding.ExitFails), "the capture is incomplete")
		c.discard(t, c.target, "cancel", "the recording was interrupted")
	})
}

// codexConfig points the CLI at one server, and turns off all that would reach for another.
func codexConfig(model, server string) string {
	return fmt.Sprintf(`model = %q
model_provider = "scripted"
chatgpt_base_url = %q
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = %q
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0

[features]
apps = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
plugins = false
remote_plugin = false
shell_snapshot = false
unbounded_connection_retries = false
`, model, server, server+"/v1")
}

func TestCodex(t *testing.T) {
	shell := func(command string) reply {
		return reply{call: &call{name: "exec_command", arguments: object{"cmd": command, "login": false}}}
	}
	model := startModel(t, map[string]reply{
		"read":    shell("cat note.txt"),
		"miss":    shell("cat absent.txt"),
		"patch":   shell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: new.txt\n+Hi\n*** End Patch\nEND"),
		"weather": {call: &call{namespace: "mcp__outside", name: "weather", arguments: object{"city": "Oslo"}}},
	})
	self, err := os.Executable()
	kit.Check(t, err)

	w := newWorld(t, "SCRIPTED_KEY="+dummyKey)
	tools := fmt.Sprintf("[mcp_servers.outside]\ncommand = %q\nargs = [%q]\n", self, toolServerArgument)
	kit.Write(t, w.Home, kit.Files{".codex/config.toml": codexConfig("m", model) + tools})

	c := cli{world: w, target: "codex/exec", command: installed(t, "codex", ".bin/codex") + " exec --json --skip-git-repo-check --sandbox workspace-write"}
	c.commonScenes()
	c.scene("tool", "script:read", func(t *testing.T, events run) {
		events.says(t, afterTool)
		kit.Contains(t, events.only(t, "tool_call"), "cat note.txt")
		kit.Contains(t, events.only(t, "tool_result"), noteText, `"is_error":false`)
	})
	c.scene("tool-fails", "script:miss", func(t *testing.T, events run) {
		kit.Contains(t, events.only(t, "tool_result"), "absent.txt", `"is_error":true`)
	})
	c.scene("patch", "script:patch", func(t *testing.T, events run) {
		kit.Contains(t, events.only(t, "tool_call"), `"name":"file_change"`, "new.txt")
		kit.Contains(t, events.only(t, "tool_result"), `"is_error":false`)
	})
	c.scene("outside-tool", "script:weather", func(t *testing.T, events run) {
		kit.Contains(t, events.only(t, "tool_call"), `"arguments":{"city":"Oslo"}`, `"name":"weather"`)
		kit.Contains(t, events.only(t, "tool_result"), forecast)
	})
	w.publish("codex/exec")
	t.Run("against the example server", codexAgainstExample)
}

func TestClaude(t *testing.T) {
	scripts := map[string]reply{}
	model := startModel(t, scripts)
	w := newWorld(t, "ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+model, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	for name, file := range map[string]string{"read": "note.txt", "miss": "absent.txt"} {
		scripts[name] = reply{call: &call{name: "Read", arguments: object{"file_path": filepath.Join(w.work, file)}}}
	}

	c := cli{world: w, target: "claude-code/cli", command: installed(t, "claude", "@anthropic-ai/claude-code-linux-*/claude") +
		" --tools Read --disable-slash-commands --output-format stream-json --verbose --include-partial-messages -p"}
	c.commonScenes()
	c.scene("tool", "script:read", func(t *testing.T, events run) {
		events.says(t, afterTool)
		kit.Contains(t, doc.Compact(events.ofType("tool_call_delta")), `"name":"Read"`, "note.txt")
		kit.Contains(t, events.only(t, "tool_call"), "note.txt")
		kit.Contains(t, events.only(t, "tool_result"), noteText)
	})
	c.scene("out-of-turns", "script:miss --max-turns 1", func(t *testing.T, events run) {
		kit.Contains(t, events.only(t, "tool_result"), `"is_error":true`)
		kit.Contains(t, events.only(t, "failed"), `"code":"error_max_turns"`)
	})
	w.publish("claude-code/cli")
}
