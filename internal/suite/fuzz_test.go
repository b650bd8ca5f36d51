package suite_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/suite"
)

// FuzzExchange takes one line for a question to Serve, and for an adapter's reply to a case. Neither may panic.
func FuzzExchange(f *testing.F) {
	fixtures := []fixture{build(f, spec, client), build(f, spec, server)}
	cases := slices.Concat(fixtures[0].Cases, fixtures[1].Cases)
	cases = slices.DeleteFunc(cases, func(c suite.Case) bool { return c.Skip != "" })
	for i, c := range cases {
		f.Add(uint(i), doc.Compact(map[string]any{"op": c.Op, "input": c.Input, "output": c.Output}))
	}

	f.Fuzz(func(t *testing.T, index uint, line string) {
		for _, fixture := range fixtures {
			err := suite.Serve(fixture.codec, strings.NewReader(line), io.Discard)
			if err != nil && eventmap.CodeOf(err) == "" {
				t.Errorf("the error has no code: %v", err)
			}
		}

		c := cases[index%uint(len(cases))]
		value, _ := eventmap.ParseJSON([]byte(line))
		reply, _ := value.(map[string]any)
		saysNothing := reply["output"] == nil && reply["error"] == nil
		if subject := c.Judge(reply); subject == "" && saysNothing {
			t.Errorf("a reply with no answer passes %q", c.Name)
		}
	})
}
