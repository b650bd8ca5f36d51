package eventmap_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func TestEncodeRequest(t *testing.T) {
	for _, c := range []struct{ name, target, canonical, want string }{
		{
			name:      "a prefix, constants and a field with two places",
			target:    "openclaw/gateway",
			canonical: `{"idempotency_key":"k","model_ref":"openclaw/main","context_ref":"s","input":"hi"}`,
			want: `{"body":{"id":"k","method":"chat.send",` +
				`"params":{"agentId":"main","idempotencyKey":"k","message":"hi","sessionKey":"s"},"type":"req"}}`,
		},
		{
			name:   "options are merged, and numbers keep their digits",
			target: "ollama/chat",
			canonical: `{"model_ref":"m","input":[],"tools":null,` +
				`"generation":{"stream":true,"top_p":0.50,"options":{"seed":18446744073709551615}}}`,
			want: `{"method":"POST","path":"/api/chat",` +
				`"body":{"messages":[],"model":"m",` +
				`"options":{"seed":18446744073709551615,"top_p":0.50},"stream":true}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			surface := codec(t, c.target)
			wire, err := surface.EncodeRequest(parse(t, c.canonical))
			kit.Check(t, err)
			kit.Equal(t, doc.Compact(wire), c.want)

			decoded, err := surface.DecodeRequest(wire)
			kit.Check(t, err)
			encodedAgain, err := surface.EncodeRequest(decoded)
			kit.Check(t, err)
			kit.Equal(t, doc.Compact(encodedAgain), c.want)
		})
	}
}

func TestEncodeRequestRefuses(t *testing.T) {
	for _, c := range []struct {
		name, target, canonical string
		want                    eventmap.Code
	}{
		{
			name:      "a model without its prefix",
			target:    "openclaw/gateway",
			canonical: `{"idempotency_key":"k","model_ref":"main","context_ref":"s","input":"hi"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "two values for one place",
			target:    "ollama/chat",
			canonical: `{"model_ref":"m","input":[],"generation":{"top_p":1,"options":{"top_p":2}}}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "no stream from a surface that streams",
			target:    "ollama/chat",
			canonical: `{"model_ref":"m","input":[],"generation":{"stream":false}}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "an unbound field",
			target:    "ollama/chat",
			canonical: `{"model_ref":"m","input":[],"context_ref":"c"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a type that upstream does not take",
			target:    "ollama/chat",
			canonical: `{"model_ref":"m","input":"text"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a value outside upstream's enum",
			target:    "codex/chat",
			canonical: `{"model_ref":"m","input":[],"reasoning":"extreme"}`,
			want:      eventmap.CapabilityMismatch,
		},
		{
			name:      "a required field is missing",
			target:    "ollama/chat",
			canonical: `{"input":[]}`,
			want:      eventmap.InvalidRequest,
		},
		{
			name:      "a type that the contract does not take",
			target:    "ollama/chat",
			canonical: `{"model_ref":5,"input":[]}`,
			want:      eventmap.InvalidRequest,
		},
		{
			name:      "a field that is not canonical",
			target:    "ollama/chat",
			canonical: `{"model":"m","input":[]}`,
			want:      eventmap.InvalidRequest,
		},
		{
			name:      "a group that is not an object",
			target:    "ollama/chat",
			canonical: `{"model_ref":"m","input":[],"generation":[]}`,
			want:      eventmap.InvalidRequest,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := codec(t, c.target).EncodeRequest(parse(t, c.canonical))
			kit.Equal(t, eventmap.CodeOf(err), c.want)
		})
	}
}

func TestHeadersAndCredentials(t *testing.T) {
	const spec = `
openapi: 3.1.0
paths:
  /r:
    post:
      parameters:
        - {name: Idempotency-Key, in: header}
        - {name: n, in: query, schema: {type: integer}}
`
	const definition = `
surfaces:
  s:
    route: POST /r
    request:
      fields:
        idempotency_key: header:idempotency-key
        generation.max_output_tokens: query:n
`
	m := kit.Judge(t, kit.Files{"o.yaml": spec}, definition).Map
	c, err := m.Codec("s")
	kit.Check(t, err)

	t.Run("bound parameters go out and come back", func(t *testing.T) {
		const canonical = `{"generation":{"max_output_tokens":7},"idempotency_key":"k"}`
		wire, err := c.EncodeRequest(parse(t, canonical))
		kit.Check(t, err)
		kit.Equal(t, doc.Compact(wire),
			`{"method":"POST","path":"/r","headers":{"Idempotency-Key":"k"},"query":{"n":"7"},"body":{}}`)

		wire.Headers = map[string]string{"idempotency-key": "k", "Authorization": "Bearer secret", "Cookie": "a=b"}
		decoded, err := c.DecodeRequest(wire)
		kit.Check(t, err)
		kit.Equal(t, doc.Compact(decoded), canonical)
	})

	t.Run("a header holds no line break", func(t *testing.T) {
		_, err := c.EncodeRequest(map[string]any{"idempotency_key": "k\r\nHost: x"})
		kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
	})

	for _, header := range []string{"Authorization", "Cookie", "X-Api-Key", "Proxy-Authorization"} {
		t.Run("no map binds "+header, func(t *testing.T) {
			edited := strings.ReplaceAll(doc.Compact(m), "Idempotency-Key", header)
			_, err := eventmap.Load(strings.NewReader(edited))
			kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
		})
	}
}

func TestCancel(t *testing.T) {
	request, err := codec(t, "codex/responses").Cancel("a/b")
	kit.Check(t, err)
	kit.Equal(t, request.Path, "/v1/responses/a%2Fb/cancel")

	_, err = codec(t, "ollama/chat").Cancel("r")
	kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
}

func TestCheckCancel(t *testing.T) {
	responses := codec(t, "codex/responses")
	kit.Check(t, responses.CheckCancel("r", parse(t, `{"id":"r"}`)))

	for _, c := range []struct {
		name, reply string
		want        eventmap.Code
	}{
		{"another run", `{"id":"x"}`, eventmap.ForeignRunID},
		{"no run", `{}`, eventmap.InvalidRequest},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, eventmap.CodeOf(responses.CheckCancel("r", parse(t, c.reply))), c.want)
		})
	}
}
