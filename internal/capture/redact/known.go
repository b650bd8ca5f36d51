package redact

import (
	"bytes"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evidence/internal/doc"
)

const (
	// shortest is the least length of a value that is looked for elsewhere. A shorter one would blank ordinary words.
	shortest = 8
	// maxKnown bounds the memory, and the time that each line takes.
	maxKnown = 1000
)

// known is the credentials that have been met, in each spelling in which they may come back.
type known struct {
	mu        sync.RWMutex
	spellings []*spelling // the longest first
	meetings  int
}

type spelling struct {
	text     []byte
	isPlain  bool // it could as well be a key or a number, which must stay as they are
	isCookie bool
	lastMet  int
}

var plainValue = regexp.MustCompile(`^([A-Za-z_]+|[\d.]+)$`)

func (k *known) add(value string, isCookie bool) {
	inJSON := doc.Compact(value)
	inJSON = inJSON[1 : len(inJSON)-1]

	k.mu.Lock()
	defer k.mu.Unlock()
	k.meetings++
	for _, text := range []string{value, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), url.QueryEscape(value)} {
		i := slices.IndexFunc(k.spellings, func(s *spelling) bool { return string(s.text) == text })
		if i < 0 {
			i = k.insert(&spelling{text: []byte(text), isPlain: plainValue.MatchString(text), isCookie: isCookie})
		}
		k.spellings[i].lastMet = k.meetings
	}
}

// insert returns the new spelling's index.
func (k *known) insert(added *spelling) int {
	if len(k.spellings) == maxKnown {
		dropped := slices.MinFunc(k.spellings, forgottenFirst)
		k.spellings = slices.DeleteFunc(k.spellings, func(s *spelling) bool { return s == dropped })
	}
	longestFirst := func(a, b *spelling) int { return len(b.text) - len(a.text) }
	i, _ := slices.BinarySearchFunc(k.spellings, added, longestFirst)
	k.spellings = slices.Insert(k.spellings, i, added)
	return i
}

// forgottenFirst puts cookies before other credentials, since some change with every reply.
func forgottenFirst(a, b *spelling) int {
	switch {
	case a.isCookie == b.isCookie:
		return a.lastMet - b.lastMet
	case a.isCookie:
		return -1
	}
	return 1
}

// findIn finds them in some data. A plain one counts only as a whole word, inside one of the spans of prose.
func (k *known) findIn(data []byte, prose []span) []span {
	k.mu.RLock()
	defer k.mu.RUnlock()
	var found []span
	for _, s := range k.spellings {
		for from := 0; ; {
			i := bytes.Index(data[from:], s.text)
			if i < 0 {
				break
			}
			at := span{start: from + i, end: from + i + len(s.text)}
			if !s.isPlain || at.isWordOf(data) && at.isWithin(prose) {
				found = append(found, at)
			}
			from = at.end
		}
	}
	return found
}

const ellipsis = "…"

// findCutIn finds the starts of credentials in a message that has cut long values short.
func (k *known) findCutIn(message []byte) []span {
	const leastTelling = 4
	k.mu.RLock()
	defer k.mu.RUnlock()
	var found []span
	for _, s := range k.spellings {
		for length := min(len(s.text), len(message)); length >= leastTelling; length-- {
			if i := bytes.Index(message, slices.Concat(s.text[:length], []byte(ellipsis))); i >= 0 {
				found = append(found, span{start: i, end: i + length})
				break
			}
		}
	}
	return found
}

// LearnVariables takes the values of those variables for credentials whose names say so.
func (r *Redactor) LearnVariables(names []string) {
	for _, name := range names {
		if IsCredential(name) || strings.HasSuffix(strings.ToUpper(name), "_KEY") {
			r.Learn(os.Getenv(name))
		}
	}
}
