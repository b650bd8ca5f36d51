package mock_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/listen"
	"evidence/internal/mock"
	kit "evidence/internal/testkit"
)

const (
	streamed = `{"prompt":"Hello","stream":true}`
	text     = "Hello from the mock, é🌅"
)

func serve(t *testing.T, m *mock.Mock, cases ...string) *mock.Server {
	t.Helper()
	server, err := m.Serve(listen.AnyLoopbackPort, cases, nil)
	kit.Check(t, err)
	t.Cleanup(func() { server.Stop() })
	return server
}

// ask gives a reply as its status, its type and its body.
func ask(server *mock.Server, route, body string) string {
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequest(method, server.URL+path, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%d %s %s", response.StatusCode, response.Header.Get("Content-Type"), data)
}

func TestTheServerHonoursTheRequest(t *testing.T) {
	server := serve(t, newMock(t, spec, definition))
	for _, c := range []struct {
		name, route, body string
		want              []any
	}{
		{"a stream", "POST /say", streamed, []any{"200 text/event-stream data: ", `"type":"run.completed"`}},
		{"no stream", "POST /say", `{"prompt":"","stream":false}`, []any{`200 application/json {"blocks":[`, text}},
		{"upstream's default", "POST /say", `{"prompt":""}`, []any{"200 application/json "}},
		{"the models", "GET /models", "", []any{`{"models":[{"name":"mock_name"}]}`}},
		{"a cancel", "POST /runs/r%2F1/stop", "", []any{`"error":null,"id":"r/1","status":"cancelled"`}},
		{"another route", "GET /modles", "", []any{"404 ", "the nearest route is GET /models"}},
		{"another method", "GET /say", "", []any{"404 ", "the nearest route is POST /say"}},
		{"a wrong type", "POST /say", `{"prompt":5}`, []any{
			"400 ", `"why":"request-invalid: in a request, prompt is integer`, `"findings":[{"rule":"request-invalid"`,
		}},
		{"no JSON", "POST /say", `{`, []any{"400 ", "is not JSON"}},
	} {
		t.Run(c.name, func(t *testing.T) { kit.Contains(t, ask(server, c.route, c.body), c.want...) })
	}
	kit.Equal(t, server.Stop().Refused, 2)
}

func TestAnUpstreamThatStreamsByDefault(t *testing.T) {
	server := serve(t, newMock(t, kit.Replace(t, spec, "default: false", "default: true"), definition))
	kit.Contains(t, ask(server, "POST /say", `{"prompt":""}`), "200 text/event-stream")
}

func TestACaseIsGivenToEitherKindOfRequest(t *testing.T) {
	server := serve(t, newMock(t, spec, definition), "status:429")
	kit.Contains(t, ask(server, "POST /say", streamed), "429 ")
	kit.Contains(t, ask(server, "POST /say", `{"prompt":""}`), "429 ")
}

func TestARequestThatGoesOnFromAReplyGetsThePlainOne(t *testing.T) {
	server := serve(t, newMock(t, spec, definition), "search.going")
	kit.Contains(t, ask(server, "POST /say", streamed), `"mock_search_1"`)
	kit.Lacks(t, ask(server, "POST /say", `{"prompt":"mock_search_1 gave 5","stream":true}`), "search.going")
	kit.Contains(t, ask(server, "POST /say", `{"prompt":"mock_name","stream":true}`), "search.going")
}

func TestManyStreamsAtOnceBesideClientsThatMisbehave(t *testing.T) {
	server := serve(t, newMock(t, spec, definition))
	want := ask(server, "POST /say", streamed)

	stalled, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	kit.Check(t, err)
	defer func() { _ = stalled.Close() }()
	_, _ = io.WriteString(stalled, "POST /say HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{")

	var group sync.WaitGroup
	replies := make([]string, 200)
	for i := range replies {
		group.Go(func() { replies[i] = ask(server, "POST /say", streamed) })
	}
	tooLarge := ask(server, "POST /say", strings.Repeat(" ", eventmap.MaxFrame+1))
	group.Wait()
	kit.Contains(t, tooLarge, "413 ")
	kit.Equal(t, slices.Compact(replies), []string{want})
}

func TestNoCaseContradictsItsRun(t *testing.T) {
	names := strings.Join(caseNames(newMock(t, spec, definition)), "\n")
	kit.Contains(t, names, "run.completed:run.tier=fast", "whole:tier=fast")
	kit.Lacks(t, names, "status=", "run.completed:run.error=object", "whole:error=object", "index=", "id=")

	// With no binding for it, a failure is still not sent as a success.
	unbound := kit.Replace(t, bindings, "      failed: {when: {type: run.failed}, fields: {detail: run.error.message}}\n", "")
	kit.Lacks(t, strings.Join(caseNames(newMock(t, spec, unbound)), "\n"), "run.failed", "status=failed", "error=object")
}

func TestAnUnboundEventMayHaveItsTagInside(t *testing.T) {
	const nested = `openapi: 3.1.0
paths:
  /say:
    post:
      responses:
        "200":
          content:
            text/event-stream:
              schema:
                type: object
                required: [event]
                properties:
                  event:
                    oneOf:
                      - {type: object, required: [type, text], properties: {type: {const: word}, text: {type: string}}}
                      - {type: object, required: [type], properties: {type: {const: end}}}
`
	const withPing = `allow_unproven: true
surfaces:
  say:
    route: POST /say
    events:
      output_delta: {when: {event.type: word}, fields: {text: event.text}}
      completed: {when: {event.type: end}}
    exceptions: [{wire: event.type, value: ping, unbound: true, why: It keeps the line open.}]
`
	server := serve(t, newMock(t, nested, withPing), "ping")
	kit.Contains(t, ask(server, "POST /say", "{}"), `data: {"event":{"type":"ping"}}`)
}

const (
	linesSpec = `openapi: 3.1.0
paths:
  /say:
    post:
      responses:
        "200":
          content:
            application/x-ndjson: {schema: {$ref: "#/components/schemas/Line"}}
            application/json: {schema: {$ref: "#/components/schemas/Line"}}
  /runs:
    post: {responses: {"200": {content: {application/json: {schema: {type: object, required: [run], properties: {run: {type: string}}}}}}}}
  /runs/{run}/lines:
    get: {responses: {"200": {content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Line"}}}}}}
components:
  schemas:
    Line:
      type: object
      properties: {run: {type: string}, text: {type: string}, tool: {type: string}, done: {type: boolean}}
`
	linesEvents = `
    events:
      output_delta: {fields: {text: text}}
      tool_call: {fields: {name: tool}}
      completed: {when: {done: true}}
`
	linesSurface = "surfaces:\n  say:\n    route: POST /say\n    stream: ndjson"

	textTape = `{"text":"Good ","done":false}` + "\n" + `{"text":"day","done":false}` + "\n" + `{"done":true}` + "\n"
	toolTape = `{"tool":"look","done":true}` + "\n"
)

func TestThePlainReplyIsTheCaptureOfTextAlone(t *testing.T) {
	const invalid = `{"text":"A","run":5}` + "\n" + `{"text":"B","done":true}` + "\n"
	m := newMock(t, linesSpec, linesSurface+linesEvents, toolTape, invalid, textTape)
	kit.Equal(t, ask(serve(t, m), "POST /say", ""), "200 application/x-ndjson "+
		`{"done":false,"text":"Good "}`+"\n"+`{"done":false,"text":"day"}`+"\n"+`{"done":true}`+"\n")
	kit.Contains(t, ask(serve(t, m, "capture:tape-1"), "POST /say", ""), `"tool":"look"`)
	kit.Lacks(t, strings.Join(caseNames(m), " "), "tape-2")
}

func TestASurfaceWithNoBindingNeedsACapture(t *testing.T) {
	_, err := tryMock(t, linesSpec, linesSurface, false)
	kit.Equal(t, finding.Is(err, finding.CheckIncomplete), true)
	kit.Contains(t, ask(serve(t, newMock(t, linesSpec, linesSurface, textTape)), "POST /say", ""), `"text":"day"`)
}

func TestAReplyInOneDocument(t *testing.T) {
	surface := strings.Replace(linesSurface, "ndjson", "json", 1)
	m := newMock(t, linesSpec, surface+linesEvents)
	kit.Equal(t, ask(serve(t, m), "POST /say", ""), `200 application/json {"done":true,"run":"mock","text":"`+text+`"}`+"\n")
	kit.Contains(t, ask(serve(t, m, "tool_call"), "POST /say", ""), `"done":true`, `"tool":"mock_tool"`)
	kit.Contains(t, ask(serve(t, newMock(t, linesSpec, surface)), "POST /say", ""), "200 application/json {")
}

func TestEventsOnARouteOfTheirOwn(t *testing.T) {
	const surface = "surfaces:\n  say:\n    route: POST /runs\n    routes: {events: \"GET /runs/{run}/lines\"}\n    run_id: run"
	server := serve(t, newMock(t, linesSpec, surface+linesEvents))
	kit.Equal(t, ask(server, "POST /runs", ""), `200 application/json {"run":"run-mock"}`+"\n")
	kit.Contains(t, ask(server, "GET /runs/run-mock/lines", ""), "200 application/x-ndjson", `{"done":true,"run":"run-mock"`)
}

const (
	socketSpec = `openapi: 3.1.0
components:
  schemas:
    Ask:
      type: object
      required: [id, method, prompt]
      properties: {id: {type: integer}, method: {const: say}, prompt: {type: string}}
    Frame:
      oneOf:
        - {type: object, required: [type, id, text], properties: {type: {const: word}, id: {type: integer}, text: {type: string}}}
        - {type: object, required: [type, id], properties: {type: {enum: [done, sorry]}, id: {type: integer}}}
`
	socketDefinition = `surfaces:
  say:
    stream: json
    request_schema: Ask
    event_schema: Frame
    match: {id: id}
    request: {set: {method: say}, fields: {input: prompt, generation.max_output_tokens: id}}
    events:
      output_delta: {when: {type: word}, fields: {text: text}}
      completed: {when: {type: done}}
      failed: {when: {type: sorry}}
`
	socketTape = `evidence-capture 1
connection /
< {"type":"hello"}
> {"id":1,"method":"login"}
< {"type":"welcome","id":1}
> {"id":2,"method":"say","prompt":"Hi"}
< {"type":"word","id":9,"text":"Of another run"}
< {"type":"word","id":2,"text":"Good day"}
< {"type":"done","id":2}
end
`
)

type socket struct {
	t *testing.T
	*websocket.Conn
}

func connect(t *testing.T, server *mock.Server) socket {
	kit.Contains(t, server.URL, "ws://127.0.0.1:")
	conn, _, err := websocket.Dial(t.Context(), server.URL, nil)
	kit.Check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return socket{t, conn}
}

// exchange sends a message, unless it is empty, and reads some. A closed connection gives its code.
func (s socket) exchange(message string, count int) (got []string) {
	if message != "" {
		kit.Check(s.t, s.Write(s.t.Context(), websocket.MessageText, []byte(message)))
	}
	for range count {
		_, data, err := s.Read(s.t.Context())
		if err != nil {
			return append(got, websocket.CloseStatus(err).String())
		}
		got = append(got, string(data))
	}
	return got
}

func socketMock(t *testing.T, captures ...string) *mock.Mock {
	return newMock(t, socketSpec, socketDefinition, captures...)
}

func TestAConnectionReplaysItsHandshake(t *testing.T) {
	server := serve(t, socketMock(t, socketTape))
	s := connect(t, server)
	kit.Equal(t, s.exchange("", 1), []string{`{"type":"hello"}`})
	kit.Equal(t, s.exchange(`{"id":40,"method":"login"}`, 1), []string{`{"id":40,"type":"welcome"}`})
	s.exchange(`{"id":41,"method":"dance"}`, 0)
	kit.Equal(t, s.exchange(`{"id":42,"method":"say","prompt":"Hi"}`, 2),
		[]string{`{"id":42,"text":"Good day","type":"word"}`, `{"id":42,"type":"done"}`})
	kit.Equal(t, s.exchange(`{"id":43,"method":"say","prompt":5}`, 1), []string{"StatusPolicyViolation"})

	m := socketMock(t)
	kit.Equal(t, kit.Rules(m.Notes(server.Stop())), "request-invalid prompt; note mock-unanswered")
}

func TestTheCasesOfAConnection(t *testing.T) {
	const (
		first  = `{"id":7,"text":"Hello from","type":"word"}`
		second = `{"id":7,"text":" the mock, é🌅","type":"word"}`
		done   = `{"id":7,"type":"done"}`
	)
	for name, want := range map[string][]string{
		"plain":              {first, second, done},
		"sorry":              {first, `{"id":7,"type":"sorry"}`},
		"cut:before-the-end": {first, second, "StatusNormalClosure"},
		"sent:odd-chunks":    {`{"id":7,"text":"Hello from é🌅","type":"word"}`, second, done},
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t, serve(t, socketMock(t), name))
			kit.Equal(t, s.exchange(`{"id":7,"method":"say","prompt":"Hi"}`, len(want)), want)
		})
	}

	s := connect(t, serve(t, socketMock(t), "another-run"))
	got := s.exchange(`{"id":7,"method":"say","prompt":"Hi"}`, 4)
	kit.Contains(t, got[0], "sorry")
	kit.Lacks(t, got[0], `"id":7,`)
	kit.Equal(t, got[1:], []string{first, second, done})
}
