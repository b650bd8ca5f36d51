package eventmap_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"evidence/eventmap"
)

// chatCodec runs the map of a made-up protocol, which most of the examples speak.
func chatCodec() *eventmap.Codec { return codecIn("testdata/example.map.json", "chat") }

func codecIn(file, surface string) *eventmap.Codec {
	data, err := os.ReadFile(file)
	if err != nil {
		log.Fatal(err)
	}
	m, err := eventmap.Load(bytes.NewReader(data))
	if err != nil {
		log.Fatal(err)
	}
	codec, err := m.Codec(surface)
	if err != nil {
		log.Fatal(err)
	}
	return codec
}

// A client sends a request, and prints the reply's text. It names nothing of the
// protocol, so with another map it would speak another one.
func Example() {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `data: {"kind":"token","token":"Hello, "}`+"\n\n")
		_, _ = io.WriteString(w, `data: {"kind":"token","token":"world."}`+"\n\n")
		_, _ = io.WriteString(w, `data: {"kind":"end","why":"stop"}`+"\n\n")
	}))
	defer upstream.Close()

	codec := chatCodec() // from Load and Map.Codec
	wire, err := codec.EncodeRequest(map[string]any{"model_ref": "small", "input": "Greet me."})
	if err != nil {
		log.Fatal(err)
	}

	// The transport is the caller's, and so are credentials.
	body, err := json.Marshal(wire.Body)
	if err != nil {
		log.Fatal(err)
	}
	request, err := http.NewRequest(wire.Method, upstream.URL+wire.Path, bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	response, err := upstream.Client().Do(request)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()

	decoder := codec.NewDecoder(response.Body)
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		if event.Type == "output_delta" {
			fmt.Print(event.Payload["text"])
		}
	}
	// Output: Hello, world.
}

// A map is written by `evidence generate`, and is often embedded in the program.
// This one is cut down to a single binding.
func ExampleLoad() {
	m, err := eventmap.Load(strings.NewReader(`{
		"format": 1,
		"adapter": "acme",
		"canonical": {"events": {"completed": {}}, "terminal": ["completed"]},
		"surfaces": {
			"chat": {
				"route": {"method": "POST", "path": "/chat"},
				"stream": "ndjson",
				"events": [{"type": "completed", "when": [{"wire": ["done"], "is": [true]}]}]
			}
		}
	}`))
	if err != nil {
		log.Fatal(err)
	}

	chat := m.Surfaces["chat"]
	fmt.Println(m.Adapter, chat.Route.Method, chat.Route.Path, chat.Stream)
	// Output: acme POST /chat ndjson
}

// A codec runs one surface. Make it once, and share it between goroutines.
func ExampleMap_Codec() {
	data, err := os.ReadFile("testdata/example.map.json")
	if err != nil {
		log.Fatal(err)
	}
	m, err := eventmap.Load(bytes.NewReader(data))
	if err != nil {
		log.Fatal(err)
	}

	codec, err := m.Codec("chat")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("completed ends a run:", codec.Terminal("completed"))

	_, err = m.Codec("embeddings")
	fmt.Println(err)
	// Output:
	// completed ends a run: true
	// CAPABILITY_MISMATCH: acme has no surface "embeddings"; it has chat
}

// A client's first step. The map renames each field, and adds the constant "stream".
func ExampleCodec_EncodeRequest() {
	request, err := chatCodec().EncodeRequest(map[string]any{
		"model_ref":  "small",
		"input":      "Hello",
		"generation": map[string]any{"temperature": 0.5},
	})
	if err != nil {
		log.Fatal(err)
	}

	body, err := json.Marshal(request.Body)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(request.Method, request.Path)
	fmt.Println(string(body))
	// Output:
	// POST /chat
	// {"model":"small","options":{"heat":0.5},"prompt":"Hello","stream":true}
}

// A client's second step. No binding selects the ping, so it gives no event. The
// terminal event comes last, though usage follows it on the wire.
func ExampleCodec_NewDecoder() {
	reply := strings.NewReader(`
data: {"kind":"token","run":"r1","token":"Hi"}

data: {"kind":"ping"}

data: {"kind":"end","run":"r1","why":"stop"}

data: {"kind":"stats","run":"r1","count":1}

`)

	decoder := chatCodec().NewDecoder(reply)
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.RunID, event.Sequence, event.Type, event.Payload)
	}
	// Output:
	// r1 0 output_delta map[text:Hi]
	// r1 1 usage map[output_tokens:1]
	// r1 2 completed map[finish_reason:stop]
}

// A server's first step. A key that the map does not carry is refused, and never silently ignored.
func ExampleCodec_DecodeRequest() {
	codec := chatCodec()

	body := json.RawMessage(`{"model":"small","prompt":"Hello","options":{"heat":0.5}}`)
	canonical, err := codec.DecodeRequest(&eventmap.Request{Body: body})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(canonical)

	body = json.RawMessage(`{"model":"small","prompt":"Hello","options":{"seed":7}}`)
	_, err = codec.DecodeRequest(&eventmap.Request{Body: body})
	fmt.Println(err)
	// Output:
	// map[generation:map[temperature:0.5] input:Hello model_ref:small]
	// CAPABILITY_MISMATCH: no canonical field carries options.seed
}

// A server's second step. In a handler, the writer is the http.ResponseWriter.
func ExampleCodec_NewEncoder() {
	encoder := chatCodec().NewEncoder(os.Stdout)
	for _, event := range []eventmap.Event{
		{RunID: "r1", Sequence: 0, Type: "output_delta", Payload: map[string]any{"text": "Hi"}},
		{RunID: "r1", Sequence: 1, Type: "completed", Payload: map[string]any{"finish_reason": "stop"}},
	} {
		if err := encoder.Encode(event); err != nil {
			log.Fatal(err)
		}
	}
	if err := encoder.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// data: {"kind":"token","run":"r1","token":"Hi"}
	//
	// data: {"kind":"end","run":"r1","why":"stop"}
}

// A WebSocket delivers one frame at a time, and stays open after the run has ended.
func ExampleCodec_NewRun() {
	messages := []string{
		`{"kind":"token","run":"r1","token":"Hi"}`,
		`{"kind":"end","run":"r1","why":"stop"}`,
		`{"kind":"token","run":"r2","token":"This belongs to the next run."}`,
	}

	run := chatCodec().NewRun()
	for _, message := range messages {
		events, err := run.Push([]byte(message))
		if err != nil {
			log.Fatal(err)
		}
		for _, event := range events {
			fmt.Println(event.Type, event.Payload)
		}
		if run.Ended() {
			break
		}
	}

	terminal, err := run.End()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(terminal.Type, terminal.Payload)
	// Output:
	// output_delta map[text:Hi]
	// completed map[finish_reason:stop]
}

func ExampleCodec_Cancel() {
	codec := chatCodec()
	request, err := codec.Cancel("r1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(request.Method, request.Path)

	// Send the request, and then check that the reply is about the same run.
	fmt.Println(codec.CheckCancel("r1", json.RawMessage(`{"run":"r1"}`)))
	fmt.Println(codec.CheckCancel("r1", json.RawMessage(`{"run":"r2"}`)))
	// Output:
	// POST /runs/r1/cancel
	// <nil>
	// FOREIGN_RUN_ID: the reply is about the run "r2", not "r1"
}

// The code tells a request that is wrong from one that another surface might carry.
func ExampleCodeOf() {
	codec := chatCodec()
	for _, request := range []map[string]any{
		{"model_ref": "small", "input": "Hello", "tools": []string{"search"}},
		{"model_ref": 5, "input": "Hello"},
	} {
		_, err := codec.EncodeRequest(request)
		switch eventmap.CodeOf(err) {
		case eventmap.CapabilityMismatch:
			fmt.Println("try another surface:", err)
		case eventmap.InvalidRequest:
			fmt.Println("mend the request:", err)
		}
	}
	// Output:
	// try another surface: CAPABILITY_MISMATCH: this surface does not carry tools
	// mend the request: INVALID_REQUEST: model_ref must be string, not integer
}

func ExampleParsePath() {
	path, err := eventmap.ParsePath(`files.main\.go.size`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", path.Names())

	_, err = eventmap.ParsePath("files..size")
	fmt.Println(err)
	// Output:
	// ["files" "main.go" "size"]
	// one of its steps is empty
}

func ExamplePath_Values() {
	request, err := eventmap.ParseJSON([]byte(`{"input":[{"text":"one"},{"text":null},{"text":"three"}]}`))
	if err != nil {
		log.Fatal(err)
	}

	everyText := eventmap.Keys("input", eventmap.Each, "text")
	fmt.Println(everyText.Values(request))

	// One element takes a step with an Index. Keys and ParsePath would make "2" a key.
	thirdText := eventmap.Path{{Key: "input"}, {Index: 2}, {Key: "text"}}
	fmt.Println(thirdText.Values(request))
	// Output:
	// [one three]
	// [three]
}

func ExampleCodec_DecodeResponse() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"Slow down"}`, http.StatusTooManyRequests)
	}))
	defer server.Close()
	response, err := http.Post(server.URL, "application/json", strings.NewReader("{}"))
	if err != nil {
		panic(err)
	}
	defer func() { _ = response.Body.Close() }()

	event, err := codecIn("../generated/ollama.map.json", "chat").DecodeResponse(response).Next()
	fmt.Println(event.Type, event.Payload, err)
	// Output: failed map[code:429 detail:Slow down] <nil>
}

// An agent's output has the turns of all its sessions, and the replies to other requests.
func ExampleCodec_Follow() {
	sent := map[string]any{"id": 7, "params": map[string]any{"sessionId": "mine"}}
	run, err := codecIn("../generated/acp.map.json", "session").Follow(&eventmap.Request{Body: sent})
	if err != nil {
		log.Fatal(err)
	}

	const chunk = `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":%q,` +
		`"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":%q}}}}`
	for _, message := range []string{
		fmt.Sprintf(chunk, "theirs", "Not for us"),
		fmt.Sprintf(chunk, "mine", "Hi"),
		`{"jsonrpc":"2.0","id":3,"error":{"code":-32603,"message":"Nor this"}}`,
		`{"jsonrpc":"2.0","id":7,"result":{"stopReason":"end_turn"}}`,
	} {
		events, err := run.Push([]byte(message))
		if err != nil {
			log.Fatal(err)
		}
		for _, event := range events {
			fmt.Println(event.Type, event.Payload)
		}
	}

	last, err := run.Finish()
	fmt.Println(last[0].Type, err)
	// Output:
	// output_delta map[text:Hi]
	// completed <nil>
}
