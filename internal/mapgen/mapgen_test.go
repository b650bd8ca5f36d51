package mapgen_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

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
        - {required: [type, text, n], properties: {type: {const: text}, text: {type: string}, n: {type: integer}, meta: {type: object}}}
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
            parts: {items: {oneOf: [{properties: {is: {const: words}, words: {type: string}}}, {properties: {is: {const: image}}}]}}
        - {required: [type], properties: {type: {const: end}, status: {enum: [done, cut]}, label: {type: string}, ok: {type: boolean}}}
    Tree: {oneOf: [&t {properties: {n: {$ref: "#/components/schemas/Tree"}, k: {const: a}}}, {allOf: [*t, {required: [n]}]}, {allOf: [*t, {required: [k]}]}]}
    Final: {properties: {cost: {properties: {tokens: {type: integer}}}, phase: {enum: [last]}}}
    Frame: {required: [event], properties: {event: {type: string}, payload: {}, count: {type: integer}}}
`,
	"guide.md":       "# Streams\nEach has `elapsed`. A `ping` event has `at`.\nThe `chat` event. Set `n` to \"many\".\n## Runs\nPOST /runs/{id}/stop\nText arrives as `text` events.\nGET /one or POST /other\n/bare\nmood: \"odd\"\n",
	"other:api.yaml": "$defs: {Event: {oneOf: [{properties: {type: {const: text}, delta: {type: string}}}, {properties: {type: {const: more}, delta: {type: string}}}]}}",
}

func TestClaims(t *testing.T) {
	const (
		route    = "route: POST /run, "
		envelope = "event_schema: {.: Frame, payload: Event}, "
		borrowed = "event_schema: 'other:api.yaml#/$defs/Event', "
		text     = "events: {output_delta: {when: {type: text}, fields: {text: %s}}}"
	)
	request := func(more string) string { return route + "request: {set: {model: m}, " + more + "}" }
	set := func(more string) string { return route + "request: {set: {model: m, " + more + "}}" }
	event := func(name, body string) string { return route + "events: {" + name + ": {" + body + "}}" }
	except := func(what, witness string) string {
		return ", exceptions: [{" + what + ", why: w, witness: {" + witness + "}}]"
	}
	quote := func(q string) string { return "file: guide.md, quote: '" + q + "'" }

	for _, c := range []struct{ top, surface, want string }{
		// Roots.
		{"", "route: POST /walk", "route-absent POST /walk"},
		{"", route + "stream: ndjson, " + fmt.Sprintf(text, "text"), "route-absent POST /run"},
		{"", "event_schema: Event, routes: {cancel: 'POST /runs/{x}/stop'}" + except("route: 'POST /runs/:id/stop'", quote("POST /runs/{id}/stop")), ""},
		{"", "route: 'GET /runs/{x}/stop'" + except("route: 'GET /runs/{x}/stop'", quote("/runs/{id}/stop")), "witness-absent GET /runs/{x}/stop"},
		{"", "route: POST /runs" + except("route: POST /runs", quote("POST /runs")), "witness-absent POST /runs"},
		{"", "event_schema: Evnt", "root-absent"},
		{"", "route: POST /run", "source-unpinned"},
		{"", "event_schema: {.: Frame, body: Event}", "field-absent body"},
		{"", "event_schema: {.: Frame, count: Event}", "type-mismatch count"},

		{"", "event_schema: {.: Event, item: Final}", "type-mismatch item"},
		{"", route + "event_schema: Final, events: {usage: {fields: {input_tokens: cost.tokens}}}", "warning root-differs"},
		{"", "route: 'GET /other'" + except("route: GET /other", quote("GET /one or POST /other")), "witness-absent GET /other"},
		{"", "route: 'GET /bare'" + except("route: GET /bare", quote("/bare")), "witness-absent GET /bare"},
		{"role: server", "event_schema: Tree, events: {completed: {when: {" + strings.Repeat("n.", 40) + "k: a}}}", ""},

		// What we write.
		{"", set("pair: [1, 2], level: 5, fixed: {k: v}"), ""},
		{"", set("pair: [1]"), "required-unsent pair.1"},
		{"", set("pair: [1, 2, 3]"), "field-absent pair.2"},
		{"", set("level: 9"), "value-absent level"},
		{"", set("level: 1"), "value-absent level"},
		{"", route + "request: {fields: {model_ref: model}}", ""},
		{"", route + "request: {fields: {input: free}}", "required-unsent model"},
		{"role: server", route + "request: {fields: {input: free}}", ""},
		{"", request("fields: {generation.max_output_tokens: think.budget}"), "required-unsent think.effort"},
		{"", request("fields: {reasoning: think}"), ""},
		{"", request("fields: {input: free.inner}"), "field-absent free.inner"},
		{"", request("fields: {input: pick.left, tools: pick.right}"), "field-absent pick.right"},
		{"", request("fields: {input: far}"), "source-unpinned far"},
		{"", request("fields: {idempotency_key: 'header:Idempotency-Key'}"), "field-absent header:Idempotency-Key"},
		{"", request("fields: {generation.temperature: count}"), "type-mismatch count"},
		{"", request("fields: {context_ref: {wire: count, strip_prefix: x/}}"), "type-mismatch count"},
		{"", set("mode: fast, think: {effort: high}"), ""},
		{"", set("mode: quick"), "value-absent mode"},
		{"", set("count: 0"), "value-absent count"},
		{"", set("count: one"), "value-absent count"},
		{"", set("think: {}"), "required-unsent think.effort"},
		{"role: server", route + fmt.Sprintf(text, "text"), "required-unsent n"},
		{"role: server", route + "sequence: n, " + fmt.Sprintf(text, "text"), ""},
		{"", "request_schema: {.: Frame, payload: Request}, request: {set: {event: start, payload.model: m}}", "event-absent event"},
		{"", "request_schema: {.: Frame, payload: Request}, request: {set: {event: chat}}" + except("wire: event, value: chat", quote("`chat`")), "required-unsent payload"},

		// What we read.
		{"", route + fmt.Sprintf(text, "text"), ""},
		{"", route + fmt.Sprintf(text, "label"), "field-absent label"},
		{"", route + fmt.Sprintf(text, "meta.anything"), "field-absent meta.anything"},
		{"", route + fmt.Sprintf(text, "n"), "type-mismatch n"},
		{"", event("output_delta", "fields: {text: label}"), ""},
		{"", event("output_delta", "when: {type: thought}, fields: {text: nonsense}"), "event-absent type"},
		{"", event("output_delta", "when: {type: [text, thought]}, fields: {text: text}"), "event-absent type"},
		{"", event("output_delta", "when: {kind: text}"), "event-absent kind"},
		{"", event("output_delta", "when: {type: [text, end]}, fields: {text: text}"), "field-absent text"},
		{"", event("output_delta", "when: {type: [text, item], item.kind: call}"), "event-absent type"},
		{"", event("output_delta", "when: {type: text, item.kind: call}"), "event-absent item.kind"},
		{"", event("tool_call", "when: {type: item}, fields: {name: item.name}"), "field-absent item.name"},
		{"", event("tool_call", "when: {item.kind: call}, fields: {name: item.name, arguments: {wire: item.args, codec: json}}"), ""},
		{"", event("tool_call", "when: {type: item, item.kind: {not: note}}, fields: {name: item.name}"), ""},
		{"", event("tool_call", "when: {item.name: {present: true}}, fields: {name: item.name}"), ""},
		{"", event("tool_call", "when: {type: item, item.kind: {not: noot}}"), "value-absent item.kind"},
		{"", event("tool_call", "when: {type: item, itme: {present: false}}"), "field-absent itme"},
		{"", event("output_delta", "when: {parts.*.is: words}, fields: {text: parts.*.words}"), ""},
		{"", event("output_delta", "when: {parts.0.is: words}, fields: {text: parts.1.words}"), "field-absent parts.1.words"},
		{"", event("completed", "when: {type: end, ok: true}, fields: {finish_reason: {wire: status, values: {done: completed}}}"), ""},
		{"", event("completed", "fields: {finish_reason: {wire: status, values: {completed: done}}}"), "value-absent status"},
		{"", event("completed", "fields: {finish_reason: {wire: ok, values: {true: stop, false: length}}}"), ""},
		{"", event("completed", "when: {type: end, label: bye}"), "event-absent label"},
		{"", route + "run_id: run, sequence: n, " + fmt.Sprintf(text, "text"), ""},
		{"", route + "run_id: n, sequence: seq, " + fmt.Sprintf(text, "text"), "type-mismatch n; field-absent seq"},
		{"", envelope + "events: {output_delta: {when: {event: reasoning, payload.type: text}, fields: {text: payload.text}}}", "event-absent event"},
		{"", envelope + "events: {output_delta: {when: {event: chat, payload.type: text}, fields: {text: payload.text}}}" + except("wire: event, value: chat", quote("`chat` event")), ""},

		// Extensions.
		{"extensions: [x_acme]", route + fmt.Sprintf(text, "meta.x_acme.text"), ""},
		{"extensions: [x_acme]", route + fmt.Sprintf(text, "other.x_acme"), "field-absent other.x_acme"},
		{"extensions: [x_acme]", event("started", "when: {type: x_acme}, fields: {model_ref: x_acme.model}"), ""},
		{"extensions: [x_acme]", event("started", "when: {type: x_acme}, fields: {model_ref: label}"), "field-absent label"},
		{"extensions: [x_acme]", set("strict.x_acme: 1"), "field-absent strict.x_acme"},
		{"extensions: [label]", route + fmt.Sprintf(text, "text"), "extension-collision label"},
		{"extensions: [end]", route + fmt.Sprintf(text, "text"), "extension-collision end"},
		{"extensions: [effort]", set("think.effort: high"), "extension-collision effort"},

		{"extensions: [args]", route + fmt.Sprintf(text, "args"), "extension-collision args"},
		{"extensions: [x_acme]", route + fmt.Sprintf(text, "text.x_acme"), "field-absent text.x_acme"},

		// Exceptions.
		{"", route + fmt.Sprintf(text, "delta") + except("wire: delta", "schema: 'other:Event'"), "witness-absent delta"},
		{"", event("completed", "when: {label: odd}") + except("wire: label, value: odd", quote(`mood: "odd"`)), "witness-absent label"},
		{"", route + fmt.Sprintf(text, "meta") + except("wire: meta", "file: api.yaml, quote: 'meta:'"), "type-mismatch meta"},
		{"", route + fmt.Sprintf(text, "elapsed") + except("wire: elapsed", quote("has `elapsed`")), ""},
		{"", route + fmt.Sprintf(text, "elapsed") + except("wire: elapsed", quote("Each has")), "witness-absent elapsed"},
		{"", route + fmt.Sprintf(text, "lapsed") + except("wire: lapsed", quote("lapsed")), "witness-absent lapsed"},
		{"", route + fmt.Sprintf(text, "timing.elapsed") + except("wire: timing.elapsed", quote("`elapsed`")), "witness-absent timing.elapsed"},
		{"", route + fmt.Sprintf(text, "text") + except("wire: text", quote("`text`")), "exception-stale text"},
		{"", route + fmt.Sprintf(text, "text") + except("wire: elapsed", quote("`elapsed`")), "exception-stale elapsed"},
		{"", route + fmt.Sprintf(text, "meta.text") + except("wire: meta.text", quote("`text`")), "warning exception-stale meta.text"},
		{"", route + fmt.Sprintf(text, "n") + except("wire: n", quote("Set `n`")), ""},
		{"", route + fmt.Sprintf(text, "x") + ", exceptions: [{wire: x, why: w}]", "claim-unproven x"},
		{"allow_unproven: true", route + fmt.Sprintf(text, "x") + ", exceptions: [{wire: x, why: w}]", "warning claim-unproven x"},
		{"", event("usage", "fields: {input_tokens: cost.tokens}") + except("wire: cost.tokens", "schema: Final"), ""},
		{"", event("usage", "fields: {input_tokens: tokens}") + except("wire: tokens", "schema: Final"), "witness-absent tokens"},
		{"", event("output_delta", "fields: {text: cost.tokens}") + except("wire: cost.tokens", "schema: Final"), "type-mismatch cost.tokens"},
		{"", event("completed", "when: {phase: last}") + except("wire: phase", "schema: Final"), ""},
		{"", event("completed", "when: {phase: first}") + except("wire: phase", "schema: Final"), "event-absent phase"},
		{"", event("completed", "when: {elapsed: forever}") + except("wire: elapsed", quote("`elapsed`")), "event-absent elapsed"},
		{"", event("started", "when: {type: ping}") + except("wire: type, value: ping", quote("`ping`")), ""},
		{"", event("started", "when: {type: pong}") + except("wire: type, value: pong", quote("`ping`")), "witness-absent type"},
		{"", event("started", "when: {type: ping}, fields: {model_ref: label}") + except("wire: type, value: ping", quote("`ping`")), "field-absent label"},

		// Borrowed roots.
		{"", borrowed + fmt.Sprintf(text, "delta"), "witness-absent type"},
		{"", borrowed + fmt.Sprintf(text, "delta") + except("wire: type, value: text", quote("`text` events")), ""},
		{"", borrowed + fmt.Sprintf(text, "delta") + except("wire: type, value: text", "schema: 'other:Event'"), "witness-absent type"},
		{"", borrowed + "events: {output_delta: {when: {type: [text, more]}}}" + except("wire: type, value: text", quote("`text` events")), "witness-absent type"},
	} {
		definition := c.top + "\nsurfaces: {s: {" + c.surface + "}}"
		if found := kit.Judge(t, upstream, definition).Findings; kit.Rules(found) != c.want {
			t.Errorf("%s\n got %q\nwant %q\n%v", definition, kit.Rules(found), c.want, found)
		}
	}
}

func TestTheMapIsDerived(t *testing.T) {
	result := kit.Judge(t, upstream, `
extensions: [x_acme]
surfaces:
  s:
    route: POST /run
    run_id: run
    events:
      output_delta:
        - {when: {type: text}, fields: {text: text}}
        - fields: {text: {wire: ["0", 'a\.b', x_acme]}}
      failed: {when: {elapsed: {present: true}}}
      completed: {when: {type: parts, parts.0.is: image}, fields: {finish_reason: elapsed}}
    exceptions: [{wire: elapsed, why: w, witness: {file: guide.md, quote: elapsed}}]
`)
	kit.Equal(t, kit.Rules(result.Findings), "")
	s := result.Map.Surfaces["s"]
	kit.Loose(t, []any{s.Stream, s.Unmapped, s.Capabilities, len(s.Unsupported)}, "[sse [end item] [event.completed event.failed event.output_delta run_id] 7]")
	kit.Contains(t, doc.Compact(s.Events),
		`{"name":"text","wire":["text"],"type":"string","required":true,"grade":"declared"}`,
		`"wire":["0"]`, `"wire":["a.b"]`, `"wire":["parts",0,"is"]`,
		`{"type":"output_delta","grade":"extension"`, `{"type":"completed","grade":"quoted"`)
}

func TestHints(t *testing.T) {
	for binding, want := range map[string]string{
		"when: {type: item}, fields: {name: item.name}": "add one of these to when: item.kind: call",
		"when: {item.kind: call}, fields: {name: name}": "did you mean item.name?",
		"when: {type: itme}":                            "did you mean item?",
	} {
		kit.Equal(t, kit.Judge(t, upstream, "surfaces: {s: {route: POST /run, events: {tool_call: {"+binding+"}}}}").Findings[0].Hint, want)
	}
}
