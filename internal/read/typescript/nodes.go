package typescript

import (
	"strings"

	"evidence/internal/finding/phrase"
	"evidence/internal/read/syntax"
)

const (
	// excerptLength is how much of a node's text a message shows.
	excerptLength = 40

	// excerptSourceLength is how much text is looked at to fill an excerpt. It
	// is far more, because respelled imports shrink when they are restored.
	excerptSourceLength = 400
)

// excerpt returns the start of a node's text, for a message.
func excerpt(n *syntax.Node) string {
	text := n.Str()
	start := text[:min(len(text), excerptSourceLength)]
	return strings.TrimSpace(phrase.Shorten(restoreImports(start), excerptLength))
}

// part returns a node's i-th child, not counting keywords and signs, or nil if there are too few.
func part(n *syntax.Node, i int) *syntax.Node {
	parts := n.Parts()
	if i >= len(parts) {
		return nil
	}
	return parts[i]
}

// dottedName splits a name such as A.B.C into its steps. It returns nil for any other node.
func dottedName(n *syntax.Node) []string {
	if n == nil {
		return nil
	}

	switch n.Kind {
	case "identifier", "type_identifier", "property_identifier":
		return []string{n.Text}
	case "nested_identifier", "nested_type_identifier", "member_expression":
		if left := dottedName(part(n, 0)); left != nil {
			return append(left, part(n, 1).Str())
		}
	}
	return nil
}

// unquoted returns the content of a string literal, and the text of any other
// node. The language allows a string in many places where it allows a name.
func unquoted(n *syntax.Node) string {
	if n.Is("string") && len(n.Text) >= len(`""`) {
		return unescape(n.Text[1 : len(n.Text)-1])
	}
	return n.Str()
}

func isClass(n *syntax.Node) bool {
	return n.Is("class_declaration") || n.Is("abstract_class_declaration")
}

// hasToken reports whether a keyword or a sign, such as "async" or "?", is among a node's own children.
func hasToken(n *syntax.Node, token string) bool {
	return n.Find(token) != nil
}
