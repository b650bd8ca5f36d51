package mapgen_test

import kit "evidence/internal/testkit"

// upstream is what the tests' definitions are judged against: a spec and a guide in the
// adapter's own pin, and a spec in the pin "other" to borrow from.
var upstream = kit.Files{
	"api.yaml": `
openapi: 3.1.0
paths:
  /run:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses: {200: {content: {text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}}}}
components:
  schemas:
    Request:
      required: [model, id]
      properties:
        id: {type: string, readOnly: true}
        model: {type: string}
        count: {type: integer, minimum: 1}
        mode: {enum: [fast, slow]}
        free: {}
        strict: {additionalProperties: false, properties: {a: {type: string}}}
        think: {required: [effort], properties: {effort: {type: string}, budget: {type: integer}}}
        pick: {oneOf: [{properties: {left: {type: string}}}, {properties: {right: {type: string}}}]}
        pair: {type: array, minItems: 2, maxItems: 2, items: {type: integer}}
        level: {allOf: [{enum: [1, 5, 9]}, {maximum: 5}], not: {const: 1}}
        fixed: {const: {k: v}}
        far: {$ref: far.yaml}
    Event:
      oneOf:
        - required: [type, text, n]
          properties: {type: {const: text}, text: {type: string}, n: {type: integer}, meta: {type: object}}
        - required: [type, item]
          properties:
            type: {const: item}
            run: {type: string}
            item:
              oneOf:
                - {required: [kind], properties: {kind: {const: call}, name: {type: string}, args: {type: string}}}
                - {required: [kind], properties: {kind: {const: note}}}
        - properties:
            type: {const: parts}
            "0": {type: string}
            a.b: {type: string}
            parts:
              items:
                oneOf:
                  - properties: {is: {const: words}, words: {type: string}}
                  - properties: {is: {const: image}}
        - required: [type]
          properties: {type: {const: end}, status: {enum: [done, cut]}, label: {type: string}, ok: {type: boolean}}
    Tree:
      oneOf:
        - &t {properties: {n: {$ref: "#/components/schemas/Tree"}, k: {const: a}}}
        - allOf: [*t, {required: [n]}]
        - allOf: [*t, {required: [k]}]
    Final: {properties: {cost: {properties: {tokens: {type: integer}}}, phase: {enum: [last]}}}
    Frame: {required: [event], properties: {event: {type: string}, payload: {}, count: {type: integer}}}
`,
	"guide.md": "# Streams\n" +
		"Each has `elapsed`. A `ping` event has `at`.\n" +
		"The `chat` event. Set `n` to \"many\".\n" +
		"## Runs\n" +
		"POST /runs/{id}/stop\n" +
		"Text arrives as `text` events.\n" +
		"GET /one or POST /other\n" +
		"/bare\n" +
		"mood: \"odd\"\n" +
		"It ends with last: true.\n",
	"other:api.yaml": `
$defs:
  Event:
    oneOf:
      - properties: {type: {const: text}, delta: {type: string}}
      - properties: {type: {const: more}, delta: {type: string}}
`,
}
