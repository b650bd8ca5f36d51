// Package witness finds a quote in a pinned file, and checks that it shows
// what it is cited for.
package witness

import (
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Quote is a passage, and what it must show.
type Quote struct {
	Text  string // any run of white space matches any other
	Under string // the section that holds it; needed if it occurs more than once

	Name     string   // a field's name, as a whole word
	Nearby   []string // names that its section must show
	Value    string   // a constant, whole
	HasValue bool
	Key      string // the field that the constant is claimed for
	Route    *shape.Route
}

// Find returns the place of the quote in a file's text.
func (q Quote) Find(text string, file shape.Place) (shape.Place, error) {
	absent := func(hint, format string, args ...any) (shape.Place, error) {
		return file, finding.New(finding.WitnessAbsent, format, args...).From(file).Fix("%s", hint)
	}
	words := strings.Fields(q.Text)
	for i, w := range words {
		words[i] = regexp.QuoteMeta(w)
	}
	re, err := regexp.Compile(strings.Join(words, `\s+`))
	if err != nil {
		return absent("shorten it", "the quote cannot be searched for: %v", err)
	}
	outline := outlineOf(text, file.File)
	sections := []section{{end: len(text)}}
	if q.Under != "" {
		if sections = outline.find(q.Under); sections == nil {
			return absent(outline.hint(q.Under), "%s has no section %q", file.File, q.Under)
		}
	}
	var hits []hit
	var lacks string
	for _, s := range sections {
		for _, m := range re.FindAllStringIndex(text[s.start:s.end], -1) {
			h := hit{s.start + m[0], s.start + m[1], s}
			if missing := q.missing(text, h); missing == "" {
				hits = append(hits, h)
			} else if lacks == "" {
				lacks, file.Line = missing, lineAt(text, h.start)
			}
		}
	}
	switch {
	case hits == nil && lacks != "":
		return absent("quote a passage that does", "the quote does not show %s", lacks)
	case hits == nil && q.Under != "" && re.MatchString(text):
		file.Line = lineAt(text, re.FindStringIndex(text)[0])
		return absent(outline.around(re.FindStringIndex(text)[0]), "the quote is in %s, but not under %q", file.File, q.Under)
	case hits == nil:
		return absent("copy it from the pinned file; only white space may differ", "%s does not hold the quote %q", file.File, q.Text)
	}
	file.Line = lineAt(text, hits[0].start)
	if last := hits[len(hits)-1]; (q.Under == "" || !outline.markdown) && len(hits) > 1 {
		return absent("lengthen it, or say where: "+outline.around(hits[0].start), "the quote occurs %d times in %s", len(hits), file.File)
	} else if last.section != hits[0].section {
		return absent("name the section above it too: "+outline.around(hits[0].start), "more than one section %q holds the quote", q.Under)
	}
	return file, nil
}

type hit struct {
	start, end int
	section    section
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// missing names what one occurrence of the quote fails to show, or "". Words
// are judged in the file, so that a quote cannot cut one out of a longer word.
func (q Quote) missing(text string, h hit) string {
	switch {
	case q.Route != nil:
		if !showsRoute(text, h, *q.Route) {
			return q.Route.String()
		}
	case q.Name != "" && !showsName(text, h.start, h.end, q.Name):
		return "the name " + q.Name
	case q.HasValue && !shows(text, h.start, h.end, regexp.QuoteMeta(q.Value), "-./"):
		return "the value " + q.Value
	case q.HasValue && q.Key != "" && givenToAnother(text[h.start:h.end], q.Key, q.Value):
		return q.Value + " as a value of " + q.Key
	}
	for _, name := range q.Nearby {
		if !showsName(text, h.section.start, h.section.end, name) {
			return "the name " + name + ", and neither does the text around it"
		}
	}
	return ""
}

// givenToAnother reports whether a quote shows a value only as that of some other key.
func givenToAnother(quote, key, value string) bool {
	given := regexp.MustCompile(`([\w-]+)["']?\s*[:=]\s*["']`+regexp.QuoteMeta(strings.ToValidUTF8(value, ""))+`["']`).FindAllStringSubmatch(quote, -1)
	return len(given) == strings.Count(quote, value) && !slices.ContainsFunc(given, func(m []string) bool {
		return strings.Contains(strings.ToLower(m[1]), strings.ToLower(key)) || slices.Contains([]string{"const", "event"}, m[1])
	})
}

func showsName(text string, start, end int, name string) bool {
	if header, ok := strings.CutPrefix(name, eventmap.HeaderPrefix); ok {
		return shows(text, start, end, "(?i)"+regexp.QuoteMeta(header), "-")
	}
	return shows(text, start, end, regexp.QuoteMeta(strings.TrimPrefix(name, eventmap.QueryPrefix)), "-")
}

// shows reports whether the pattern matches a whole word of text[start:end].
// A joiner between two words makes them one.
func shows(text string, start, end int, pattern, joiners string) bool {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return false
	}
	continues := func(at, step int) bool {
		if at >= 0 && at < len(text) && strings.IndexByte(joiners, text[at]) >= 0 {
			at += step
		}
		return at >= 0 && at < len(text) && wordByte(text[at])
	}
	for _, m := range re.FindAllStringIndex(text[start:end], -1) {
		if !continues(start+m[0]-1, -1) && !continues(start+m[1], 1) {
			return true
		}
	}
	return false
}

func wordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

var (
	pathInText   = regexp.MustCompile(`(?:https?://[^/\s]+)?(/(?:[\w.~/-]|\{[^{}\s]*\}|<[^<>\s]*>|:[A-Za-z_])+)`)
	methodInText = regexp.MustCompile(`\b(GET|PUT|POST|PATCH|DELETE)\b|[._](get|put|post|patch|delete)\(`)
)

// showsRoute wants the whole path, whatever its parameters are called, with its
// method: the last one before it on its line, or else the first after it in the quote.
func showsRoute(text string, h hit, want shape.Route) bool {
	from := strings.LastIndexByte(text[:h.start], '\n') + 1
	to := h.end + strings.IndexByte(text[h.end:]+"\n", '\n')
	for _, m := range pathInText.FindAllStringSubmatchIndex(text[from:to], -1) {
		start := from + m[2]
		path := strings.TrimRight(text[start:from+m[3]], ".")
		if start < h.start || start+len(path) > h.end || (shape.Route{Method: want.Method, Path: path}).Key() != want.Key() {
			continue
		}
		methods := methodInText.FindAllStringSubmatch(text[from:start], -1)
		if methods == nil {
			methods = methodInText.FindAllStringSubmatch(text[start+len(path):h.end], 1)
		}
		if last := len(methods) - 1; last >= 0 && strings.EqualFold(methods[last][1]+methods[last][2], want.Method) {
			return true
		}
	}
	return false
}
