// Package redact finds credentials in traffic, and puts a mark in their place. It knows one by
//
//   - its name: a header, a cookie, a query parameter or a JSON key such as api_key (names.go),
//   - its form, such as sk-… or a JSON Web Token, anywhere in a text (text.go), or
//   - having met it before under such a name, as when a server repeats a key in its error.
//
// A [Redactor] holds what has been met. A [Stream] (stream.go) reads one body or one connection.
package redact

import (
	"bytes"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// Mark stands where a credential was.
const Mark = "REDACTED"

const (
	// shortest is the least length of a value that is looked for elsewhere. A shorter one would blank ordinary words.
	shortest = 8
	// maxKnown bounds the memory, and the time that each line takes.
	maxKnown = 1000
)

// Redactor remembers the credentials that it has met. It is safe for concurrent use.
type Redactor struct {
	// Cautious takes out every value under a credential's name, even one that looks like a placeholder.
	Cautious bool

	// Found, if set, is told where each value that looks real was, as in "the header Authorization".
	Found func(where string)

	harmless map[string]bool // JSON keys that the map reads, and so hold no credential

	mu    sync.RWMutex
	known [][]byte // the longest first
}

// New returns a redactor for a surface's traffic.
func New(surface *eventmap.Surface) *Redactor {
	r := &Redactor{harmless: map[string]bool{}}
	paths := surface.NamingPaths()
	for _, b := range surface.Events {
		paths = append(paths, b.Paths()...)
		for _, test := range b.When {
			paths = append(paths, test.Path)
		}
	}
	for _, path := range paths {
		r.harmless[path[len(path)-1].Key] = true
	}
	return r
}

// Learn remembers a credential, in each spelling in which it may come back.
func (r *Redactor) Learn(value string) {
	if len(value) < shortest || strings.Contains(value, Mark) {
		return
	}
	inJSON := doc.Compact(value)
	inJSON = inJSON[1 : len(inJSON)-1]
	spellings := []string{value, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), url.QueryEscape(value)}

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, spelling := range spellings {
		isKnown := slices.ContainsFunc(r.known, func(known []byte) bool { return string(known) == spelling })
		if !isKnown && len(r.known) < maxKnown {
			r.known = append(r.known, []byte(spelling))
			slices.SortStableFunc(r.known, func(a, b []byte) int { return len(b) - len(a) })
		}
	}
}

// withoutKnown replaces the credentials that have been met.
func (r *Redactor) withoutKnown(data []byte) []byte {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, known := range r.known {
		if bytes.Contains(data, known) {
			data = bytes.ReplaceAll(data, known, []byte(Mark))
		}
	}
	return data
}

// meet takes note of a value under a credential's name, and reports whether it is to be taken out.
func (r *Redactor) meet(value, where string) bool {
	if !looksReal(value) {
		if r.Cautious && !strings.Contains(value, " ") {
			r.Learn(value)
		}
		return r.Cautious && value != "" && value != Mark
	}
	r.Learn(value)
	if r.Found != nil {
		r.Found(where)
	}
	return true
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

func (r *Redactor) cookies(list string) {
	for cookie := range strings.SplitSeq(list, ";") {
		_, value, _ := strings.Cut(cookie, "=")
		r.meet(strings.Trim(value, ` "`), "a cookie")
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
