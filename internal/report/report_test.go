package report_test

import (
	"strings"
	"testing"

	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/report"
	kit "evidence/internal/testkit"
)

func written(t *testing.T, result report.Result, format string) string {
	var out strings.Builder
	kit.Check(t, report.New(result).Write(&out, report.Options{Format: format, Prefix: "app"}))
	return out.String()
}

func failedStream() *report.Conform {
	result := &report.Conform{Streams: []report.Stream{{File: "<a>.sse", Tally: conform.Tally{Frames: 2}}}}
	result.Add(finding.New(finding.FrameInvalid, "text is wrong").In(finding.Place{File: "a.sse", Line: 3}).Fix("mend it"))
	return result
}

func TestOneResultInEachFormat(t *testing.T) {
	cases := []struct{ format, want string }{
		{report.FormatText, "<a>.sse: 2 frames\na.sse:3: error[frame-invalid]: text is wrong\n  hint: mend it\nfails: 1 error\n"},
		{report.FormatGitHub, "<a>.sse: 2 frames\n" +
			"::error file=app/a.sse,line=3,title=frame-invalid::app/a.sse:3: text is wrong%0Ahint: mend it\nfails: 1 error\n"},
		{report.FormatMarkdown, "```text\n<a>.sse: 2 frames\n```\n\n**Errors (1)**\n\n" +
			"- `frame-invalid` text is wrong\n  - at `a.sse:3`\n  - hint: mend it\n\nfails: 1 error\n\n"},
	}
	for _, c := range cases {
		t.Run(c.format, func(t *testing.T) { kit.Equal(t, written(t, failedStream(), c.format), c.want) })
	}
}

func TestJSONHasTheResultsKeysBesideTheFindings(t *testing.T) {
	tracked := &report.Tracked{
		Check: &report.Conform{Streams: []report.Stream{{File: "<a>", Tally: conform.Tally{Frames: 2}}}},
		Issue: &report.Issue{Action: "closed", Number: 7, Repository: "acme/app"},
	}
	compact := strings.Join(strings.Fields(written(t, tracked, report.FormatJSON)), "")
	kit.Equal(t, compact, `{"findings":[],"issue":{"action":"closed","number":7},"streams":[{"file":"<a>","frames":2}]}`)
}

func TestMarkdownCountsWhatDoesNotFitInAComment(t *testing.T) {
	result := &report.Outcome{}
	for i := range 100 {
		result.Add(finding.New(finding.OriginUnchecked, "%03d %s", i, strings.Repeat("x", 974)))
	}
	out := written(t, result, report.FormatMarkdown)
	kit.Contains(t, out, "<details><summary>Notes (100)</summary>", "- and 41 more\n")
	kit.Equal(t, strings.Count(out, "`origin-unchecked`"), 59)
}

func TestEscaping(t *testing.T) {
	cases := []struct {
		name       string
		escape     func(string) string
		text, want string
	}{
		{"a terminal's escape code", report.Plain, "a\x1b[2J\tb", `a\x1b[2J` + "\tb"},
		{"a reversal of direction", report.Plain, "a\u202eb", `a\u202eb`},
		{"a runner's command", report.Plain, "  ::error::x ##[group]", `  \::error::x ##\[group]`},
		{"markup in prose", report.Prose, "<b>*a*|", `&lt;b&gt;\*a\*\|`},
		{"a mention in prose", report.Prose, "ask @team now", "ask `@team` now"},
		{"backticks in code", report.Code, "`a``", "``` `a`` ```"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { kit.Equal(t, c.escape(c.text), c.want) })
	}
}
