// Package syntax parses TypeScript and Python into a plain tree. It is the one
// place that uses tree-sitter, which needs cgo.
//
// syntax.go has the tree. treesitter.go builds it, and comments.go prepares
// Python for that. nocgo.go takes their place in a build without cgo.
package syntax

import (
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// Language is a grammar, by the name that messages use.
type Language string

// The languages.
const (
	TypeScript Language = "TypeScript"
	TSX        Language = "JavaScript or TSX"
	Python     Language = "Python"
)

// Node is a node of a syntax tree, with comments left out. Its kinds and fields
// are those of tree-sitter's grammar. The Python x = 1 is:
//
//	Kind "assignment"
//	    Kind "identifier", Field "left", Text "x"
//	    Kind "=", which is not Named
//	    Kind "integer", Field "right", Text "1"
//
// Every method is safe on nil, so a chain such as n.Get("left").Str() needs no
// checks on the way.
type Node struct {
	Kind     string // the grammar's name for it, or the text of a keyword or a sign
	Field    string // its role in its parent, if it has one
	Text     string
	Doc      string // the /** … */ comment before it; of the nodes that start there, the outermost has it
	Line     int
	Named    bool // it is not a keyword or a sign
	Broken   bool // it is a syntax error, or holds one
	Children []*Node
}

// Parse gives a file's tree, and parses it once. A syntax error is marked in
// the tree, and is not an error here.
func Parse(f *source.File, language Language) (*Node, error) {
	return source.Parsed(f, func(f *source.File) (*Node, error) {
		text, fault := doc.Text(f.Data)
		if fault != nil {
			return nil, finding.New(finding.SourceUnreadable, "%s, %v", f.Path, fault).From(f.At(fault.Line))
		}
		return parse(f, text, language)
	})
}

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

// Get returns the first child whose Field is the given one, or nil.
func (n *Node) Get(field string) *Node {
	return n.firstChild(func(child *Node) bool { return child.Field == field })
}

// Find returns the first child of a kind, or nil.
func (n *Node) Find(kind string) *Node {
	return n.firstChild(func(child *Node) bool { return child.Kind == kind })
}

func (n *Node) firstChild(matches func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if matches(child) {
			return child
		}
	}
	return nil
}

// Parts returns the children that are not keywords or signs.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	var parts []*Node
	for _, child := range n.Children {
		if child.Named {
			parts = append(parts, child)
		}
	}
	return parts
}

// Str returns the node's text, or "" for a nil node.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}
