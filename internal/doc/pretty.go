package doc

import "strings"

const (
	// lineWidth is how long a value may be and still stay on one line.
	lineWidth = 120

	// punctuationWidth is about what an entry's quotes, colon and comma take.
	punctuationWidth = 5
)

// Pretty writes a value as indented JSON in which each small object or list
// takes one line, so that a diff shows one claim a line:
//
//	{
//	  "text": {"wire": "delta", "line": 12},
//	  "index": {"wire": "output_index", "line": 19},
//	  …
//	}
func Pretty(v any) []byte {
	// Reading the JSON back gives a tree with the keys in encoding/json's order.
	reader := jsonReader{text: Compact(v), line: 1}
	root, err := reader.value(-MaxDepth) // what we wrap around a user's value does not count against the limit
	if err != nil {
		return Indented(v)
	}

	var out strings.Builder
	writeWrapped(&out, root, "")
	return []byte(out.String() + "\n")
}

// writeWrapped writes a node on one line if it fits, and otherwise one entry a line.
func writeWrapped(out *strings.Builder, n *Node, indent string) {
	if len(n.Entries) == 0 || width(n, lineWidth) <= lineWidth {
		writeInline(out, n)
		return
	}

	opener, closer := brackets(n.Kind)
	inner := indent + indentStep
	out.WriteString(opener)
	for i, entry := range n.Entries {
		if i > 0 {
			out.WriteString(",")
		}
		out.WriteString("\n" + inner + label(n.Kind, entry))
		writeWrapped(out, entry.Value, inner)
	}
	out.WriteString("\n" + indent + closer)
}

func writeInline(out *strings.Builder, n *Node) {
	if n.Kind != List && n.Kind != Map {
		out.WriteString(Compact(n.Value()))
		return
	}

	opener, closer := brackets(n.Kind)
	out.WriteString(opener)
	for i, entry := range n.Entries {
		if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(label(n.Kind, entry))
		writeInline(out, entry.Value)
	}
	out.WriteString(closer)
}

func brackets(collection Kind) (opener, closer string) {
	if collection == Map {
		return "{", "}"
	}
	return "[", "]"
}

// label is what comes before an entry's value: its key in a mapping, and nothing in a list.
func label(collection Kind, entry Entry) string {
	if collection == Map {
		return Compact(entry.Key) + ": "
	}
	return ""
}

// width is about the length of a node on one line. It stops counting past the limit.
// It decides the layout of committed maps, so a better estimate would make them drift.
func width(n *Node, limit int) int {
	total := len(n.Text)
	for _, entry := range n.Entries {
		total += len(entry.Key) + punctuationWidth
		if total > limit {
			break
		}
		total += width(entry.Value, limit-total)
	}
	return total
}
