package mapgen_test

import (
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// claimCase is a definition with one surface, and the findings on it.
type claimCase struct {
	name    string
	top     string // the definition's keys beside its surfaces
	surface string // the surface's keys, in YAML's flow style
	want    string // as kit.Rules lists them; empty if every claim holds
}

func runClaims(t *testing.T, cases []claimCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			definition := c.top + "\nsurfaces: {s: {" + c.surface + "}}"
			found := kit.Judge(t, upstream, definition).Findings
			if got := kit.Rules(found); got != c.want {
				t.Errorf("%s\n got %q\nwant %q\n%v", definition, got, c.want, found)
			}
		})
	}
}

// These start a surface, by saying where its roots are.
const (
	route    = "route: POST /run, "
	envelope = "event_schema: {.: Frame, payload: Event}, "
	borrowed = "event_schema: 'other:api.yaml#/$defs/Event', "
)

// request is a surface whose request has the required model, and more keys.
func request(keys string) string { return route + "request: {set: {model: m}, " + keys + "}" }

// set is a surface whose request has the required model, and more constants.
func set(constants string) string { return route + "request: {set: {model: m, " + constants + "}}" }

// event is a surface with one binding.
func event(name, binding string) string { return route + "events: {" + name + ": {" + binding + "}}" }

// readText goes after the roots, and binds the text of a text frame to a path.
func readText(wire string) string {
	return "events: {output_delta: {when: {type: text}, fields: {text: " + wire + "}}}"
}

// except goes at the end of a surface, and gives it one exception.
func except(subject, witness string) string {
	return ", exceptions: [{" + subject + ", why: w, witness: {" + witness + "}}]"
}

// quote is a witness in the guide.
func quote(text string) string { return "file: guide.md, quote: '" + text + "'" }

func TestClaimsOnRoots(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "a route that upstream lacks",
			surface: "route: POST /walk",
			want:    "route-absent POST /walk",
		},
		{
			name:    "a stream that the route lacks",
			surface: route + "stream: ndjson, " + readText("text"),
			want:    "route-absent POST /run",
		},
		{
			name: "a quote shows a route whatever its parameters are called",
			surface: "event_schema: Event, routes: {cancel: 'POST /runs/{x}/stop'}" +
				except("route: 'POST /runs/:id/stop'", quote("POST /runs/{id}/stop")),
		},
		{
			name:    "a quote shows the route with another method",
			surface: "route: 'GET /runs/{x}/stop'" + except("route: 'GET /runs/{x}/stop'", quote("/runs/{id}/stop")),
			want:    "witness-absent GET /runs/{x}/stop",
		},
		{
			name:    "a quote cuts the route out of a longer one",
			surface: "route: POST /runs" + except("route: POST /runs", quote("POST /runs")),
			want:    "witness-absent POST /runs",
		},
		{
			name:    "a misspelt root",
			surface: "event_schema: Evnt",
			want:    "root-absent",
		},
		{
			name:    "an unbound surface uses its whole root",
			surface: "route: POST /run",
			want:    "source-unpinned",
		},
		{
			name:    "an envelope lacks the payload's field",
			surface: "event_schema: {.: Frame, body: Event}",
			want:    "field-absent body",
		},
		{
			name:    "an envelope has a scalar there",
			surface: "event_schema: {.: Frame, count: Event}",
			want:    "type-mismatch count",
		},
		{
			name:    "an envelope has other objects there",
			surface: "event_schema: {.: Event, item: Final}",
			want:    "type-mismatch item",
		},
		{
			name:    "a schema that shares nothing with the route's",
			surface: route + "event_schema: Final, events: {usage: {fields: {input_tokens: cost.tokens}}}",
			want:    "warning root-differs",
		},
		{
			name:    "the quoted method is another path's",
			surface: "route: 'GET /other'" + except("route: GET /other", quote("GET /one or POST /other")),
			want:    "witness-absent GET /other",
		},
		{
			name:    "a quoted path has no method",
			surface: "route: 'GET /bare'" + except("route: GET /bare", quote("/bare")),
			want:    "witness-absent GET /bare",
		},
		{
			name:    "a deep path through a recursive root",
			top:     "role: server",
			surface: "event_schema: Tree, events: {completed: {when: {" + strings.Repeat("n.", 40) + "k: a}}}",
		},
		{
			name:    "a root that is broken",
			surface: "event_schema: 'api.yaml#/components/schemas/Request/properties/far'",
			want:    "source-unpinned",
		},
		{
			name:    "an envelope whose payload is misspelt",
			surface: "event_schema: {.: Frame, payload: Evnt}",
			want:    "root-absent",
		},
		{
			name:    "a route as a root",
			surface: "stream: sse, event_schema: POST /run, " + readText("text"),
		},
		{
			name:    "a route as a root, with no such stream",
			surface: "event_schema: POST /run, " + readText("text"),
			want:    "root-absent",
		},
		{
			name:    "a route as a root, which upstream lacks",
			surface: "event_schema: POST /walk, " + readText("text"),
			want:    "route-absent",
		},
	})
}

func TestClaimsOnWhatWeWrite(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "constants within every limit",
			surface: set("pair: [1, 2], level: 5, fixed: {k: v}"),
		},
		{
			name:    "an array that is too short",
			surface: set("pair: [1]"),
			want:    "required-unsent pair.1",
		},
		{
			name:    "an array that is too long",
			surface: set("pair: [1, 2, 3]"),
			want:    "field-absent pair.2",
		},
		{
			name:    "a constant above the maximum",
			surface: set("level: 9"),
			want:    "value-absent level",
		},
		{
			name:    "a constant that is ruled out",
			surface: set("level: 1"),
			want:    "value-absent level",
		},
		{
			name:    "a read-only field is not required",
			surface: route + "request: {fields: {model_ref: model}}",
		},
		{
			name:    "a required field is left out",
			surface: route + "request: {fields: {input: free}}",
			want:    "required-unsent model",
		},
		{
			name:    "a server reads the request, and need not bind it all",
			top:     "role: server",
			surface: route + "request: {fields: {input: free}}",
		},
		{
			name:    "part of an object calls for its required fields",
			surface: request("fields: {generation.max_output_tokens: think.budget}"),
			want:    "required-unsent think.effort",
		},
		{
			name:    "an object that is written whole",
			surface: request("fields: {reasoning: think}"),
		},
		{
			name:    "a field inside a free-form value",
			surface: request("fields: {input: free.inner}"),
			want:    "field-absent free.inner",
		},
		{
			name:    "fields of two different variants",
			surface: request("fields: {input: pick.left, tools: pick.right}"),
			want:    "field-absent pick.right",
		},
		{
			name:    "a field whose schema is not pinned",
			surface: request("fields: {input: far}"),
			want:    "source-unpinned far",
		},
		{
			name:    "an undeclared header",
			surface: request("fields: {idempotency_key: 'header:Idempotency-Key'}"),
			want:    "field-absent header:Idempotency-Key",
		},
		{
			name:    "a number into an integer",
			surface: request("fields: {generation.temperature: count}"),
			want:    "type-mismatch count",
		},
		{
			name:    "a prefix on an integer",
			surface: request("fields: {context_ref: {wire: count, strip_prefix: x/}}"),
			want:    "type-mismatch count",
		},
		{
			name:    "a value of an enum, and a nested constant",
			surface: set("mode: fast, think: {effort: high}"),
		},
		{
			name:    "a value that the enum lacks",
			surface: set("mode: quick"),
			want:    "value-absent mode",
		},
		{
			name:    "a constant below the minimum",
			surface: set("count: 0"),
			want:    "value-absent count",
		},
		{
			name:    "a constant of another type",
			surface: set("count: one"),
			want:    "value-absent count",
		},
		{
			name:    "an empty object lacks its required field",
			surface: set("think: {}"),
			want:    "required-unsent think.effort",
		},
		{
			name:    "a server's frame lacks a required field",
			top:     "role: server",
			surface: route + readText("text"),
			want:    "required-unsent n",
		},
		{
			name:    "the sequence number fills a required field",
			top:     "role: server",
			surface: route + "sequence: n, " + readText("text"),
		},
		{
			name:    "free text in an envelope needs a witness",
			surface: "request_schema: {.: Frame, payload: Request}, request: {set: {event: start, payload.model: m}}",
			want:    "event-absent event",
		},
		{
			name: "an envelope needs its payload",
			surface: "request_schema: {.: Frame, payload: Request}, request: {set: {event: chat}}" +
				except("wire: event, value: chat", quote("`chat`")),
			want: "required-unsent payload",
		},
	})
}

func TestClaimsOnWhatWeRead(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "a field of the selected variant",
			surface: route + readText("text"),
		},
		{
			name:    "a field of another variant",
			surface: route + readText("label"),
			want:    "field-absent label",
		},
		{
			name:    "a field inside a free-form object",
			surface: route + readText("meta.anything"),
			want:    "field-absent meta.anything",
		},
		{
			name:    "an integer as text",
			surface: route + readText("n"),
			want:    "type-mismatch n",
		},
		{
			name:    "with no when, one variant is enough",
			surface: event("output_delta", "fields: {text: label}"),
		},
		{
			name:    "an absent event's fields go unjudged",
			surface: event("output_delta", "when: {type: thought}, fields: {text: nonsense}"),
			want:    "event-absent type",
		},
		{
			name:    "one constant of a list is absent",
			surface: event("output_delta", "when: {type: [text, thought]}, fields: {text: text}"),
			want:    "event-absent type",
		},
		{
			name:    "a test on an undeclared path",
			surface: event("output_delta", "when: {kind: text}"),
			want:    "event-absent kind",
		},
		{
			name:    "only one of two selected variants has the field",
			surface: event("output_delta", "when: {type: [text, end]}, fields: {text: text}"),
			want:    "field-absent text",
		},
		{
			name:    "a later test rules out a constant of a list",
			surface: event("output_delta", "when: {type: [text, item], item.kind: call}"),
			want:    "event-absent type",
		},
		{
			name:    "a test on a path that an earlier one ruled out",
			surface: event("output_delta", "when: {type: text, item.kind: call}"),
			want:    "event-absent item.kind",
		},
		{
			name:    "only some inner variants have the field",
			surface: event("tool_call", "when: {type: item}, fields: {name: item.name}"),
			want:    "field-absent item.name",
		},
		{
			name:    "an inner tag selects the variant",
			surface: event("tool_call", "when: {item.kind: call}, fields: {name: item.name, arguments: {wire: item.args, codec: json}}"),
		},
		{
			name:    "a negation selects the variant",
			surface: event("tool_call", "when: {type: item, item.kind: {not: note}}, fields: {name: item.name}"),
		},
		{
			name:    "a test for presence selects the variant",
			surface: event("tool_call", "when: {item.name: {present: true}}, fields: {name: item.name}"),
		},
		{
			name:    "a negation of a misspelt constant",
			surface: event("tool_call", "when: {type: item, item.kind: {not: noot}}"),
			want:    "value-absent item.kind",
		},
		{
			name:    "a test for the absence of a misspelt field",
			surface: event("tool_call", "when: {type: item, itme: {present: false}}"),
			want:    "field-absent itme",
		},
		{
			name:    "a test on each element",
			surface: event("output_delta", "when: {parts.*.is: words}, fields: {text: parts.*.words}"),
		},
		{
			name:    "a test on one element says nothing of another",
			surface: event("output_delta", "when: {parts.0.is: words}, fields: {text: parts.1.words}"),
			want:    "field-absent parts.1.words",
		},
		{
			name:    "a pair of values",
			surface: event("completed", "when: {type: end, ok: true}, fields: {finish_reason: {wire: status, values: {done: completed}}}"),
		},
		{
			name:    "a pair of values that is reversed",
			surface: event("completed", "fields: {finish_reason: {wire: status, values: {completed: done}}}"),
			want:    "value-absent status",
		},
		{
			name:    "pairs that cover a boolean",
			surface: event("completed", "fields: {finish_reason: {wire: ok, values: {true: stop, false: length}}}"),
		},
		{
			name:    "free text in a test needs a witness",
			surface: event("completed", "when: {type: end, label: bye}"),
			want:    "event-absent label",
		},
		{
			name:    "a run id and a sequence number",
			surface: route + "run_id: run, sequence: n, " + readText("text"),
		},
		{
			name:    "a run id of another type, and an undeclared sequence number",
			surface: route + "run_id: n, sequence: seq, " + readText("text"),
			want:    "type-mismatch n; field-absent seq",
		},
		{
			name:    "an envelope's event name needs a witness",
			surface: envelope + "events: {output_delta: {when: {event: reasoning, payload.type: text}, fields: {text: payload.text}}}",
			want:    "event-absent event",
		},
		{
			name: "an envelope's event name with its witness",
			surface: envelope + "events: {output_delta: {when: {event: chat, payload.type: text}, fields: {text: payload.text}}}" +
				except("wire: event, value: chat", quote("`chat` event")),
		},
		{
			name:    "pairs whose wire side is a number",
			surface: event("completed", "when: {type: text}, fields: {finish_reason: {wire: n, values: {1: stop}}}"),
			want:    "type-mismatch n",
		},
	})
}

func TestClaimsOnExtensions(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "below a declared field",
			top:     "extensions: [x_acme]",
			surface: route + readText("meta.x_acme.text"),
		},
		{
			name:    "below an undeclared field",
			top:     "extensions: [x_acme]",
			surface: route + readText("other.x_acme"),
			want:    "field-absent other.x_acme",
		},
		{
			name:    "an event of our own",
			top:     "extensions: [x_acme]",
			surface: event("started", "when: {type: x_acme}, fields: {model_ref: x_acme.model}"),
			want:    "warning binding-unreachable type",
		},
		{
			name:    "written into a closed object",
			top:     "extensions: [x_acme]",
			surface: set("strict.x_acme: 1"),
			want:    "field-absent strict.x_acme",
		},
		{
			name:    "a name that is upstream's field",
			top:     "extensions: [label]",
			surface: route + readText("text"),
			want:    "extension-collision label",
		},
		{
			name:    "a name that is upstream's event",
			top:     "extensions: [end]",
			surface: route + readText("text"),
			want:    "extension-collision end",
		},
		{
			name:    "a name that is deep in upstream's request",
			top:     "extensions: [effort]",
			surface: set("think.effort: high"),
			want:    "extension-collision effort",
		},
		{
			name:    "a name that is deep in upstream's frames, and is bound",
			top:     "extensions: [args]",
			surface: route + readText("args"),
			want:    "extension-collision args",
		},
		{
			name:    "inside a string",
			top:     "extensions: [x_acme]",
			surface: route + readText("text.x_acme"),
			want:    "field-absent text.x_acme",
		},
		{
			name:    "a path collides only from the root",
			top:     "extensions: [meta.label]",
			surface: route + readText("meta.label"),
		},
		{
			name:    "the name of a method in an envelope",
			top:     "extensions: [x_acme]",
			surface: "request_schema: {.: Frame, payload: Request}, request: {set: {event: x_acme, payload.model: m}}",
		},
	})
}

func TestClaimsOnExceptions(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "a witness from another upstream",
			surface: route + readText("delta") + except("wire: delta", "schema: 'other:Event'"),
			want:    "witness-absent delta",
		},
		{
			name:    "a quote gives the value to another key",
			surface: event("completed", "when: {label: odd}") + except("wire: label, value: odd", quote(`mood: "odd"`)),
			want:    "witness-absent label",
		},
		{
			name:    "a file's own words cannot overrule its schema",
			surface: route + readText("meta") + except("wire: meta", "file: api.yaml, quote: 'meta:'"),
			want:    "type-mismatch meta",
		},
		{
			name:    "a quote shows the name",
			surface: route + readText("elapsed") + except("wire: elapsed", quote("has `elapsed`")),
		},
		{
			name:    "a quote lacks the name",
			surface: route + readText("elapsed") + except("wire: elapsed", quote("Each has")),
			want:    "witness-absent elapsed",
		},
		{
			name:    "a quote cuts the name out of a word",
			surface: route + readText("lapsed") + except("wire: lapsed", quote("lapsed")),
			want:    "witness-absent lapsed",
		},
		{
			name:    "the section lacks the name of the parent",
			surface: route + readText("timing.elapsed") + except("wire: timing.elapsed", quote("`elapsed`")),
			want:    "witness-absent timing.elapsed",
		},
		{
			name:    "the root declares the path",
			surface: route + readText("text") + except("wire: text", quote("`text`")),
			want:    "exception-stale text",
		},
		{
			name:    "no claim uses the path",
			surface: route + readText("text") + except("wire: elapsed", quote("`elapsed`")),
			want:    "exception-stale elapsed",
		},
		{
			name:    "the root has the name at another path",
			surface: route + readText("meta.text") + except("wire: meta.text", quote("`text`")),
			want:    "warning exception-stale meta.text",
		},
		{
			name:    "a quote overrules the declared type",
			surface: route + readText("n") + except("wire: n", quote("Set `n`")),
		},
		{
			name:    "no witness",
			surface: route + readText("x") + ", exceptions: [{wire: x, why: w}]",
			want:    "claim-unproven x",
		},
		{
			name:    "no witness, where that is allowed",
			top:     "allow_unproven: true",
			surface: route + readText("x") + ", exceptions: [{wire: x, why: w}]",
			want:    "warning claim-unproven x",
		},
		{
			name:    "a schema declares the path",
			surface: event("usage", "fields: {input_tokens: cost.tokens}") + except("wire: cost.tokens", "schema: Final"),
		},
		{
			name:    "a schema lacks the path",
			surface: event("usage", "fields: {input_tokens: tokens}") + except("wire: tokens", "schema: Final"),
			want:    "witness-absent tokens",
		},
		{
			name:    "a schema gives the path its type",
			surface: event("output_delta", "fields: {text: cost.tokens}") + except("wire: cost.tokens", "schema: Final"),
			want:    "type-mismatch cost.tokens",
		},
		{
			name:    "a schema names the tested constant",
			surface: event("completed", "when: {phase: last}") + except("wire: phase", "schema: Final"),
		},
		{
			name:    "a schema refuses the tested constant",
			surface: event("completed", "when: {phase: first}") + except("wire: phase", "schema: Final"),
			want:    "event-absent phase",
		},
		{
			name:    "a quote for a path does not show text at it",
			surface: event("completed", "when: {elapsed: forever}") + except("wire: elapsed", quote("`elapsed`")),
			want:    "event-absent elapsed",
		},
		{
			name:    "a quote shows a new event",
			surface: event("started", "when: {type: ping}") + except("wire: type, value: ping", quote("`ping`")),
		},
		{
			name:    "a quote shows another event",
			surface: event("started", "when: {type: pong}") + except("wire: type, value: pong", quote("`ping`")),
			want:    "witness-absent type",
		},
		{
			name: "a new event has none of the root's fields",
			surface: event("started", "when: {type: ping}, fields: {model_ref: label}") +
				except("wire: type, value: ping", quote("`ping`")),
			want: "field-absent label",
		},
		{
			name: "a schema names a new event",
			surface: "event_schema: Event, events: {completed: {when: {phase: last}}}" +
				except("wire: phase, value: last", "schema: Final"),
		},
		{
			name:    "a schema does not name the constant",
			surface: event("completed", "when: {phase: first}") + except("wire: phase, value: first", "schema: Final"),
			want:    "witness-absent phase",
		},
		{
			name:    "a schema cannot show a route",
			surface: "route: POST /stop" + except("route: POST /stop", "schema: Final"),
			want:    "witness-absent POST /stop",
		},
		{
			name:    "a quote shows a constant that is no text",
			surface: event("completed", "when: {last: true}") + except("wire: last, value: true", quote("last: true")),
		},
		{
			name:    "no exception leads into a string",
			surface: route + readText("text.elapsed") + except("wire: text.elapsed", quote("`elapsed`")),
			want:    "field-absent text.elapsed",
		},
	})
}

func TestClaimsOnBorrowedRoots(t *testing.T) {
	runClaims(t, []claimCase{
		{
			name:    "an event needs a witness",
			surface: borrowed + readText("delta"),
			want:    "witness-absent type",
		},
		{
			name:    "a quote from our own pin",
			surface: borrowed + readText("delta") + except("wire: type, value: text", quote("`text` events")),
		},
		{
			name:    "the lender's schema is no witness",
			surface: borrowed + readText("delta") + except("wire: type, value: text", "schema: 'other:Event'"),
			want:    "witness-absent type",
		},
		{
			name: "each event of a list needs its own",
			surface: borrowed + "events: {output_delta: {when: {type: [text, more]}}}" +
				except("wire: type, value: text", quote("`text` events")),
			want: "witness-absent type",
		},
	})
}
