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
		name     string
		old, new string // one edit of the good definition
		line     int
		says     string
	}{
		{"a misspelt key at the top", "role", "roll", 1, "did you mean role?"},
		{"a misspelt role", "client", "clint", 1, "did you mean client?"},
		{"a misspelt key of a surface", "route", "rout", 4, "did you mean route?"},
		{"a route with no method", "POST /chat", "/chat", 4, "a method and a path"},
		{"no route", "    route: POST /chat\n", "", 5, "has no root"},
		{"a stream in upper case", "sse", "SSE", 5, "did you mean sse?"},
		{"a key given twice", "    stream: sse", "    route: GET /x", 5, "already given on line 4"},
		{"a tab as indentation", "    stream", "\tstream", 5, "not valid YAML"},
		{"an unknown canonical field", "model_ref", "model", 7, "did you mean model_ref?"},
		{"a credential", "model}", "'header:authorization'}", 7, "credential"},
		{"a star in a request", "model}", "a.*}", 7, "cannot hold *"},
		{"an empty step", "model}", "a..b}", 7, "empty"},
		{"a field with no path", "model}", "}", 7, "bound to nothing"},
		{"an unknown canonical event", "output_delta", "output-delta", 9, "did you mean output_delta?"},
		{"a misspelt key of a binding", "when", "whne", 10, "did you mean when?"},
		{"a misspelt operator", "{not: a}", "{presnt: true}", 10, "did you mean present?"},
		{"a nested test", "{not: a}", "{kind: a}", 10, "a deeper key goes in the path"},
		{"a test with an empty list", "{not: a}", "[]", 10, "cannot be read"},
		{"a misspelt key of a field", "a.*.b}", "a, codex: json}", 11, "did you mean codec?"},
		{"fields from two arrays", "a.*.b}", "[a.*.b, c.*]}", 11, "another array"},
		{"a header in a frame", "a.*.b}", "'header:X'}", 11, "a frame has no header:X"},
		{"an exception with no reason", "        why: It is so.\n", "", 13, `no "why"`},
		{"a misspelt key of a witness", "quote", "qoute", 15, "did you mean quote?"},
		{"a file with no quote", ", quote: q", "", 15, "not of one kind"},
		{"a group of fields", "{model_ref: model}", "{generation: {top_p: p}}", 7, "write generation.top_p as one key"},
		{"two fields written to one path", "model}", "model, input: model}", 7, "both written to model"},
		{"constants that overlap", "fields: {model_ref: model}", "set: {a: {b: 1}, a.b.c: 2}", 7, "a.b.c overlaps a.b"},
		{"a star as a constant's key", "fields: {model_ref: model}", "set: {a: {'*': 1}}", 7, "cannot have the key"},
		{"two conversions", "a.*.b}", "a, codec: json, strip_prefix: p}", 11, "codec and strip_prefix"},
		{"a blank reason", "It is so.", "' '", 14, "why is blank"},
		{"an exception for a path and a route", "wire: a\n", "wire: a\n        route: GET /a\n", 13, "what it is for"},
		{"a schema beside a quote", "quote: q", "quote: q, schema: S", 15, "not of one kind"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.Replace(good, c.old, c.new, 1)
			_, err := adapter.Parse("x", "x.yaml", []byte(edited), kit.Contract(t))
			checkOneFault(t, err, c.line, c.says)
		})
	}
}

// checkOneFault requires an error to be a single fault in the user's file.
func checkOneFault(t *testing.T, err error, line int, says string) {
	t.Helper()
	found := finding.Of(err, "")
	if len(found) != 1 {
		t.Fatalf("want one finding, got %#v", found)
	}
	kit.Equal(t, found[0].Rule, finding.InputInvalid)
	kit.Equal(t, found[0].At.Line, line)
	kit.Contains(t, kit.Words(found[0]), says)
}

func TestTheFormsOfATest(t *testing.T) {
	for _, c := range []struct {
		name string
		test string
		want eventmap.Match
	}{
		{"a constant", "a", eventmap.Match{Is: []any{"a"}}},
		{"a list", "[a, null]", eventmap.Match{Is: []any{"a", nil}}},
		{"a negated list", "{not: [a, b]}", eventmap.Match{Not: []any{"a", "b"}}},
		{"presence", "{present: true}", eventmap.Match{Not: []any{nil}}},
		{"absence", "{present: false}", eventmap.Match{Is: []any{nil}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.Replace(good, "{not: a}", c.test, 1)
			definition, err := adapter.Parse("x", "x.yaml", []byte(edited), kit.Contract(t))
			kit.Check(t, err)
			kit.Equal(t, definition.Surfaces[0].Events[0].When[0].Match, c.want)
		})
	}
}

func TestOnlyPinNoneIsCanonical(t *testing.T) {
	for _, c := range []struct {
		name       string
		definition string
		canonical  bool
		pins       []string
	}{
		{name: "no pin is named", definition: good, pins: []string{"x"}},
		{name: "a pin is named", definition: "pin: y\n" + good, pins: []string{"y"}},
		{name: "pin: none", definition: "pin: none", canonical: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			definition, err := adapter.Parse("x", "x.yaml", []byte(c.definition), kit.Contract(t))
			kit.Check(t, err)
			kit.Equal(t, definition.IsCanonical(), c.canonical)
			kit.Equal(t, definition.Pins(), c.pins)
		})
	}
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{`a.0.*.dotted\.key`, "header:x-y", `back\\slash`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := eventmap.ParsePath(text)
		if err != nil || adapter.OutsideBody(path) {
			return
		}
		kit.Equal(t, path.String(), text)
	})
}

// FuzzDefinition requires that no definition makes the parser or the judge panic, and
// that one which holds gives a map that loads.
func FuzzDefinition(f *testing.F) {
	f.Add(good)
	f.Add(goodServer)
	f.Add(`{role: server, allow_unproven: true, surfaces: {s: {event_schema: E, events: {completed: {when: {type: a}}}, spans: {
  o: {open: {when: {a: {present: true}}}, close: {when: {type: a}}, keep: type},
  i: {in: o, key: a.*.type, open: {when: {a.*.type: a}}, close: {when: {a.0.a: {present: false}}}, text: a, repeat: {a: a}}}}}}`)
	f.Add(`surfaces:
  s:
    event_schema: {.: E, a: [E]}
    run_id: a
    request_schema: E
    request: {set: {a: [{b: 1}]}}
    events: {usage: {when: {a.*: [1, null]}}}
`)
	contract := kit.Contract(f)
	files := kit.Files{
		"s.yaml": `$defs: {E: {properties: {a: {anyOf: [{}, {items: {$ref: "#/$defs/E"}}]}, type: {const: a}}}}`,
		"f":      "q a",
	}
	noCapture := func(mapgen.Traffic) (iter.Seq[any], error) { return nil, errors.New("no capture") }

	f.Fuzz(func(t *testing.T, text string) {
		definition, err := adapter.Parse("up", "up.yaml", []byte(text), contract)
		if err != nil || !slices.Equal(definition.Pins(), []string{"up"}) {
			return
		}
		result := mapgen.Generate(mapgen.Input{
			Definition: definition,
			Contract:   contract,
			Sources:    kit.Library(files),
			Capture:    noCapture,
		})
		if result.Findings.Holds() {
			_, err = eventmap.Load(bytes.NewReader(doc.Pretty(result.Map)))
			kit.Check(t, err)
		}
	})
}
