package schema_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// routeIn looks up a route such as "GET /runs" in a spec.
func routeIn(t *testing.T, spec, text string) shape.Route {
	t.Helper()
	want, _ := shape.ParseRoute(text)
	route, err := kit.Library(kit.Files{"o.yaml": spec}).Route("up", want)
	kit.Check(t, err)
	return route
}

func sketchFields(fields []shape.Field) string {
	return kit.Sketch(shape.Of(&shape.Alt{Type: shape.Object, Fields: fields}))
}

func TestWhatTheCallerFillsInIsKeptApartFromTheRequest(t *testing.T) {
	route := routeIn(t, `
openapi: 3.1.0
paths:
  /{team}/{job}/{step}:
    parameters: [{name: job, in: path, schema: {type: string}}]
    post:
      deprecated: true
      parameters:
        - {name: job, in: path, schema: {type: integer}}
        - {name: team, in: path}
        - {name: session, in: cookie}
        - {name: x-api-key, in: header, required: true}
        - {name: old, in: query, deprecated: true}
      requestBody: {required: true}
`, "POST /{a}/{b}/{c}")

	parts := route.CallerParts()
	kit.Equal(t, sketchFields(parts.Path[:1]), "{team: string}")
	kit.Equal(t, sketchFields(parts.Path[1:2]), "{job: integer}")
	kit.Equal(t, parts.Path[2].Shape == nil, true)
	kit.Equal(t, sketchFields(parts.Credentials), "{cookie:session?: string, header:X-Api-Key: string}")
	kit.Equal(t, parts.BodyRequired, true)
	kit.Equal(t, route.Deprecated, true)

	kit.Equal(t, kit.Sketch(route.Request), "{query:old?: string}")
	kit.Equal(t, route.Request.Objects()[0].Fields[0].Deprecated, true)
}

func TestOnlyARealCredentialIsKeptOutOfTheRequest(t *testing.T) {
	const (
		keyScheme   = "components: {securitySchemes: {k: {type: apiKey, in: query, name: key}}}\n"
		otherScheme = "components: {securitySchemes: {b: {type: http, scheme: bearer}}}\n"
	)
	cases := []struct {
		name, top, parameter string
		request, credentials string
	}{
		{"a page token", "", "name: page_token, required: true", "{query:page_token: string}", "{}"},
		{"an access token", otherScheme, "name: access_token", "{}", "{query:access_token?: string}"},
		{"a key that a scheme names", keyScheme, "name: key, required: true", "{}", "{query:key: string}"},
		{"a key that no scheme names", otherScheme, "name: key, required: true", "{query:key: string}", "{}"},
		{"the key of a scheme for other routes", keyScheme + "security: []", "name: key", "{query:key?: string}", "{}"},
		{"a described key", otherScheme, "name: key, description: Your API key.", "{}", "{query:key?: string}"},
		{"a key that nothing explains", "", "name: key, required: true", "{query:key?: string}", "{query:key: string}"},
		{"a scheme's key with no parameter", keyScheme, "name: n", "{query:n?: string}", "{query:key?: string}"},
		{
			name:        "a plain name that a scheme has",
			top:         "components: {securitySchemes: {k: {type: apiKey, in: query, name: appid}}}",
			parameter:   "name: appid",
			request:     "{}",
			credentials: "{query:appid?: string}",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			paths := "paths: {/a: {get: {parameters: [{in: query, " + c.parameter + "}]}}}\n"
			route := routeIn(t, "openapi: 3.1.0\n"+paths+c.top, "GET /a")
			kit.Equal(t, kit.Sketch(route.Request), c.request)
			kit.Equal(t, sketchFields(route.CallerParts().Credentials), c.credentials)
		})
	}
}

func TestAParameterMayHaveContent(t *testing.T) {
	const form = "content: {application/x-www-form-urlencoded: {schema: " +
		"{required: [q], properties: {q: {type: string}, n: {type: integer}, api_key: {}}}}}"
	cases := []struct{ name, parameter, want string }{
		{"a number", "in: query, content: {application/json: {schema: {type: integer}}}", "{query:a?: integer}"},
		{"plain text", "in: query, content: {text/plain: {schema: {const: x}}}", `{query:a?: "x"}`},
		{"quoted text", "in: query, content: {application/json: {schema: {const: x}}}", "{query:a?: string}"},
		{"an encoded object", "in: query, content: {application/json: {schema: {type: object}}}", "{query:a?: string}"},
		{"a required form", "in: querystring, required: true, " + form, "{query:n?: integer, query:q: string}"},
		{"a form that may be left out", "in: querystring, " + form, "{query:n?: integer, query:q?: string}"},
		{"another kind of query string", "in: querystring, content: {application/json: {}}", "{}"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			spec := "openapi: 3.2.0\npaths: {/a: {get: {parameters: [{name: a, " + c.parameter + "}]}}}"
			route := routeIn(t, spec, "GET /a")
			kit.Equal(t, kit.Sketch(route.Request), c.want)
		})
	}
}

func TestABodyMayShareItsNameWithAParameterOfThePath(t *testing.T) {
	const (
		inPath = `{in: path, name: pet, type: integer}`
		inBody = `{in: body, name: pet, schema: {required: [age], properties: {age: {type: integer}}}}`
	)
	for _, list := range []string{inBody + ", " + inPath, inPath + ", " + inBody} {
		route := routeIn(t, `{swagger: "2.0", paths: {"/{pet}": {put: {parameters: [`+list+`]}}}}`, "PUT /{pet}")
		kit.Equal(t, kit.Sketch(route.Request), "{age: integer}")
		kit.Equal(t, sketchFields(route.CallerParts().Path), "{pet: integer}")
	}
}
