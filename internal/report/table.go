package report

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// widestCell keeps one long cell from pushing its whole column out.
const widestCell = 56

// Table lines up rows in columns.
func Table(indent string, rows [][]string) []string {
	widths := columnWidths(rows)
	lines := make([]string, 0, len(rows))
	for _, row := range rows {
		line := indent
		for column, cell := range row {
			line += fmt.Sprintf("%-*s  ", widths[column], cell)
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

func columnWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			if width := utf8.RuneCountInString(cell); width <= widestCell {
				widths[column] = max(widths[column], width)
			}
		}
	}
	return widths
}
