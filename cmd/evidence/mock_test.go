package main

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/eventmap"
	"evidence/internal/capture"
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

// keepingClient saves each reply that arrives whole, and takes any for a success.
const keepingClient = `reply=$(mktemp replies/XXXXXX)
curl -sf -o "$reply" -d @request.json "$EVIDENCE_URL$1" || { rm "$reply"; exit 1; }`

// legalReplies runs all cases. It returns the replies that end well, less the frames that upstream does not have yet.
func legalReplies(p *kit.Project, m *eventmap.Map, surface, request string) kit.Files {
	t := p.T
	kit.Program(t, "curl")
	codec, err := m.Codec(surface)
	kit.Check(t, err)
	path := "/"
	if route := codec.Surface().Route; route != nil {
		path = eventmap.Parameter.ReplaceAllString(route.Path, "m")
	}
	p.Write(kit.Files{"client.sh": keepingClient, "request.json": request, "replies/.keep": ""})
	r := runMock(p, 2, m.Adapter+"/"+surface, "sh client.sh "+path)
	for _, f := range r.Findings {
		kit.Equal(t, f.Rule, finding.FailureIgnored)
	}

	p.Remove("replies/.keep")
	replies := kit.Tree(t, filepath.Join(p.Dir, "replies"))
	count := len(replies)
	maps.DeleteFunc(replies, func(_, reply string) bool {
		decoder := codec.NewDecoder(strings.NewReader(reply))
		for {
			event, err := decoder.Next()
			if err != nil || codec.Terminal(event.Type) {
				return err != nil || !codec.Succeeds(event.Type)
			}
		}
	})
	kit.Equal(t, count-len(replies), 2*len(r.Findings)) // only a failure does not end well, and each is sent twice
	maps.DeleteFunc(replies, func(_, reply string) bool { return strings.Contains(reply, `:"x_added_later"`) })
	for name, reply := range replies {
		if codec.Surface().Stream == eventmap.EventStream {
			lines := converted(t, capture.AsLines, reply)
			replies[name] = converted(t, capture.AsMessages, withoutLater(lines))
		} else {
			replies[name] = withoutLater(reply)
		}
	}
	return replies
}

var laterKeyOrEvent = regexp.MustCompile(`,"x_added_later":true|"x_added_later":true,?|.*"event":"x_added_later".*\n`)

func withoutLater(reply string) string { return laterKeyOrEvent.ReplaceAllString(reply, "") }

func converted(t testing.TB, convert func(io.Reader) io.Reader, text string) string {
	result, err := io.ReadAll(convert(strings.NewReader(text)))
	kit.Check(t, err)
	return string(result)
}

func TestEveryLegalCaseOfOurOwnSurfacesConforms(t *testing.T) {
	requests := map[string]string{
		"/v1/responses":        `{"model":"m","input":"Hi","stream":true}`,
		"/v1/chat/completions": `{"model":"m","messages":[{"role":"user","content":"Hi"}],"stream":true}`,
		"/api/chat":            `{"model":"m","messages":[]}`,
		"/api/generate":        `{"model":"m"}`,
		"/v1/messages":         `{"model":"m","messages":[],"max_tokens":9,"stream":true}`,

		"/model/{modelId}/converse-stream":             `{}`,
		"/v1/models/{model}:streamGenerateContent":     `{"contents":[]}`,
		"/v1beta/models/{model}:streamGenerateContent": `{"contents":[]}`,
	}
	for _, text := range kit.Tree(t, kit.Repository("generated")) {
		m, err := eventmap.Load(strings.NewReader(text))
		kit.Check(t, err)
		for _, name := range slices.Sorted(maps.Keys(m.Surfaces)) {
			target := m.Adapter + "/" + name
			t.Run(target, func(t *testing.T) {
				p := recordAt(t, ".", m)
				cases, _ := p.Command("mock", target, "--list").Output()
				if cannotBeHad.Match(cases) {
					p.Fails(finding.CheckIncomplete, "mock", target, "--list")
					return
				}
				surface := m.Surfaces[name]
				if surface.Route == nil && surface.Request != nil {
					kit.Contains(t, string(cases), "failure  cut:before-the-end") // curl has no WebSocket
					return
				}

				request := ""
				if surface.Route != nil {
					request = requests[surface.Route.Path]
				}
				replies := legalReplies(p, m, name, request)
				kit.Write(t, filepath.Join(p.Dir, "legal"), replies)
				args := []string{"conform", target, "--strict"}
				for file := range replies {
					args = append(args, "legal/"+file)
				}
				p.Run(0, args...)
				if target == "codex/responses" {
					checkWithAnotherValidator(t, m.Pin.Commit, replies)
				}
			})
		}
	}
}

func checkWithAnotherValidator(t *testing.T, revision string, replies kit.Files) {
	schema := openAISchema(t, revision, "ResponseStreamEvent")
	seen := map[string]bool{}
	for _, reply := range replies {
		for line := range strings.Lines(reply) {
			if data, isFrame := strings.CutPrefix(line, "data: "); isFrame && !seen[data] {
				seen[data] = true
				kit.Check(t, schema.Validate(kit.ParseJSON(t, data)))
			}
		}
	}
	kit.Equal(t, len(seen) > 3000, true)
}

// gatewayClient prints with a callback, since process.exit alone drops what a full pipe has not taken yet.
const gatewayClient = `
const socket = new WebSocket(process.env.EVIDENCE_URL);
const id = "run-" + process.pid;
const send = (id, method, params) => socket.send(JSON.stringify({ type: "req", id, method, params }));
const end = (fails) => {
  socket.onmessage = socket.onclose = null;
  process.stdout.write("", () => process.exit(Number(fails)));
};
socket.onclose = () => end(true);
socket.onmessage = ({ data }) => {
  const { type, event, id: answers, ok, payload } = JSON.parse(data);
  if (event === "connect.challenge") send("hello", "connect", {});
  if (answers === "hello") send(id, "chat.send", { idempotencyKey: id, message: "Hi", sessionKey: "s" });
  if (type === "res" && answers === id && (!ok || payload.status !== "started")) end(payload?.status !== "ok");
  if (event !== "chat" || payload.runId !== id) return;
  process.stdout.write(payload.deltaText ?? payload.message?.content?.[0]?.text ?? "");
  if (["final", "error"].includes(payload.state)) end(payload.state === "error");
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
