package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

func handler(t *testing.T) http.Handler {
	h, err := newHandler()
	kit.Check(t, err)
	return h
}

func post(t *testing.T, path, body string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	handler(t).ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return reply
}

// eventNames lists the names of a stream's events, with one for each run of the same.
func eventNames(stream string) string {
	var names []string
	for line := range strings.Lines(stream) {
		name, isName := strings.CutPrefix(line, "event: response.")
		if isName && (names == nil || names[len(names)-1] != name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "")
}

func TestAStreamOpensAndClosesEachItem(t *testing.T) {
	reply := post(t, "/v1/responses", `{"model":"echo","input":"hi","stream":true,"tools":[{"type":"function","name":"f"}]}`)
	kit.Equal(t, reply.Header().Get("Content-Type"), "text/event-stream")
	kit.Equal(t, eventNames(reply.Body.String()), `created
output_item.added
reasoning_summary_part.added
reasoning_summary_text.delta
reasoning_summary_text.done
reasoning_summary_part.done
output_item.done
output_item.added
content_part.added
output_text.delta
output_text.done
content_part.done
output_item.done
output_item.added
function_call_arguments.done
output_item.done
completed
`)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, path, request string
		status              int
		says                string
	}{
		{"another route", "/v1/other", `{}`, http.StatusNotFound, `"code":"not_found"`},
		{"no JSON", "/v1/responses", `{`, http.StatusBadRequest, `"message":"INVALID_REQUEST: it is not JSON`},
		{"a wrong type", "/v1/responses", `{"model":"echo","stream":1}`, http.StatusBadRequest, "stream must be boolean"},
	} {
		t.Run(c.name, func(t *testing.T) {
			reply := post(t, c.path, c.request)
			kit.Equal(t, reply.Code, c.status)
			kit.Contains(t, reply.Body.String(), c.says, `"param":null`, `"type":"invalid_request_error"`)
		})
	}
}

func TestRecordedRequestsOfCodexAreAnswered(t *testing.T) {
	for name, says := range map[string]string{"first-turn": `"name":"exec_command"`, "after-tool": "the note says hi"} {
		var recorded struct{ Body map[string]any }
		kit.Check(t, json.Unmarshal([]byte(kit.Read(t, kit.Shared(t, "recordings/codex/requests/"+name+".request.json"))), &recorded))
		recorded.Body["model"] = modelName
		body, err := json.Marshal(recorded.Body)
		kit.Check(t, err)

		kit.Contains(t, post(t, "/v1/responses", string(body)).Body.String(), "event: response.completed", says)
	}
}
