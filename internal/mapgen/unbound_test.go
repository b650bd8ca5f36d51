package mapgen_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestAnExceptionForAnEventThatNothingBinds(t *testing.T) {
	files := kit.Files{
		"a.yaml":        "{type: object, properties: {type: {enum: [word]}, text: {type: string}}}",
		"guide.md":      "It also sends ping. Its word has a text.",
		"more:guide.md": "It also sends ping.",
	}
	for _, c := range []struct{ name, top, exception, want string }{
		{"it holds", "", "wire: type, value: ping, unbound: true, witness: {file: guide.md, quote: sends ping}", ""},
		{"it needs the key", "", "wire: type, value: ping, witness: {file: guide.md, quote: sends ping}", "exception-stale type"},
		{"it needs its witness", "", "wire: type, value: pong, unbound: true, witness: {file: guide.md, quote: sends ping}", "witness-absent type"},
		{"upstream declares it", "", "wire: type, value: word, unbound: true, witness: {file: guide.md, quote: Its word}", "exception-stale type"},
		{"it is no tag", "", "wire: text, value: ping, unbound: true, witness: {file: guide.md, quote: sends ping}", "exception-stale text"},
		{"another's pin", "", "wire: type, value: ping, unbound: true, witness: {file: 'more:guide.md', quote: ping}", "witness-absent type"},
		{"a pin of its own", "own_pins: [more]\n", "wire: type, value: ping, unbound: true, witness: {file: 'more:guide.md', quote: ping}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			definition := c.top + "surfaces: {s: {event_schema: 'a.yaml#', exceptions: [{why: x, " + c.exception + "}]}}"
			kit.Equal(t, kit.Rules(kit.Judge(t, files, definition).Findings), c.want)
		})
	}
}
