package doc

import (
	"slices"
	"strings"
)

// indicators are the characters that may mean something else at the start of a plain scalar.
const indicators = "-?:,[]{}#&*!|>'\"%@`\t "

const mergeKey = "<<"

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// startsPlain reports whether a text surely starts a plain scalar, which is one without quotes.
func startsPlain(text string) bool {
	if text[0] == '-' {
		return len(text) > 1 && text[1] != ' ' && text[1] != '\t'
	}
	return strings.IndexByte(indicators, text[0]) < 0 && text != mergeKey
}

// staysPlain reports whether nothing in a line would end a plain scalar.
func staysPlain(line string) bool {
	for i := range len(line) {
		switch line[i] {
		case '\t':
			return false
		case ':':
			if i+1 == len(line) || line[i+1] == ' ' {
				return false
			}
		case '#':
			if i == 0 || line[i-1] == ' ' {
				return false
			}
		}
	}
	return true
}

// isSurelyString reports whether a plain scalar cannot be a number, true, false or null.
func isSurelyString(text string) bool {
	const lowerCaseBit = 'a' - 'A'
	switch first := text[0] | lowerCaseBit; first {
	case 't', 'f', 'n':
		return len(text) > len("false")
	default:
		return 'a' <= first && first <= 'z'
	}
}

// plainScalar reads a scalar without quotes, which runs on while lines are indented past its parent.
func (q *quickReader) plainScalar(in parent) *Node {
	line := q.line
	text := strings.TrimRight(q.rest(), " ")
	if !startsPlain(text) || !staysPlain(text) {
		return nil
	}

	var continuation []byte
	for {
		q.nextLine()
		blankLines := q.skipBlankLines()
		if q.indent <= in.indent || q.isComment() {
			break
		}
		more := strings.TrimRight(q.rest(), " ")
		if !staysPlain(more) {
			return nil
		}
		continuation = appendFold(continuation, blankLines)
		continuation = append(continuation, more...)
	}

	if len(continuation) > 0 {
		return q.newNode(String, line, text+string(continuation))
	}
	if isSurelyString(text) {
		return q.newNode(String, line, text)
	}
	return q.askLibrary(text, line)
}

// appendFold joins two lines as YAML folds them: with a space, or else with a
// line feed for each blank line between them.
func appendFold(text []byte, blankLines int) []byte {
	if blankLines == 0 {
		return append(text, ' ')
	}
	return appendLineFeeds(text, blankLines)
}

func appendLineFeeds(text []byte, count int) []byte {
	for range count {
		text = append(text, '\n')
	}
	return text
}

// quotedOrFlow reads a quoted scalar, or a collection in brackets or braces. It
// takes all the lines that are indented past the parent; if the value does not
// end exactly there, the library refuses them.
func (q *quickReader) quotedOrFlow(in parent) *Node {
	line := q.line
	start := q.offset()
	var text string
	for {
		text = q.text[start:q.lineEnd]
		q.nextLine()
		q.skipBlankLines()
		if q.indent <= in.indent {
			break
		}
	}

	if content, ok := simplyQuoted(text); ok {
		return q.newNode(String, line, content)
	}
	if strings.Contains(text, "\t") {
		return nil // whether a tab is allowed depends on the indentation around it
	}
	if !isQuote(text[0]) && strings.Contains(text, "&") {
		return nil // it may define an anchor, which the rest of the file would have to see
	}
	return q.askLibrary(text, line)
}

// simplyQuoted returns what is between a text's quotes, if that is one line with no escapes.
func simplyQuoted(text string) (string, bool) {
	quote := text[:1]
	content, isClosed := strings.CutSuffix(text[1:], quote)
	return content, isQuote(text[0]) && isClosed && !strings.ContainsAny(content, quote+"\\\n")
}

// askLibrary has the library read one value, which starts on the given line. A
// specification repeats a few such values many times, so the answers are kept.
func (q *quickReader) askLibrary(text string, line int) *Node {
	fragment, known := q.fragments[text]
	if !known {
		fragment = parseFragment(text)
		q.fragments[text] = fragment
	}
	if fragment == nil {
		return nil
	}
	return q.copyDown(fragment, line-1)
}

// parseFragment reads a value as if it were alone in a file. It returns nil if the
// library refuses it, or if the rest of the file may matter. That is so for deep
// nesting, and for a merge key, which hides values that count toward the limits.
func parseFragment(text string) *Node {
	c := newConverter()
	root, err := c.parse([]byte("key: " + text + "\n"))
	if err != nil || len(root.Pairs()) != 1 {
		return nil
	}
	if c.deepest > maxQuickFlowDepth || c.merged {
		return nil
	}
	return root.Entries[0].Value
}

// copyDown copies a tree to a place some lines further down.
func (q *quickReader) copyDown(original *Node, lines int) *Node {
	node := q.newNode(original.Kind, original.Line+lines, original.Text)
	node.Binary = original.Binary
	node.Entries = slices.Clone(original.Entries)
	for i := range node.Entries {
		entry := &node.Entries[i]
		entry.Line += lines
		entry.Value = q.copyDown(entry.Value, lines)
	}
	return node
}
