package eventmap_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func TestKeysThatNoFieldCarries(t *testing.T) {
	const spec = `$defs: {Request: {properties: {model: {type: string}, text: {properties: {format: {}}}}}}`
	const body = `{"model":"m","a":1,"b":{"c":2},"empty":{"d":null},"text":{"format":"f","verbosity":"low"}}`
	for _, c := range []struct{ name, keys, want string }{
		{"all are named", "", "CAPABILITY_MISMATCH: no canonical field carries a, b, text.verbosity"},
		{"one inside an object is ignored", "ignore: [a, b.c]", "CAPABILITY_MISMATCH: no canonical field carries text.verbosity"},
		{"an object with a field in it is ignored", "ignore: [a, b, text]", `{"model_ref":"m","output_schema":"f"}`},
		{
			name: "the rest is kept",
			keys: "ignore: [b, empty], rest: generation.options",
			want: `{"generation":{"options":{"a":1,"text":{"verbosity":"low"}}},"model_ref":"m","output_schema":"f"}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			definition := "{role: server, surfaces: {s: {request_schema: Request, " +
				"request: {fields: {model_ref: model, output_schema: text.format}, " + c.keys + "}}}}"
			server, err := kit.Judge(t, kit.Files{"s.yaml": spec}, definition).Codec("s")
			kit.Check(t, err)

			canonical, err := server.DecodeRequest(&eventmap.Request{Body: parse(t, body)})
			if err != nil {
				kit.Equal(t, err.Error(), c.want)
				return
			}
			kit.Equal(t, doc.Compact(canonical), c.want)
			wire, err := server.EncodeRequest(canonical)
			kit.Check(t, err)
			again, err := server.DecodeRequest(wire)
			kit.Check(t, err)
			kit.Equal(t, again, canonical)
		})
	}
}

func TestAServerWritesAnHTTPError(t *testing.T) {
	server := responsesServer(t)
	failure := run(t, `failed {"code":"c","detail":"no such model"}`)[0]
	reply := httptest.NewRecorder()
	kit.Check(t, server.WriteError(reply, http.StatusNotFound, failure))

	event, err := codec(t, "codex/responses").DecodeResponse(reply.Result()).Next()
	kit.Check(t, err)
	kit.Equal(t, reply.Code, http.StatusNotFound)
	kit.Equal(t, event.Payload, failure.Payload)

	for line, says := range map[string]string{
		`failed {"code":"c"}`:            "detail is missing",
		`failed {"code":7,"detail":"d"}`: "takes only string",
		completed:                        "no HTTP error for completed",
	} {
		unwritten := httptest.NewRecorder()
		kit.Contains(t, fmt.Sprint(server.WriteError(unwritten, http.StatusNotFound, run(t, line)[0])), says)
		kit.Equal(t, unwritten.Body.Len(), 0)
	}
	kit.Equal(t, eventmap.CodeOf(server.WriteError(reply, http.StatusOK, failure)), eventmap.InvalidRequest)
}

func TestAFrameWithNoNumberLeavesNoGap(t *testing.T) {
	server, err := kit.Judge(t, kit.Files{"s.yaml": `$defs: {Frame: {oneOf: [
  {properties: {type: {const: start}, n: {type: integer}}},
  {properties: {type: {const: text}, text: {type: string}}},
  {properties: {type: {const: end}, n: {type: integer}}}]}}`}, `
role: server
surfaces:
  s:
    event_schema: Frame
    sequence: n
    events: {started: {when: {type: start}}, output_delta: {when: {type: text}}, completed: {when: {type: end}}}
`).Codec("s")
	kit.Check(t, err)
	kit.Equal(t, doc.Compact(encoded(t, server, `started {}`, `output_delta {}`, completed)),
		`[{"n":0,"type":"start"},{"type":"text"},{"n":1,"type":"end"}]`)
}
