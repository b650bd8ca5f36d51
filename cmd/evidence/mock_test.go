package main

import (
	"bufio"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mock"
	kit "evidence/internal/testkit"
)

// mockReport is the JSON of mock --exec.
type mockReport struct {
	Findings finding.List
	Tally    mock.Tally
	Covered  []mock.Covered
}

// runMock gives each run ample time, since many tests share the machine.
func runMock(p *kit.Project, exit int, target, command string, flags ...string) (r mockReport) {
	p.T.Helper()
	p.JSON(&r, exit, slices.Concat([]string{"mock", target, "--exec", command, "--timeout", "5m"}, flags)...)
	return r
}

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
  process.exitCode = ["completed", "incomplete"].includes(response.status) ? 0 : 1;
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

// openAISchema compiles a part of OpenAI's spec with a validator that is not ours.
func openAISchema(t *testing.T, revision, pointer string) *jsonschema.Schema {
	repository := &kit.Repo{T: t, Dir: kit.Shared(t, "upstream/github.com/openai/openai-openapi.git")}
	// The library refuses these keywords of an older draft. They make a filter recursive.
	text := strings.NewReplacer("$recursiveAnchor", "x-recursiveAnchor", "$recursiveRef", "x-recursiveRef").
		Replace(repository.Git("show", revision+":openapi.yaml"))
	spec, fault := doc.Parse("openapi.yaml", []byte(text))
	if fault != nil {
		t.Fatal(fault)
	}
	compiler := jsonschema.NewCompiler()
	kit.Check(t, compiler.AddResource("spec.json", spec.Value()))
	schema, err := compiler.Compile("spec.json#/components/schemas/" + pointer)
	kit.Check(t, err)
	return schema
}

// strictClient fails on any reply that conform --strict has something against, or that is no success by the
// map. It keeps the others, but for those with something that upstream may add later.
const strictClient = `reply=$(mktemp replies/XXXXXX)
curl -sf -o "$reply" -d @request.json "$EVIDENCE_URL$2" || { rm "$reply"; exit 1; }
if grep -q x_added_later "$reply"; then rm "$reply"; exit 0; fi
evidence conform "$1" --strict "$reply" >&2 && evidence translate "$1" "$reply" | tail -n 1 | grep -q '"type":"completed"' ||
	{ rm "$reply"; exit 1; }
`

func runStrictClient(t *testing.T, p *kit.Project, target, path string) mockReport {
	kit.Program(t, "curl")
	p.Write(kit.Files{"client.sh": strictClient, "replies/.keep": ""})
	return runMock(p, 0, target, "sh client.sh "+target+" "+path, "--strict", "--env", "EVIDENCE_CACHE", "--env", "EVIDENCE_MIRROR")
}

func TestEveryLegalCaseOfOurOwnSurfacesConforms(t *testing.T) {
	requests := map[string]string{
		"/v1/responses":        `{"model":"m","input":"Hi","stream":true}`,
		"/v1/chat/completions": `{"model":"m","messages":[{"role":"user","content":"Hi"}],"stream":true}`,
		"/api/chat":            `{"model":"m","messages":[]}`,
		"/api/generate":        `{"model":"m"}`,
	}
	for _, text := range kit.Tree(t, kit.Repository("generated")) {
		m, err := eventmap.Load(strings.NewReader(text))
		kit.Check(t, err)
		for _, name := range slices.Sorted(maps.Keys(m.Surfaces)) {
			target := m.Adapter + "/" + name
			t.Run(target, func(t *testing.T) {
				p := recordAt(t, ".", m)
				if out, _ := p.Command("verify", m.Adapter).Output(); cannotBeHad.Match(out) {
					p.Fails(finding.CheckIncomplete, "mock", target, "--list")
					return
				}
				surface := m.Surfaces[name]
				if surface.Route == nil && surface.Request != nil {
					kit.Contains(t, p.Run(0, "mock", target, "--list"), "failure  cut:before-the-end") // curl has no WebSocket
					return
				}

				path := "/"
				if surface.Route != nil {
					path = surface.Route.Path
				}
				p.Write(kit.Files{"request.json": requests[path]})
				r := runStrictClient(t, p, target, path)
				kit.Equal(t, kit.Rules(r.Findings), "")
				kit.Equal(t, r.Tally.Passed, r.Tally.Cases)
			})
		}
	}
}

func TestAnotherValidatorTakesEveryLegalFrame(t *testing.T) {
	t.Parallel()
	kit.Program(t, "curl")
	p := responsesAt(t, laterOpenAI)
	p.Write(kit.Files{"replies/.keep": "", "client.sh": `reply=$(mktemp replies/XXXXXX)
curl -sf -o "$reply" -d '{"model":"m","input":"Hi","stream":true}' "$EVIDENCE_URL/v1/responses" &&
	tail -n 2 "$reply" | tr -d '\r' | grep -q '"type":"response.\(completed\|incomplete\)"\(,"x_added_later":true\)\?}$' ||
	{ rm "$reply"; exit 1; }`})
	runMock(p, 0, "openai", "sh client.sh")

	schema := openAISchema(t, laterOpenAI, "ResponseStreamEvent")
	seen := map[string]bool{}
	for _, reply := range kit.Tree(t, filepath.Join(p.Dir, "replies")) {
		for line := range strings.Lines(reply) {
			data, isFrame := strings.CutPrefix(line, "data: ")
			if isFrame && !seen[data] && !strings.Contains(data, `"type":"x_added_later"`) {
				seen[data] = true
				kit.Check(t, schema.Validate(kit.ParseJSON(t, data)))
			}
		}
	}
	kit.Equal(t, len(seen) > 3000, true)
}

const gatewayClient = `
const socket = new WebSocket(process.env.EVIDENCE_URL);
const id = "run-" + process.pid;
const send = (id, method, params) => socket.send(JSON.stringify({ type: "req", id, method, params }));
socket.onclose = () => process.exit(1);
socket.onmessage = ({ data }) => {
  const { type, event, id: answers, ok, payload } = JSON.parse(data);
  if (event === "connect.challenge") send("hello", "connect", {});
  if (answers === "hello") send(id, "chat.send", { idempotencyKey: id, message: "Hi", sessionKey: "s" });
  if (type === "res" && answers === id && (!ok || payload.status !== "started")) process.exit(Number(payload?.status !== "ok"));
  if (event !== "chat" || payload.runId !== id) return;
  process.stdout.write(payload.deltaText ?? payload.message?.content?.[0]?.text ?? "");
  if (["final", "error"].includes(payload.state)) process.exit(Number(payload.state === "error"));
};`

func TestASoundClientOfAWebSocket(t *testing.T) {
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, kit.Repository("generated", "openclaw.map.json"))))
	kit.Check(t, err)
	p := recordAt(t, ".", m)
	command := kit.Program(t, "node") + " --experimental-websocket client.cjs"
	p.Write(kit.Files{"client.cjs": gatewayClient})
	r := runMock(p, 0, "openclaw/gateway", command, "--prints-text")
	kit.Equal(t, kit.Rules(r.Findings), "")

	p.Edit("client.cjs", " || payload.runId !== id", "")
	kit.Contains(t, p.Run(2, "mock", "openclaw/gateway", "--exec", command, "--case", "another-run"), "another run that fails")
}

func TestTheMockServesUntilItIsInterrupted(t *testing.T) {
	w := pinned(t)
	cmd := w.Command("mock", "parrot", "--json", "--case", "squawk")
	var stdout strings.Builder
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	kit.Check(t, err)
	kit.Check(t, cmd.Start())
	first, _ := bufio.NewReader(stderr).ReadString('\n')
	address, _, _ := strings.Cut(strings.TrimPrefix(first, "listening on "), ";")
	kit.Contains(t, address, "http://127.0.0.1:")

	w.Run(0, "generate") // the project is not locked
	for body, want := range map[string]int{`{"bird":"b","prompt":"p"}`: http.StatusOK, `{"bird":"b"}`: http.StatusBadRequest} {
		response, err := http.Post(address+"/v1/say", "application/json", strings.NewReader(body))
		kit.Check(t, err)
		kit.Check(t, response.Body.Close())
		kit.Equal(t, response.StatusCode, want)
	}

	kit.Check(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	kit.Equal(t, cmd.ProcessState.ExitCode(), finding.ExitFails)
	var report struct {
		Findings          finding.List
		Requests, Refused int
	}
	kit.Check(t, json.Unmarshal([]byte(stdout.String()), &report))
	kit.Equal(t, kit.Rules(report.Findings), "request-invalid prompt")
	kit.Equal(t, []int{report.Requests, report.Refused}, []int{2, 1})
}
