package witness_test

import (
	"fmt"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const guide = "---\ntitle: x\n---\n# Chat\n## Reply\n```sh\n# Not a heading\n\"done\": true\n```\n\"done\":\r\n  true, prompt_count, chat.send\n" +
	"\nGenerate\n========\n## Reply\n\"done\": true\n## `Other`\nnothing\n"

const code = "def first():\n    emit('done')\n\ndef second(\n    x,\n):\n    emit('done')\n"

func TestFind(t *testing.T) {
	for _, c := range []struct {
		file string
		q    witness.Quote
		want string
	}{
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done"}, "occurs 3 times"},
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done", Under: "Chat"}, "g.md:8"},
		{"g.md", witness.Quote{Text: `"done": true, prompt`, Name: "done"}, "g.md:10"},
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done", Under: "Reply"}, "more than one section"},
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done", Under: "Generate > Reply"}, "g.md:16"},
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done", Under: "Other"}, "not under"},
		{"g.md", witness.Quote{Text: `"done": true`, Name: "done", Under: "Not a heading"}, "no section"},
		{"g.md", witness.Quote{Text: "count", Name: "count"}, "does not show the name count"},
		{"g.md", witness.Quote{Text: "chat", Value: "chat", HasValue: true}, "does not show the value chat"},
		{"g.md", witness.Quote{Text: "chat.send", Value: "chat.send", HasValue: true}, "g.md:11"},
		{"g.md", witness.Quote{Text: "absent", Name: "absent"}, "does not hold the quote"},
		{"c.py", witness.Quote{Text: "'done'", Name: "done", Under: "def second"}, "c.py:7"},
	} {
		at, err := c.q.Find(map[string]string{"g.md": guide, "c.py": code}[c.file], shape.Place{File: c.file})
		if err != nil && !finding.Is(err, finding.WitnessAbsent) {
			t.Errorf("%v is under another rule", err)
		} else if err != nil {
			kit.Contains(t, err.Error(), c.want)
		} else {
			kit.Equal(t, fmt.Sprint(at), c.want)
		}
	}
}
