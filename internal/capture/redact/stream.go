package redact

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// Stream cleans the lines or the messages of one body or connection, in order. It changes no
// byte but those of a credential, so it does not parse JSON. It only follows strings and brackets,
// which also works for a document that is spread over lines, or that is cut off.
type Stream struct {
	*Redactor

	key       string   // the key whose value comes next
	enclosing []string // that of each array or object around this place

	// pairName is the credential that {"name": …} has just named, whose value comes under "value".
	pairName string

	credentialKeys map[string]bool // a cache
}

const (
	maxDepth      = 500
	maxCachedKeys = 1000
	maxKeyLength  = 64
)

// NewStream starts a body or a connection.
func (r *Redactor) NewStream() *Stream {
	return &Stream{Redactor: r, credentialKeys: map[string]bool{}}
}

// Clean returns some whole lines with a mark for each credential. It does not change them in place.
func (s *Stream) Clean(data []byte) []byte {
	var secrets []span
	inText := func(start, end int) {
		for _, found := range s.findInText(data[start:end], "a body") {
			secrets = append(secrets, span{start: start + found.start, end: start + found.end})
		}
	}

	for at := 0; at < len(data); {
		open := indexFrom(data, at, '"')
		s.followBrackets(data[at:open])
		inText(at, open)
		if open == len(data) {
			break
		}

		start := open + 1
		end := stringEnd(data, start)
		at = min(end+1, len(data))
		if s.isSecret(data[start:end], data[at:]) || s.isAssigned(data[:open], data[start:end]) {
			secrets = append(secrets, span{start: start, end: end})
		} else {
			inText(start, end)
		}
	}
	return s.withoutKnown(replaced(data, secrets))
}

func indexFrom(data []byte, from int, c byte) int {
	if i := bytes.IndexByte(data[from:], c); i >= 0 {
		return from + i
	}
	return len(data)
}

// stringEnd finds the quote that ends a string, or else the end of its line.
func stringEnd(data []byte, from int) int {
	for i := from; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"', '\n':
			return i
		}
	}
	return len(data)
}

// followBrackets keeps track of whose value comes next. The elements of an array are its key's.
func (s *Stream) followBrackets(between []byte) {
	for _, c := range between {
		switch c {
		case '[', '{':
			if len(s.enclosing) < maxDepth {
				s.enclosing = append(s.enclosing, s.key)
			}
		case ']', '}':
			s.key = ""
			s.pairName = ""
			if last := len(s.enclosing) - 1; last >= 0 {
				s.key = s.enclosing[last]
				s.enclosing = s.enclosing[:last]
			}
		}
	}
}

// modelsToken is what follows a piece of a model's text, which has a credential's name.
var modelsToken = regexp.MustCompile(`^\s*,\s*"(logprob|bytes)"`)

// isSecret takes in one string, given what follows it. It reports whether that is a credential's value.
func (s *Stream) isSecret(text, after []byte) bool {
	if bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte(":")) {
		s.key = string(text[max(0, len(text)-maxKeyLength):])
		return false
	}

	key := s.key
	switch {
	case key == "name" || key == "key":
		s.pairName = ""
		if len(text) <= maxKeyLength && s.isCredentialKey(string(text)) {
			s.pairName = string(text)
		}
		return false
	case key == "value" && s.pairName != "":
		key = s.pairName
	case !s.isCredentialKey(key) || modelsToken.Match(after):
		return false
	}
	return s.meet(unquoted(text), "the key "+key)
}

// quotedAssignment is a name before a quoted value, outside JSON: TOKEN="…".
var quotedAssignment = regexp.MustCompile(`([\w-]+) ?[=:] ?$`)

// isAssigned reports whether a quoted text is a credential's value, by the bare name before it.
func (s *Stream) isAssigned(before, text []byte) bool {
	tail := bytes.TrimRight(before[max(0, len(before)-maxKeyLength):], " =:")
	if len(tail) == 0 || !isWordByte(tail[len(tail)-1]) {
		return false
	}
	name := quotedAssignment.FindSubmatch(before[max(0, len(before)-maxKeyLength):])
	return name != nil && IsCredential(string(name[1])) && s.meet(unquoted(text), "a body")
}

func (s *Stream) isCredentialKey(key string) bool {
	is, isCached := s.credentialKeys[key]
	if !isCached {
		is = IsCredential(key) && !s.harmless[key]
		if len(s.credentialKeys) < maxCachedKeys {
			s.credentialKeys[key] = is
		}
	}
	return is
}

// unquoted undoes the escapes of a JSON string's inside.
func unquoted(text []byte) string {
	var value string
	if json.Unmarshal([]byte(`"`+string(text)+`"`), &value) != nil {
		return string(text)
	}
	return value
}

// replaced returns data with a mark for each span. They are in order, and do not overlap.
func replaced(data []byte, secrets []span) []byte {
	if secrets == nil {
		return data
	}
	var clean []byte
	from := 0
	for _, secret := range secrets {
		clean = append(clean, data[from:secret.start]...)
		clean = append(clean, Mark...)
		from = secret.end
	}
	return append(clean, data[from:]...)
}
