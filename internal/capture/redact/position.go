package redact

import (
	"bytes"
	"strings"
)

// position is a place in a JSON text, as far as its strings and brackets tell.
type position struct {
	key       string      // the key whose value comes next. The elements of an array are its key's.
	enclosing []container // the outermost first
	before    sibling
}

type container struct {
	key     string
	isArray bool
}

// sibling is what the current array or object has had so far.
type sibling struct {
	strings int    // how many values that are strings
	name    string // the credential that the last of them has named, if any
}

const maxDepth = 500

// startLine forgets any brackets that prose has left open, if a line starts a frame.
func (p *position) startLine(line []byte) {
	if bytes.HasPrefix(line, []byte("{")) || bytes.HasPrefix(line, []byte("data:")) {
		*p = position{enclosing: p.enclosing[:0]}
	}
}

// follow takes in what stands between two strings.
func (p *position) follow(between []byte) {
	for _, c := range between {
		switch c {
		case '[', '{':
			p.before = sibling{}
			if len(p.enclosing) < maxDepth {
				p.enclosing = append(p.enclosing, container{key: p.key, isArray: c == '['})
			}
		case ']', '}':
			p.before = sibling{}
			p.key = p.around(0).key
			p.enclosing = p.enclosing[:max(len(p.enclosing)-1, 0)]
		}
	}
}

// around is the container that is some levels out from the nearest. It is blank if there is none.
func (p *position) around(levels int) container {
	if i := len(p.enclosing) - 1 - levels; i >= 0 {
		return p.enclosing[i]
	}
	return container{}
}

// path joins the keys that lead here with dots. An array adds nothing to it.
func (p *position) path() string {
	var keys []string
	for i, c := range p.enclosing {
		if i > 0 && !p.enclosing[i-1].isArray {
			keys = append(keys, c.key)
		}
	}
	if !p.around(0).isArray {
		keys = append(keys, p.key)
	}
	return strings.Join(keys, ".")
}
