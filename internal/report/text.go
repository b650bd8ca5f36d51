package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
)

// Plain makes one line safe for a terminal and a CI log: control characters
// are spelt out, and nothing in it can be taken for a runner's command.
func Plain(line string) string {
	var b strings.Builder
	for _, r := range secret.Mask(line) {
		if r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	line = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(b.String())
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

var colours = map[finding.Severity]string{finding.Error: "1;31", finding.Warning: "1;33", finding.Note: "36"}

func text(r *Result, o Options) []byte {
	var b bytes.Buffer
	line := func(format string, args ...any) { b.WriteString(Plain(fmt.Sprintf(format, args...)) + "\n") }
	for _, l := range r.Lines {
		line("%s", l)
	}
	for _, f := range r.Findings {
		if f.At.File != "" {
			b.WriteString(Plain(f.At.String()) + ": ")
		}
		label := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
		if o.Colour {
			label = "\x1b[" + colours[f.Severity] + "m" + label + "\x1b[0m"
		}
		b.WriteString(label + ": ")
		line("%s", headline(f))
		for _, l := range explanation(f) {
			line("  %s", l)
		}
	}
	for _, l := range r.Closing {
		line("%s", l)
	}
	for l := range strings.Lines(r.Diff) {
		line("%s", strings.TrimRight(l, "\r\n"))
	}
	return b.Bytes()
}

func headline(f finding.Finding) string {
	if f.Cause != "" {
		f.Message += " [" + string(f.Cause) + "]"
	}
	if f.Count > 1 {
		return fmt.Sprintf("%s (%d times)", f.Message, f.Count)
	}
	return f.Message
}

// explanation is the lines that follow a finding's message.
func explanation(f finding.Finding) []string {
	var lines []string
	if f.Was.Line > 0 {
		lines = append(lines, "was:      "+f.Was.String())
	}
	if f.Upstream.Line > 0 {
		lines = append(lines, "upstream: "+f.Upstream.String())
	}
	for l := range strings.Lines(f.Detail) {
		lines = append(lines, "| "+strings.TrimRight(l, "\r\n"))
	}
	if f.Hint != "" {
		lines = append(lines, "hint: "+f.Hint)
	}
	return lines
}

// Table lines up rows in columns.
func Table(indent string, rows [][]string) []string {
	const widest = 56 // one long cell does not push the whole column out
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if n := len([]rune(cell)); n <= widest {
				widths[i] = max(widths[i], n)
			}
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		line := indent
		for j, cell := range row {
			line += fmt.Sprintf("%-*s  ", widths[j], cell)
		}
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
