package doc

import "strings"

// endIndent is the cursor's indentation past the last line. It is less than any
// real one, so the end of the text closes everything that is open.
const endIndent = -1

// cursor is the quick reader's position in a text that ends with a line feed.
type cursor struct {
	text      string
	line      int
	lineStart int
	lineEnd   int // the offset of the line feed

	// indent is the column of what is read next. It starts as the line's
	// indentation, and grows as the line is read.
	indent int

	// afterPrefix says that a key or an anchor was read on this line, so no
	// collection can start on it. One can after a dash, which YAML counts as indentation.
	afterPrefix bool
}

// isOrdinaryText reports whether a text has no line break but the line feed,
// and no character that YAML forbids.
func isOrdinaryText(text string) bool {
	for _, r := range text {
		if !isOrdinaryRune(r) {
			return false
		}
	}
	return true
}

func isOrdinaryRune(r rune) bool {
	if ' ' <= r && r <= '~' {
		return true
	}
	switch r {
	case '\n', '\t':
		return true
	case '\u2028', '\u2029', '\ufeff', '\ufffe', '\uffff': // line breaks, the byte order mark, non-characters
		return false
	}
	return r >= '\u00a0' // the rest below it are control characters
}

func newCursor(text string) cursor {
	c := cursor{text: text, lineEnd: -1} // as if a line ended just before the text
	c.nextLine()
	return c
}

func (c *cursor) atEnd() bool { return c.indent == endIndent }

// offset is where in the text the cursor is.
func (c *cursor) offset() int { return c.lineStart + c.indent }

// rest is what is left of the current line.
func (c *cursor) rest() string { return c.text[c.offset():c.lineEnd] }

// isBlank reports whether the cursor is on a line that has nothing left.
func (c *cursor) isBlank() bool { return !c.atEnd() && c.offset() == c.lineEnd }

func (c *cursor) isComment() bool { return !c.atEnd() && c.text[c.offset()] == '#' }

func (c *cursor) nextLine() {
	c.line++
	c.lineStart = c.lineEnd + 1
	c.afterPrefix = false
	if c.lineStart == len(c.text) {
		c.indent = endIndent
		return
	}
	c.lineEnd = c.lineStart + strings.IndexByte(c.text[c.lineStart:], '\n')
	c.moveTo(0)
}

// moveTo goes to a column of the current line, and past any spaces there.
func (c *cursor) moveTo(column int) {
	for c.text[c.lineStart+column] == ' ' {
		column++
	}
	c.indent = column
}

func (c *cursor) skipDash() { c.moveTo(c.indent + len("-")) }

// skipPrefix moves past a key or an anchor.
func (c *cursor) skipPrefix(width int) {
	c.moveTo(c.indent + width)
	c.afterPrefix = true
}

// skipComments moves past blank lines and comments.
func (c *cursor) skipComments() {
	for c.isBlank() || c.isComment() {
		c.nextLine()
	}
}

// skipBlankLines moves past blank lines, and counts them.
func (c *cursor) skipBlankLines() int {
	first := c.line
	for c.isBlank() {
		c.nextLine()
	}
	return c.line - first
}
