package doc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parseYAML reads a file with the YAML library.
func parseYAML(data []byte) (*Node, *Error) { return newConverter().parse(data) }

// converter turns the library's nodes into ours. An anchor's node is shared
// among its aliases, so the tree stays as small as the file. Whoever walks the
// tree meets every copy, though, so the limits apply to the document as it would
// be with its aliases written out. In
//
//	a: &pair [x, y]
//	b: [*pair, *pair]
//
// seven values are written (keys do not count), and they expand to eleven.
type converter struct {
	growth
	anchors map[*yaml.Node]anchor
	deepest int  // the greatest depth so far, within the value being converted
	merged  bool // a merge key was met
}

// anchor is a converted value that aliases may refer to.
type anchor struct {
	node *Node
	extent
}

func newConverter() *converter { return &converter{anchors: map[*yaml.Node]anchor{}} }

// parse converts a file's one document. Empty documents around it are ignored.
func (c *converter) parse(data []byte) (*Node, *Error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	root := &Node{Kind: Null, Line: 1}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if err != nil {
			return nil, yamlError(err)
		}

		if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if root.Kind != Null {
			return nil, &Error{Line: document.Line, Message: "a second YAML document starts here; a file holds one"}
		}

		var fault *Error
		root, fault = c.convert(document.Content[0], 0)
		if fault != nil {
			return nil, fault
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

func (c *converter) convert(source *yaml.Node, depth int) (*Node, *Error) {
	if source.Kind == yaml.AliasNode {
		return c.alias(source, depth)
	}

	expandedBefore := c.expanded
	deepestBefore := c.deepest
	c.countValue()
	c.deepest = depth

	node, err := c.content(source, depth)
	if err != nil {
		return nil, err
	}

	if source.Anchor != "" {
		measured := extent{size: c.expanded - expandedBefore, height: c.deepest - depth}
		c.anchors[source] = anchor{node: node, extent: measured}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return node, nil
}

func (c *converter) alias(source *yaml.Node, depth int) (*Node, *Error) {
	target, isFinished := c.anchors[source.Alias]
	if !isFinished {
		message := fmt.Sprintf("the alias *%s is inside its own anchor", source.Value)
		return nil, &Error{Line: source.Line, Message: message}
	}
	if err := c.countAlias(target.extent, depth, source.Line); err != nil {
		return nil, err
	}
	c.deepest = max(c.deepest, depth+target.height)
	return target.node, nil
}

func (c *converter) content(source *yaml.Node, depth int) (*Node, *Error) {
	switch {
	case source.Kind == yaml.ScalarNode:
		kind, text := scalar(source.ShortTag(), source.Value)
		isBinary := source.Tag == "!!binary" || source.Tag == "!binary" // Ruby writes the second
		return &Node{Kind: kind, Binary: isBinary, Line: source.Line, Text: text}, nil
	case depth >= MaxDepth:
		return nil, tooDeep(source.Line)
	case source.Kind == yaml.SequenceNode:
		return c.list(source, depth)
	}
	return c.mapping(source, depth)
}

func (c *converter) list(source *yaml.Node, depth int) (*Node, *Error) {
	items := make([]Entry, len(source.Content))
	for i, item := range source.Content {
		value, err := c.convert(item, depth+1)
		if err != nil {
			return nil, err
		}
		items[i] = Entry{Line: item.Line, Value: value}
	}
	return &Node{Kind: List, Line: source.Line, Entries: items}, nil
}

func (c *converter) mapping(source *yaml.Node, depth int) (*Node, *Error) {
	pairs := make([]Entry, 0, len(source.Content)/2)
	var inherited []Entry

	// The library lists keys and values in turn.
	for i := 0; i+1 < len(source.Content); i += 2 {
		value, err := c.convert(source.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}

		key := source.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, &Error{Line: key.Line, Message: "a key must be text; put it in quotes"}
		case key.ShortTag() == "!!merge":
			c.merged = true
			inherited = append(inherited, value.Pairs()...)
			for _, item := range value.Items() {
				inherited = append(inherited, item.Value.Pairs()...)
			}
		default:
			pairs = append(pairs, Entry{Key: key.Value, Line: key.Line, Value: value})
		}
	}
	return &Node{Kind: Map, Line: source.Line, Entries: merge(pairs, inherited)}, nil
}

// merge adds what a mapping inherits through a << key. Its own keys win, and
// then the first mapping that gives a key.
func merge(pairs, inherited []Entry) []Entry {
	if len(inherited) == 0 {
		return pairs
	}

	taken := map[string]bool{}
	for _, pair := range pairs {
		taken[pair.Key] = true
	}
	for _, pair := range inherited {
		if !taken[pair.Key] {
			taken[pair.Key] = true
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// scalar gives the kind and the text of a scalar with a YAML tag. Whatever JSON
// has no type for, such as a date or infinity, stays text.
func scalar(tag, text string) (Kind, string) {
	switch tag {
	case "!!null":
		return Null, ""
	case "!!bool":
		lower := strings.ToLower(text)
		if lower == "true" || lower == "false" {
			return Bool, lower
		}
	case "!!int", "!!float":
		if number, ok := jsonNumber(text); ok {
			return Number, number
		}
	}
	return String, text
}

// jsonNumber spells a YAML number as JSON does: 0x1F becomes 31, and .5 becomes
// 0.5. One that is JSON already keeps its spelling, and so all its digits.
func jsonNumber(text string) (string, bool) {
	text = strings.TrimRight(text, " \t\r\n") // json.Valid would take these, and a json.Number cannot have them
	startsAsNumber := text != "" && strings.IndexByte("-0123456789", text[0]) >= 0
	if startsAsNumber && json.Valid([]byte(text)) {
		return text, true
	}
	if integer, ok := new(big.Int).SetString(text, 0); ok {
		return integer.String(), true
	}

	float, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(float, 0) || math.IsNaN(float) {
		return "", false
	}
	return strconv.FormatFloat(float, 'g', -1, 64), true
}
