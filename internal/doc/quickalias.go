package doc

import (
	"regexp"
	"strings"
)

var simpleAnchorName = regexp.MustCompile(`^[\w-]+$`)

// anchored reads "&name" and the value after it, which may start on a later line.
// A name may be used again; an alias means the nearest anchor above it.
func (q *quickReader) anchored(in parent) *Node {
	line := q.line
	name, _, _ := strings.Cut(q.rest()[1:], " ")
	if !simpleAnchorName.MatchString(name) {
		return nil
	}
	q.anchors[name] = nil

	q.skipPrefix(len("&") + len(name))
	if !q.findValue(in) {
		return nil
	}
	node := q.content(in)
	if node == nil {
		return nil
	}

	node.Line = line // to the library, a value starts at its anchor
	isRedefinedInside := q.anchors[name] != nil
	if !isRedefinedInside {
		q.anchors[name] = node
	}
	return node
}

// alias reads "*name", and returns the very node of that anchor.
func (q *quickReader) alias(in parent) *Node {
	name := strings.TrimRight(q.rest()[1:], " ")
	node := q.anchors[name]
	if node == nil {
		return nil
	}
	if err := q.countAlias(measure(node), in.depth+1, q.line); err != nil {
		return nil
	}
	q.nextLine()
	return node
}

// measure walks a value, through its aliases too. The limit on growth bounds the
// work, since all that it walks was counted toward that limit.
func measure(n *Node) extent {
	whole := extent{size: 1}
	for _, entry := range n.Entries {
		part := measure(entry.Value)
		whole.size += part.size
		whole.height = max(whole.height, 1+part.height)
	}
	return whole
}
