package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// orderFindings lists what conform says of the order of some files, whatever else it finds.
func orderFindings(p *kit.Project, target string, files ...string) (messages []string) {
	out, _ := p.Command(slices.Concat([]string{"conform", target, "--verbose"}, files)...).Output()
	kit.Contains(p.T, string(out), " frames")
	for line := range strings.Lines(string(out)) {
		if _, message, isOrder := strings.Cut(line, "error["+string(finding.StreamOrder)+"]: "); isOrder {
			messages = append(messages, strings.TrimSpace(message))
		}
	}
	return messages
}

// unopenedSummary is the one real stream that is out of order.
const unopenedSummary = "ollama/codex-responses/think.reply"

func TestOpenAIsClientThrowsOnTheStreamThatIsOutOfOrder(t *testing.T) {
	t.Parallel()
	file := kit.Shared(t, "recordings/"+unopenedSummary)
	kit.Contains(t, strings.Join(orderFindings(ownRecord(t), "codex/responses", file), ""), "the span summary is not open here")

	node := exec.Command(kit.Program(t, "node"), "-e", `
const fetch = async () => new Response(require("fs").readFileSync(process.argv[1]));
const client = new (require("openai").OpenAI)({ baseURL: "http://127.0.0.1:1", apiKey: "dummy", fetch });
client.responses.stream({ model: "m", input: "" }).finalResponse().catch((error) => console.log(error.message));`, file)
	node.Env = []string{"NODE_PATH=" + kit.NodeModules(t, "openai")}
	out, _ := node.CombinedOutput()
	kit.Contains(t, string(out), "missing content at index 0")
}

func TestNoOtherRealStreamIsOutOfOrder(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	for _, surface := range []string{"responses", "chat"} {
		published, _ := filepath.Glob(filepath.Join(kit.Shared(t, "captures"), surface+"-*"))
		recorded, _ := filepath.Glob(filepath.Join(kit.Shared(t, "recordings"), "*", "*-"+surface, "*.reply"))
		recorded = slices.DeleteFunc(recorded, func(file string) bool { return strings.Contains(file, "ollama-chat") })
		recorded = slices.DeleteFunc(recorded, func(file string) bool { return strings.HasSuffix(file, unopenedSummary) })
		kit.Equal(t, len(published) > 1 && len(recorded) > 10, true)
		kit.Equal(t, orderFindings(p, "codex/"+surface, slices.Concat(published, recorded)...), nil)
	}
}

func TestARealStreamThatLosesAFrameIsOutOfOrder(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	events := strings.SplitAfter(kit.Read(t, kit.Shared(t, "captures/responses-text.sse")), "\n\n")
	check := func(events []string, says string) {
		p.Write(kit.Files{"reply.sse": strings.Join(events, "")})
		found := orderFindings(p, "codex/responses", "reply.sse")
		kit.Equal(t, len(found), 1)
		kit.Contains(t, strings.Join(found, ""), says)
	}

	for name, says := range map[string]string{
		"response.created":            "the span response is not open here",
		"response.output_item.added":  "the span message is not open here",
		"response.content_part.added": "the span text is not open here",
		"response.content_part.done":  "the span message ends while the span text is open",
		"response.output_item.done":   "the span response ends while the span message is open",
	} {
		isLost := func(event string) bool { return strings.HasPrefix(event, "event: "+name+"\n") }
		check(slices.DeleteFunc(slices.Clone(events), isLost), says)
	}
	check(slices.Concat(events[1:3], events[:1], events[3:]), "the span response is not open here")

	p.Write(kit.Files{"research/captures/codex/responses/late.sse": p.Read("reply.sse")})
	kit.Contains(t, p.Run(2, "conform", "codex/responses"), "late.sse:2: error[stream-order]", "the span is stated at research/adapters/codex.yaml:")
}

// A server that writes only the frames of its events once passed every case, and OpenAI's client threw on it.
func TestAServerThatLeavesOutItsSpansFailsTheSuite(t *testing.T) {
	t.Parallel()
	p := copyOfRecord(t, "examples/responses-server")
	kit.Program(t, "node")
	p.Write(kit.Files{"drop.cjs": `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const reply = JSON.parse(line);
  if (!Array.isArray(reply.output)) return console.log(line);
  reply.output = reply.output.filter((frame) => frame.type !== "response.output_item.added");
  reply.output.forEach((frame, i) => { frame.sequence_number = i; });
  console.log(JSON.stringify(reply));
});`})
	out := p.Run(2, "conform", "openai", "--exec", "evidence translate openai --exchange | node drop.cjs")
	kit.Contains(t, out, "event output_delta: frame 1 is out of order: the span message is not open here")
}

func TestAServerNamesEveryKeyOfCodexThatItDoesNotTake(t *testing.T) {
	t.Parallel()
	p := copyOfRecord(t, "examples/responses-server")
	args := []string{"translate", "openai", "--request", kit.Shared(t, "recordings/codex/requests/first-turn.request.json")}
	kit.Contains(t, p.Run(0, args...), `"model_ref":"m"`)

	p.Edit("research/adapters/openai.yaml", "      ignore: [", "      # [")
	p.Run(0, "generate")
	kit.Contains(t, p.Run(2, args...),
		"no canonical field carries client_metadata, include, parallel_tool_calls, prompt_cache_key, store, tool_choice")
}
