// Package doc reads YAML and JSON into one tree that remembers its lines, and
// writes values back as JSON.
//
// [Parse] is the way in, and node.go has the tree that it gives. It first makes
// the bytes UTF-8 (text.go), and then picks one of three readers:
//
//   - json.go reads JSON.
//   - quick.go, with the files named after it, reads the common part of YAML fast,
//     and gives up on the rest.
//   - yaml.go reads any YAML, with a library.
//
// limits.go bounds what they accept. [Form] checks a tree that a user wrote
// against what the tool expects. encode.go and pretty.go write values.
package doc

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// Error is a fault in a document's syntax.
type Error struct {
	Line    int
	Message string
	Limit   bool // the document is well formed, but past a limit
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads data as JSON or YAML. A name that ends in .json rules out YAML.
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
