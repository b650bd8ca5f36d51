// Package textdiff writes unified diffs. lines.go finds which lines differ, and
// textdiff.go groups them into hunks and prints those.
package textdiff

import (
	"fmt"
	"slices"
	"strings"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 3

// Unified is the diff of two texts, or "" if they are the same.
func Unified(beforeName, afterName, before, after string) string {
	if before == after {
		return ""
	}

	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", beforeName, afterName)

	rest := Lines(before, after)
	var passed lineCounts
	for {
		start, end, found := firstHunk(rest)
		if !found {
			return out.String()
		}
		passed.add(rest[:start])
		writeHunk(&out, rest[start:end], passed)
		passed.add(rest[start:end])
		rest = rest[end:]
	}
}

// lineCounts is how many lines of each of the two texts a part of a diff covers.
type lineCounts struct{ before, after int }

func (c *lineCounts) add(lines []Line) {
	for _, line := range lines {
		if line.Op != added {
			c.before++
		}
		if line.Op != removed {
			c.after++
		}
	}
}

func isChange(line Line) bool { return line.Op != kept }

// firstHunk finds the first change with its context. Later changes join it as
// long as their contexts touch: six unchanged lines between two changes give one
// hunk, and seven give two.
func firstHunk(lines []Line) (start, end int, found bool) {
	firstChange := slices.IndexFunc(lines, isChange)
	if firstChange < 0 {
		return 0, 0, false
	}

	lastChange := firstChange
	for i := firstChange + 1; i < len(lines); i++ {
		unchangedBetween := i - lastChange - 1
		if unchangedBetween > 2*contextLines {
			break
		}
		if isChange(lines[i]) {
			lastChange = i
		}
	}
	return max(firstChange-contextLines, 0), min(lastChange+1+contextLines, len(lines)), true
}

// writeHunk prints a hunk that comes after the lines that were passed.
func writeHunk(out *strings.Builder, hunk []Line, passed lineCounts) {
	var size lineCounts
	size.add(hunk)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(passed.before, size.before), lineRange(passed.after, size.after))

	for _, line := range hunk {
		out.WriteByte(line.Op)
		out.WriteString(line.Text)
		if !strings.HasSuffix(line.Text, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// lineRange gives "first line,count". The format names an empty range by the line before it.
func lineRange(passed, count int) string {
	if count == 0 {
		return fmt.Sprintf("%d,0", passed)
	}
	return fmt.Sprintf("%d,%d", passed+1, count)
}
