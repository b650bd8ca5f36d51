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
		err := json.Unmarshal(data, new(json.RawMessage))
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = LineAt(data, max(int(syntax.Offset)-1, 0))
		}
		if strings.Contains(err.Error(), "exceeded max depth") {
			return nil, tooDeep(line)
		}
		return nil, &Error{Line: line, Message: "not valid JSON: " + err.Error()}
	}
	w := jsonWalk{text: string(data), line: 1}
	return w.value(0)
}

type jsonWalk struct {
	text     string
	at, line int
}

// next skips space and separators, and returns the byte that follows.
func (w *jsonWalk) next() byte {
	for ; ; w.at++ {
		switch c := w.text[w.at]; c {
		case '\n':
			w.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (w *jsonWalk) value(depth int) (*Node, *Error) {
	c := w.next()
	n := &Node{Line: w.line}
	switch c {
	case '"':
		n.Kind, n.Text = String, w.quoted()
	case '{', '[':
		if depth >= MaxDepth {
			return nil, tooDeep(w.line)
		}
		n.Kind = List
		if c == '{' {
			n.Kind = Map
		}
		w.at++
		for c = w.next(); c != '}' && c != ']'; c = w.next() {
			e := Entry{Line: w.line}
			if n.Kind == Map {
				e.Key = w.quoted()
			}
			var err *Error
			if e.Value, err = w.value(depth + 1); err != nil {
				return nil, err
			}
			n.Entries = append(n.Entries, e)
		}
		w.at++
	default:
		start := w.at
		for w.at < len(w.text) && strings.IndexByte(",]} \t\r\n", w.text[w.at]) < 0 {
			w.at++
		}
		switch c {
		case 'n':
		case 't', 'f':
			n.Kind, n.Text = Bool, w.text[start:w.at]
		default:
			n.Kind, n.Text = Number, w.text[start:w.at]
		}
	}
	return n, nil
}

func (w *jsonWalk) quoted() string {
	start, escaped := w.at, false
	for w.at++; w.text[w.at] != '"'; w.at++ {
		if w.text[w.at] == '\\' {
			escaped = true
			w.at++
		}
	}
	w.at++
	s := w.text[start+1 : w.at-1]
	if escaped {
		_ = json.Unmarshal([]byte(w.text[start:w.at]), &s) // json.Valid has passed it
	}
	return s
}
