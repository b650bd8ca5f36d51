package redact

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// Stream cleans the lines or the messages of one body or connection, in order. It changes no
// byte but those of a credential, so it does not parse JSON. It only follows strings and brackets,
// which also works for a document that is spread over lines, or that is cut off.
type Stream struct {
	*Redactor
	position

	isOfFrames bool // so a path that a binding reads holds no credential
	inKeyBlock bool // the lines of a private key are passing

	secrets []span // in the current data
	prose   []span // of the current data: all but its keys, and what JSON has outside strings

	credentialKeys map[string]bool // a cache
}

const (
	maxCachedKeys = 1000
	maxKeyLength  = 64
)

// NewStream starts a body, or one direction of a connection.
func (r *Redactor) NewStream() *Stream {
	return &Stream{Redactor: r, credentialKeys: map[string]bool{}}
}

// NewFrameStream is NewStream for what the surface's bindings read.
func (r *Redactor) NewFrameStream() *Stream {
	s := r.NewStream()
	s.isOfFrames = true
	return s
}

// Clean returns some whole lines with a mark for each credential. It does not change them in place.
func (s *Stream) Clean(data []byte) []byte {
	s.Search(data)
	return replaced(data, append(s.secrets, s.known.findIn(data, s.prose)...))
}

// Search takes note of the credentials in some whole lines.
func (s *Stream) Search(data []byte) {
	s.secrets = nil
	s.prose = s.prose[:0]
	if s.followKeyBlock(data) {
		return
	}

	s.startLine(data)
	for at := 0; at < len(data); {
		open := indexFrom(data, at, '"')
		s.takeBetween(data, span{start: at, end: open})
		if open == len(data) {
			break
		}
		end := stringEnd(data, open+1)
		s.takeString(data, span{start: open + 1, end: end})
		at = end + 1
	}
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

var keyBlockLine = regexp.MustCompile(`^\s*(?:data: )?([A-Za-z0-9+/=]*|(?:Proc-Type|DEK-Info): .*|-----END .*)\s*$`)

// followKeyBlock reports whether a line is a further one of a private key.
func (s *Stream) followKeyBlock(line []byte) bool {
	if s.inKeyBlock {
		part, isPart := lastGroup(keyBlockLine, line, 0)
		s.inKeyBlock = isPart && !bytes.Contains(line, []byte("-----END "))
		if part.end > part.start {
			s.secrets = []span{part}
		}
		return isPart
	}
	opens := bytes.HasSuffix(bytes.TrimSpace(line), []byte("PRIVATE KEY-----"))
	s.inKeyBlock = opens && !bytes.Contains(line, []byte("-----END "))
	return false
}

var numberValue = regexp.MustCompile(`^\s*:\s*(\d+)\s*(?:[,}]|$)`)

// takeBetween takes in what stands between two strings.
func (s *Stream) takeBetween(data []byte, between span) {
	if s.isCredentialKey(s.key) {
		digits, isNumber := lastGroup(numberValue, data[:between.end], between.start)
		if isNumber && s.meetShort(string(data[digits.start:digits.end]), s.key, "the key "+s.key) {
			digits.isNumber = true
			s.secrets = append(s.secrets, digits)
		}
	}

	wasOutside := len(s.enclosing) == 0
	s.follow(data[between.start:between.end])
	s.searchText(data, between)
	if wasOutside || bytes.ContainsFunc(data[between.start:between.end], isForeignToJSON) {
		s.prose = append(s.prose, between)
	}
}

func isForeignToJSON(c rune) bool {
	return !strings.ContainsRune(" \t\r\n{}[]:,.+-0123456789Etruefalsn", c)
}

// takeString takes in the inside of a string.
func (s *Stream) takeString(data []byte, inside span) {
	text := data[inside.start:inside.end]
	after := data[min(inside.end+1, len(data)):]
	if bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte(":")) {
		s.key = string(text[max(0, len(text)-maxKeyLength):])
		s.searchText(data, inside)
		return
	}

	name := s.credentialNamed(after)
	s.rememberName(text)
	isSecret := name != "" && s.meet(unquoted(text), "the key "+name) || s.isAssigned(data[:inside.start-1], text)
	if isSecret {
		s.secrets = append(s.secrets, inside)
		return
	}
	s.searchText(data, inside)
	s.prose = append(s.prose, inside)
}

func (s *Stream) searchText(data []byte, text span) {
	for _, found := range s.findInText(data[text.start:text.end], "a body") {
		s.secrets = append(s.secrets, found.shifted(text.start))
	}
}

var (
	// modelsToken is what follows a piece of a model's text, which has a credential's name.
	modelsToken = regexp.MustCompile(`^\s*,\s*"(logprob|bytes)"`)
	laterName   = regexp.MustCompile(`^\s*,\s*"(?:name|key)"\s*:\s*"([\w.-]+)"`)
)

// credentialNamed says which credential the string at this place is, given what follows it. It is empty for none.
func (s *Stream) credentialNamed(after []byte) string {
	parent := s.around(0)
	holdsParentsValue := s.key == "value" || s.key == "key" || s.key == "pass"
	switch {
	case s.isCredentialKey(s.key):
		isModels := modelsToken.Match(after) || strings.Contains(parent.key, "logprobs")
		isBound := s.isOfFrames && s.boundPaths[s.path()]
		if !isModels && !isBound {
			return s.key
		}
	case s.before.name != "" && (parent.isArray || s.key == "value"):
		return s.before.name
	case holdsParentsValue && s.isCredentialKey(parent.key):
		return parent.key
	case s.key == "value":
		if name := laterName.FindSubmatch(after); name != nil && IsCredential(string(name[1])) {
			return string(name[1])
		}
	}
	return ""
}

// rememberName takes in a string that may name the credential after it, in one of these ways:
//
//	{"name": "API_KEY", "value": …}     [["Authorization", …]]     ["--api-key", …]
func (s *Stream) rememberName(text []byte) {
	inArray := s.around(0).isArray
	s.before.strings++
	if !inArray && s.key != "name" && s.key != "key" {
		return
	}
	startsPair := s.before.strings == 1 && s.around(1).isArray
	mayName := !inArray || startsPair || bytes.HasPrefix(text, []byte("--"))
	isOneWord := len(text) <= maxKeyLength && !bytes.ContainsAny(text, " =")
	s.before.name = ""
	if mayName && isOneWord && s.isCredentialKey(string(text)) {
		s.before.name = string(text)
	}
}

// quotedAssignment is a name before a quoted value, outside JSON: TOKEN="…".
var quotedAssignment = regexp.MustCompile(`([\w-]+) *[=:] *$`)

// isAssigned reports whether a quoted text is a credential's value, by the bare name before it.
func (s *Stream) isAssigned(before, text []byte) bool {
	before = before[max(0, len(before)-maxKeyLength):]
	tail := bytes.TrimRight(before, " =:")
	if len(tail) == 0 || !isWordByte(tail[len(tail)-1]) {
		return false
	}
	name := quotedAssignment.FindSubmatch(before)
	return name != nil && IsCredential(string(name[1])) && s.meet(unquoted(text), "a body")
}

func (s *Stream) isCredentialKey(key string) bool {
	is, isCached := s.credentialKeys[key]
	if !isCached {
		is = IsCredential(key)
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
