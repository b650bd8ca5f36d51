//go:build live

package live

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"evidence/internal/doc"
)

// reply is what the scripted model says in one turn.
type reply struct {
	thinking []string
	text     []string
	call     *call
	refuses  bool // it answers with an error status
}

// call is a use of one of the program's tools.
type call struct {
	name      string
	namespace string
	arguments object
}

// What the model says, as a client gets it in the end.
const (
	greeting  = "Good mörning 🌅"
	thought   = "Six sevens."
	answer    = "It is 42."
	afterTool = "That is done."
	refusal   = "the model declines"
)

// scripts are the replies that every program can get. A prompt picks one by ending in script:NAME.
var scripts = map[string]reply{
	"text":  {text: []string{"Good ", "mörning ", "🌅"}},
	"think": {thinking: []string{"Six ", "sevens."}, text: []string{"It is ", "42."}},
	"slow":  {text: strings.Fields(strings.Repeat("tick. ", 200))},
	"fail":  {refuses: true},
}

var (
	scriptName = regexp.MustCompile(`script:([a-z-]+)`)
	toolResult = regexp.MustCompile(`"role":"tool"|"functionResponse":|"type":"(tool_result|\w+_call_output)"`)
)

// pause is the time between two pieces. Some programs join pieces that come closer together.
const pause = 200 * time.Millisecond

// startModel serves the scripts, and a program's own beside them, in four protocols. It returns its address.
func startModel(t *testing.T, own map[string]reply) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		says := pick(string(body), own)
		out := &eventWriter{ResponseWriter: w, request: r}
		switch {
		case says.refuses:
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, doc.Compact(object{"error": object{"type": "invalid_request_error", "message": refusal}}))
		case strings.HasSuffix(r.URL.Path, "/chat/completions"):
			speakChat(out, says)
		case strings.HasSuffix(r.URL.Path, "/responses"):
			speakResponses(out, says)
		case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
			speakGemini(out, says)
		case strings.HasSuffix(r.URL.Path, "/messages"):
			speakMessages(out, says)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// pick finds the reply to the last prompt of a conversation.
func pick(request string, own map[string]reply) reply {
	prompts := scriptName.FindAllStringSubmatchIndex(request, -1)
	if prompts == nil {
		return scripts["text"]
	}
	last := prompts[len(prompts)-1]
	if toolResult.MatchString(request[last[1]:]) {
		return reply{text: []string{"That is ", "done."}}
	}
	name := request[last[2]:last[3]]
	if says, isOwn := own[name]; isOwn {
		return says
	}
	return scripts[name]
}

// eventWriter writes server-sent events, until its client leaves.
type eventWriter struct {
	http.ResponseWriter
	request *http.Request
}

// send writes one event. If the data has a type, that is its name too.
func (w *eventWriter) send(data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name, isNamed := data["type"]; isNamed {
		_, _ = fmt.Fprintf(w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(w, "data: %s\n\n", doc.Compact(data))
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

// pieces sends an event for each piece, with a pause after it.
func (w *eventWriter) pieces(pieces []string, event func(piece string) object) {
	for _, piece := range pieces {
		w.send(event(piece))
		select {
		case <-w.request.Context().Done():
			return
		case <-time.After(pause):
		}
	}
}
