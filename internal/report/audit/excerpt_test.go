package audit

import (
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
)

// FuzzExcerpt cites any text in any file. If a line has it as a plain word, the excerpt must mark it.
func FuzzExcerpt(f *testing.F) {
	f.Add("a:\n  text: {type: string}\n", "text", 2, false)
	f.Add("said that\r\n\r\n  it may end", "that it may", 1, true)
	f.Add(strings.Repeat("é ", 200)+"max_tokens"+strings.Repeat(" é", 200), "maxTokens", 1, false)
	f.Add("x = 1 [\n json_name = \"y\"]", "y", 1, false)
	f.Add("\xff\xfea\x00\n\x00", "", 1, true)

	f.Fuzz(func(t *testing.T, content, text string, line int, isQuote bool) {
		pin := Pin{Pin: &ledger.Pin{}, Contents: map[string][]byte{"f": []byte(content)}}
		b := builder{pins: map[string]Pin{"p": pin}, files: map[finding.Place]*file{}}
		at := finding.Place{Pin: "p", File: "f", Line: line}
		excerpt := b.excerpt([]mapgen.Citation{{At: at, Text: text, IsQuote: isQuote}})

		source := b.pinnedFile(at)
		isPlain := text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == ""
		if source == nil || !isPlain || !strings.Contains(source.line(line), " "+text+" ") {
			return
		}
		for _, shown := range excerpt.Cited() {
			if strings.Contains(strings.Join(shown.Shows, ""), text) {
				return
			}
		}
		t.Errorf("%q is not marked in %+v", text, excerpt.Lines)
	})
}
