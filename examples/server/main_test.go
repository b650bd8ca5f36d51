package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	kit "evidence/internal/testkit"
)

const client = `
const { Ollama } = require("ollama");
const ollama = new Ollama({ host: process.argv[1] });
const tools = [{ type: "function", function: { name: "shout", parameters: {} } }];
async function chat(request) {
  try {
    for await (const part of await ollama.chat({ model: "m", stream: true, ...request })) {
      console.log(JSON.stringify([part.message.content, part.message.tool_calls?.map((call) => call.function), part.done_reason]));
    }
  } catch (error) {
    console.log(error.message);
  }
}
chat({ messages: [{ role: "user", content: "hello there" }], tools })
  .then(() => chat({ messages: [] }))
  .then(() => chat({ messages: [], keep_alive: 5 }));
`

func TestTheRealClientReadsIt(t *testing.T) {
	node, modules := kit.Program(t, "node"), filepath.Join(os.Getenv("EVIDENCE_TEST_NPM"), "node_modules")
	if _, err := os.Stat(filepath.Join(modules, "ollama")); err != nil {
		kit.Skip(t, "it needs the npm package ollama: set EVIDENCE_TEST_NPM to a folder in which it is installed")
	}
	handler, err := newHandler()
	kit.Check(t, err)
	cmd := exec.Command(node, "-e", client, kit.NewHost(t, handler).URL)
	cmd.Env = []string{"NODE_PATH=" + modules}
	out, err := cmd.CombinedOutput()
	kit.Equal(t, string(out), `["hello ",null,null]
["there",null,null]
["",[{"arguments":{"text":"hello there"},"name":"shout"}],null]
["",null,"stop"]
there is nothing to repeat
CAPABILITY_MISMATCH: no canonical field carries keep_alive
`)
	kit.Check(t, err)
}
