package mapgen_test

import (
	"maps"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

// marked is an upstream that says how its fields are used, and a lender for it.
var marked = kit.Files{
	"api.yaml": `
openapi: 3.1.0
paths:
  /run:
    post:
      parameters: [{name: page_token, in: query}, {name: key, in: query}, {name: appid, in: query, required: true}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
      responses: {200: {content: {text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}}}}
  /old: {post: {deprecated: true}}
  /bare: {post: {parameters: [{name: n, in: query}]}}
  /named: {post: {requestBody: {content: {application/json: {schema: {required: [name]}}}}}}
components:
  securitySchemes: {app: {type: apiKey, in: query, name: appid}}
  schemas:
    Run:
      properties:
        id: {type: string, readOnly: true}
        seed: {type: string, writeOnly: true}
        limit: {type: integer, deprecated: true}
        legacy: {deprecated: true, properties: {name: {type: string}}}
        options: {properties: {top: {type: integer}, mode: {enum: [fast]}}}
        free: {type: object}
    Event:
      oneOf:
        - required: [type, seed]
          properties:
            type: {const: text}
            text: {type: string, readOnly: true}
            seed: {type: string, writeOnly: true}
            login: {writeOnly: true, properties: {name: {type: string}}}
            note: {type: string, writeOnly: true}
            label: {type: string, deprecated: true}
        - properties: {type: {const: end}, note: {type: string}, label: {type: string}}
    Whole: {properties: {seed: {type: string}}}
`,
	"guide.md": "Each `text` event has the `seed` and a `delta`. Send `think` in the `options`. Add `key` and `appid`.",
	"a.proto": `syntax = "proto3";
service S { rpc List(In) returns (In) { option (google.api.http) = { get: "/list" }; } }
message In { string page_token = 1; string key = 2; string api_key = 3 [(google.api.field_behavior) = REQUIRED]; }`,
	"other:api.yaml": `
$defs:
  Run:
    properties:
      options: {properties: {top: {type: number}, mode: {type: string}, think: {type: boolean}}}
      free: {properties: {a: {type: string}}}
  Event:
    oneOf:
      - properties: {type: {const: text}, text: {type: string}, delta: {type: string}}
      - properties: {type: {const: more}, text: {type: string}}
`,
}

const server = "role: server"

func runMarked(t *testing.T, cases []claimCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			found := kit.Judge(t, marked, c.top+"\nsurfaces: {s: {"+c.surface+"}}").Findings
			if got := kit.Rules(found); got != c.want {
				t.Errorf("got %q, want %q\n%v", got, c.want, found)
			}
		})
	}
}

func TestAFieldTravelsInItsOwnDirection(t *testing.T) {
	const bindsID = route + "request: {fields: {model_ref: id}}"
	runMarked(t, []claimCase{
		{name: "a client reads a write-only field", surface: route + readText("seed"), want: "field-absent seed"},
		{name: "a server writes one", top: server, surface: route + readText("seed"), want: "field-absent seed"},
		{name: "a server need not write one", top: server, surface: route + readText("text")},
		{name: "a field inside one", surface: route + readText("login.name"), want: "field-absent login.name"},
		{name: "a run id", surface: route + "run_id: seed", want: "field-absent seed"},
		{
			name:    "a test that needs one",
			surface: event("completed", "when: {seed: {present: true}}"),
			want:    "field-absent seed",
		},
		{name: "a test for its absence", surface: event("completed", "when: {seed: null}")},
		{name: "another variant sends it", surface: event("output_delta", "fields: {text: note}")},
		{
			name:    "one of the selected variants does not",
			surface: event("output_delta", "when: {type: [text, end]}, fields: {text: note}"),
			want:    "field-absent note",
		},

		{name: "a client writes a read-only field", surface: bindsID, want: "field-absent id"},
		{name: "a server reads one", top: server, surface: bindsID, want: "field-absent id"},
		{name: "a constant in one is only ignored", surface: route + "request: {set: {id: x}}"},
		{
			name:    "each in its own direction",
			surface: route + "request: {fields: {model_ref: seed}}, " + readText("text"),
		},

		{name: "a quote overrules the mark", surface: route + readText("seed") + except("wire: seed", quote("`seed`"))},
		{name: "so does another schema", surface: route + readText("seed") + except("wire: seed", "schema: Whole")},
		{
			name:    "the file's own words do not",
			surface: route + readText("seed") + except("wire: seed", "file: api.yaml, quote: '[type, seed]'"),
			want:    "field-absent seed",
		},
		{
			name:    "nor does a schema with the same mark",
			surface: route + readText("seed") + except("wire: seed", "schema: Run"),
			want:    "witness-absent seed",
		},
	})
}

func TestADeprecatedClaimIsAWarning(t *testing.T) {
	runMarked(t, []claimCase{
		{
			name:    "a field",
			surface: route + "request: {fields: {generation.max_output_tokens: limit}}",
			want:    "warning field-deprecated limit",
		},
		{
			name:    "a parent",
			surface: route + "request: {set: {legacy.name: x}}",
			want:    "warning field-deprecated legacy.name",
		},
		{name: "in the selected variant", surface: route + readText("label"), want: "warning field-deprecated label"},
		{name: "in another variant", surface: event("completed", "when: {type: end}, fields: {finish_reason: label}")},
		{name: "a route", surface: route + "routes: {old: POST /old}", want: "warning field-deprecated POST /old"},
	})
}

func TestUpstreamTellsWhatIsACredential(t *testing.T) {
	runMarked(t, []claimCase{
		{
			name:    "a page token and a key",
			surface: route + "request: {fields: {context_ref: 'query:page_token', model_ref: 'query:key'}}",
		},
		{
			name:    "those of an RPC, whose API key is left to the caller",
			surface: "route: GET /list, request: {fields: {context_ref: 'query:pageToken', model_ref: 'query:key'}}",
		},
		{
			name:    "the key of a security scheme",
			surface: route + "request: {fields: {context_ref: 'query:appid'}}",
			want:    "input-invalid query:appid",
		},
		{
			name: "no exception lets one in",
			surface: route + "request: {set: {'query:appid': Add}}" +
				except("wire: 'query:appid', value: Add", quote("Add `key` and `appid`")),
			want: "input-invalid query:appid",
		},
		{
			name: "a key that upstream does not declare",
			surface: "route: POST /bare, request: {set: {'query:key': x}}" +
				except("wire: 'query:key'", quote("`key`")),
			want: "input-invalid query:key",
		},
	})
}

func TestTheRouteIsConsultedBesideABorrowedRoot(t *testing.T) {
	const (
		lent       = "request_schema: 'other:Run', "
		think      = "request: {set: {options.think: true}}"
		lentEvents = route + "event_schema: 'other:Event', "
	)
	witnessed := except("wire: type, value: text", quote("`text` event"))
	runMarked(t, []claimCase{
		{name: "a field that it lacks", surface: route + lent + think, want: "warning root-differs options.think"},
		{name: "a field that it has", surface: route + lent + "request: {set: {options.top: 1}}"},
		{
			name:    "a type that it refuses",
			surface: route + lent + "request: {fields: {generation.temperature: options.top}}",
			want:    "warning root-differs options.top",
		},
		{
			name:    "a constant that it refuses",
			surface: route + lent + "request: {set: {options.mode: slow}}",
			want:    "warning root-differs options.mode",
		},
		{
			name:    "a field that it requires",
			surface: "route: POST /named, " + lent + "request: {set: {free.a: x}}",
			want:    "warning root-differs name; warning root-differs free.a",
		},
		{
			name:    "an exception settles it",
			surface: route + lent + think + except("wire: options.think", quote("`think`")),
		},
		{name: "a part that it leaves free", surface: route + lent + "request: {set: {free.a: x}}"},
		{name: "a route with no body", surface: "route: POST /bare, " + lent + think},
		{
			name:    "a claim that fails anyway",
			surface: route + lent + "request: {set: {nope: 1}}",
			want:    "field-absent nope",
		},
		{
			name:    "a frame's field that it lacks",
			surface: lentEvents + readText("delta") + witnessed,
			want:    "warning root-differs delta",
		},
		{name: "a frame's field that it has", surface: lentEvents + readText("text") + witnessed},
	})
}

func TestTheHintOnABorrowedEventCanBeFollowed(t *testing.T) {
	cases := []struct{ name, when, has, wanted string }{
		{name: "a test that rules out", when: "{not: more}", wanted: "wire: type"},
		{
			name:   "the second of a list",
			when:   "[text, more]",
			has:    "wire: type, value: text",
			wanted: "wire: type, value: more",
		},
	}
	files := maps.Clone(marked)
	files["guide.md"] = "The type is text or more."
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			exception := func(subject string) string {
				if subject == "" {
					return ""
				}
				return "{" + subject + ", why: w, witness: {" + quote(files["guide.md"]) + "}}, "
			}
			start := "surfaces: {s: {" + borrowed + "events: {completed: {when: {type: " + c.when + "}}}, " +
				"exceptions: [" + exception(c.has)

			kit.Contains(t, kit.Judge(t, files, start+"]}}").Findings[0].Hint, "{"+c.wanted+"}")
			kit.Equal(t, kit.Rules(kit.Judge(t, files, start+exception(c.wanted)+"]}}").Findings), "")
		})
	}
}

func TestTheFieldsOfOurOwnEventAreOurs(t *testing.T) {
	const ours = "extensions: [x_acme]"
	const unreachable = "warning binding-unreachable "
	reads := func(when string) string {
		return "events: {output_delta: {when: {" + when + "}, fields: {text: words}}}"
	}
	runClaims(t, []claimCase{
		{name: "a client reads it", top: ours, surface: route + reads("type: x_acme"), want: unreachable + "type"},
		{name: "a server writes it", top: ours + "\n" + server, surface: route + reads("type: x_acme")},
		{name: "a further test", top: ours, surface: route + reads("phase: start, type: x_acme"), want: unreachable + "type"},
		{name: "an inner tag", top: ours, surface: route + reads("type: item, item.kind: x_acme"), want: unreachable + "item.kind"},
		{name: "in an envelope", top: ours, surface: envelope + reads("event: x_acme"), want: unreachable + "event"},
		{name: "on a borrowed root", top: ours, surface: borrowed + reads("type: x_acme"), want: unreachable + "type"},
		{
			name:    "beside upstream's event",
			top:     ours,
			surface: route + reads("type: [x_acme, end]"),
			want:    "field-absent words",
		},
		{
			name:    "our value in upstream's event",
			top:     ours,
			surface: route + reads("type: end, status: x_acme"),
			want:    "field-absent words; " + unreachable + "status",
		},
		{
			name:    "a tag that the event lacks",
			top:     ours,
			surface: route + reads("type: end, item.kind: x_acme"),
			want:    "event-absent item.kind",
		},
	})

	result := kit.Judge(t, upstream, ours+"\nsurfaces: {s: {"+route+reads("type: x_acme")+"}}")
	kit.Equal(t, result.Map.Surfaces["s"].Events[0].Fields[0].Grade, eventmap.Extension)
}

func TestTheEventLineNeedsAString(t *testing.T) {
	found := kit.Judge(t, upstream, "surfaces: {s: {"+route+"stream: sse, sse: {event: n}}}").Findings
	kit.Equal(t, found[0].Message, "n is integer on the wire, and sse.event needs a string")
}
