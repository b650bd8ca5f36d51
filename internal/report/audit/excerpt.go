package audit

import (
	"bytes"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/report"
)

// Line is a line of upstream's, or of the user's source.
type Line struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Backs  bool   `json:"backs,omitempty"` // it is the one that the claim cites
}

// The size of an excerpt.
const (
	linesBefore  = 1
	linesAfter   = 2
	maxLineBytes = 160
)

// excerpt is a cited line with those around it, given the content of its file.
func (b builder) excerpt(content []byte, at finding.Place) []Line {
	file := finding.Place{Pin: at.Pin, File: at.File}
	if b.lines[file] == nil {
		b.lines[file] = bytes.Split(content, []byte("\n"))
	}
	all := b.lines[file]
	first := max(at.Line-linesBefore, 1)
	last := min(at.Line+linesAfter, len(all))

	var lines []Line
	commonIndent := maxLineBytes
	for number := first; number <= last; number++ {
		text := clipLine(all[number-1])
		lines = append(lines, Line{Number: number, Text: report.Plain(text), Backs: number == at.Line})
		if text != "" {
			indent := len(text) - len(strings.TrimLeft(text, " \t"))
			commonIndent = min(commonIndent, indent)
		}
	}
	for i, line := range lines {
		lines[i].Text = line.Text[min(commonIndent, len(line.Text)):]
	}
	return lines
}

// clipLine works on bytes, since a line of upstream's may be a whole minified
// file, and need not be UTF-8.
func clipLine(line []byte) string {
	line = bytes.TrimRight(line, " \t\r")
	if len(line) <= maxLineBytes {
		return strings.ToValidUTF8(string(line), "")
	}
	return strings.ToValidUTF8(string(line[:maxLineBytes]), "") + " …"
}
