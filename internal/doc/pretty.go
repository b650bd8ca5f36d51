package doc

import "strings"

// lineWidth is how long a value may be and still stay on one line.
const lineWidth = 120

// Pretty writes a value as indented JSON in which each small object or list
// takes one line, so that a diff shows one claim a line.
func Pretty(v any) []byte {
	w := jsonWalk{text: Compact(v), line: 1}
	root, err := w.value(-MaxDepth) // what we wrap around a user's value does not count against the limit
	if err != nil {
		return Indented(v)
	}
	var b strings.Builder
	root.render(&b, "", true)
	return []byte(b.String() + "\n")
}

func (n *Node) render(b *strings.Builder, indent string, wrap bool) {
	if n.Kind != List && n.Kind != Map {
		b.WriteString(Compact(n.Value()))
		return
	}
	wrap = wrap && n.width(lineWidth) > lineWidth
	opener, closer := "[", "]"
	if n.Kind == Map {
		opener, closer = "{", "}"
	}
	b.WriteString(opener)
	for i, e := range n.Entries {
		switch {
		case wrap && i > 0:
			b.WriteString(",\n  " + indent)
		case wrap:
			b.WriteString("\n  " + indent)
		case i > 0:
			b.WriteString(", ")
		}
		if n.Kind == Map {
			b.WriteString(Compact(e.Key) + ": ")
		}
		e.Value.render(b, indent+"  ", wrap)
	}
	if wrap {
		b.WriteString("\n" + indent)
	}
	b.WriteString(closer)
}

// width is about the length of the node on one line. It stops counting past the limit.
func (n *Node) width(limit int) int {
	width := len(n.Text)
	for _, e := range n.Entries {
		if width += len(e.Key) + 5; width > limit {
			break
		}
		width += e.Value.width(limit - width)
	}
	return width
}
