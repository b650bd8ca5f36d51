package witness_test

import (
	"testing"

	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const guide = "---\n" +
	"title: x\n" +
	"---\n" +
	"# Chat\n" +
	"## Reply\n" +
	"```sh\n" +
	"# Not a heading\n" +
	"\"done\": true\n" + // line 8
	"```\n" +
	"\"done\":\r\n" + // line 10
	"  true, prompt_count, chat.send\n" +
	"\n" +
	"Generate\n" +
	"========\n" +
	"## Reply\n" +
	"\"done\": true\n" + // line 16
	"## `Other`\n" +
	"nothing\n"

const code = `def first():
    emit('done')

def second(
    x,
):
    emit('done')
`

var files = kit.Files{"g.md": guide, "c.py": code}

// done is a quote that the guide holds three times, sought under a heading.
func done(under string) witness.Quote {
	return witness.Quote{Text: `"done": true`, Name: "done", Under: under}
}

func TestAQuoteIsFound(t *testing.T) {
	for _, c := range []struct {
		name  string
		file  string
		quote witness.Quote
		line  int
	}{
		{"the first of two in one section", "g.md", done("Chat"), 8},
		{"across a line break", "g.md", witness.Quote{Text: `"done": true, prompt`, Name: "done"}, 10},
		{"in a section inside an underlined one", "g.md", done("Generate > Reply"), 16},
		{"a value with a dot", "g.md", witness.Quote{Text: "chat.send", Value: "chat.send", HasValue: true}, 11},
		{"in code, past a closing bracket", "c.py", witness.Quote{Text: "'done'", Name: "done", Under: "def second"}, 7},
	} {
		t.Run(c.name, func(t *testing.T) {
			at, err := c.quote.Find(witness.NewFile(files[c.file], shape.Place{File: c.file}))
			kit.Check(t, err)
			kit.Equal(t, at, shape.Place{File: c.file, Line: c.line})
		})
	}
}

func TestAQuoteIsRefused(t *testing.T) {
	for _, c := range []struct {
		name  string
		file  string
		quote witness.Quote
		says  string
	}{
		{"it is repeated", "g.md", done(""), "occurs 3 times"},
		{"two sections have its heading", "g.md", done("Reply"), "more than one section"},
		{"it is in another section", "g.md", done("Other"), "not under"},
		{"a comment in code is no heading", "g.md", done("Not a heading"), "no section"},
		{"front matter is no heading", "g.md", done("title: x"), "no section"},
		{"part of a word selects no line of code", "c.py", witness.Quote{Text: "'done'", Under: "def sec"}, "no section"},
		{"the name is part of a word", "g.md", witness.Quote{Text: "count", Name: "count"}, "does not show the name count"},
		{"the value is part of another", "g.md", witness.Quote{Text: "chat", Value: "chat", HasValue: true}, "does not show the value chat"},
		{"it is not there", "g.md", witness.Quote{Text: "absent", Name: "absent"}, "does not hold the quote"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := c.quote.Find(witness.NewFile(files[c.file], shape.Place{File: c.file}))
			if !finding.Is(err, finding.WitnessAbsent) {
				t.Fatalf("want a finding under witness-absent, got %v", err)
			}
			kit.Contains(t, err.Error(), c.says)
		})
	}
}
