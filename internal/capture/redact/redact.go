// Package redact finds credentials in traffic, and puts a mark in their place. It knows one by
//
//   - its name: a header, a cookie, a query parameter or a JSON key such as api_key (names.go),
//   - its form, such as sk-… or a JSON Web Token, anywhere in a text (text.go), or
//   - having met it before under such a name, as when a server repeats a key in its error (known.go).
//
// A [Redactor] holds what has been met. A [Stream] (stream.go) reads one body or one connection.
package redact

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
)

// Mark stands where a credential was.
const Mark = "REDACTED"

// Redactor remembers the credentials that it has met. It is safe for concurrent use.
type Redactor struct {
	// Cautious takes out every value under a credential's name, even one that looks like a placeholder.
	Cautious bool

	// Found, if set, is told where each value that looks real was, as in "the header Authorization".
	Found func(where string)

	// What the map reads and tests is no credential, whatever its name is.
	boundPaths map[string]bool
	constants  map[string]bool

	known known
}

// New returns a redactor for a surface's traffic.
func New(surface *eventmap.Surface) *Redactor {
	r := &Redactor{boundPaths: map[string]bool{}, constants: map[string]bool{}}
	paths := surface.NamingPaths()
	var constants []any
	for _, b := range surface.Events {
		paths = append(paths, b.Paths()...)
		for _, test := range b.When {
			paths = append(paths, test.Path)
			constants = append(constants, test.Is...)
		}
		for _, field := range b.Fields {
			constants = append(constants, field.Enum...)
		}
	}

	for _, path := range paths {
		r.boundPaths[withoutElements(path)] = true
		if surface.SSE.Envelope {
			r.boundPaths[withoutElements(path[1:])] = true // as a line of the stream has it
		}
	}
	for _, constant := range constants {
		if text, isText := constant.(string); isText {
			r.constants[text] = true
		}
	}
	return r
}

// withoutElements spells a path as [position.path] does.
func withoutElements(path eventmap.Path) string {
	var keys []string
	for _, step := range path {
		_, err := strconv.Atoi(step.Key)
		if isIndex := err == nil; !isIndex && step.Key != eventmap.Each {
			keys = append(keys, step.Name())
		}
	}
	return strings.Join(keys, ".")
}

// Learn remembers a credential, to take it out wherever it comes back.
func (r *Redactor) Learn(value string) { r.learn(value, false) }

func (r *Redactor) learn(value string, isCookie bool) {
	if len(value) >= shortest && !strings.Contains(value, Mark) && !r.constants[value] {
		r.known.add(value, isCookie)
	}
}

const inCookie = "a cookie"

// meet takes note of a value under a credential's name, and reports whether it is to be taken out.
func (r *Redactor) meet(value, where string) bool {
	isReal := looksReal(value)
	if isReal || r.Cautious && !strings.Contains(value, " ") {
		r.learn(value, where == inCookie)
	}
	if isReal && r.Found != nil {
		r.Found(where)
	}
	isBlank := value == "" || value == Mark
	return isReal || r.Cautious && !isBlank
}

// meetShort is meet where a short value is more likely a count or a word, unless its name is that of a password.
func (r *Redactor) meetShort(value, name, where string) bool {
	return (len(value) >= shortest || strings.Contains(strings.ToLower(name), "pass")) && r.meet(value, where)
}

// Header takes note of the credentials among some headers.
func (r *Redactor) Header(header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			r.headerValue(name, value)
		}
	}
}

func (r *Redactor) headerValue(name, value string) {
	where := "the header " + name
	switch {
	case strings.EqualFold(name, "Set-Cookie"):
		cookie, _, _ := strings.Cut(value, ";")
		r.cookies(cookie)
	case strings.EqualFold(name, "Cookie"):
		r.cookies(value)
	case strings.EqualFold(name, "Sec-WebSocket-Protocol"):
		r.protocols(value, where)
	case IsCredential(name):
		scheme, token, hasScheme := strings.Cut(value, " ")
		if !hasScheme {
			token = value
		}
		r.meet(strings.TrimSpace(token), where)
		if login, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			_, password, _ := strings.Cut(string(login), ":")
			r.Learn(password)
		}
	default:
		r.findInText([]byte(value), where)
	}
}

// protocols reads the list in which a browser, which can set no header on a WebSocket, sends such as api-key.VALUE.
func (r *Redactor) protocols(list, where string) {
	for protocol := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(protocol), ".")
		if IsCredential(name) || strings.EqualFold(name, "bearer") {
			r.meet(value, where)
		}
	}
}

var (
	wordOrNumber = regexp.MustCompile(`^([A-Za-z][a-z]*|\d+)$`)
	loginCookie  = regexp.MustCompile(`(?i)sess|auth|login|id$`)
)

// cookies passes over a setting or a time, such as consent=required, which may well be in a body too.
func (r *Redactor) cookies(list string) {
	for cookie := range strings.SplitSeq(list, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		value = strings.Trim(value, ` "`)
		if !wordOrNumber.MatchString(value) || IsCredential(name) || loginCookie.MatchString(name) {
			r.meet(value, inCookie)
		}
	}
}

// Address takes note of the credentials in an address.
func (r *Redactor) Address(address *url.URL) {
	const where = "an address"
	if password, hasPassword := address.User.Password(); hasPassword {
		r.meet(password, where)
	}
	r.findInText([]byte(address.Path), where)

	query := address.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			if IsCredential(name) || slices.Contains(credentialsInQuery, strings.ToLower(name)) {
				r.meet(value, "the query parameter "+name)
			} else {
				r.findInText([]byte(value), where)
			}
		}
	}
}

// Text is a text that stands alone, with its credentials taken out.
func (r *Redactor) Text(text string) string { return string(r.NewStream().Clean([]byte(text))) }

// Message takes the credentials that have been met out of the tool's own words, which may quote the start of one.
func (r *Redactor) Message(text string) string {
	data := []byte(text)
	secrets := r.known.findIn(data, []span{{end: len(data)}})
	if strings.Contains(text, ellipsis) {
		secrets = append(secrets, r.known.findCutIn(data)...)
	}
	return string(replaced(data, secrets))
}
