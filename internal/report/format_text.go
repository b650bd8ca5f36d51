package report

import (
	"bytes"
	"fmt"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// colours are the terminal's codes for bold red, bold yellow and cyan.
var colours = map[finding.Severity]string{finding.Error: "1;31", finding.Warning: "1;33", finding.Note: "36"}

// asText writes a report for a terminal or a log.
func asText(r *Report, options Options) []byte {
	var out bytes.Buffer
	writeLines(&out, r.Lines)
	for _, f := range r.Findings {
		writeFinding(&out, f, options)
	}
	writeEnding(&out, r)
	return out.Bytes()
}

func writeLine(out *bytes.Buffer, line string) { out.WriteString(Plain(line) + "\n") }

func writeLines(out *bytes.Buffer, lines []string) {
	for _, line := range lines {
		writeLine(out, line)
	}
}

// writeEnding writes all that follows the findings.
func writeEnding(out *bytes.Buffer, r *Report) {
	writeLines(out, r.Closing)
	for line := range strings.Lines(r.Diff) {
		writeLine(out, withoutLineEnd(line))
	}
}

// writeFinding writes a finding as a compiler would, so that an editor can jump to it:
//
//	research/adapters/parrot.yaml:7: error[field-absent]: POST /v1/say events declare no field "txt"
//	  upstream: parrot:openapi.yaml:37
//	  hint: did you mean text?
func writeFinding(out *bytes.Buffer, f finding.Finding, options Options) {
	if f.At.File != "" {
		out.WriteString(Plain(f.At.String()) + ": ")
	}
	label := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
	if options.Colour {
		label = "\x1b[" + colours[f.Severity] + "m" + label + "\x1b[0m"
	}
	out.WriteString(label + ": ")
	writeLine(out, headline(f))
	for _, line := range explanation(f) {
		writeLine(out, "  "+line)
	}
}

// headline is a finding's message, with its cause and its count.
func headline(f finding.Finding) string {
	line := f.Message
	if f.Cause != "" {
		line += " [" + string(f.Cause) + "]"
	}
	if f.Count > 1 {
		line += fmt.Sprintf(" (%d times)", f.Count)
	}
	return line
}

// maxExample is the length at which text cuts an example short. JSON output has it whole.
const maxExample = 300

// explanation is the lines that follow a finding's headline.
func explanation(f finding.Finding) []string {
	var lines []string
	if f.Was.Line > 0 {
		lines = append(lines, "was:      "+f.Was.String())
	}
	if f.Upstream.Line > 0 {
		lines = append(lines, "upstream: "+f.Upstream.String())
	}
	if f.Example != "" {
		lines = append(lines, "example:  "+phrase.Shorten(string(f.Example), maxExample))
	}
	for line := range strings.Lines(f.Detail) {
		lines = append(lines, "| "+withoutLineEnd(line))
	}
	if f.Hint != "" {
		lines = append(lines, "hint: "+f.Hint)
	}
	return lines
}

// fullText is a finding's headline and explanation, for a format that has its own field for the place.
func fullText(f finding.Finding) string {
	lines := []string{Plain(headline(f))}
	for _, line := range explanation(f) {
		lines = append(lines, Plain(line))
	}
	return strings.Join(lines, "\n")
}
