package doc

import (
	"slices"
	"strings"
)

// The quick reader gives up well short of the limits on what a file spells out.
const (
	maxQuickBlockDepth = MaxDepth / 2
	maxQuickFlowDepth  = MaxDepth / 8
	maxQuickKeyWidth   = 500 // YAML allows 1024 characters
)

// nodesPerBatch is how many nodes the quick reader allocates at once.
const nodesPerBatch = 256

// quickReader reads the plain block style in which large specifications are
// written, several times faster than the YAML library. It goes line by line,
// and indentation alone tells it where a collection or a scalar ends:
//
//	tags:              a key with nothing after it, so its value is below
//	  - name: chat     a dash starts a list, and the key after it a mapping
//	    size: 0x10     perhaps a number, so the library is asked about "0x10"
//	    enum: [a, b]   flow style, so the library is asked about "[a, b]"
//	title: Demo        less indentation ends that mapping and that list
//
// At anything else it gives up, and Parse hands the whole file to the library.
// That covers every error, so the library alone decides what is valid and words
// every fault. It also covers rare forms such as tags, merge keys and a comment
// after a plain value. Tests hold the two to the same tree.
//
// Each method that returns a node returns nil to give up.
type quickReader struct {
	cursor
	growth

	addedLineFeed bool             // the file's last line had none
	anchors       map[string]*Node // nil for one whose value is still being read
	fragments     map[string]*Node // what the library made of each text that it was asked about
	entries       []Entry          // those of all unfinished collections, the innermost last
	spareNodes    []Node
}

// parent is the mapping or the list that holds the value being read.
type parent struct {
	kind   Kind
	indent int
	depth  int
}

// parseQuickly returns the tree that parseYAML would, or reports that it gave up.
func parseQuickly(data []byte) (*Node, bool) {
	text := string(data)
	if !isOrdinaryText(text) {
		return nil, false
	}

	q := &quickReader{anchors: map[string]*Node{}, fragments: map[string]*Node{}}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
		q.addedLineFeed = true
	}
	q.cursor = newCursor(text)
	q.skipComments()
	if q.indent != 0 {
		return nil, false
	}

	root := q.collection(0)
	return root, root != nil && q.atEnd()
}

func (q *quickReader) newNode(kind Kind, line int, text string) *Node {
	q.countValue()
	if len(q.spareNodes) == 0 {
		q.spareNodes = make([]Node, nodesPerBatch)
	}
	node := &q.spareNodes[0]
	q.spareNodes = q.spareNodes[1:]

	node.Kind = kind
	node.Line = line
	node.Text = text
	return node
}

// collection reads the mapping or the list that starts at the cursor.
func (q *quickReader) collection(depth int) *Node {
	if depth >= maxQuickBlockDepth {
		return nil
	}
	self := parent{kind: Map, indent: q.indent, depth: depth}
	if isItem(q.rest()) {
		self.kind = List
	}
	node := q.newNode(self.kind, q.line, "")

	first := len(q.entries)
	for q.indent == self.indent {
		if self.kind == List && !isItem(q.rest()) {
			break // a list may be level with the keys of the mapping that holds it
		}
		entry, ok := q.entry(self)
		if !ok {
			return nil
		}
		q.entries = append(q.entries, entry)
	}
	if q.indent > self.indent {
		return nil
	}

	node.Entries = slices.Clone(q.entries[first:])
	q.entries = q.entries[:first]
	return node
}

// entry reads a key or a dash with its value, and moves on to the next line with content.
func (q *quickReader) entry(in parent) (Entry, bool) {
	entry := Entry{Line: q.line}
	if in.kind == List {
		q.skipDash()
	} else {
		key, width, ok := simpleKey(q.rest())
		if !ok {
			return Entry{}, false
		}
		entry.Key = key
		q.skipPrefix(width)
	}

	if !q.findValue(in) {
		entry.Value = q.newNode(Null, entry.Line, "")
		return entry, true
	}
	if in.kind == List {
		entry.Line = q.line // an item is where its value is, which may be below the dash
	}
	entry.Value = q.value(in)
	q.skipComments()
	return entry, entry.Value != nil
}

// findValue moves down to the value if the current line has no more on it. It
// reports false for an empty value.
func (q *quickReader) findValue(in parent) bool {
	if !q.isBlank() {
		return true
	}
	q.skipComments()
	if q.indent == in.indent {
		return in.kind == Map && isItem(q.rest())
	}
	return q.indent > in.indent
}

// value reads the value at the cursor.
func (q *quickReader) value(in parent) *Node {
	switch q.rest()[0] {
	case '&':
		return q.anchored(in)
	case '*':
		return q.alias(in)
	}
	return q.content(in)
}

// content reads the collection or the scalar at the cursor.
func (q *quickReader) content(in parent) *Node {
	text := q.rest()
	if !q.afterPrefix && startsCollection(text) {
		return q.collection(in.depth + 1)
	}
	switch text[0] {
	case '|', '>':
		return q.blockScalar(in)
	case '"', '\'', '[', '{':
		return q.quotedOrFlow(in)
	}
	return q.plainScalar(in)
}

func isItem(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

func startsCollection(text string) bool {
	_, _, isKey := simpleKey(text)
	return isKey || isItem(text)
}

// simpleKey reads the key that a text starts with, if it is on one line and has
// no escapes. The width includes the quotes and the colon.
func simpleKey(text string) (key string, width int, ok bool) {
	if isQuote(text[0]) {
		key, _, _ = strings.Cut(text[1:], text[:1])
		width = len(key) + len(`"":`)
		ok = width <= len(text) && text[width-1] == ':' && !strings.ContainsAny(key, "\\\t")
	} else {
		key, ok = plainKey(text)
		width = len(key) + len(":")
	}
	if !ok || width >= maxQuickKeyWidth {
		return "", 0, false
	}
	return key, width, width == len(text) || text[width] == ' '
}

func plainKey(text string) (string, bool) {
	key, _, found := strings.Cut(text, ": ")
	if !found {
		key, found = strings.CutSuffix(text, ":")
	}
	if !found || key == "" {
		return "", false
	}
	mayBeDocumentMarker := strings.HasPrefix(key, "---") || strings.HasPrefix(key, "...")
	if mayBeDocumentMarker || strings.HasSuffix(key, " ") {
		return "", false
	}
	return key, startsPlain(key) && staysPlain(key)
}
