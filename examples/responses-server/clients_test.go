package main

import (
	"net/http"
	"os/exec"
	"testing"

	kit "evidence/internal/testkit"
)

// openAIClient takes a turn with a tool call, sends the result, and then makes three requests that fail.
const openAIClient = `
const { OpenAI } = require("openai");
const client = new OpenAI({ baseURL: process.argv[1], apiKey: "dummy", maxRetries: 0 });
const parameters = { type: "object", properties: { words: { type: "string" } }, required: ["words"] };
const tools = [{ type: "function", name: "shout", parameters, strict: false }];
const summary = (item) => [item.type, item.summary?.[0].text, item.content?.[0].text, item.name, item.arguments];

async function turn(request) {
  const stream = client.responses.stream({ model: "echo", ...request });
  let snapshot = "";
  stream.on("response.output_text.delta", (event) => { snapshot = event.snapshot; });
  const response = await stream.finalResponse();
  console.log(response.status, response.usage?.total_tokens, response.error?.message, JSON.stringify(snapshot));
  for (const item of response.output) console.log(summary(item).filter(Boolean).join(" | "));
  return response;
}

async function main() {
  const input = [{ role: "user", content: "hello there" }];
  const call = (await turn({ input, tools })).output.at(-1);
  await turn({ input: [...input, call, { type: "function_call_output", call_id: call.call_id, output: "HI" }], tools });

  console.log((await client.responses.create({ model: "echo", input: "whole" })).output_text);
  console.log((await client.models.list()).data.map((model) => model.id).join());
  for (const request of [{ input: "" }, { input: "x", model: "other" }, { input: "x", user: "u", background: true }]) {
    await turn(request).catch((error) => console.log(error.status, error.code, error.error?.message ?? error.message));
  }
}
main();
`

// aiSDKClient prints the parts that the provider makes of a stream, less their ids.
const aiSDKClient = `
const { createOpenAI } = require("@ai-sdk/openai");
const model = createOpenAI({ baseURL: process.argv[1], apiKey: "dummy" }).responses("echo");
const inputSchema = { type: "object", properties: { words: { type: "string" } }, required: ["words"] };

async function main() {
  const { stream } = await model.doStream({
    prompt: [{ role: "user", content: [{ type: "text", text: "hello there" }] }],
    tools: [{ type: "function", name: "shout", inputSchema }],
  });
  const texts = {};
  for await (const part of stream) {
    if (part.type.endsWith("-delta")) {
      texts[part.id] += part.delta;
    } else if (part.type.endsWith("-start")) {
      texts[part.id] = "";
    } else {
      const said = [texts[part.id], part.toolName, part.input, part.finishReason?.unified, part.usage?.outputTokens.total];
      console.log([part.type, ...said, part.error].filter(Boolean).join(" | "));
    }
  }
}
main();
`

func runClient(t *testing.T, program, needs string, handler http.Handler) string {
	cmd := exec.Command(kit.Program(t, "node"), "-e", program, kit.NewHost(t, handler).URL+"/v1")
	cmd.Env = []string{"NODE_PATH=" + kit.NodeModules(t, needs)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%v: %s", err, out)
	}
	return string(out)
}

func TestOpenAIsClientFinishesATurn(t *testing.T) {
	kit.Equal(t, runClient(t, openAIClient, "openai", handler(t)), `completed 11 undefined "You said: hello there"
reasoning | I will repeat that.
message | You said: hello there
function_call | shout | {"words":"hello there"}
completed 9 undefined "The tool said: HI"
reasoning | I will repeat that.
message | The tool said: HI
You said: whole
echo
failed undefined there is nothing to repeat ""
404 model_not_found the only model here is echo
400 invalid_request CAPABILITY_MISMATCH: no canonical field carries background, user
`)
}

func TestTheAISDKFinishesATurn(t *testing.T) {
	kit.Equal(t, runClient(t, aiSDKClient, "@ai-sdk/openai", handler(t)), `response-metadata
reasoning-end | I will repeat that.
text-end | You said: hello there
tool-input-end
tool-call | shout | {"words":"hello there"}
finish | tool-calls | 9
`)
}
