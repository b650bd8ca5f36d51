//go:build cgo

// These take minutes, and use nothing that a build without cgo lacks. So they are not run again for that one.

package main

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func withNode(t *testing.T, p *kit.Project, needs, program string) (command string) {
	p.Write(kit.Files{"client.cjs": program})
	p.Env = append(p.Env, "NODE_PATH="+kit.NodeModules(t, needs))
	return kit.Program(t, "node") + " client.cjs"
}

// The stream helpers check the order of all that they are given.
const (
	openAIStart = `
const { OpenAI } = require("openai");
const client = new OpenAI({ baseURL: process.env.EVIDENCE_URL + "/v1", apiKey: "dummy", maxRetries: 0 });
`
	responsesClient = openAIStart + `
client.responses.stream({ model: "m", input: "Hi" }).finalResponse().then((response) => {
  console.log(response.output_text);
  process.exitCode = Number(["failed", "in_progress"].includes(response.status));
});`
	chatClient = openAIStart + `
client.chat.completions.stream({ model: "m", messages: [{ role: "user", content: "Hi" }] })
  .finalContent().then(console.log);`
	unstreamedClient = openAIStart + `
client.models.list()
  .then((models) => client.responses.create({ model: models.data[0].id, input: "Hi" }))
  .then((response) => {
    console.log(response.output_text);
    return client.responses.cancel(response.id).then((cancelled) => process.exitCode = Number(cancelled.id !== response.id));
  });`
	ollamaClient = `
const { Ollama } = require("ollama");
const request = { model: "m", messages: [{ role: "user", content: "Hi" }], stream: true };
new Ollama({ host: process.env.EVIDENCE_URL }).chat(request).then(async (parts) => {
  for await (const part of parts) process.stdout.write(part.message?.content ?? "");
});`
)

func TestRealSDKsPassEveryCase(t *testing.T) {
	for _, c := range []struct {
		name, target, needs, program string
		warnings                     string
	}{
		{"responses", "codex/responses", "openai", responsesClient, "warning client-fails type"}, // it refuses a new event
		{"chat", "codex/chat", "openai", chatClient, ""},
		{"unstreamed", "codex/responses", "openai", unstreamedClient, ""},
		{"ollama", "ollama/chat", "ollama", ollamaClient, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := ownRecord(t)
			r := runMock(p, 0, c.target, withNode(t, p, c.needs, c.program), "--prints-text")
			kit.Equal(t, kit.Rules(r.Findings), c.warnings)
			kit.Equal(t, r.Tally.Passed+len(r.Findings), r.Tally.Cases)
			kit.Equal(t, r.Tally.Runs <= 300, true)
			kit.Equal(t, r.Covered[0].Unsent, []string{})
		})
	}
}

const aiSDKClient = `const { createOpenAI } = require("@ai-sdk/openai");
const model = createOpenAI({ baseURL: process.env.EVIDENCE_URL + "/v1", apiKey: "dummy" }).responses("m");
const prompt = [{ role: "user", content: [{ type: "text", text: "Hi" }] }];
model.doStream({ prompt }).then(async ({ stream }) => {
  for await (const part of stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") process.stdout.write(part.delta);
  }
});`

const laterOpenAI = "f85dbe223d40e1a31cba812ab2d755c7e98a92a3"

// responsesAt is a project with our own surface for Responses, on another revision of its spec.
func responsesAt(t *testing.T, revision string) *kit.Project {
	p := realProject(t)
	definition, _, _ := strings.Cut(kit.Read(t, kit.Repository("research", "adapters", "codex.yaml")), "\n  chat:")
	p.Write(kit.Files{"research/adapters/openai.yaml": definition})
	p.Run(0, "pin", "openai", "github.com/openai/openai-openapi", "openapi.yaml", "--ref", revision)
	return p
}

func TestTheMockFindsTheNullsThatBreakARealSDK(t *testing.T) {
	t.Parallel()
	p := responsesAt(t, laterOpenAI)
	found := runMock(p, 2, "openai", withNode(t, p, "@ai-sdk/openai", aiSDKClient), "--prints-text").Findings

	for _, name := range []string{
		"mcp_list_tools:item.error=null", "mcp_list_tools:item.tools.description=null",
		"local_shell_call:item.action.timeout_ms=null", "image_generation_call:item.result=null",
	} {
		isIt := func(f finding.Finding) bool {
			return f.Rule == finding.ClientFails && f.Hint == "repeat it with --case response.output_item.done/"+name
		}
		i := slices.IndexFunc(found, isIt)
		if i < 0 {
			t.Fatalf("no finding is shrunk to %s", name)
		}
		kit.Contains(t, found[i].Detail, "TypeValidationError")
		kit.Equal(t, found[i].Upstream.Line > 0, true)
	}
}
