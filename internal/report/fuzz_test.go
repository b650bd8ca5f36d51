package report_test

import (
	"strings"
	"testing"
	"unicode"

	"evidence/internal/report"
)

// Upstream's text stays one line, and gives no order to a terminal or a CI runner.
func FuzzEscapes(f *testing.F) {
	f.Add(" ::error::a\n\x1b[2J")
	f.Add("##[group] `a|b` @someone <b>")
	isControl := func(r rune) bool { return r != '\t' && unicode.IsControl(r) }
	f.Fuzz(func(t *testing.T, text string) {
		for _, safe := range []string{report.Plain(text), report.Prose(text), report.Code(text)} {
			isCommand := strings.HasPrefix(strings.TrimSpace(safe), "::") || strings.Contains(safe, "##[")
			if isCommand || strings.ContainsFunc(safe, isControl) {
				t.Fatalf("%q is not safe", safe)
			}
		}
	})
}
