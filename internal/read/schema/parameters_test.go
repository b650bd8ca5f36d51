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
