// Package witness finds a quote in a pinned file, and checks that it shows
// what it is cited for.
//
// quote.go searches for the quote, and shows.go judges one occurrence of it.
// outline.go finds a file's sections by their titles, and sections.go is how a
// file is divided into them.
package witness

import (
	"regexp"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Quote is a passage, and what it must show.
type Quote struct {
	Text  string // any run of white space matches any other
	Under string // the section that holds it; needed if it occurs more than once

	// It must show either a route, or those of the other things that are set.
	Route    *shape.Route
	Name     string   // a field's name, as a whole word
	Nearby   []string // names that its section must show
	Value    string   // a constant, whole
	HasValue bool
	Key      string // the field that the constant is claimed for
}

// File is a pinned file, in which any number of quotes can be searched for.
type File struct {
	text    string
	at      shape.Place
	outline outline
}

// NewFile divides a file's text into its sections.
func NewFile(text string, at shape.Place) *File {
	return &File{text: text, at: at, outline: outlineOf(text, at.File)}
}

// Find returns the place of the quote in a file. Its error is a finding
// under the rule witness-absent, and comes with the most telling place.
//
// The quote must point at one passage, so that it stops holding when upstream removes
// that passage. Take a guide with these lines:
//
//	1  # Chat
//	2  The last frame has "done": true, and prompt_count.
//	3  # Generate
//	4  The last frame has "done": true.
//
// As a witness for the name done, the quote `"done": true` is refused, since it occurs
// twice. Under "Generate" it is found on line 4. As a witness for the name count, the
// quote `count` is refused too: it is there, but only as part of a longer word.
func (q Quote) Find(file *File) (shape.Place, error) {
	pattern, err := Pattern(q.Text)
	if err != nil {
		return refuse(file.at, "shorten it", "the quote cannot be searched for: %v", err)
	}
	s := search{Quote: q, File: file, pattern: pattern}

	sections := []section{{end: len(s.text)}}
	if q.Under != "" {
		sections = s.outline.find(q.Under)
		if len(sections) == 0 {
			return refuse(file.at, s.outline.hint(q.Under), "%s has no section %q", file.at.File, q.Under)
		}
	}

	all := s.occurrences(sections)
	if len(all) == 0 {
		return s.notFound()
	}
	var showing []occurrence
	for _, o := range all {
		if q.lacks(s.text, o) == "" {
			showing = append(showing, o)
		}
	}
	if len(showing) == 0 {
		first := all[0]
		return refuse(s.placeOf(first.start), "quote a passage that does",
			"the quote does not show %s", q.lacks(s.text, first))
	}
	return s.onlyOne(showing)
}

// Pattern matches a quote's words with any white space between them, so that a
// quote outlives a change in how its paragraph is wrapped.
func Pattern(quote string) (*regexp.Regexp, error) {
	words := strings.Fields(quote)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	return regexp.Compile(strings.Join(words, `\s+`))
}

// search is one call of [Quote.Find].
type search struct {
	Quote
	*File
	pattern *regexp.Regexp
}

// occurrence is where a quote's text is in a file, as byte offsets.
type occurrence struct {
	start, end int
	section    section // the one that was searched, which is the whole file if none was named
}

func (s search) occurrences(sections []section) []occurrence {
	var all []occurrence
	for _, searched := range sections {
		for _, match := range s.pattern.FindAllStringIndex(s.text[searched.start:searched.end], -1) {
			all = append(all, occurrence{
				start:   searched.start + match[0],
				end:     searched.start + match[1],
				section: searched,
			})
		}
	}
	return all
}

// notFound explains why the sections that were searched do not hold the quote.
func (s search) notFound() (shape.Place, error) {
	if s.Under != "" {
		if match := s.pattern.FindStringIndex(s.text); match != nil {
			return refuse(s.placeOf(match[0]), s.outline.proposeUnder(match[0]),
				"the quote is in %s, but not under %q", s.at.File, s.Under)
		}
	}
	return refuse(s.at, "copy it from the pinned file; only white space may differ",
		"%s does not hold the quote %q", s.at.File, s.Text)
}

// onlyOne returns the place of the first occurrence, or an error if there are others
// that the quote could mean. Within one named section of Markdown it may be repeated,
// as a key is in each frame of an example.
func (s search) onlyOne(found []occurrence) (shape.Place, error) {
	first := found[0]
	last := found[len(found)-1]
	at := s.placeOf(first.start)

	mayRepeat := s.Under != "" && s.outline.markdown
	switch {
	case len(found) > 1 && !mayRepeat:
		return refuse(at, "lengthen it, or say where: "+s.outline.proposeUnder(first.start),
			"the quote occurs %d times in %s", len(found), at.File)
	case last.section != first.section:
		return refuse(at, "name the section above it too: "+s.outline.proposeUnder(first.start),
			"more than one section %q holds the quote", s.Under)
	}
	return at, nil
}

// placeOf is the line of the file that holds an offset.
func (s search) placeOf(offset int) shape.Place {
	at := s.at
	at.Line = 1 + strings.Count(s.text[:offset], "\n")
	return at
}

// refuse is the result of [Quote.Find] for a quote that does not hold.
func refuse(at shape.Place, hint, format string, args ...any) (shape.Place, error) {
	return at, finding.New(finding.WitnessAbsent, format, args...).From(at).Fix("%s", hint)
}
