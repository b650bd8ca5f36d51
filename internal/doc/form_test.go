package doc

import (
	"strings"
	"testing"
)

func TestALookalikeIsNamedByItsLine(t *testing.T) {
	const text = "# it\u2019s fine here\n" +
		"name: a\n" +
		"pin:\u00a0b\n" +
		"surfaces: c\n"

	f, _, err := Open("a.yaml", []byte(text))
	if err == nil || !strings.HasPrefix(f.Faults[0].Hint, "line 3 has a curly quote or a non-breaking space") {
		t.Errorf("got %v", f.Faults)
	}
}

func TestASlipThatTheParserDoesNotName(t *testing.T) {
	for _, c := range []struct{ name, file, text, hint string }{
		{"a tab in YAML", "a.yaml", "a:\n\tb: c\n", "line 2 is indented with a tab; use spaces"},
		{"a tab in JSON is none", "a.json", "{\n\t\"a\" 1}", ""},
		{"a fence", "a.yaml", "```yaml\na: b\n```\n", "line 1 is a Markdown fence; take it out"},
		{"a comment", "a.json", "{\n// a\n}", "line 2 is a comment of a kind that this format lacks; take it out"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, _, err := Open(c.file, []byte(c.text))
			if err == nil || f.Faults[0].Hint != c.hint {
				t.Errorf("got %#v", f.Faults)
			}
		})
	}
}
