// Command server answers Ollama's /api/chat through a generated map. Its model
// repeats the last message word by word, and calls the first tool on offer.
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
var generated []byte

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

func newHandler() (http.Handler, error) {
	m, err := eventmap.Load(bytes.NewReader(generated))
	if err != nil {
		return nil, err
	}
	codec, err := m.Codec("chat")
	if err != nil {
		return nil, err
	}
	route, mux := m.Surfaces["chat"].Route, http.NewServeMux()
	mux.HandleFunc(route.Method+" "+route.Path, func(w http.ResponseWriter, r *http.Request) {
		request, err := decode(codec, http.MaxBytesReader(w, r.Body, eventmap.MaxFrame))
		if err != nil {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
			return
		}
		w.Header().Set("Content-Type", "application/x-ndjson")
		encoder := codec.NewEncoder(w)
		for i, event := range model(request) {
			event.RunID, event.Sequence = "run", int64(i)
			if err := encoder.Encode(event); err != nil {
				log.Print(err)
				return
			}
			_ = http.NewResponseController(w).Flush() // a client that has gone shows at the next write
		}
		if err := encoder.Close(); err != nil {
			log.Print(err)
		}
	})
	return mux, nil
}

func decode(codec *eventmap.Codec, r io.Reader) (map[string]any, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	body, err := eventmap.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	return codec.DecodeRequest(&eventmap.Request{Body: body})
}

// model speaks only the canonical contract.
func model(request map[string]any) []eventmap.Event {
	said := eventmap.Path{{Key: "input"}, {Key: eventmap.Each}, {Key: "content"}}.Values(request)
	if len(said) == 0 {
		return []eventmap.Event{{Type: "failed", Payload: map[string]any{"detail": "there is nothing to repeat"}}}
	}
	var events []eventmap.Event
	text := fmt.Sprint(said[len(said)-1])
	for word := range strings.SplitAfterSeq(text, " ") {
		events = append(events, eventmap.Event{Type: "output_delta", Payload: map[string]any{"text": word}})
	}
	for _, name := range (eventmap.Path{{Key: "tools"}, {Index: 0}, {Key: "function"}, {Key: "name"}}).Values(request) {
		events = append(events, eventmap.Event{Type: "tool_call", Payload: map[string]any{"name": name, "arguments": map[string]any{"text": text}}})
	}
	return append(events, eventmap.Event{Type: "completed", Payload: map[string]any{"finish_reason": "stop"}})
}
