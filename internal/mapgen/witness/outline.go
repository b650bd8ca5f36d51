package witness

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
)

// section is a heading with its text in Markdown. In any other file it is a
// line with the lines indented below it.
type section struct {
	title      string
	level      int
	start, end int
}

type outline struct {
	sections []section
	markdown bool
}

var (
	heading   = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(.*?)[ \t#]*$`)
	underline = regexp.MustCompile(`^ {0,3}(={2,}|-{2,})[ \t]*$`)
	fence     = regexp.MustCompile("^\\s*(`{3,}|~{3,})(.*)$")
)

func outlineOf(text, file string) outline {
	o := outline{markdown: slices.Contains([]string{".md", ".mdx", ".markdown"}, strings.ToLower(path.Ext(file)))}
	var open []int // the sections that have not ended, outermost first
	begin := func(title string, level, start int) {
		for len(open) > 0 && o.sections[open[len(open)-1]].level >= level {
			o.sections[open[len(open)-1]].end, open = start, open[:len(open)-1]
		}
		open = append(open, len(o.sections))
		o.sections = append(o.sections, section{title, level, start, len(text)})
	}
	at, fenced, previous, previousAt := 0, "", "", 0
	for raw := range strings.Lines(text) {
		line, paragraph := strings.TrimRight(raw, "\r\n"), ""
		trimmed := strings.TrimSpace(line)
		switch f := fence.FindStringSubmatch(line); {
		case !o.markdown:
			// A closing bracket belongs to the line that opened it.
			if trimmed != "" && !strings.ContainsAny(trimmed[:1], ")]}") {
				begin(trimmed, len(line)-len(strings.TrimLeft(line, " \t")), at)
			}
		case fenced != "":
			if f != nil && strings.HasPrefix(f[1], fenced) && strings.TrimSpace(f[2]) == "" || fenced == "---" && trimmed == fenced {
				fenced = ""
			}
		case at == 0 && trimmed == "---": // front matter
			fenced = trimmed
		case f != nil && !strings.Contains(f[2], "`"):
			fenced = f[1]
		case heading.MatchString(line):
			m := heading.FindStringSubmatch(line)
			begin(m[2], len(m[1]), at)
		case previous != "" && underline.MatchString(line):
			begin(previous, 1+strings.Count(trimmed[:1], "-"), previousAt)
		default:
			paragraph = trimmed
		}
		previous, previousAt, at = paragraph, at, at+len(raw)
	}
	return o
}

// find returns the sections that a name selects. "A > B" is B inside A.
func (o outline) find(name string) []section {
	if found := o.titled(name); found != nil {
		return found
	}
	i := strings.LastIndex(name, " > ")
	if i < 0 {
		return nil
	}
	outer := o.find(name[:i])
	inner := slices.DeleteFunc(o.titled(name[i+3:]), func(s section) bool {
		return !slices.ContainsFunc(outer, func(parent section) bool { return parent.start < s.start && s.start < parent.end })
	})
	if len(inner) == 0 {
		return nil
	}
	return inner
}

func (o outline) titled(name string) []section {
	plain := func(s string) string {
		return strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(s), "# "), "`", "")
	}
	var found []section
	for _, s := range o.sections {
		if o.markdown && strings.EqualFold(plain(s.title), plain(name)) || !o.markdown && strings.Contains(s.title, name) && shows(s.title, 0, len(s.title), regexp.QuoteMeta(strings.TrimFunc(name, func(r rune) bool { return r < 128 && !wordByte(byte(r)) })), "") {
			found = append(found, s)
		}
	}
	return found
}

func (o outline) hint(name string) string {
	if !o.markdown {
		return "outside Markdown, under is part of a line that the quote is indented below"
	}
	var titles []string
	for _, s := range o.sections {
		titles = append(titles, s.title)
	}
	return suggest.Hint(name, titles)
}

// around proposes an under for the text at an offset: the innermost section
// whose title is the only one of its kind.
func (o outline) around(offset int) string {
	for _, s := range slices.Backward(o.sections) {
		if s.start <= offset && offset < s.end && len(o.titled(s.title)) == 1 {
			return "under: " + doc.Spell(s.title)
		}
	}
	return "under: HEADING"
}
