// Command server answers Ollama's /api/chat through a generated map. Its model
// repeats the last message word by word, and calls the first tool on offer.
//
// A request goes through three steps: the map's codec decodes it, the model answers
// it with canonical events, and the codec encodes those as the stream that the client
// expects. The route and the form of the frames come from the map, which
// `evidence generate` makes from research/adapters/ollama.yaml.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"

	"evidence/eventmap"
)

//go:embed generated/ollama.map.json
var generatedMap []byte

const surfaceName = "chat"

func main() {
	address := flag.String("listen", "127.0.0.1:0", "the address to listen on")
	flag.Parse()

	handler, err := newHandler()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, handler))
}

// newHandler serves the one route that the map names.
func newHandler() (http.Handler, error) {
	m, err := eventmap.Load(bytes.NewReader(generatedMap))
	if err != nil {
		return nil, err
	}
	codec, err := m.Codec(surfaceName)
	if err != nil {
		return nil, err
	}

	route := m.Surfaces[surfaceName].Route
	mux := http.NewServeMux()
	mux.Handle(route.Method+" "+route.Path, chatHandler{codec: codec})
	return mux, nil
}

// chatHandler answers requests for a chat. One codec serves any number of them at once.
type chatHandler struct {
	codec *eventmap.Codec
}

func (h chatHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := h.readRequest(http.MaxBytesReader(w, r.Body, eventmap.MaxFrame))
	if err != nil {
		refuse(w, err)
		return
	}
	if err := h.writeEvents(w, answer(request)); err != nil {
		log.Print(err) // the reply may have begun, so it is too late for an error status
	}
}

// readRequest turns a body into a canonical request. It fails on anything that the map does not carry.
func (h chatHandler) readRequest(body io.Reader) (map[string]any, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	parsed, err := eventmap.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	return h.codec.DecodeRequest(&eventmap.Request{Body: parsed})
}

// writeEvents numbers the events of a run, and sends each one as soon as it is encoded.
func (h chatHandler) writeEvents(w http.ResponseWriter, events []eventmap.Event) error {
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder := h.codec.NewEncoder(w)
	for i, event := range events {
		event.RunID = "run" // this protocol's frames carry no id, so any will do
		event.Sequence = int64(i)
		if err := encoder.Encode(event); err != nil {
			return err
		}
		_ = http.NewResponseController(w).Flush() // a client that has gone shows at the next write
	}
	return encoder.Close()
}

func refuse(w http.ResponseWriter, reason error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": reason.Error()}) // it fails only if the client has gone
}

// Where a canonical request holds what the model looks at.
var (
	messageContents = eventmap.Keys("input", eventmap.Each, "content")
	firstToolName   = eventmap.Path{{Key: "tools"}, {Index: 0}, {Key: "function"}, {Key: "name"}}
)

// answer plays the model. It deals only in canonical requests and events.
func answer(request map[string]any) []eventmap.Event {
	contents := messageContents.Values(request)
	if len(contents) == 0 {
		return []eventmap.Event{{Type: "failed", Payload: map[string]any{"detail": "there is nothing to repeat"}}}
	}
	text := fmt.Sprint(contents[len(contents)-1])

	var events []eventmap.Event
	for word := range strings.SplitAfterSeq(text, " ") {
		events = append(events, eventmap.Event{Type: "output_delta", Payload: map[string]any{"text": word}})
	}
	if names := firstToolName.Values(request); len(names) > 0 {
		call := map[string]any{"name": names[0], "arguments": map[string]any{"text": text}}
		events = append(events, eventmap.Event{Type: "tool_call", Payload: call})
	}
	return append(events, eventmap.Event{Type: "completed", Payload: map[string]any{"finish_reason": "stop"}})
}
