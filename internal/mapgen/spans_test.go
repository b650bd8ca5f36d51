package mapgen_test

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

var blocks = kit.Files{
	"guide.md":   "# Order\nEach block begins with a start frame.\n\nIt has many pieces.\n# Other\nNothing here.\n",
	"other:a.md": "Each block begins with a start frame.\n",
	"s.yaml": `
$defs:
  Block: {type: object, required: [text], properties: {text: {type: string}}}
  Frame:
    oneOf:
      - {required: [type, model], properties: {type: {const: begin}, model: {type: string}}}
      - {required: [type, index, id], properties: {type: {const: start}, index: {type: integer}, id: {type: string}}}
      - {required: [type, index, delta], properties: {type: {const: piece}, index: {type: integer}, delta: {type: string}}}
      - required: [type, index, block, kind]
        properties: {type: {const: stop}, index: {type: integer}, block: {$ref: "#/$defs/Block"}, kind: {enum: [text]}}
      - required: [type, model, blocks]
        properties:
          type: {const: end}
          model: {type: string}
          blocks: {type: array, items: {$ref: "#/$defs/Block"}}
          sizes: {type: array, items: {type: integer}}
`,
}

const blockServer = `role: server
surfaces:
  s:
    event_schema: s.yaml#Frame
    events:
      started: {when: {type: begin}, fields: {model_ref: model}}
      output_delta: {when: {type: piece}, fields: {text: delta}}
      completed: {when: {type: end}}
    spans:
      reply:
        open: {when: {type: begin}}
        close: {when: {type: end}}
        keep: model
        witness: {capture: c}
      block:
        in: reply
        key: index
        open: {when: {type: start}}
        inside: {when: {type: piece}}
        close: {when: {type: stop}, set: {kind: text}}
        id: id
        text: [delta, block.text]
        repeat: {block: blocks}
        witness: {file: guide.md, quote: begins with a start frame}
`

func judgeWithCapture(t *testing.T, definition string, types ...string) *mapgen.Result {
	d, err := adapter.Parse("up", "up.yaml", []byte(definition), kit.Contract(t))
	kit.Check(t, err)
	var frames []any
	for _, name := range types {
		frames = append(frames, map[string]any{"type": name})
	}
	return mapgen.Generate(mapgen.Input{
		Definition: d,
		Contract:   kit.Contract(t),
		Sources:    kit.Library(blocks),
		Capture:    func(mapgen.Traffic) (iter.Seq[any], error) { return slices.Values(frames), nil },
	})
}

func TestTheClaimsOfASpan(t *testing.T) {
	const quote = "{file: guide.md, quote: begins with a start frame}"
	for _, c := range []struct{ name, old, new, want, says string }{
		{name: "they hold"},
		{"an invented frame", "{type: start}", "{type: opened}", "event-absent type", "opened"},
		{"a key that a frame lacks", "key: index", "key: id", "field-absent id", "not every frame of the span block"},
		{"an invented path", "id: id", "id: [id, ident]", "field-absent ident", "that its span names for id"},
		{"a text that is none", "[delta, block.text]", "[delta, block.text, index]", "type-mismatch index", "text needs string"},
		{"a list of another type", "{block: blocks}", "{block: sizes}", "type-mismatch sizes", "cannot be an element"},
		{"an id that upstream refuses", "id: id", "id: [id, kind]", "value-absent kind", "an encoder would write there"},
		{"a text without its pieces", "[delta, block.text]", "block.text", "field-absent block.text", "no frame inside"},
		{"a constant left out", ", set: {kind: text}", "", "required-unsent kind", "in this frame of the span block"},
		{"a value that is not kept", "        keep: model\n", "", "required-unsent model", "never writes in completed"},
		{"nothing to keep", ", fields: {model_ref: model}", "", "required-unsent model", "nothing to keep"},
		{"no witness", "        witness: " + quote + "\n", "", "claim-unproven block", "come in this order"},
		{"a quote that is not there", "begins with", "ends with", "witness-absent block", "does not hold the quote"},
		{"a quote about something else", "begins with a start frame", "many pieces", "witness-absent block", "the name start"},
		{"a quote in a section on the frame", "quote: begins with a start frame", "under: Order, quote: many pieces", "", ""},
		{"a quote in another section", "quote: begins with a start frame", "under: Other, quote: Nothing", "witness-absent block", ""},
		{"another upstream's word", "guide.md", "'other:a.md'", "witness-absent block", "another upstream"},
		{"a capture without the span", quote, "{capture: c}", "witness-absent block", "does not show the span block"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := judgeWithCapture(t, strings.Replace(blockServer, c.old, c.new, 1), "begin", "end").Findings
			kit.Equal(t, strings.Join(slices.Compact(strings.Split(kit.Rules(found), "; ")), "; "), c.want)
			if c.says != "" {
				kit.Contains(t, found.Err().Error(), c.says)
			}
		})
	}
}

func TestACaptureThatBreaksASpanIsNoWitnessForIt(t *testing.T) {
	found := judgeWithCapture(t, blockServer, "end", "begin", "end").Findings
	kit.Equal(t, kit.Rules(found), "witness-absent reply")
	kit.Contains(t, found[0].Message, "shows another order")
}

func TestAllThatABindingLacksIsOneFinding(t *testing.T) {
	found := judgeWithCapture(t, "{role: server, surfaces: {s: {event_schema: s.yaml#Frame, events: {completed: {when: {type: stop}}}}}}").Findings
	kit.Equal(t, kit.Rules(found), "required-unsent index")
	kit.Contains(t, found[0].Message, `require "index", "block" and "kind", which the adapter never writes in completed`)
}

func TestABindingThatUpstreamCanNeverFire(t *testing.T) {
	for _, c := range []struct{ name, role, binding, captured, want string }{
		{"our own key", "client", "{when: {x_own.type: text}}", "", "warning binding-unreachable x_own.type"},
		{"only our own field", "client", "{fields: {text: x_own.text}}", "", "warning binding-unreachable x_own.text"},
		{"our own tag, or upstream's", "client", "{when: {type: [x_own, piece]}}", "", ""},
		{"the absence of our key", "client", "{when: {type: piece, x_own: {present: false}}}", "", ""},
		{"our field in upstream's event", "client", "{when: {type: piece}, fields: {text: x_own.text}}", "", ""},
		{"a capture of our own server", "client", "{when: {type: x_own}}", "x_own", ""},
		{"a capture of something else", "client", "{when: {type: x_own}}", "piece", "warning binding-unreachable type"},
		{"a server", "server", "{when: {type: x_own}}", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			definition := "{role: " + c.role + ", extensions: [x_own], " +
				"surfaces: {s: {event_schema: s.yaml#Frame, events: {output_delta: " + c.binding + "}}}}"
			kit.Equal(t, kit.Rules(judgeWithCapture(t, definition, strings.Fields(c.captured)...).Findings), c.want)
		})
	}
}
