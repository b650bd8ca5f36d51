package draft

import (
	"testing"
	"unicode/utf8"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

// FuzzSpelling wants a text of upstream's to read back from a draft as it was, and to start no line of its own.
func FuzzSpelling(f *testing.F) {
	for _, text := range []string{"POST /v1/say", "true", "a: b # c", "a\nb: c", "\u202e", "\u0600a", "{.: A, data: [B]}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		spellRoot(text) // it may be an envelope, and then is no text

		p := &page{doubts: map[int]*string{}}
		p.add(&line{text: "text: " + spellText(text)}, "", false, nil)
		p.add(&line{text: "value: " + spellValue(map[string]any{text: []any{text}})}, "", false, nil)
		p.add(&line{text: "unsure: 1", doubt: &text, isGiven: true}, "# ", true, nil)
		parsed, fault := doc.Parse("draft.yaml", p.text())
		if fault != nil {
			t.Fatalf("%v in\n%s", fault, p.text())
		}
		kit.Equal(t, parsed.Value(), any(map[string]any{"text": text, "value": map[string]any{text: []any{text}}}))
	})
}
