//go:build cgo

package main

import (
	"regexp"
	"testing"

	kit "evidence/internal/testkit"
)

// Each program takes a turn with a service's own SDK, and offers a tool. It prints the text, and notes each call.
const (
	turnStart = `
const say = (text) => process.stdout.write(text ?? "");
const called = (name, input) => require("fs").appendFileSync("calls", name + " " + JSON.stringify(input) + "\n");
`
	anthropicTurn = `
const { Anthropic } = require("@anthropic-ai/sdk");
const client = new Anthropic({ baseURL: process.env.EVIDENCE_URL, apiKey: "dummy", maxRetries: 0 });
const tools = [{ name: "weather", description: "Tells it", input_schema: { type: "object", properties: { city: { type: "string" } } } }];
client.messages.stream({ model: "m", max_tokens: 99, messages: [{ role: "user", content: "Hi" }], tools })
  .finalMessage().then(({ content }) => {
    for (const block of content) block.type === "tool_use" ? called(block.name, block.input) : say(block.text);
  });`
	geminiTurn = `
const { GoogleGenAI } = require("@google/genai");
const client = new GoogleGenAI({ apiKey: "dummy", httpOptions: { baseUrl: process.env.EVIDENCE_URL } });
const functionDeclarations = [{ name: "weather", description: "Tells it", parameters: { type: "OBJECT", properties: { city: { type: "STRING" } } } }];
client.models.generateContentStream({ model: "m", contents: "Hi", config: { tools: [{ functionDeclarations }] } }).then(async (chunks) => {
  let hasEnded = false;
  for await (const chunk of chunks) {
    say(chunk.text);
    for (const call of chunk.functionCalls ?? []) called(call.name, call.args);
    hasEnded ||= Boolean(chunk.candidates?.[0]?.finishReason);
  }
  process.exitCode = Number(!hasEnded);
});`
	bedrockTurn = `
const { BedrockRuntimeClient, ConverseStreamCommand } = require("@aws-sdk/client-bedrock-runtime");
const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
const client = new BedrockRuntimeClient({ endpoint: process.env.EVIDENCE_URL, region: "us-east-1", credentials, maxAttempts: 1 });
const toolConfig = { tools: [{ toolSpec: { name: "weather", inputSchema: { json: { type: "object" } } } }] };
const messages = [{ role: "user", content: [{ text: "Hi" }] }];
client.send(new ConverseStreamCommand({ modelId: "acme.model-v1:0", messages, toolConfig })).then(async ({ stream }) => {
  const calls = new Map();
  let hasEnded = false;
  for await (const { contentBlockStart: start, contentBlockDelta: piece, messageStop } of stream) {
    say(piece?.delta.text);
    if (start?.start.toolUse) calls.set(start.contentBlockIndex, { name: start.start.toolUse.name, input: "" });
    if (piece?.delta.toolUse) calls.get(piece.contentBlockIndex).input += piece.delta.toolUse.input;
    hasEnded ||= Boolean(messageStop);
  }
  for (const { name, input } of calls.values()) called(name, JSON.parse(input || "{}"));
  process.exitCode = Number(!hasEnded);
});`
	mistralTurn = `
const { Mistral } = require("@mistralai/mistralai");
const client = new Mistral({ serverURL: process.env.EVIDENCE_URL, apiKey: "dummy" });
const tools = [{ type: "function", function: { name: "weather", parameters: { type: "object" } } }];
client.chat.stream({ model: "m", messages: [{ role: "user", content: "Hi" }], tools }).then(async (events) => {
  const calls = new Map();
  let reason;
  for await (const { data } of events) {
    const { content, toolCalls } = data.choices[0]?.delta ?? {};
    say(Array.isArray(content) ? content.map((chunk) => chunk.text).join("") : content);
    for (const { index, function: { name, arguments: input } } of toolCalls ?? []) {
      if (typeof input !== "string") called(name, input);
      else calls.set(index, { name: calls.get(index)?.name ?? name, input: (calls.get(index)?.input ?? "") + input });
    }
    reason ??= data.choices[0]?.finishReason;
  }
  for (const { name, input } of calls.values()) called(name, input);
  process.exitCode = Number(!reason || reason === "error");
});`
)

// wholeCall is a call's name, with its arguments as an object or as the text of one.
var wholeCall = regexp.MustCompile(`(?m)^mock_\w+ "?\{.*\}"?$`)

// The services cannot be reached from a test, so their SDKs are the check that is not our own.
func TestOfficialSDKsTakeATurnWithAToolCall(t *testing.T) {
	for _, c := range []struct{ adapter, surface, needs, program string }{
		{"anthropic", "messages", "@anthropic-ai/sdk", anthropicTurn},
		{"gemini", "generate", "@google/genai", geminiTurn},
		{"bedrock", "converse", "@aws-sdk/client-bedrock-runtime", bedrockTurn},
		{"mistral", "chat", "@mistralai/mistralai", mistralTurn},
	} {
		t.Run(c.adapter, func(t *testing.T) {
			p := withReady(t, c.adapter)
			command := withNode(t, p, c.needs, turnStart+c.program)
			r := runMock(p, 0, c.adapter+"/"+c.surface, command, "--prints-text")
			kit.Equal(t, kit.Rules(r.Findings), "")
			kit.Equal(t, r.Tally.Passed, r.Tally.Cases)
			kit.Equal(t, r.Covered[0].Unsent, []string{})

			kit.Equal(t, wholeCall.MatchString(p.Read("calls")), true)
		})
	}
}

func TestABinaryStreamIsRecordedAsText(t *testing.T) {
	p := withReady(t, "bedrock")
	command := withNode(t, p, "@aws-sdk/client-bedrock-runtime", turnStart+bedrockTurn)
	p.Write(kit.Files{"record.sh": `"$1" record bedrock/converse --to "$EVIDENCE_URL" --env NODE_PATH --exec "$2"`})
	recorder := "sh record.sh " + p.Command().Path + " '" + command + "'"
	runMock(p, 0, "bedrock/converse", recorder, "--case", "contentBlockStart", "--env", "EVIDENCE_MIRROR", "--jobs", "1")

	var all string
	for file, text := range kit.Tree(t, p.Dir+"/research/captures") {
		kit.Contains(t, text, `< {"event":"messageStart","data":{"role":`, "\nend\n")
		kit.Lacks(t, text, "dummy", "\x00")
		all += p.Run(0, "translate", "bedrock/converse", "research/captures/"+file)
	}
	kit.Contains(t, all, `"text":"Hello from"`, `"type":"tool_call_delta"`, `"type":"completed"`)
	p.Run(0, "conform", "bedrock/converse", "--strict")
}
