package audit

import (
	"slices"
	"strings"

	"evidence/internal/report"
)

// Line is a line of upstream's, or of the user's source.
type Line struct {
	Number int      `json:"number"`
	Text   string   `json:"text"`
	Backs  bool     `json:"backs,omitempty"` // the claim cites it
	Shows  []string `json:"shows,omitempty"` // the parts of it that the claim cites
	Link   string   `json:"link,omitempty"`  // set if it is cited

	Parts    []Part `json:"-"` // Text, cut at each end of what it shows
	AfterGap bool   `json:"-"`
}

// Part is a piece of a line.
type Part struct {
	Text   string
	Marked bool
}

// A line may be a whole minified file. A long one keeps its marks, and some bytes on each side of them.
const (
	maxWholeLine = 160
	besideMark   = 70
	ellipsis     = "…"
)

func newLine(number int, text string, marks []mark) Line {
	line := Line{Number: number, Backs: len(marks) > 0}
	isLong := len(text) > maxWholeLine
	done := 0
	for _, m := range joined(marks) {
		between := text[done:m.start]
		switch {
		case isLong && done == 0:
			between = cutOut(between, 0, besideMark)
		case isLong:
			between = cutOut(between, besideMark, besideMark)
		}
		line.add(between, false)
		line.add(text[m.start:m.end], true)
		done = m.end
	}

	rest := text[done:]
	switch {
	case done == 0:
		rest = cutOut(rest, maxWholeLine, 0)
	case isLong:
		rest = cutOut(rest, besideMark, 0)
	}
	line.add(rest, false)
	line.Text = report.Plain(line.Text)
	return line
}

// add appends a part. Upstream's bytes need not be UTF-8, and a cut may fall inside a character.
func (l *Line) add(text string, marked bool) {
	text = report.Plain(strings.ToValidUTF8(text, ""))
	if text == "" {
		return
	}
	l.Text += text
	l.Parts = append(l.Parts, Part{Text: text, Marked: marked})
	if marked {
		l.Shows = append(l.Shows, text)
	}
}

// cutOut keeps some bytes at each end of a text, with an ellipsis for the rest.
func cutOut(text string, head, tail int) string {
	if len(text) <= head+tail {
		return text
	}
	kept := []string{text[:head], ellipsis, text[len(text)-tail:]}
	return strings.Join(slices.DeleteFunc(kept, func(part string) bool { return part == "" }), " ")
}

// joined sorts the marks of a line, drops the empty ones, and makes one of those that overlap.
func joined(marks []mark) []mark {
	marks = slices.DeleteFunc(slices.Clone(marks), mark.isEmpty)
	slices.SortFunc(marks, func(a, b mark) int { return a.start - b.start })
	var apart []mark
	for _, m := range marks {
		if last := len(apart) - 1; last >= 0 && m.start <= apart[last].end {
			apart[last].end = max(apart[last].end, m.end)
		} else {
			apart = append(apart, m)
		}
	}
	return apart
}
