// Command responses-server answers OpenAI's /v1/responses through a generated map, so that OpenAI's
// own clients can talk to a model of yours.
//
// This file is the server. It decodes a request, and encodes the canonical events that model.go
// answers with. The frames that open and close each item, and the last one that repeats them
// all, come from the spans in research/adapters/openai.yaml.
package main

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"

	"evidence/eventmap"
)

//go:embed generated/openai.map.json
var generatedMap []byte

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
	fmt.Printf("http://%s/v1\n", listener.Addr())
	log.Fatal(http.Serve(listener, handler))
}

// newHandler serves the routes that the map names.
func newHandler() (http.Handler, error) {
	m, err := eventmap.Load(bytes.NewReader(generatedMap))
	if err != nil {
		return nil, err
	}
	codec, err := m.Codec("responses")
	if err != nil {
		return nil, err
	}

	s := server{codec: codec}
	mux := http.NewServeMux()
	mux.HandleFunc(pattern(codec.Surface().Route), s.respond)
	mux.HandleFunc(pattern(codec.Surface().Routes["models"]), listModels)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		s.refuse(w, http.StatusNotFound, "not_found", "there is no such route")
	})
	return mux, nil
}

func pattern(route *eventmap.Route) string { return route.Method + " " + route.Path }

// server answers any number of requests at once, with one codec.
type server struct {
	codec *eventmap.Codec
}

func (s server) respond(w http.ResponseWriter, r *http.Request) {
	request, err := s.readRequest(http.MaxBytesReader(w, r.Body, eventmap.MaxFrame))
	if err != nil {
		s.refuse(w, http.StatusBadRequest, "invalid_request", err.Error())
		return
	}
	if request["model_ref"] != modelName {
		s.refuse(w, http.StatusNotFound, "model_not_found", "the only model here is "+modelName)
		return
	}

	events := answer(request)
	runID := "resp_" + rand.Text()
	for i := range events {
		events[i].RunID = runID
		events[i].Sequence = int64(i)
	}

	write := s.writeWhole
	if eventmap.Contains(eventmap.Keys("generation", "stream").Values(request), true) {
		write = s.writeStream
	}
	if err := write(w, events); err != nil {
		log.Print(err) // the reply may have begun, so it is too late for an error status
	}
}

// readRequest turns a body into a canonical request. It fails on anything that the map neither carries nor ignores.
func (s server) readRequest(body io.Reader) (map[string]any, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	parsed, err := eventmap.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	return s.codec.DecodeRequest(&eventmap.Request{Body: parsed})
}

// writeStream sends the frames of each event as soon as it is encoded.
func (s server) writeStream(w http.ResponseWriter, events []eventmap.Event) error {
	w.Header().Set("Content-Type", "text/event-stream")
	encoder := s.codec.NewEncoder(w)
	for _, event := range events {
		if err := encoder.Encode(event); err != nil {
			return err
		}
		_ = http.NewResponseController(w).Flush() // a client that has gone shows at the next write
	}
	return encoder.Close()
}

// writeWhole answers a client that wants no stream. The last frame has the whole response.
func (s server) writeWhole(w http.ResponseWriter, events []eventmap.Event) error {
	frames, err := s.codec.EncodeEvents(events)
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
		return err
	}
	last, _ := frames[len(frames)-1].(map[string]any)
	return writeJSON(w, last["response"])
}

func (s server) refuse(w http.ResponseWriter, status int, code, detail string) {
	failure := eventmap.Event{Type: "failed", Payload: map[string]any{"code": code, "detail": detail}}
	if err := s.codec.WriteError(w, status, failure); err != nil {
		log.Print(err)
	}
}

func listModels(w http.ResponseWriter, _ *http.Request) {
	model := map[string]any{"id": modelName, "object": "model", "created": 0, "owned_by": "example"}
	_ = writeJSON(w, map[string]any{"object": "list", "data": []any{model}}) // it fails only if the client has gone
}

func writeJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}
