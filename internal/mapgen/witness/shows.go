package witness

import (
	"regexp"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// lacks names what one occurrence of the quote fails to show, in words that follow
// "the quote does not show". It returns "" if the occurrence shows everything.
func (q Quote) lacks(text string, o occurrence) string {
	quoted := passage{text: text, start: o.start, end: o.end}
	switch {
	case q.Route != nil:
		if !quoted.showsRoute(*q.Route) {
			return q.Route.String()
		}
	case q.Name != "" && !quoted.showsName(q.Name):
		return "the name " + q.Name
	case q.HasValue && !quoted.showsWord(regexp.QuoteMeta(q.Value), valueJoiners):
		return "the value " + q.Value
	case q.HasValue && q.Key != "" && givenToAnotherKey(quoted.String(), q.Key, q.Value):
		return q.Value + " as a value of " + q.Key
	}

	around := passage{text: text, start: o.section.start, end: o.section.end}
	for _, name := range q.Nearby {
		if !around.showsName(name) {
			return "the name " + name + ", and neither does the text around it"
		}
	}
	return ""
}

// passage is a part of a text. It keeps the whole text, because a word is judged by
// what is beside it there. Otherwise a quote could cut one out of a longer word.
type passage struct {
	text       string
	start, end int
}

func (p passage) String() string { return p.text[p.start:p.end] }

// A joiner between two words makes them one. So "max-tokens" does not show the name
// tokens, though "usage.tokens" does, and "chat.send" does not show the value chat.
const (
	nameJoiners  = "-"
	valueJoiners = "-./"
	noJoiners    = ""
)

// showsName reports whether the passage has a field's name as a whole word. Prose gives
// a header or a query parameter without our prefix, and a header in any letter case.
func (p passage) showsName(name string) bool {
	if header, ok := strings.CutPrefix(name, eventmap.HeaderPrefix); ok {
		return p.showsWord("(?i)"+regexp.QuoteMeta(header), nameJoiners)
	}
	return p.showsWord(regexp.QuoteMeta(strings.TrimPrefix(name, eventmap.QueryPrefix)), nameJoiners)
}

// showsWord reports whether a regular expression matches a whole word of the passage.
func (p passage) showsWord(pattern, joiners string) bool {
	word, err := regexp.Compile(pattern)
	if err != nil {
		return false
	}
	for _, match := range word.FindAllStringIndex(p.String(), -1) {
		if isWhole(p.text, p.start+match[0], p.start+match[1], joiners) {
			return true
		}
	}
	return false
}

// IndexWord is the offset at which a text first has a word whole, or -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		start := from + i
		if isWhole(text, start, start+len(word), nameJoiners) {
			return start
		}
		from = start + 1
	}
	return -1
}

// isWhole reports whether a part of a text is no part of a longer word.
func isWhole(text string, start, end int, joiners string) bool {
	return !wordGoesOn(text, start-1, leftward, joiners) && !wordGoesOn(text, end, rightward, joiners)
}

// The directions in which a word may go on.
const (
	leftward  = -1
	rightward = 1
)

// wordGoesOn reports whether a word reaches past its supposed edge: the byte at offset
// belongs to a word, or is a joiner with such a byte beyond it.
func wordGoesOn(text string, offset, direction int, joiners string) bool {
	inText := func(i int) bool { return 0 <= i && i < len(text) }
	if inText(offset) && strings.IndexByte(joiners, text[offset]) >= 0 {
		offset += direction
	}
	return inText(offset) && isWordByte(text[offset])
}

func isWordByte(c byte) bool {
	switch {
	case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
		return true
	}
	return c == '_'
}

// givenToAnotherKey reports whether a quote shows a value only as that of some other
// key. So `mood: "odd"` is no witness that the field label can be "odd".
func givenToAnotherKey(quote, key, value string) bool {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(value, ""))
	assignment := regexp.MustCompile(`([\w-]+)["']?\s*[:=]\s*["']` + literal + `["']`)
	assignments := assignment.FindAllStringSubmatch(quote, -1)

	if len(assignments) != strings.Count(quote, value) {
		return false // somewhere the value stands with no key, as it does in prose
	}
	for _, match := range assignments {
		if mayStandFor(match[1], key) {
			return false
		}
	}
	return true
}

// mayStandFor reports whether a name in upstream's text may mean the given key. Source
// code often has a longer name, as in eventType for type. A schema gives any key's value
// under const, and a stream gives any event's name under event.
func mayStandFor(name, key string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(key)) || name == "const" || name == "event"
}

var (
	// pathInText matches a URL's path as its group, after any scheme and host. A
	// parameter may be written as {id}, <id> or :id.
	pathInText = regexp.MustCompile(`(?:https?://[^/\s]+)?(/(?:[\w.~/-]|\{[^{}\s]*\}|<[^<>\s]*>|:[A-Za-z_])+)`)

	// methodInText matches a method as prose has it (POST) in its first group, or as
	// code has it (app.post(…)) in its second.
	methodInText = regexp.MustCompile(`\b(GET|PUT|POST|PATCH|DELETE)\b|[._](get|put|post|patch|delete)\(`)
)

// showsRoute reports whether the passage has a route's whole path, whatever its
// parameters are called, together with its method.
func (p passage) showsRoute(want shape.Route) bool {
	// Paths are sought in whole lines, so that /runs is not cut out of /runs/{id}/stop.
	lines := p.wholeLines()
	for _, match := range pathInText.FindAllStringSubmatchIndex(lines.String(), -1) {
		start := lines.start + match[2]
		path := strings.TrimRight(p.text[start:lines.start+match[3]], ".") // a sentence may end there
		end := start + len(path)
		if start < p.start || end > p.end {
			continue
		}

		shown := shape.Route{Method: want.Method, Path: path}
		if shown.Key() != want.Key() {
			continue
		}
		method, ok := methodBeside(p.text[lines.start:start], p.text[end:p.end])
		if ok && strings.EqualFold(method, want.Method) {
			return true
		}
	}
	return false
}

// wholeLines widens the passage to the start of its first line and the end of its last.
func (p passage) wholeLines() passage {
	restOfLine, _, _ := strings.Cut(p.text[p.end:], "\n")
	p.start = strings.LastIndexByte(p.text[:p.start], '\n') + 1
	p.end += len(restOfLine)
	return p
}

// methodBeside finds the method that goes with a path, in the text on its two sides. It
// is the last one before the path, or else the first one after it. So in
// "GET /one or POST /other" each path has its own.
func methodBeside(before, after string) (string, bool) {
	matches := methodInText.FindAllStringSubmatch(before, -1)
	if len(matches) == 0 {
		matches = methodInText.FindAllStringSubmatch(after, 1)
	}
	if len(matches) == 0 {
		return "", false
	}
	nearest := matches[len(matches)-1]
	return nearest[1] + nearest[2], true // one of the two groups is empty
}
