// Package syntax parses TypeScript and Python into a plain tree. It is the one
// place that uses tree-sitter, which needs cgo.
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
	Python     Language = "Python"
)

// Node is a node of tree-sitter's grammar, comments left out. Every method is safe on nil.
type Node struct {
	Kind     string // the grammar's name for it, or the text of a keyword or a sign
	Field    string // its role in its parent, if it has one
	Text     string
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

// Get is the first child with a role, or nil.
func (n *Node) Get(field string) *Node {
	return n.first(func(c *Node) bool { return c.Field == field })
}

// Find is the first child of a kind, or nil.
func (n *Node) Find(kind string) *Node {
	return n.first(func(c *Node) bool { return c.Kind == kind })
}

func (n *Node) first(test func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if test(c) {
			return c
		}
	}
	return nil
}

// Parts is the children that are not keywords or signs.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	var parts []*Node
	for _, c := range n.Children {
		if c.Named {
			parts = append(parts, c)
		}
	}
	return parts
}

// Str is the node's text, or "".
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}
