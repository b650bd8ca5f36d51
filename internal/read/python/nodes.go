package python

import (
	"maps"
	"slices"
	"unicode/utf8"

	"evidence/internal/finding/phrase"
	"evidence/internal/read/syntax"
)

// node is a node of tree-sitter's Python grammar, which is where kinds such as
// "class_definition" and fields such as "left" come from. Its methods are safe
// on nil, so a chain such as n.Get("left").Is("identifier") needs no checks.
type node = syntax.Node

// nodeSet holds the nodes that a search has met, so that it ends on code that refers to itself.
type nodeSet map[*node]bool

// kindOf returns a node's kind, or "" for nil.
func kindOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.Kind
}

// isOneOf reports whether a node is there and of one of the kinds.
func isOneOf(n *node, kinds ...string) bool {
	return slices.Contains(kinds, kindOf(n))
}

// nth returns an element, or nil if there is none at that index.
func nth(nodes []*node, i int) *node {
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}

// walk visits n and what it holds, in source order. It goes below a node only if visit returns true.
func walk(n *node, visit func(*node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children {
		walk(child, visit)
	}
}

// excerptLength is how many characters of an expression a message quotes.
const excerptLength = 40

// excerpt returns the start of an expression, for a message.
func excerpt(n *node) string {
	text := n.Str()
	enough := (excerptLength + 1) * utf8.UTFMax
	return phrase.Shorten(text[:min(len(text), enough)], excerptLength)
}

// unwrap strips an expression of its parentheses, and of the "type" node in
// which the grammar wraps an annotation.
func unwrap(n *node) *node {
	for isOneOf(n, "type", "parenthesized_expression") && len(n.Parts()) == 1 {
		n = n.Parts()[0]
	}
	return n
}

// firstIdentifier returns the name with which a node begins: x for the
// parameter "*x: int", and a for the module "a.b.c".
func firstIdentifier(n *node) string {
	for n != nil && !n.Is("identifier") {
		n = nth(n.Parts(), 0)
	}
	return n.Str()
}

// splitSubscript splits Head[A, B], which the grammar spells one way in an
// annotation and another way elsewhere. Any other expression is its own head.
func splitSubscript(n *node) (head *node, args []*node) {
	n = unwrap(n)
	switch kindOf(n) {
	case "generic_type":
		return nth(n.Parts(), 0), n.Find("type_parameter").Parts()
	case "subscript":
		return n.Get("value"), n.Parts()[1:]
	}
	return n, nil
}

// splitMethodCall splits the call receiver.method(…). For any other node it returns nil and "".
func splitMethodCall(call *node) (receiver *node, method string) {
	function := call.Get("function")
	if !call.Is("call") || !function.Is("attribute") {
		return nil, ""
	}
	return function.Get("object"), function.Get("attribute").Str()
}

// isPipe reports whether n is "a | b", which joins types as well as dicts.
func isPipe(n *node) bool {
	return n.Is("binary_operator") && n.Get("operator").Str() == "|"
}

// isForLoop reports whether n is a for statement, or the for clause of a comprehension.
func isForLoop(n *node) bool {
	return isOneOf(n, "for_statement", "for_in_clause")
}

// arguments is the argument list of a call, or of a class statement.
type arguments struct {
	positional []*node
	named      map[string]*node
	hasSplat   bool // it has *more or **more, so there may be arguments that cannot be seen
}

// argumentsOf returns the arguments of a call or a class. Any other node has none.
func argumentsOf(call *node) arguments {
	args := arguments{named: map[string]*node{}}
	for _, arg := range call.Find("argument_list").Parts() {
		switch arg.Kind {
		case "keyword_argument":
			args.named[arg.Get("name").Str()] = arg.Get("value")
		case "list_splat", "dictionary_splat":
			args.hasSplat = true
		default:
			args.positional = append(args.positional, arg)
		}
	}
	return args
}

// get returns an argument that may be given by position or by name, or nil.
func (a arguments) get(position int, name string) *node {
	if arg := nth(a.positional, position); arg != nil {
		return arg
	}
	return a.named[name]
}

// byKeyword returns the arguments with the positional ones named, given the names of the parameters.
func (a arguments) byKeyword(keywords []string) arguments {
	named := arguments{named: maps.Clone(a.named), hasSplat: a.hasSplat}
	for i, keyword := range keywords {
		named.named[keyword] = a.get(i, keyword)
	}
	return named
}

// setOf makes a set of names.
func setOf(names ...string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
