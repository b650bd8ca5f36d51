// Package textdiff writes unified diffs.
package textdiff

import (
	"fmt"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const context = 3

// Line is one line of a diff. Op is ' ', '-' or '+'.
type Line struct {
	Op   byte
	Text string
}

// Lines compares two texts line by line.
func Lines(before, after string) []Line {
	// Each distinct line becomes one rune, past the surrogates, which have no UTF-8 form.
	const first = 0xE000
	var texts []string
	codes := map[string]rune{}
	encode := func(text string) []rune {
		var runes []rune
		for line := range strings.Lines(text) {
			if codes[line] == 0 {
				codes[line], texts = first+rune(len(texts)), append(texts, line)
			}
			runes = append(runes, codes[line])
		}
		return runes
	}
	a, b := encode(before), encode(after)
	var lines []Line
	add := func(op byte, runes []rune) {
		for _, r := range runes {
			lines = append(lines, Line{op, texts[r-first]})
		}
	}
	if first+len(texts) > '\U0010FFFF' {
		add('-', a)
		add('+', b)
		return lines
	}
	ops := map[diffmatchpatch.Operation]byte{diffmatchpatch.DiffEqual: ' ', diffmatchpatch.DiffDelete: '-', diffmatchpatch.DiffInsert: '+'}
	for _, d := range diffmatchpatch.New().DiffMainRunes(a, b, false) {
		add(ops[d.Type], []rune(d.Text))
	}
	return lines
}

// Unified is the diff of two texts, or "" if they are the same.
func Unified(beforeName, afterName, before, after string) string {
	if before == after {
		return ""
	}
	lines := Lines(before, after)
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", beforeName, afterName)
	oldLine, newLine := 1, 1
	for done := 0; ; {
		start, end := hunk(lines, done)
		if start == end {
			return out.String()
		}
		oldLine, newLine = oldLine+start-done, newLine+start-done
		var body strings.Builder
		counts := map[byte]int{}
		for _, l := range lines[start:end] {
			counts[l.Op]++
			body.WriteString(string(l.Op) + l.Text)
			if !strings.HasSuffix(l.Text, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
		oldCount, newCount := counts[' ']+counts['-'], counts[' ']+counts['+']
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", span(oldLine, oldCount), span(newLine, newCount), &body)
		oldLine, newLine, done = oldLine+oldCount, newLine+newCount, end
	}
}

// hunk finds the next run of changes at or after from, with its context.
func hunk(lines []Line, from int) (start, end int) {
	first, last := -1, -1
	for i := from; i < len(lines) && (first < 0 || i-last <= 2*context+1); i++ {
		if lines[i].Op != ' ' {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if first < 0 {
		return 0, 0
	}
	return max(first-context, from), min(last+context+1, len(lines))
}

func span(line, count int) string {
	if count == 0 {
		line--
	}
	return fmt.Sprintf("%d,%d", line, count)
}
