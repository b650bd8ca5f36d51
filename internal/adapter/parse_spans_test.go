package adapter_test

import (
	"testing"

	"evidence/internal/adapter"
	kit "evidence/internal/testkit"
)

const goodServer = `role: server
error_codes: {SEQUENCE_GAP: bad_stream}
surfaces:
  s:
    route: POST /run
    run_id: id
    request:
      fields: {model_ref: model}
      ignore: [store]
      rest: generation.options
    events:
      usage: {fields: {input_tokens: n}, total: sum, run_id: usage.id}
    spans:
      outer: {open: {when: {type: a}}, close: {when: {type: b}}}
      inner:
        in: outer
        open: {when: {type: c}}
        close: [{when: {type: d}}]
        repeat: {item: items}
        witness: {capture: c}
`

func TestAFaultInTheKeysOfAServerOrASpan(t *testing.T) {
	_, err := adapter.Parse("a", "a.yaml", []byte(goodServer), kit.Contract(t))
	kit.Check(t, err)

	for _, c := range []struct {
		name, old, new string
		line           int
		says           string
	}{
		{"a code of the user's as the key", "SEQUENCE_GAP: bad_stream", "bad_stream: SEQUENCE_GAP", 2, "write CODE: YOUR_NAME"},
		{"a list of run ids", "run_id: id", "run_id: [id, usage.id]", 6, "its own run_id"},
		{"only a binding's run id", "    run_id: id\n", "", 11, "there is none"},
		{"a bound key ignored", "[store]", "[model]", 9, "line 8 reads model"},
		{"a header ignored", "[store]", "['header:A']", 9, "not in the body"},
		{"the rest in a string", "rest: generation.options", "rest: context_ref", 10, "takes an object"},
		{"the rest in a bound field", "{model_ref: model}", "{generation.options: o}", 10, "overlaps"},
		{"a total of nothing", "usage: {fields: {input_tokens: n}", "started: {fields: {model_ref: n}", 12, "it has none"},
		{"a span in itself", "in: outer", "in: inner", 16, `no span "inner" above`},
		{"a bare when", "open: {when: {type: c}}", "open: {type: c}", 17, "write {when: {…}}"},
		{"no opening frame", "        open: {when: {type: c}}\n", "", 15, "which frame opens it"},
		{"only an opening frame", "        close: [{when: {type: d}}]\n", "", 15, "no stream could break it"},
		{"a repeat into nothing", "        in: outer\n", "", 18, "put it in a span"},
		{"nothing to keep", "in: outer", "in: outer\n        keep: [[]]", 17, "keep has an empty item"},
		{"one frame in two parts", "[{when: {type: d}}]", "[{when: {type: c}}]", 18, "line 17 gives this frame another part"},
		{"a repeat with one path", "{item: items}", "items", 19, "write one pair"},
		{"a schema as the witness", "{capture: c}", "{schema: Other}", 20, "cannot show the order"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := adapter.Parse("a", "a.yaml", []byte(kit.Replace(t, goodServer, c.old, c.new)), kit.Contract(t))
			checkOneFault(t, err, c.line, c.says)
		})
	}

	_, err = adapter.Parse("a", "a.yaml", []byte(kit.Replace(t, goodServer, "server", "client")), kit.Contract(t))
	kit.Contains(t, err.Error(), "ignore is for a server", "rest is for a server", "total is for a server")
}
