package doc

import "encoding/json"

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

var kindNames = [...]string{
	Null:   "nothing",
	Bool:   "true or false",
	Number: "a number",
	String: "text",
	List:   "a list",
	Map:    "a mapping",
}

// String names the kind as messages do.
func (k Kind) String() string { return kindNames[k] }

// Node is a value. Every method is safe on nil, which stands for an absent one.
// A YAML alias is the very node of its anchor, so a node may have several parents.
type Node struct {
	Kind    Kind
	Binary  bool // YAML's tag says that the text is base64
	Line    int
	Text    string  // a scalar, with a number in JSON's syntax
	Entries []Entry // a mapping's entries, or a list's with no keys

	index map[string]int // a large mapping's positions by key, made at the first look-up
}

// Entry is a member of a mapping or a list.
type Entry struct {
	Key   string
	Line  int // the line of the key, or of a list's item
	Value *Node
}

// maxUnindexed is the size up to which searching a mapping is cheaper than indexing it.
const maxUnindexed = 16

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// isSet reports whether the node is there and is not null.
func (n *Node) isSet() bool { return n != nil && n.Kind != Null }

// Entry finds a key of a mapping. If the key is given twice, the later one
// counts. If it is not there, the entry's Value is nil.
func (n *Node) Entry(key string) Entry {
	if !n.Is(Map) {
		return Entry{}
	}
	if len(n.Entries) > maxUnindexed {
		return n.indexedEntry(key)
	}
	for i := len(n.Entries) - 1; i >= 0; i-- {
		if n.Entries[i].Key == key {
			return n.Entries[i]
		}
	}
	return Entry{}
}

func (n *Node) indexedEntry(key string) Entry {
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
		object := make(map[string]any, len(n.Entries))
		for _, e := range n.Entries {
			object[e.Key] = e.Value.Value()
		}
		return object
	}
	return nil
}
