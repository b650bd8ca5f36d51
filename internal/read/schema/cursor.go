package schema

import (
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// cursor points at a node of a file. A node does not know its ancestors, so the
// cursor carries down what they mean for it.
//
// Its Value is nil where there is no such node. Moving on from there is safe.
type cursor struct {
	file *source.File
	doc.Entry

	// resource is what "#" means here: the nearest schema with an $id, or else
	// the document. The name is the one that JSON Schema uses.
	resource *doc.Node
	// recursiveAnchor is what a $recursiveRef means here: the nearest schema
	// with a $recursiveAnchor, or else the document.
	recursiveAnchor *doc.Node

	dialect dialect
	scope   *scope
}

// open returns a cursor at the top of a file.
func open(f *source.File) (cursor, error) {
	return openFrom(cursor{dialect: dialect{draft: anyDraft}}, f)
}

// openFrom returns a cursor at the top of a file that a schema refers to.
func openFrom(referrer cursor, f *source.File) (cursor, error) {
	root, err := Parsed(f)
	if err != nil {
		return cursor{}, err
	}
	top := cursor{file: f, resource: root, recursiveAnchor: root, dialect: documentDialect(root, referrer.dialect)}
	return top.jumpTo(root), nil
}

// Parsed is a file of JSON or YAML as a tree. The error is a finding.
func Parsed(f *source.File) (*doc.Node, error) { return source.Parsed(f, parse) }

func parse(f *source.File) (*doc.Node, error) {
	root, err := doc.Parse(f.Path, f.Data)
	if err == nil {
		return root, nil
	}

	fault := source.Unreadable(f.At(err.Line), err.Message)
	if err.Limit {
		return nil, finding.New(finding.LimitExceeded, "%s", fault.Message).From(fault.Upstream).Fix("%s", fault.Hint)
	}
	return nil, *fault
}

func (c cursor) at() shape.Place {
	return c.file.At(c.Line)
}

// enter returns a cursor at an entry that lies inside the cursor's node.
func (c cursor) enter(entry doc.Entry) cursor {
	c.Entry = entry
	if len(entry.Value.Pairs()) == 0 {
		return c
	}
	c.dialect = c.dialect.named(entry.Value.Get("$schema"))
	if id := c.id(); id != "" && !strings.HasPrefix(id, "#") {
		c.resource = entry.Value
	}
	if entry.Value.Get("$recursiveAnchor").True() {
		c.recursiveAnchor = entry.Value
	}
	return c
}

// get returns a cursor at the value under a key.
func (c cursor) get(key string) cursor {
	return c.enter(c.Value.Entry(key))
}

// jumpTo returns a cursor at a node of the same file whose key is not known.
func (c cursor) jumpTo(node *doc.Node) cursor {
	return c.enter(doc.Entry{Line: node.Line, Value: node})
}

// A JSON pointer is a list of tokens with a slash before each. Inside a token,
// a slash is written ~1 and a tilde ~0.
var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// descend follows a JSON pointer such as /$defs/Pet/oneOf/0, and reports whether
// it leads to a node.
func (c cursor) descend(pointer string) (cursor, bool) {
	tokens := strings.Split(pointer, "/")[1:]
	for _, token := range tokens {
		c = c.enter(entryAt(c.Value, token))
		if c.Value == nil {
			return c, false
		}
	}
	return c, true
}

// entryAt finds what one token of a pointer names: an item of a list, or a key
// of a mapping.
func entryAt(node *doc.Node, token string) doc.Entry {
	items := node.Items()
	if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(items) {
		return items[i]
	}
	return node.Entry(tokenUnescaper.Replace(token))
}
