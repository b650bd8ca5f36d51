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
	roots         = "surfaces: {s: {request_schema: Request, event_schema: Event"
	unboundClient = roots + "}}"
	unboundServer = "role: server\n" + unboundClient
	bound         = roots + `,
  request: {fields: {model_ref: model, input: messages, generation.max_output_tokens: count}, set: {mode: fast}},
  events: {output_delta: {when: {type: text}, fields: {text: text}},
    completed: {when: {type: finished}, fields: {finish_reason: {wire: reason, values: {stop: done}}}}}}}`
)

// bump judges a definition against two texts of one file.
func bump(t *testing.T, definition, before, after string) impact.Bump {
	t.Helper()
	return impact.Bump{
		Before: kit.Judge(t, kit.Files{"s.yaml": before}, definition),
		After:  kit.Judge(t, kit.Files{"s.yaml": after}, definition),
	}
}

func compare(t *testing.T, definition, before, after string) finding.List {
	t.Helper()
	return impact.Compare([]impact.Bump{bump(t, definition, before, after)})
}

// severities lists the severity of each finding, as in "error note".
func severities(found finding.List) string {
	var words []string
	for _, f := range found {
		words = append(words, string(f.Severity))
	}
	return strings.Join(words, " ")
}

// verdicts is the severities that one change gets for a client with bindings,
// and for a client and a server with none.
type verdicts struct{ bound, client, server string }

func TestWhatBreaksDependsOnDirectionAndUse(t *testing.T) {
	for _, c := range []struct {
		name     string
		old, new string // the edit to the spec
		want     verdicts
		says     string // part of the bound client's first finding
	}{
		// Frames, which a client reads and a server writes.
		{
			name: "a bound field is retyped",
			old:  "text: {type: string}",
			new:  "text: {type: integer}",
			want: verdicts{bound: "error", client: "error", server: "error"},
			says: "type-mismatch",
		},
		{
			name: "a bound field becomes nullable",
			old:  "text: {type: string}",
			new:  "text: {type: string, nullable: true}",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "text may now be null",
		},
		{
			name: "a bound field becomes optional",
			old:  "[type, text]",
			new:  "[type]",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "text is now optional",
		},
		{
			name: "a bound field is renamed",
			old:  "text]\n        properties:\n          type: {const: text}\n          text:",
			new:  "delta]\n        properties:\n          type: {const: text}\n          delta:",
			want: verdicts{bound: "error", client: "error", server: "error"},
			says: "likely renamed to delta",
		},
		{
			name: "the tag becomes optional",
			old:  "[type, text]",
			new:  "[text]",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "type is now optional",
		},
		{
			name: "a bound event is renamed",
			old:  "const: finished",
			new:  "const: finish",
			want: verdicts{bound: "error", client: "error", server: "error"},
			says: "likely renamed to finish",
		},
		{
			name: "an unbound event is renamed",
			old:  "const: ping",
			new:  "const: pong",
			want: verdicts{bound: "note", client: "error", server: "error"},
			says: "lost the event type=ping",
		},
		{
			name: "a value that the definition names is removed",
			old:  "[stop, cut]",
			new:  "[cut]",
			want: verdicts{bound: "error", client: "note", server: "error"},
			says: "value-absent",
		},
		{
			name: "another value is removed",
			old:  "[stop, cut]",
			new:  "[stop]",
			want: verdicts{bound: "note", client: "note", server: "error"},
			says: "can no longer be cut",
		},
		{
			name: "another value is renamed",
			old:  "[stop, cut]",
			new:  "[stop, cutoff]",
			want: verdicts{bound: "note", client: "error", server: "error"},
			says: "likely renamed to cutoff",
		},
		{
			name: "another value is removed, and two are added",
			old:  "[stop, cut]",
			new:  "[stop, length, filter]",
			want: verdicts{bound: "note note", client: "error note", server: "error note"},
			says: "may have been renamed",
		},
		{
			name: "a value is added",
			old:  "[stop, cut]",
			new:  "[stop, cut, full]",
			want: verdicts{bound: "note", client: "note", server: "note"},
			says: "may now be full",
		},
		{
			name: "an event is added",
			old:  "    oneOf:\n",
			new:  "    oneOf:\n      - {properties: {type: {const: image}}}\n",
			want: verdicts{bound: "note", client: "note", server: "note"},
			says: "gained the event type=image",
		},
		{
			name: "a shared schema gains an optional field",
			old:  "trace: {type: string}",
			new:  "trace: {type: string}, span: {}",
			want: verdicts{bound: "note", client: "note", server: "note"},
			says: "meta.span is a new optional field",
		},
		{
			name: "a shared schema loses a field",
			old:  "trace: {type: string}, ",
			new:  "",
			want: verdicts{bound: "note", client: "error", server: "error"},
			says: "meta.trace is gone",
		},
		{
			name: "a free-form object becomes a union",
			old:  "note: {type: object}",
			new:  "note: {anyOf: [{properties: {k: {const: a}}}, {properties: {k: {const: b}}}]}",
			want: verdicts{bound: "note note note", client: "note note note", server: "error note note"},
			says: "variant",
		},

		// Requests, which a client writes and a server reads.
		{
			name: "an unbound field becomes required",
			old:  "[model]",
			new:  "[model, unused]",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "required-unsent",
		},
		{
			name: "a required field becomes optional",
			old:  "[model]",
			new:  "[]",
			want: verdicts{bound: "note", client: "note", server: "error"},
			says: "model is now optional",
		},
		{
			name: "a maximum is lowered",
			old:  "maximum: 9",
			new:  "maximum: 5",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "maximum 5 (was 9)",
		},
		{
			name: "the minimum of an int64 is spelled out",
			old:  "maximum: 9",
			new:  "maximum: 9, minimum: -9223372036854775808",
		},
		{
			name: "a string becomes an enum",
			old:  "model: {type: string}",
			new:  "model: {enum: [a, b]}",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "now allows only a, b",
		},
		{
			name: "a field gains a type",
			old:  "model: {type: string}",
			new:  "model: {type: [string, array]}",
			want: verdicts{bound: "note", client: "note", server: "error"},
			says: "is now array|string",
		},
		{
			name: "a value that is never set is removed",
			old:  "[fast, slow]",
			new:  "[fast]",
			want: verdicts{bound: "note", client: "error", server: "note"},
			says: "can no longer be slow",
		},
		{
			name: "a value that is passed through gains a required field",
			old:  "[role]",
			new:  "[role, id]",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "messages.*.id is a new required field",
		},
		{
			name: "an optional part of a value that is passed through is retyped",
			old:  "x: {type: string}",
			new:  "x: {type: integer}",
			want: verdicts{bound: "warning", client: "error", server: "error"},
			says: "passed through whole",
		},
		{
			name: "a bound field becomes required",
			old:  "[model]",
			new:  "[model, count]",
			want: verdicts{bound: "error", client: "error", server: "note"},
			says: "can no longer be left out",
		},
		{
			name: "an object with fields is closed",
			old:  "unused: {type: boolean}",
			new:  "unused: {type: boolean}\n    additionalProperties: false",
			want: verdicts{bound: "note", client: "error", server: "note"},
			says: "no longer takes keys of the writer's choosing",
		},

		// The same wire.
		{
			name: "a bound is written as exclusive",
			old:  "maximum: 9",
			new:  "exclusiveMaximum: 10",
		},
		{
			name: "a schema is renamed",
			old:  "Meta",
			new:  "Metadata",
		},
		{
			name: "an unrelated schema changes",
			old:  "Unrelated: {type: string}",
			new:  "Unrelated: {type: integer}",
		},
		{
			name: "a variant is written as an intersection",
			old:  "{required: [type], properties: {type: {const: ping}, note: {type: object}}}",
			new: "{allOf: [{properties: {note: {type: object}}, required: [type]}, " +
				"{properties: {type: {type: string, enum: [ping]}}}]}",
		},
		{
			name: "an enum is written as a union",
			old:  "{enum: [stop, cut]}",
			new:  "{oneOf: [{const: cut}, {const: stop}]}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := strings.ReplaceAll(spec, c.old, c.new)
			if after == spec {
				t.Fatal("the edit changes nothing")
			}

			found := compare(t, bound, spec, after)
			got := verdicts{
				bound:  severities(found),
				client: severities(compare(t, unboundClient, spec, after)),
				server: severities(compare(t, unboundServer, spec, after)),
			}
			kit.Equal(t, got, c.want)
			if len(found) > 0 {
				kit.Contains(t, kit.Words(found[0])+string(found[0].Cause), c.says)
			}
		})
	}
}

func TestABreakHasBothLines(t *testing.T) {
	twoLinesDown := "\n\n" + strings.Replace(spec, "[type, text]", "[type]", 1)

	f := compare(t, bound, spec, twoLinesDown)[0]
	kit.Equal(t, f.Rule, finding.ChangeBreaking)
	kit.Equal(t, f.At.Line, 3)
	kit.Equal(t, f.Was.Line, 16)
	kit.Equal(t, f.Upstream.Line, 18)
}

func TestEachAdapterHearsOfABreakButOnlyOneOfANote(t *testing.T) {
	after := strings.NewReplacer("[type, text]", "[type]", "[stop, cut]", "[stop, cut, full]").Replace(spec)
	first := bump(t, unboundClient, spec, after)
	second := bump(t, unboundClient, spec, after)
	second.After.Definition.Name = "other"

	var got []string
	for _, f := range impact.Compare([]impact.Bump{first, second}) {
		got = append(got, fmt.Sprintf("%s: %s at %s", f.Adapter, f.Severity, f.Wire))
	}
	kit.Equal(t, got, []string{"up: error at text", "other: error at text", "up: note at reason"})
}

func TestBreaksThatAClaimAloneDoesNotShow(t *testing.T) {
	const (
		reads  = "surfaces: {s: {event_schema: R, events: {output_delta: {fields: {text: text}}}}}"
		writes = "surfaces: {s: {request_schema: R, request: {fields: {input: m}}}}"

		passedThrough = "properties: {m: {%s}}"
	)
	for _, c := range []struct {
		name, definition string
		schema           string // with a verb for the part that changes
		before, after    string
	}{
		{
			name:       "one of two variants loses a field that is read with no when",
			definition: reads,
			schema: "oneOf: [{properties: {type: {const: a}, text: {type: string}}}, " +
				"{properties: {type: {const: b}, %s: {type: string}}}]",
			before: "text",
			after:  "txt",
		},
		{
			name:       "a shared schema is met under an optional field first, and a required one next",
			definition: writes,
			schema:     "properties: {m: {required: [b], properties: {a: &m {required: [%s], properties: {x: {}}}, b: *m}}}",
			before:     "",
			after:      "y",
		},
		{
			name:       "every variant gains a required field",
			definition: writes,
			schema: "properties: {m: {oneOf: [{required: [%s], properties: {k: {const: a}}}, " +
				"{required: [%[1]s], properties: {k: {const: b}}}]}}",
			before: "k",
			after:  "k, id",
		},
		{
			name:       "a map is closed",
			definition: writes,
			schema:     passedThrough,
			before:     "properties: {a: {}}, additionalProperties: {type: string}",
			after:      "properties: {a: {}}, additionalProperties: false",
		},
		{
			name:       "the values of a free-form object get a type",
			definition: writes,
			schema:     passedThrough,
			before:     "type: object",
			after:      "type: object, additionalProperties: {type: integer}",
		},
		{
			name:       "a value of any type becomes an enum",
			definition: writes,
			schema:     passedThrough,
			before:     "",
			after:      "enum: [a]",
		},
		{
			name:       "an enum becomes a pattern that rules out its value",
			definition: writes,
			schema:     passedThrough,
			before:     "enum: [aaa]",
			after:      "type: string, pattern: ^b",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			specWith := func(part string) string { return "$defs: {R: {" + fmt.Sprintf(c.schema, part) + "}}" }

			found := compare(t, c.definition, specWith(c.before), specWith(c.after))
			kit.Equal(t, found.Exit(), finding.ExitFails)
		})
	}
}
