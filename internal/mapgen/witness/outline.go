package witness

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
)

// outline is the sections of a file, in the order in which they start.
type outline struct {
	sections []section
	markdown bool
	byName   map[string][]section // what [outline.titled] has found
}

// outlineOf divides a file's text into sections. The file's name says whether it is Markdown.
func outlineOf(text, file string) outline {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".markdown":
		return outline{sections: markdownSections(text), markdown: true, byName: map[string][]section{}}
	}
	return outline{sections: indentedSections(text), byName: map[string][]section{}}
}

// nestingMark separates the titles in an under. "Chat > Reply" is Reply inside Chat.
const nestingMark = " > "

// find returns the sections that an under selects.
func (o outline) find(under string) []section {
	// A title may itself hold the mark, so the whole text is tried first.
	if found := o.titled(under); len(found) > 0 {
		return found
	}
	mark := strings.LastIndex(under, nestingMark)
	if mark < 0 {
		return nil
	}

	parents := o.find(under[:mark])
	var found []section
	for _, inner := range o.titled(under[mark+len(nestingMark):]) {
		if slices.ContainsFunc(parents, inner.isInside) {
			found = append(found, inner)
		}
	}
	return found
}

// titled returns the sections whose own title a name selects.
func (o outline) titled(name string) []section {
	if known, isKnown := o.byName[name]; isKnown {
		return known
	}
	matches := lineHasWords
	if o.markdown {
		matches = sameHeading
	}
	var found []section
	for _, s := range o.sections {
		if matches(s.title, name) {
			found = append(found, s)
		}
	}
	o.byName[name] = found
	return found
}

// sameHeading compares two headings without their letter case, backticks and leading #.
func sameHeading(a, b string) bool {
	plain := func(heading string) string {
		heading = strings.TrimLeft(strings.TrimSpace(heading), "# ")
		return strings.ReplaceAll(heading, "`", "")
	}
	return strings.EqualFold(plain(a), plain(b))
}

// lineHasWords reports whether a line holds a name as whole words. So "def send" and
// "send(" select the line "def send(text):", but "def sen" does not.
func lineHasWords(line, name string) bool {
	if !strings.Contains(line, name) {
		return false
	}
	isPunctuation := func(r rune) bool { return r < utf8.RuneSelf && !isWordByte(byte(r)) }
	words := strings.TrimFunc(name, isPunctuation)
	return passage{text: line, end: len(line)}.showsWord(regexp.QuoteMeta(words), noJoiners)
}

// hint says what to do about an under that selects no section.
func (o outline) hint(under string) string {
	if !o.markdown {
		return "outside Markdown, under is part of a line that the quote is indented below"
	}
	var titles []string
	for _, s := range o.sections {
		titles = append(titles, s.title)
	}
	return suggest.Hint(under, titles)
}

// proposeUnder words an under for the text at an offset. It names the innermost
// section around it whose title selects no other.
func (o outline) proposeUnder(offset int) string {
	for _, s := range slices.Backward(o.sections) {
		if s.holds(offset) && len(o.titled(s.title)) == 1 {
			return "under: " + doc.Spell(s.title)
		}
	}
	return "under: HEADING"
}
