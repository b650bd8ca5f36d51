//go:build live

package live

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

// run is the canonical events that answer one request.
type run []eventmap.Event

func (r run) ofType(eventType string) []object {
	var payloads []object
	for _, event := range r {
		if event.Type == eventType {
			payloads = append(payloads, event.Payload)
		}
	}
	return payloads
}

// joined is the text of some deltas, as a reader sees it in the end.
func (r run) joined(eventType string) string {
	text := ""
	for _, payload := range r.ofType(eventType) {
		if payload["replace"] == true {
			text = ""
		}
		piece, _ := payload["text"].(string)
		text += piece
	}
	return strings.TrimSpace(text)
}

// only is the payload of the run's one event of a type, as JSON.
func (r run) only(t *testing.T, eventType string) string {
	t.Helper()
	payloads := r.ofType(eventType)
	if len(payloads) != 1 {
		t.Fatalf("want one %s in %s", eventType, doc.Compact(r))
	}
	return doc.Compact(payloads[0])
}

// says checks that a run has completed with a text.
func (r run) says(t *testing.T, text string) {
	t.Helper()
	r.only(t, "completed")
	kit.Equal(t, r.joined("output_delta"), text)
}

// client calls one HTTP surface, through a recorder's proxy.
type client struct {
	t     *testing.T
	codec *eventmap.Codec
	url   string
	key   string
}

// scene runs a subtest whose client is recorded under its name.
func (w *world) scene(target, name, to string, play func(*testing.T, *client)) {
	w.t.Run(target+"/"+name, func(t *testing.T) {
		w.proxy(t, target, name, to, func(url string) {
			play(t, &client{t: t, codec: w.codec(target), url: url, key: dummyKey})
		})
	})
}

// send sends a canonical request. The caller closes the reply.
func (c *client) send(canonical object) *http.Response {
	c.t.Helper()
	wire, err := c.codec.EncodeRequest(canonical)
	kit.Check(c.t, err)
	request, err := http.NewRequestWithContext(c.t.Context(), wire.Method, c.url+wire.Path, strings.NewReader(doc.Compact(wire.Body)))
	kit.Check(c.t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+c.key)
	response, err := http.DefaultClient.Do(request)
	kit.Check(c.t, err)
	return response
}

// read decodes a reply to its end, and closes it. It calls onText, if given, at the first piece of text.
func (c *client) read(response *http.Response, onText func()) run {
	c.t.Helper()
	defer func() { _ = response.Body.Close() }()
	return readRun(c.t, c.codec.DecodeResponse(response), onText)
}

func readRun(t *testing.T, decoder *eventmap.Decoder, onText func()) run {
	t.Helper()
	var events run
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return events
		}
		if err != nil {
			t.Fatalf("%v, after %s", err, doc.Compact(events))
		}
		events = append(events, event)
		if event.Type == "output_delta" && onText != nil {
			onText()
			onText = nil
		}
	}
}

func (c *client) ask(canonical object) run {
	c.t.Helper()
	return c.read(c.send(canonical), nil)
}

// hangUp cancels a run in the only way that plain HTTP has: it closes the connection at the first piece of text.
func (c *client) hangUp(canonical object) {
	c.t.Helper()
	response := c.send(canonical)
	defer func() { _ = response.Body.Close() }()
	awaitText(c.t, c.codec.DecodeResponse(response))
}

func awaitText(t *testing.T, decoder *eventmap.Decoder) {
	t.Helper()
	for {
		event, err := decoder.Next()
		kit.Check(t, err)
		if event.Type == "output_delta" {
			return
		}
	}
}

// cancelScene records a run that its client gives up. That is no whole capture, so it is not kept.
func (w *world) cancelScene(target, to string, canonical object) {
	w.scene(target, "cancel", to, func(t *testing.T, c *client) {
		c.hangUp(canonical)
		w.awaitEnd(t, target, "cancel")
	})
	w.discard(w.t, target, "cancel", "the client closed the connection")
}

func messages(text string) []any { return []any{object{"role": "user", "content": text}} }

// weather is a tool of the client's own, in the form of Chat Completions.
var weather = object{"type": "function", "function": object{
	"name":        "weather",
	"description": "The weather in a city.",
	"parameters":  object{"type": "object", "required": []any{"city"}, "properties": object{"city": object{"type": "string"}}},
}}
