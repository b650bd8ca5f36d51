package adapter_test

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

const good = `role: client
surfaces:
  chat:
    route: POST /chat
    stream: sse
    request:
      fields: {model_ref: model}
    events:
      output_delta:
        when: {type: {not: a}}
        fields: {text: {wire: a.*.b}}
    exceptions:
      - wire: a
        why: It is so.
        witness: {file: f, quote: q}
`

func TestAFaultNamesItsLineAndTheFix(t *testing.T) {
	for _, c := range []struct {
		old, new string
		line     int
		says     string
	}{
		{"role", "roll", 1, "did you mean role?"},
		{"client", "clint", 1, "did you mean client?"},
		{"route", "rout", 4, "did you mean route?"},
		{"POST /chat", "/chat", 4, "a method and a path"},
		{"    route: POST /chat\n", "", 5, "has no root"},
		{"sse", "SSE", 5, "did you mean sse?"},
		{"    stream: sse", "    route: GET /x", 5, "already given on line 4"},
		{"    stream", "\tstream", 5, "not valid YAML"},
		{"model_ref", "model", 7, "did you mean model_ref?"},
		{"model}", "'header:authorization'}", 7, "credential"},
		{"model}", "a.*}", 7, "cannot hold *"},
		{"model}", "a..b}", 7, "empty"},
		{"model}", "}", 7, "bound to nothing"},
		{"output_delta", "output-delta", 9, "did you mean output_delta?"},
		{"when", "whne", 10, "did you mean when?"},
		{"{not: a}", "{presnt: true}", 10, "did you mean present?"},
		{"{not: a}", "{kind: a}", 10, "a deeper key goes in the path"},
		{"{not: a}", "[]", 10, "cannot be read"},
		{"a.*.b}", "a, codex: json}", 11, "did you mean codec?"},
		{"a.*.b}", "[a.*.b, c.*]}", 11, "another array"},
		{"a.*.b}", "'header:X'}", 11, "a frame has no header:X"},
		{"        why: It is so.\n", "", 13, `no "why"`},
		{"quote", "qoute", 15, "did you mean quote?"},
		{", quote: q", "", 15, "not of one kind"},
	} {
		_, err := adapter.Parse("x", "x.yaml", []byte(strings.Replace(good, c.old, c.new, 1)), kit.Contract(t))
		found := finding.Of(err, "")
		if len(found) != 1 || found[0].Rule != finding.InputInvalid || found[0].At.Line != c.line || !strings.Contains(kit.Words(found[0]), c.says) {
			t.Errorf("%s → %s: want %q on line %d, got %#v", c.old, c.new, c.says, c.line, found)
		}
	}
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{`a.0.*.dotted\.key`, "header:x-y", `back\\slash`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := eventmap.ParsePath(text)
		if err != nil || adapter.Outside(path) {
			return
		}
		kit.Equal(t, path.String(), text)
	})
}

func FuzzDefinition(f *testing.F) {
	f.Add(good)
	f.Add("surfaces: {s: {event_schema: {.: E, a: [E]}, run_id: a, request_schema: E, request: {set: {a: [{b: 1}]}}, events: {usage: {when: {a.*: [1, null]}}}}}")
	contract, files := kit.Contract(f), kit.Files{"s.yaml": `$defs: {E: {properties: {a: {anyOf: [{}, {items: {$ref: "#/$defs/E"}}]}, type: {const: a}}}}`, "f": "q a"}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := adapter.Parse("up", "up.yaml", []byte(text), contract)
		if err != nil || !slices.Equal(d.Pins(), []string{"up"}) {
			return
		}
		noCapture := func(string, string, string) (iter.Seq[any], error) { return nil, errors.New("no capture") }
		if result := mapgen.Generate(mapgen.Input{Definition: d, Contract: contract, Sources: kit.Library(files), Capture: noCapture}); result.Findings.Holds() {
			_, err = eventmap.Load(bytes.NewReader(doc.Pretty(result.Map)))
			kit.Check(t, err)
		}
	})
}
