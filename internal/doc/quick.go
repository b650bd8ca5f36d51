package doc

import "strings"

// quick reads the plain block style in which large specifications are written,
// several times faster than the YAML library. It hands each awkward scalar to
// the library, and gives up on the whole file at anything else that it is not
// sure of, errors included. So the library alone decides what is valid, and
// words every fault. Tests hold the two to the same tree.
type quick struct {
	text   string
	at     int // the start of the current line
	end    int // its end
	line   int
	indent int // its indentation, or -1 past the last line

	scalars map[string]*Node // what the library made of one-line texts
	stack   []Entry
	nodes   []Node
}

func parseQuickly(data []byte) (*Node, bool) {
	q := &quick{text: string(data), end: -1, scalars: map[string]*Node{}}
	if !ordinary(q.text) {
		return nil, false
	}
	if q.nextContent(); q.indent != 0 {
		return nil, false
	}
	root := q.block(0, 0)
	return root, root != nil && q.indent < 0
}

// ordinary reports whether a text ends with a line feed, has no other line
// break and nothing that YAML forbids, and is one document with no markers.
func ordinary(text string) bool {
	for i, r := range text {
		if r >= ' ' && r < 0x7f {
			if (r == '-' || r == '.') && (i == 0 || text[i-1] == '\n') && strings.HasPrefix(text[i:], strings.Repeat(text[i:i+1], 3)) {
				return false
			}
		} else if r != '\n' && r != '\t' && (r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff) {
			return false
		}
	}
	return strings.HasSuffix(text, "\n")
}

func (q *quick) nextLine() {
	if q.at, q.line = q.end+1, q.line+1; q.at >= len(q.text) {
		q.at, q.end, q.indent = len(q.text), len(q.text)-1, -1
		return
	}
	q.end = q.at + strings.IndexByte(q.text[q.at:], '\n')
	for q.indent = 0; q.text[q.at+q.indent] == ' '; {
		q.indent++
	}
}

func (q *quick) blank() bool { return q.indent >= 0 && q.at+q.indent == q.end }

// rest is the current line from its indentation on.
func (q *quick) rest() string { return q.text[q.at+q.indent : q.end] }

func (q *quick) skipComments() {
	for q.indent >= 0 && (q.blank() || q.rest()[0] == '#') {
		q.nextLine()
	}
}

func (q *quick) nextContent() {
	q.nextLine()
	q.skipComments()
}

func (q *quick) node(kind Kind, line int, text string) *Node {
	if len(q.nodes) == 0 {
		q.nodes = make([]Node, 256)
	}
	n := &q.nodes[0]
	q.nodes, n.Kind, n.Line, n.Text = q.nodes[1:], kind, line, text
	return n
}

func isItem(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

// block reads the mapping or the list that starts on the current line. It is nil on giving up, as is each method below.
func (q *quick) block(indent, depth int) *Node {
	n, first := q.node(Map, q.line, ""), len(q.stack)
	if isItem(q.rest()) {
		n.Kind = List
	}
	for q.indent == indent && (n.Kind == Map || isItem(q.rest())) {
		key, width, ok := "", 1, depth < MaxDepth/2
		if n.Kind == Map && ok {
			key, width, ok = keyOf(q.rest())
		}
		if !ok {
			return nil
		}
		e := Entry{Key: key, Line: q.line}
		if e.Value = q.value(indent, width, depth, n.Kind == List); e.Value == nil {
			return nil
		}
		if n.Kind == List {
			e.Line = e.Value.Line
		}
		q.stack = append(q.stack, e)
	}
	n.Entries, q.stack = append([]Entry(nil), q.stack[first:]...), q.stack[:first]
	if q.indent > indent {
		return nil
	}
	return n
}

// keyOf reads a simple key, and gives its width with the colon.
func keyOf(text string) (key string, width int, ok bool) {
	if quote := text[0]; quote == '"' || quote == '\'' {
		key, _, _ = strings.Cut(text[1:], text[:1])
		width = len(key) + 3
		ok = width <= len(text) && text[width-1] == ':' && !strings.ContainsAny(key, "\\\t")
	} else {
		key, _, ok = strings.Cut(text, ": ")
		if !ok {
			key, ok = strings.CutSuffix(text, ":")
		}
		width = len(key) + 1
		ok = ok && key != "" && startsPlain(key) && key[len(key)-1] != ' ' && plainWords(key)
	}
	return key, width, ok && width < 500 && (width == len(text) || text[width] == ' ')
}

// value reads what follows a key or a dash that is width long.
func (q *quick) value(indent, width, depth int, inList bool) *Node {
	for q.indent += width; q.text[q.at+q.indent] == ' '; {
		q.indent++
	}
	ownLine := q.blank()
	if ownLine {
		if q.nextContent(); q.indent < indent || q.indent == indent && (inList || !isItem(q.rest())) {
			return nil // an empty value
		}
	}
	if ownLine || inList {
		if _, _, isKey := keyOf(q.rest()); isKey || isItem(q.rest()) {
			return q.block(q.indent, depth+1)
		}
	}
	var n *Node
	switch text := q.rest(); text[0] {
	case '|', '>':
		if ownLine {
			return nil
		}
		n = q.blockScalar(indent)
	case '"', '\'', '[', '{':
		n = q.delimited(indent)
	default:
		n = q.plain(indent)
	}
	q.skipComments()
	return n
}
