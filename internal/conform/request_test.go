package conform_test

import (
	"strings"
	"testing"

	"evidence/internal/conform"
	kit "evidence/internal/testkit"
)

const requestSpec = `
openapi: 3.1.0
paths:
  /talk:
    post:
      parameters:
        - {name: X-Version, in: header, required: true, schema: {type: integer}}
      requestBody:
        content:
          application/json:
            schema:
              required: [model]
              properties:
                model: {type: string}
                seed: {type: integer}
                tools: {type: array, items: {required: [name], properties: {name: {type: string}, parameters: {type: object}}}}
                options: {additionalProperties: true, properties: {top_k: {type: integer}}}
                limits: {additionalProperties: {type: integer}, properties: {size: {type: integer}}}
`

const requestProto = `
syntax = "proto3";
message Ask { repeated Tool tools = 1; int32 top_k = 2; }
message Tool { Schema parameters = 1; }
message Schema { string type = 1; map<string, Schema> properties = 2; }
`

func checkRequest(t *testing.T, definition, request string) string {
	t.Helper()
	result := kit.Judge(t, kit.Files{"api.yaml": requestSpec, "ask.proto": requestProto}, definition)
	checker, err := conform.NewForRequests(result, result.Surfaces[0])
	kit.Check(t, err)
	found, _ := checker.Check("request.json", strings.NewReader(request))
	return kit.Rules(found)
}

func TestAClientsRequestIsHeldToUpstreamFully(t *testing.T) {
	const route = `"method": "POST", "path": "/talk", `
	cases := []struct{ name, request, client, server string }{
		{"a sound body", `{"model": "m", "tools": [{"name": "f", "parameters": {"any": 1}}]}`, "", ""},
		{"a missing field", `{}`, "request-invalid model", "request-invalid model"},
		{"an unbound field of the wrong type", `{"model": "m", "seed": "1"}`, "request-invalid seed", "warning request-invalid seed"},
		{"an undeclared key inside", `{"model": "m", "tools": [{"name": "f", "kind": 1}]}`, "request-invalid tools.*.kind", "warning request-invalid tools.*.kind"},
		{"a key where more are allowed", `{"model": "m", "options": {"think": true}}`, "warning request-invalid options.think", "warning request-invalid options.think"},
		{"a key where others have a type", `{"model": "m", "limits": {"depth": 1}}`, "warning request-invalid limits.depth", "warning request-invalid limits.depth"},
		{"headers", `{` + route + `"headers": {"x-version": "2", "Accept": "*/*"}, "query": {"a": "b"}, "body": {"model": "m"}}`, "", ""},
		{"a missing header", `{` + route + `"body": {"model": "m"}}`, "request-invalid header:X-Version", "warning request-invalid header:X-Version"},
		{"another route", `{"path": "/walk", "headers": {"X-Version": "2"}, "body": {"model": "m"}}`, "request-invalid", "request-invalid"},
		{"the second of two", `{"model": "m"}` + "\n" + `{"model": 1}`, "request-invalid model", "request-invalid model"},
		{"no JSON", `{"model": }`, "input-invalid", "input-invalid"},
	}
	const surface = "surfaces: {s: {route: POST /talk, request: {fields: {model_ref: model}}}}"
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, checkRequest(t, surface, c.request), c.client)
			kit.Equal(t, checkRequest(t, "role: server\n"+surface, c.request), c.server)
		})
	}
}

func TestARequestIsHeldToAProtobufMessage(t *testing.T) {
	const definition = "surfaces: {s: {request_schema: ask.proto#Ask}}"
	nested := `{"tools": [{"parameters": {"properties": {"a": {"type": "object", "propertyNames": {}}}}}]}`
	kit.Equal(t, checkRequest(t, definition, nested), "request-invalid tools.*.parameters.properties.a.propertyNames")

	// A protobuf parser takes a field under either of its names.
	kit.Equal(t, checkRequest(t, definition, `{"top_k": 1}`), "")
	kit.Equal(t, checkRequest(t, definition, `{"top_k": []}`), "request-invalid top_k")
}
