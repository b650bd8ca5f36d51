// Package doc reads YAML and JSON into one tree that remembers its lines.
package doc

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// Limits on any document.
const (
	MaxDepth       = 500
	MaxAliasGrowth = 100
)

// Kind is a node's JSON type.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "true or false", "a number", "text", "a list", "a mapping"}[k]
}

// Node is a value. Every method is safe on nil, which stands for an absent one.
type Node struct {
	Kind    Kind
	Line    int
	Text    string  // a scalar, with a number in JSON's syntax
	Entries []Entry // a mapping's entries, or a list's with no keys
	index   map[string]int
}

// Entry is a member of a mapping or a list.
type Entry struct {
	Key   string
	Line  int
	Value *Node
}

// Error is a fault in a document's syntax.
type Error struct {
	Line    int
	Message string
	Limit   bool // the document is well formed, but past a limit
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func tooDeep(line int) *Error {
	return &Error{line, fmt.Sprintf("nesting is past the limit of %d levels", MaxDepth), true}
}

// Parse reads data as JSON or YAML.
func Parse(name string, data []byte) (*Node, *Error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	// YAML parsers refuse some JSON, such as \/, so what is JSON is read as JSON whatever its name.
	if strings.EqualFold(path.Ext(name), ".json") || json.Valid(text) {
		return parseJSON(text)
	}
	if root, ok := parseQuickly(text); ok {
		return root, nil
	}
	return parseYAML(text)
}

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Entry finds a key of a mapping. Of two alike, the later counts.
func (n *Node) Entry(key string) Entry {
	if !n.Is(Map) {
		return Entry{}
	}
	if len(n.Entries) <= 16 {
		for i := len(n.Entries) - 1; i >= 0; i-- {
			if n.Entries[i].Key == key {
				return n.Entries[i]
			}
		}
		return Entry{}
	}
	if n.index == nil {
		n.index = make(map[string]int, len(n.Entries))
		for i, e := range n.Entries {
			n.index[e.Key] = i
		}
	}
	if i, ok := n.index[key]; ok {
		return n.Entries[i]
	}
	return Entry{}
}

// Get is the value under a key, or nil.
func (n *Node) Get(key string) *Node { return n.Entry(key).Value }

// Pairs is a mapping's entries, and nothing for any other node.
func (n *Node) Pairs() []Entry {
	if !n.Is(Map) {
		return nil
	}
	return n.Entries
}

// Items is a list's entries, and nothing for any other node.
func (n *Node) Items() []Entry {
	if !n.Is(List) {
		return nil
	}
	return n.Entries
}

// Str is a scalar's text, and "" for any other node.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// True reports whether the node is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Value is the node as encoding/json would give it with UseNumber.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case List:
		list := make([]any, len(n.Entries))
		for i, e := range n.Entries {
			list[i] = e.Value.Value()
		}
		return list
	case Map:
		m := make(map[string]any, len(n.Entries))
		for _, e := range n.Entries {
			m[e.Key] = e.Value.Value()
		}
		return m
	}
	return nil
}
