package conform_test

import (
	"strings"
	"testing"

	"evidence/internal/conform"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// checkFrames checks frames against the root Event of one file, with the word's text bound.
func checkFrames(t *testing.T, file kit.Files, role string, strict bool, frames string) finding.List {
	result := kit.Judge(t, file, "role: "+role+`
surfaces: {s: {stream: jsonl, event_schema: Event, events: {output_delta: {when: {type: word}, fields: {text: text}}}}}`)
	kit.Check(t, result.Findings.Err())
	checker, err := conform.New(result, result.Surfaces[0])
	kit.Check(t, err)
	checker.Strict = strict

	found, _ := checker.Check("frames.jsonl", strings.NewReader(frames+"\n"))
	return found
}

func TestSeverityByRoleAndStrictness(t *testing.T) {
	spec := kit.Files{"s.yaml": `
$defs:
  Event:
    oneOf:
      - {type: object, required: [type], properties: {type: {const: ping}}}
      - type: object
        required: [type, text]
        properties:
          type: {const: word}
          text: {type: string}
          n: {type: integer}
          size: {oneOf: [{type: integer}, {type: number}]}
          id: {type: string, pattern: '^(?!x)'}`}

	for _, c := range []struct{ name, frame, client, server, strict string }{
		{
			name: "null in an unbound field", frame: `{"type": "word", "text": "a", "n": null}`,
			client: "warning frame-invalid n", server: "frame-invalid n", strict: "frame-invalid n",
		},
		{
			name: "an unknown event", frame: `{"type": "image"}`,
			client: "warning frame-unknown type", server: "frame-unknown type", strict: "frame-unknown type",
		},
		{
			name: "branches that overlap", frame: `{"type": "word", "text": "a", "size": 1}`,
			client: "note frame-invalid size", server: "note frame-invalid size", strict: "frame-invalid size",
		},
		{
			name: "a pattern that cannot be evaluated", frame: `{"type": "word", "text": "a", "id": "x"}`,
			client: "warning check-partial id", server: "warning check-partial id", strict: "warning check-partial id",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Rules(checkFrames(t, spec, "client", false, c.frame)), c.client)
			kit.Equal(t, kit.Rules(checkFrames(t, spec, "server", false, c.frame)), c.server)
			kit.Equal(t, kit.Rules(checkFrames(t, spec, "client", true, c.frame)), c.strict)
		})
	}
}

func TestAnEventOfOurOwnIsNotHeldToUpstreamsOnlyEvent(t *testing.T) {
	spec := kit.Files{"s.yaml": "$defs: {Event: {required: [type, text], properties: {type: {const: word}, text: {}}}}"}
	const server = "server\nextensions: [x_note]"

	kit.Equal(t, kit.Rules(checkFrames(t, spec, server, true, `{"type": "x_note"}`)), "")
	kit.Equal(t, kit.Rules(checkFrames(t, spec, server, true, `{"type": "word"}`)), "frame-invalid text")
}

func TestADefaultVariantTakesTagsThatAreNotMapped(t *testing.T) {
	spec := kit.Files{"s.yaml": `
openapi: 3.2.0
components:
  schemas:
    Word: {type: object, required: [text], properties: {type: {type: string}, text: {type: string}}}
    Other: {type: object, properties: {type: {not: {const: word}}}}
    Event:
      oneOf: [{$ref: '#/components/schemas/Word'}, {$ref: '#/components/schemas/Other'}]
      discriminator: {propertyName: type, mapping: {word: Word, other: Other}, defaultMapping: Other}`}

	kit.Equal(t, kit.Rules(checkFrames(t, spec, "client", true, `{"type": "later"}`)), "")
	kit.Equal(t, kit.Rules(checkFrames(t, spec, "client", true, `{"type": "word"}`)), "frame-invalid text")
}

func TestAnExtensionExcusesOnlyTheConstantThatItNames(t *testing.T) {
	spec := kit.Files{"s.yaml": `
$defs:
  Event:
    properties: {type: {const: word}, role: {const: assistant}, text: {}, n: {type: integer}}
    unevaluatedProperties: false`}
	const server = "server\nextensions: [x_a]"

	for _, c := range []struct{ name, frame, want string }{
		{"in a constant", `{"type": "word", "role": "x_a"}`, ""},
		{"and not the rest of the frame", `{"type": "word", "role": "x_a", "n": "one"}`, "frame-invalid n"},
		{"nor a key that is forbidden", `{"type": "word", "role": "x_a", "junk": 1}`, "frame-invalid junk"},
		{"nor a value of another type", `{"type": "word", "n": "x_a"}`, "frame-invalid n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Rules(checkFrames(t, spec, server, true, c.frame)), c.want)
		})
	}
}
