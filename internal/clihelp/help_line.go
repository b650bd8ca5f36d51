package clihelp

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// line is a line of help with its colours and its box taken off.
type line struct {
	indent int    // in columns
	text   string // with no space at either end
	boxed  bool   // it stood between the sides of a box
}

const tabWidth = 8

var (
	// terminalEscape matches what a terminal acts on and does not show.
	terminalEscape = regexp.MustCompile(strings.Join([]string{
		`\x1b\[[0-?]*[ -/]*[@-~]`,           // a colour, or a move of the cursor
		`\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)`, // a link, or a window's title
		`\x1b[()].`,                         // a choice of character set
		`.\x08`,                             // a character that is struck over, as in a manual page
	}, "|"))

	// boxSide matches the left side of a box, with the * that marks a required option.
	boxSide = regexp.MustCompile(`^\s*[│|┃](\s+\*\s)?`)
	// boxRule matches the top or the bottom of a box, up to its title.
	boxRule = regexp.MustCompile(`^\s*(?:[╭╰┌└┏┗]|\+-)[─━\s-]*`)
	// columnGap matches the space between two columns, which is wider than that between two words.
	columnGap = regexp.MustCompile(`\s{2,}|\t`)
)

func stripEscapes(text string) string { return terminalEscape.ReplaceAllString(text, "") }

// splitLines cuts a help text into lines. It makes a box look like any other section:
//
//	╭─ Options ──────────╮       Options:
//	│ *  --name   Who    │            --name   Who
//	╰────────────────────╯       :
func splitLines(text string) []line {
	var lines []line
	for raw := range strings.Lines(stripEscapes(text)) {
		lines = append(lines, newLine(raw))
	}
	return lines
}

func newLine(raw string) line {
	raw = strings.TrimRight(raw, " \t\r\n")
	side := boxSide.FindString(raw)
	boxed := side != ""

	switch {
	case boxed:
		// Spaces take the side's place, so that the columns stay where they were.
		raw = strings.Repeat(" ", utf8.RuneCountInString(side)) + raw[len(side):]
		raw = strings.TrimRight(raw, " │|┃")
	case boxRule.MatchString(raw):
		title := strings.Trim(boxRule.ReplaceAllString(raw, ""), " ─━╮╯┐┘┓┛+-")
		raw = title + ":"
	}

	text := strings.TrimLeft(raw, " \t")
	margin := strings.TrimSuffix(raw, text)
	indent := strings.Count(margin, " ") + tabWidth*strings.Count(margin, "\t")
	return line{indent: indent, text: text, boxed: boxed}
}

func (l line) isBlank() bool { return l.text == "" }

func (l line) startsWithDash() bool { return strings.HasPrefix(l.text, "-") }

func (l line) endsWithColon() bool { return strings.HasSuffix(l.text, ":") }

// maxHeadingWords is the length of the longest heading that has neither a colon nor capitals to show it.
const maxHeadingWords = 3

// isHeading reports whether the line could stand over a list, as "Options:", "OPTIONS" and "Global flags" do.
func (l line) isHeading() bool {
	return l.endsWithColon() || l.text == strings.ToUpper(l.text) || len(strings.Fields(l.text)) <= maxHeadingWords
}

// runsOn reports whether the line is prose or a command that the next line may carry
// on. A flag at the start of that next line is then only mentioned.
func (l line) runsOn() bool {
	if strings.HasSuffix(l.text, `\`) {
		return true
	}
	if l.isBlank() || l.endsWithColon() {
		return false
	}
	isEntry := l.startsWithDash() || columnGap.MatchString(l.text)
	return !isEntry
}

// firstColumn returns a text up to its first gap between columns.
func firstColumn(text string) string { return columnGap.Split(text, 2)[0] }
