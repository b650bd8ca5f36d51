package suite_test

import (
	"slices"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/mapgen"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

const spec = `
openapi: 3.1.0
paths:
  /say:
    post:
      parameters: [{name: limit, in: query, schema: {type: integer}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses:
        "200": {content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Frame"}}}}
  /say/{id}/cancel:
    post:
      responses: {"200": {content: {application/json: {schema: {properties: {run: {type: string}}}}}}}
components:
  schemas:
    Request:
      required: [bird]
      additionalProperties: false
      properties:
        bird: {type: string}
        volume: {enum: [quiet, loud]}
        prompt: {type: array, items: {type: string}}
        seed: {type: integer}
        memory:
          required: [id]
          properties: {id: {type: string}, effort: {type: string}}
    Frame:
      required: [run, n, at]
      properties:
        run: {type: string}
        n: {type: integer}
        at: {type: string, format: date}
        text: {type: string}
        calls: {type: array, items: {properties: {name: {type: string}}}}
        tokens: {type: integer}
        done: {type: boolean}
        reason: {enum: [finished, cut]}
        error: {type: string}
`

// client has every capability that some case needs.
const client = `
surfaces:
  say:
    route: POST /say
    routes: {cancel: "POST /say/{id}/cancel"}
    run_id: run
    sequence: n
    request:
      set: {volume: quiet}
      fields:
        model_ref: bird
        input: prompt
        context_ref: memory.id
        reasoning: memory.effort
        generation.max_output_tokens: "query:limit"
    events:
      output_delta: {fields: {text: text}}
      tool_call: {fields: {name: calls.*.name}}
      usage: {fields: {output_tokens: tokens}}
      completed:
        when: {done: true}
        fields: {finish_reason: {wire: reason, values: {finished: stop}}}
      failed:
        - {when: {error: {present: true}}, fields: {detail: error}}
        - {when: {reason: cut}}
`

const server = `
role: server
surfaces:
  say:
    route: POST /say
    run_id: run
    sequence: n
    request:
      fields: {model_ref: bird, input: prompt}
    events:
      output_delta: {set: {at: "2026-03-04"}, fields: {text: text}}
      usage: {set: {at: "2026-03-04"}, fields: {output_tokens: tokens}}
      completed: {when: {done: true}, set: {at: "2026-03-04"}, fields: {finish_reason: reason}}
`

// fixture is the suite of a definition's one surface, with what it was built from.
type fixture struct {
	*suite.Suite
	surface *mapgen.Surface
	codec   *eventmap.Codec
}

func build(t testing.TB, spec, definition string) fixture {
	t.Helper()
	result := kit.Judge(t, kit.Files{"openapi.yaml": spec}, definition)
	if !result.Findings.Holds() {
		t.Fatal(result.Findings.Err())
	}

	surface := result.Surfaces[0]
	built, err := suite.Build(result, surface, kit.Contract(t))
	kit.Check(t, err)
	codec, err := result.Map.Codec(surface.Name)
	kit.Check(t, err)
	return fixture{Suite: built, surface: surface, codec: codec}
}

func (f fixture) find(t *testing.T, name string) suite.Case {
	t.Helper()
	i := slices.IndexFunc(f.Cases, func(c suite.Case) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no case %q", name)
	}
	return f.Cases[i]
}

// asJSON is a value as an adapter in another process would get it.
func asJSON(t *testing.T, value any) any {
	t.Helper()
	return kit.ParseJSON(t, doc.Compact(value))
}
