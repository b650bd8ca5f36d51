//go:build live

package live

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	kit "evidence/internal/testkit"
)

const ollamaURL = "http://127.0.0.1:11434"

// modelFile has a template from which Ollama learns how the model marks its thinking and its calls.
const modelFile = `FROM ./tiny.gguf
TEMPLATE """{{ range .Tools }}[{{ .Function.Name }}]{{ end }}
{{- range .Messages }}
{{- if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}
{{- .Content }}
{{- if .ToolCalls }}<call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</call>{{ end }}
{{- end }}"""
`

// startOllama serves the tiny model, and returns the server's process id.
func startOllama(t *testing.T, w *world) int {
	ollama := installed(t, "ollama", "ollama")
	server := w.program(ollama, "serve")
	w.serve(server, ollamaURL)

	kit.Write(t, w.work, kit.Files{"Modelfile": modelFile, "tiny.gguf": string(tinyModel(
		[]string{"@text", "Good ", "mörning ", "🌅"},
		[]string{"@think", "<think>", "Six ", "sevens.", "</think>", "It is ", "42."},
		[]string{"@tool", "<call>", `{"name": "weather", `, `"arguments": {"city": "Oslo"}}`, "</call>"},
		[]string{"@loop", "tick ", "tock ", "tick "},
	))})
	if out, err := w.program(ollama, "create", "tiny", "-f", "Modelfile").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	return server.Process.Pid
}

// killRunner ends the process in which a server runs its model.
func killRunner(t *testing.T, server int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", server))
	for _, list := range lists {
		for _, child := range strings.Fields(kit.Read(t, list)) {
			id, err := strconv.Atoi(child)
			kit.Check(t, err)
			kit.Check(t, syscall.Kill(id, syscall.SIGKILL))
		}
	}
}

func TestOllama(t *testing.T) {
	w := newWorld(t, "OLLAMA_NO_CLOUD=1", "OLLAMA_NUM_PARALLEL=2")
	server := startOllama(t, w)

	inputs := map[string]func(string) any{
		"ollama/chat":     func(text string) any { return messages(text) },
		"ollama/generate": func(text string) any { return text },
	}
	for target, input := range inputs {
		request := func(text string) object { return object{"model_ref": "tiny", "input": input(text)} }

		w.scene(target, "text", ollamaURL, func(t *testing.T, c *client) {
			tuned := request("@text")
			tuned["generation"] = object{"temperature": 0, "top_p": 0.9, "max_output_tokens": 20, "options": object{"seed": 1}}
			events := c.ask(tuned)
			events.says(t, "Good mörning 🌅")
			kit.Contains(t, events.only(t, "usage"), `"output_tokens":4`)
		})
		w.scene(target, "think", ollamaURL, func(t *testing.T, c *client) {
			thinking := request("@think")
			thinking["reasoning"] = true
			events := c.ask(thinking)
			events.says(t, "It is 42.")
			kit.Equal(t, events.joined("reasoning_delta"), "Six sevens.")
		})
		w.scene(target, "two-runs", ollamaURL, func(t *testing.T, c *client) {
			first := c.send(request("@text"))
			second := c.send(request("@think"))
			c.read(second, nil).says(t, "It is 42.")
			c.read(first, nil).says(t, "Good mörning 🌅")
		})
		w.scene(target, "unknown-model", ollamaURL, func(t *testing.T, c *client) {
			events := c.ask(object{"model_ref": "absent", "input": input("@text")})
			kit.Equal(t, events.only(t, "failed"), `{"code":404,"detail":"model 'absent' not found"}`)
		})
		w.cancelScene(target, ollamaURL, request("@loop"))
		w.scene(target, "runner-dies", ollamaURL, func(t *testing.T, c *client) {
			events := c.read(c.send(request("@loop")), func() { killRunner(t, server) })
			kit.Contains(t, events.only(t, "failed"), "while running the model")
		})
	}
	w.scene("ollama/chat", "tool", ollamaURL, func(t *testing.T, c *client) {
		events := c.ask(object{"model_ref": "tiny", "input": messages("@tool"), "tools": []any{weather}})
		kit.Contains(t, events.only(t, "tool_call"), `"arguments":{"city":"Oslo"}`, `"id":"call_`, `"name":"weather"`)
	})
	w.publish("ollama/chat", "ollama/generate")

	// Ollama also answers on OpenAI's routes. It is not OpenAI, so these recordings are never published.
	w.scene("codex/chat", "compatible", ollamaURL, func(t *testing.T, c *client) {
		events := c.ask(object{"model_ref": "tiny", "input": messages("@text")})
		events.says(t, "Good mörning 🌅")
		events.only(t, "started")
		kit.Contains(t, c.ask(object{"model_ref": "absent", "input": messages("@text")}).only(t, "failed"), "not found")
	})
}
