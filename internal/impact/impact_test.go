package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/impact"
	kit "evidence/internal/testkit"
)

const spec = `
$defs:
  Request:
    required: [model]
    properties:
      model: {type: string}
      count: {type: integer, maximum: 9}
      mode: {enum: [fast, slow]}
      messages: {items: {required: [role], properties: {role: {type: string}, extra: {properties: {x: {type: string}}}}}}
      unused: {type: boolean}
  Event:
    oneOf:
      - required: [type, text]
        properties:
          type: {const: text}
          text: {type: string}
          meta: {$ref: "#/$defs/Meta"}
      - required: [type, reason]
        properties:
          type: {const: finished}
          reason: {enum: [stop, cut]}
          meta: {$ref: "#/$defs/Meta"}
      - {required: [type], properties: {type: {const: ping}, note: {type: object}}}
  Meta: {properties: {trace: {type: string}, inner: {$ref: "#/$defs/Meta"}}}
  Unrelated: {type: string}
`

const (
	roots = "surfaces: {s: {request_schema: Request, event_schema: Event"
	bound = roots + `,
  request: {fields: {model_ref: model, input: messages, generation.max_output_tokens: count}, set: {mode: fast}},
  events: {output_delta: {when: {type: text}, fields: {text: text}},
    completed: {when: {type: finished}, fields: {finish_reason: {wire: reason, values: {stop: done}}}}}}}`
)

func compare(t *testing.T, definition, before, after string) finding.List {
	return impact.Compare([]impact.Bump{{Before: kit.Judge(t, kit.Files{"s.yaml": before}, definition), After: kit.Judge(t, kit.Files{"s.yaml": after}, definition)}})
}

func verdict(found finding.List) string {
	var words []string
	for _, f := range found {
		words = append(words, string(f.Severity))
	}
	return strings.Join(words, " ")
}

func TestWhatBreaksDependsOnDirectionAndUse(t *testing.T) {
	for _, c := range []struct{ old, new, bound, client, server, says string }{
		// Frames, which a client reads and a server writes.
		{"text: {type: string}", "text: {type: integer}", "error", "error", "error", "type-mismatch"},
		{"text: {type: string}", "text: {type: string, nullable: true}", "error", "error", "note", "text may now be null"},
		{"[type, text]", "[type]", "error", "error", "note", "text is now optional"},
		{"text]\n        properties:\n          type: {const: text}\n          text:", "delta]\n        properties:\n          type: {const: text}\n          delta:",
			"error", "error", "error", "likely renamed to delta"},
		{"[type, text]", "[text]", "error", "error", "note", "type is now optional"},
		{"const: finished", "const: finish", "error", "error", "error", "likely renamed to finish"},
		{"const: ping", "const: pong", "note", "error", "error", "lost the event type=ping"},
		{"[stop, cut]", "[cut]", "error", "error", "error", "value-absent"},
		{"[stop, cut]", "[stop]", "note", "error", "error", "can no longer be cut"},
		{"[stop, cut]", "[stop, cut, full]", "note", "note", "note", "may now be full"},
		{"    oneOf:\n", "    oneOf:\n      - {properties: {type: {const: image}}}\n", "note", "note", "note", "gained the event type=image"},
		{"trace: {type: string}", "trace: {type: string}, span: {}", "note", "note", "note", "meta.span is a new optional field"},
		{"trace: {type: string}, ", "", "note", "error", "error", "meta.trace is gone"},
		{"note: {type: object}", "note: {oneOf: [{properties: {k: {const: a}}}, {properties: {k: {const: b}}}]}", "note note note", "note note note", "error note note", "variant"},

		// Requests, which a client writes and a server reads.
		{"[model]", "[model, unused]", "error", "error", "note", "required-unsent"},
		{"[model]", "[]", "note", "note", "error", "model is now optional"},
		{"maximum: 9", "maximum: 5", "error", "error", "note", "maximum 5 (was 9)"},
		{"maximum: 9", "maximum: 9, minimum: -9223372036854775808", "", "", "", ""},
		{"model: {type: string}", "model: {enum: [a, b]}", "error", "error", "note", "now allows only a, b"},
		{"model: {type: string}", "model: {type: [string, array]}", "note", "note", "error", "is now array|string"},
		{"[fast, slow]", "[fast]", "note", "error", "error", "can no longer be slow"},
		{"[role]", "[role, id]", "error", "error", "note", "messages.*.id is a new required field"},
		{"x: {type: string}", "x: {type: integer}", "warning", "error", "error", "passed through whole"},

		{"[model]", "[model, count]", "error", "error", "note", "can no longer be left out"},
		{"unused: {type: boolean}", "unused: {type: boolean}\n    additionalProperties: false", "", "", "", ""},

		// The same wire.
		{"maximum: 9", "exclusiveMaximum: 10", "", "", "", ""},
		{"Meta", "Metadata", "", "", "", ""},
		{"Unrelated: {type: string}", "Unrelated: {type: integer}", "", "", "", ""},
		{"{required: [type], properties: {type: {const: ping}, note: {type: object}}}",
			"{allOf: [{properties: {note: {type: object}}, required: [type]}, {properties: {type: {type: string, enum: [ping]}}}]}", "", "", "", ""},
		{"{enum: [stop, cut]}", "{oneOf: [{const: cut}, {const: stop}]}", "", "", "", ""},
	} {
		after := strings.ReplaceAll(spec, c.old, c.new)
		found := compare(t, bound, spec, after)
		got := []string{verdict(found), verdict(compare(t, roots+"}}", spec, after)), verdict(compare(t, "role: server\n"+roots+"}}", spec, after))}
		if want := []string{c.bound, c.client, c.server}; after == spec || strings.Join(got, "/") != strings.Join(want, "/") {
			t.Errorf("%q → %q: got %q, want %q\n%v", c.old, c.new, got, want, found)
		} else if len(found) > 0 {
			kit.Contains(t, kit.Words(found[0])+string(found[0].Cause), c.says)
		}
	}
}

func TestABreakHasBothLines(t *testing.T) {
	f := compare(t, bound, spec, "\n\n"+strings.Replace(spec, "[type, text]", "[type]", 1))[0]
	kit.Loose(t, []any{f.Rule, f.At.Line, f.Was.Line, f.Upstream.Line}, "[change-breaking 3 16 18]")
}

func TestBreaksThatAClaimAloneDoesNotShow(t *testing.T) {
	const (
		reads  = "surfaces: {s: {event_schema: R, events: {output_delta: {fields: {text: text}}}}}"
		writes = "surfaces: {s: {request_schema: R, request: {fields: {input: m}}}}"
		tagged = "oneOf: [{properties: {type: {const: a}, text: {type: string}}}, {properties: {type: {const: b}, %s: {type: string}}}]"
		shared = `properties: {m: {required: [b], properties: {a: &m {required: [%s], properties: {x: {}}}, b: *m}}}`
		union  = "properties: {m: {oneOf: [{required: [%s], properties: {k: {const: a}}}, {required: [%[1]s], properties: {k: {const: b}}}]}}"
		one    = "properties: {m: {%s}}"
	)
	for _, c := range [][4]string{
		{reads, tagged, "text", "txt"},
		{writes, shared, "", "y"},
		{writes, union, "k", "k, id"},
		{writes, one, "properties: {a: {}}, additionalProperties: {type: string}", "properties: {a: {}}, additionalProperties: false"},
		{writes, one, "type: object", "type: object, additionalProperties: {type: integer}"},
		{writes, one, "", "enum: [a]"},
		{writes, one, "enum: [aaa]", "type: string, pattern: ^b"},
	} {
		spec := func(part string) string { return "$defs: {R: {" + fmt.Sprintf(c[1], part) + "}}" }
		kit.Loose(t, []any{c, compare(t, c[0], spec(c[2]), spec(c[3])).Exit()}, []any{c, finding.ExitFails})
	}
}
