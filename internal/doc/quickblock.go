package doc

import "strings"

// The ends of a block scalar's header, which say what becomes of its last line feeds.
const (
	keepOneLineFeed  = ""
	keepNoLineFeed   = "-"
	keepAllLineFeeds = "+"
)

// blockHeader is the first line of a block scalar, such as "|" or ">2-".
type blockHeader struct {
	folds       bool
	extraIndent int // how far past the parent the text starts; 0 if the header does not say
	ending      string
}

func parseBlockHeader(text string) (blockHeader, bool) {
	header := blockHeader{folds: text[0] == '>'}
	rest := strings.TrimRight(text[1:], " ")
	if rest != "" && '1' <= rest[0] && rest[0] <= '9' {
		header.extraIndent = int(rest[0] - '0')
		rest = rest[1:]
	}
	header.ending = rest
	return header, rest == keepOneLineFeed || rest == keepNoLineFeed || rest == keepAllLineFeeds
}

// blockScalar reads the text below a "|", which keeps its lines, or below a
// ">", which folds those that start at the margin:
//
//	key: >
//	  one
//	  two
//	    indented
//	  three
//
// gives "one two\n  indented\nthree\n".
func (q *quickReader) blockScalar(in parent) *Node {
	line := q.line
	header, ok := parseBlockHeader(q.rest())
	if !ok {
		return nil
	}
	q.nextLine()
	margin, ok := blockMargin(q.cursor, header, in)
	if !ok {
		return nil
	}

	var text []byte
	previousFolds := false
	blankLines := q.skipBlankLinesWithin(margin)
	for q.indent >= margin {
		content := q.text[q.lineStart+margin : q.lineEnd]
		folds := header.folds && content[0] != ' ' && content[0] != '\t'
		switch {
		case len(text) == 0:
			text = appendLineFeeds(text, blankLines)
		case folds && previousFolds:
			text = appendFold(text, blankLines)
		default:
			text = appendLineFeeds(text, 1+blankLines)
		}
		text = append(text, content...)

		previousFolds = folds
		q.nextLine()
		blankLines = q.skipBlankLinesWithin(margin)
	}

	if q.atEnd() && q.addedLineFeed {
		return nil // that line feed would become part of the text
	}
	if len(text) > 0 && header.ending != keepNoLineFeed {
		text = append(text, '\n')
	}
	if header.ending == keepAllLineFeeds {
		text = appendLineFeeds(text, blankLines)
	}
	return q.newNode(String, line, string(text))
}

// blockMargin finds the column at which a block scalar's text starts. Unless the
// header says, the first line with content does, so it looks ahead with a copy
// of the cursor. It reports false where the library may see an error.
func blockMargin(ahead cursor, header blockHeader, in parent) (int, bool) {
	if header.extraIndent > 0 {
		return in.indent + header.extraIndent, true
	}

	widestBlank := 0
	for ahead.isBlank() {
		widestBlank = max(widestBlank, ahead.indent)
		ahead.nextLine()
	}
	if ahead.indent <= in.indent {
		return max(widestBlank, in.indent+1), true // the scalar has only blank lines
	}
	return ahead.indent, ahead.indent >= widestBlank && !strings.HasPrefix(ahead.rest(), "\t")
}

// skipBlankLinesWithin moves past blank lines, and counts them. It stops at one
// with spaces past the margin, since those are text.
func (c *cursor) skipBlankLinesWithin(margin int) int {
	first := c.line
	for c.isBlank() && c.indent <= margin {
		c.nextLine()
	}
	return c.line - first
}
