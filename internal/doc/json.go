package doc

import (
	"encoding/json"
	"errors"
	"strings"
)

// parseJSON lets encoding/json judge the syntax, then walks the valid text to
// keep the lines, which that package does not give.
func parseJSON(data []byte) (*Node, *Error) {
	if !json.Valid(data) {
		return nil, jsonError(data)
	}
	reader := jsonReader{text: string(data), line: 1}
	return reader.value(0)
}

// jsonError says what is wrong with data that is not valid JSON.
func jsonError(data []byte) *Error {
	err := json.Unmarshal(data, new(json.RawMessage))
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		lastByteRead := max(int(syntax.Offset)-1, 0)
		line = LineAt(data, lastByteRead)
	}

	if strings.Contains(err.Error(), "exceeded max depth") {
		return tooDeep(line)
	}
	return &Error{Line: line, Message: "not valid JSON: " + err.Error()}
}

// jsonReader builds the tree of a text that is known to be valid JSON. So it
// checks nothing but depth, and can treat commas and colons as white space.
type jsonReader struct {
	text   string
	offset int
	line   int
}

// peek skips white space and separators, and returns the byte that follows.
func (r *jsonReader) peek() byte {
	for ; ; r.offset++ {
		switch c := r.text[r.offset]; c {
		case '\n':
			r.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (r *jsonReader) value(depth int) (*Node, *Error) {
	switch r.peek() {
	case '{':
		return r.collection(Map, '}', depth)
	case '[':
		return r.collection(List, ']', depth)
	case '"':
		return r.scalar(String, r.quoted()), nil
	case 't', 'f':
		return r.scalar(Bool, r.word()), nil
	case 'n':
		r.offset += len("null")
		return r.scalar(Null, ""), nil
	}
	return r.scalar(Number, r.word()), nil
}

func (r *jsonReader) scalar(kind Kind, text string) *Node {
	return &Node{Kind: kind, Line: r.line, Text: text}
}

func (r *jsonReader) collection(kind Kind, closer byte, depth int) (*Node, *Error) {
	if depth >= MaxDepth {
		return nil, tooDeep(r.line)
	}
	node := &Node{Kind: kind, Line: r.line}

	r.offset++ // the opening bracket
	for r.peek() != closer {
		entry := Entry{Line: r.line}
		if kind == Map {
			entry.Key = r.quoted()
		}
		value, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		entry.Value = value
		node.Entries = append(node.Entries, entry)
	}
	r.offset++ // the closing one
	return node, nil
}

// word reads a number, true or false.
func (r *jsonReader) word() string {
	const delimiters = ",]} \t\r\n"
	start := r.offset
	for r.offset < len(r.text) && strings.IndexByte(delimiters, r.text[r.offset]) < 0 {
		r.offset++
	}
	return r.text[start:r.offset]
}

// quoted reads a string, and returns what it stands for.
func (r *jsonReader) quoted() string {
	hasEscapes := false
	closingQuote := r.offset + 1
	for r.text[closingQuote] != '"' {
		if r.text[closingQuote] == '\\' {
			hasEscapes = true
			closingQuote++
		}
		closingQuote++
	}
	literal := r.text[r.offset : closingQuote+1]
	r.offset += len(literal)

	if !hasEscapes {
		return literal[1 : len(literal)-1]
	}
	var unescaped string
	_ = json.Unmarshal([]byte(literal), &unescaped) // json.Valid has passed it
	return unescaped
}
