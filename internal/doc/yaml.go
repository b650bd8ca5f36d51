package doc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

func parseYAML(data []byte) (*Node, *Error) {
	dec := yaml.NewDecoder(bytes.NewReader(data))
	root := &Node{Line: 1}
	for {
		var document yaml.Node
		if err := dec.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, yamlError(err)
		}
		if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if root.Kind != Null {
			return nil, &Error{Line: document.Line, Message: "a second YAML document starts here; a file holds one"}
		}
		c := converter{anchors: map[*yaml.Node]anchored{}}
		var err *Error
		if root, err = c.convert(document.Content[0], 0); err != nil {
			return nil, err
		}
	}
}

func yamlError(err error) *Error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Line: 1, Message: "not valid YAML: " + err.Error()}
	}
	line := max(load.Mark.Line, 1)
	if strings.Contains(load.Message, "max depth") {
		return tooDeep(line)
	}
	message := "not valid YAML: " + load.Message
	if load.ContextMsg != "" && load.ContextMark.Line != line {
		message += fmt.Sprintf(" (%s from line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	return &Error{Line: line, Message: message}
}

// converter shares the node of an anchor among its aliases, and counts what
// the document would come to if they were written out.
type converter struct {
	anchors           map[*yaml.Node]anchored
	written, expanded int
	deepest           int
}

type anchored struct {
	node         *Node
	size, height int
}

func (c *converter) convert(y *yaml.Node, depth int) (*Node, *Error) {
	c.written++
	if y.Kind == yaml.AliasNode {
		return c.alias(y, depth)
	}
	sizeBefore, deepestBefore := c.expanded, c.deepest
	c.expanded++
	c.deepest = depth
	n := &Node{Line: y.Line}
	if y.Kind == yaml.ScalarNode {
		n.Kind, n.Text = scalar(y.ShortTag(), y.Value)
	} else if err := c.collection(n, y, depth); err != nil {
		return nil, err
	}
	if y.Anchor != "" {
		c.anchors[y] = anchored{n, c.expanded - sizeBefore, c.deepest - depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return n, nil
}

func (c *converter) alias(y *yaml.Node, depth int) (*Node, *Error) {
	a, ok := c.anchors[y.Alias]
	if !ok {
		return nil, &Error{Line: y.Line, Message: fmt.Sprintf("the alias *%s is inside its own anchor", y.Value)}
	}
	if c.expanded += a.size; c.expanded > MaxAliasGrowth*c.written {
		return nil, &Error{y.Line, fmt.Sprintf("YAML aliases grow the document past the limit of %d times its size", MaxAliasGrowth), true}
	}
	if c.deepest = max(c.deepest, depth+a.height); c.deepest > MaxDepth {
		return nil, tooDeep(y.Line)
	}
	return a.node, nil
}

func (c *converter) collection(n *Node, y *yaml.Node, depth int) *Error {
	if depth >= MaxDepth {
		return tooDeep(y.Line)
	}
	if y.Kind == yaml.SequenceNode {
		n.Kind, n.Entries = List, make([]Entry, len(y.Content))
		for i, item := range y.Content {
			value, err := c.convert(item, depth+1)
			if err != nil {
				return err
			}
			n.Entries[i] = Entry{Line: item.Line, Value: value}
		}
		return nil
	}
	n.Kind, n.Entries = Map, make([]Entry, 0, len(y.Content)/2)
	var merged []Entry
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		value, err := c.convert(y.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return &Error{Line: key.Line, Message: "a key must be text; put it in quotes"}
		case key.ShortTag() == "!!merge":
			merged = append(merged, value.Pairs()...)
			for _, item := range value.Items() {
				merged = append(merged, item.Value.Pairs()...)
			}
		default:
			n.Entries = append(n.Entries, Entry{key.Value, key.Line, value})
		}
	}
	n.merge(merged)
	return nil
}

// merge adds the entries of a << key that the mapping does not have itself.
func (n *Node) merge(entries []Entry) {
	if len(entries) == 0 {
		return
	}
	have := map[string]bool{}
	for _, e := range n.Entries {
		have[e.Key] = true
	}
	for _, e := range entries {
		if !have[e.Key] {
			have[e.Key] = true
			n.Entries = append(n.Entries, e)
		}
	}
}

// scalar keeps as text whatever JSON has no type for, such as a date.
func scalar(tag, text string) (Kind, string) {
	switch tag {
	case "!!null":
		return Null, ""
	case "!!bool":
		if lower := strings.ToLower(text); lower == "true" || lower == "false" {
			return Bool, lower
		}
	case "!!int", "!!float":
		if text != "" && strings.IndexByte("-0123456789", text[0]) >= 0 && json.Valid([]byte(text)) {
			return Number, text
		}
		if i, ok := new(big.Int).SetString(text, 0); ok {
			return Number, i.String()
		}
		if f, err := strconv.ParseFloat(text, 64); err == nil && f-f == 0 {
			return Number, strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	return String, text
}
