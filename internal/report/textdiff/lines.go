package textdiff

import (
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// What a diff does with a line, as it is printed.
const (
	kept    = ' '
	removed = '-'
	added   = '+'
)

// Line is one line of a diff. Op is ' ', '-' or '+'.
type Line struct {
	Op   byte
	Text string // with its line feed, if it has one
}

var ops = map[diffmatchpatch.Operation]byte{
	diffmatchpatch.DiffEqual:  kept,
	diffmatchpatch.DiffDelete: removed,
	diffmatchpatch.DiffInsert: added,
}

// Lines compares two texts line by line.
//
// The library compares characters, so each distinct line is first given a rune.
// If "one\ntwo\n" becomes AB and "one\nthree\n" becomes AC, the library keeps A,
// removes B and adds C, and those runes are then turned back into lines.
func Lines(before, after string) []Line {
	table := lineTable{runes: map[string]rune{}}
	beforeRunes := table.encode(before)
	afterRunes := table.encode(after)

	if table.nextRune() > unicode.MaxRune {
		// There are more distinct lines than runes. Replacing the whole text is still a true diff.
		return append(table.decode(removed, beforeRunes), table.decode(added, afterRunes)...)
	}

	const useLineHeuristic = false // each rune is a line already
	var lines []Line
	for _, part := range diffmatchpatch.New().DiffMainRunes(beforeRunes, afterRunes, useLineHeuristic) {
		lines = append(lines, table.decode(ops[part.Type], []rune(part.Text))...)
	}
	return lines
}

// firstRune is just past the surrogates, which would not survive in the library's UTF-8 strings.
const firstRune = 0xE000

// lineTable gives each distinct line a rune of its own.
type lineTable struct {
	runes map[string]rune
	lines []string // in the order of their runes
}

func (t *lineTable) nextRune() rune { return firstRune + rune(len(t.lines)) }

func (t *lineTable) encode(text string) []rune {
	var encoded []rune
	for line := range strings.Lines(text) {
		r, known := t.runes[line]
		if !known {
			r = t.nextRune()
			t.runes[line] = r
			t.lines = append(t.lines, line)
		}
		encoded = append(encoded, r)
	}
	return encoded
}

func (t *lineTable) decode(op byte, encoded []rune) []Line {
	lines := make([]Line, len(encoded))
	for i, r := range encoded {
		lines[i] = Line{Op: op, Text: t.lines[r-firstRune]}
	}
	return lines
}
