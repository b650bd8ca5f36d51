package conform_test

import (
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/conform"
	kit "evidence/internal/testkit"
)

func TestAClientThatHangsUpHidesNoFaultOfTheEnd(t *testing.T) {
	const (
		rest = "events: {" + words + ends + ", usage: {when: {type: count}, merge: true, fields: {input_tokens: in}}}, " +
			"spans: {call: {open: {when: {type: call}}, close: {when: {type: result}}}}"
		end      = `{"type":"end"}`
		negative = `{"type":"count","in":-1}`
	)
	limited := kit.Replace(t, string(adapter.BuiltIn), `"input_tokens": {`, `"input_tokens": {"minimum": 0, `)
	contract, err := adapter.ParseContract(nil, "canonical.json", []byte(limited))
	kit.Check(t, err)

	transports := map[string]struct{ surface, head, before, after string }{
		"HTTP":         {onRoute, "request POST /models/m:talk\n> {}\nstatus 200\n", "< data: ", "\n<\n"},
		"a connection": {onSocket, "connection stdio\n> {}\n", "< ", "\n"},
	}
	for _, c := range []struct {
		name   string
		frames []string
		want   string
	}{
		{"after the end", []string{`{"type":"count","in":1}`, end}, ""},
		{"before the end", []string{`{"type":"word","text":"a"}`}, "warning check-partial"},
		{"with an event that breaks the contract", []string{negative, end}, "frame-invalid"},
		{"with a span that may yet have closed", []string{`{"type":"call"}`, end}, "warning check-partial"},
	} {
		for name, transport := range transports {
			t.Run(c.name+", over "+name, func(t *testing.T) {
				definition := "allow_unproven: true\nsurfaces: {s: {" + transport.surface + rest + "}}"
				result := kit.JudgeUnder(t, contract, kit.Files{"openapi.yaml": relay}, definition)
				checker, err := conform.New(result, result.Surfaces[0])
				kit.Check(t, err)

				text := "evidence-capture 1\n" + transport.head
				for _, frame := range c.frames {
					text += transport.before + frame + transport.after
				}
				found, _ := checker.Check("a.capture", strings.NewReader(text+"incomplete the client closed the connection\n"))
				kit.Equal(t, kit.Rules(found), c.want)
			})
		}
	}
}
