package main

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// client uses the npm package to send three requests: a good one, one that the model
// fails on, and one with a key that the map does not carry.
const client = `
const { Ollama } = require("ollama");
const ollama = new Ollama({ host: process.argv[1] });
const tools = [{ type: "function", function: { name: "shout", parameters: {} } }];
async function chat(request) {
  try {
    for await (const part of await ollama.chat({ model: "m", stream: true, ...request })) {
      const calls = part.message.tool_calls?.map((call) => call.function);
      console.log(JSON.stringify([part.message.content, calls, part.done_reason]));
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
	node := kit.Program(t, "node")
	modules := kit.NodeModules(t, "ollama")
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

func TestReplies(t *testing.T) {
	handler, err := newHandler()
	kit.Check(t, err)

	for _, c := range []struct {
		name, request     string
		status            int
		contentType, body string
	}{
		{
			name:        "the last message is repeated",
			request:     `{"model":"m","messages":[{"content":"first"},{"content":"last"}]}`,
			status:      http.StatusOK,
			contentType: "application/x-ndjson",
			body: `{"done":false,"message":{"content":"last","role":"assistant"}}` + "\n" +
				`{"done":true,"done_reason":"stop","message":{"content":"","role":"assistant"}}` + "\n",
		},
		{
			name:        "a request with no model is refused",
			request:     `{"messages":[]}`,
			status:      http.StatusBadRequest,
			contentType: "application/json",
			body:        `{"error":"INVALID_REQUEST: model is missing"}` + "\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/api/chat", strings.NewReader(c.request)))
			kit.Equal(t, reply.Code, c.status)
			kit.Equal(t, reply.Header().Get("Content-Type"), c.contentType)
			kit.Equal(t, reply.Body.String(), c.body)
		})
	}
}
