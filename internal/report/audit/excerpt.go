package audit

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/report"
)

// Excerpt is the cited lines of one of upstream's files, each with those around it.
type Excerpt struct {
	Upstream finding.Place `json:"upstream,omitzero"` // the first that is cited
	Link     string        `json:"link,omitempty"`
	Lines    []Line        `json:"lines,omitempty"` // in order, with gaps; nil if the file is no pin's
	Note     string        `json:"note,omitempty"`  // what the lines are, if they do not simply show the claim
}

// Cited lists the lines that back something or, if none does, the one that the excerpt is around.
func (e Excerpt) Cited() []Line {
	lines := slices.DeleteFunc(slices.Clone(e.Lines), func(line Line) bool { return !line.Backs })
	if len(lines) > 0 {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(e.Lines), func(line Line) bool { return line.Number != e.Upstream.Line })
}

// The lines of an excerpt around each that is cited.
const (
	linesBefore = 1
	linesAfter  = 2
)

func (b builder) file(at finding.Place, content []byte) *file {
	at.Line = 0
	if b.files[at] == nil {
		b.files[at] = newFile(content)
	}
	return b.files[at]
}

// pinnedFile is the file that has a line, or nil if no pin of the audit has that.
func (b builder) pinnedFile(at finding.Place) *file {
	content, isPinned := b.pins[at.Pin].Contents[at.File]
	if !isPinned || !b.file(at, content).has(at.Line) {
		return nil
	}
	return b.file(at, content)
}

func (b builder) permalink(at finding.Place) string {
	pin, isAudited := b.pins[at.Pin]
	if !isAudited || at.Line == 0 {
		return ""
	}
	return report.Permalink(pin.Pin, at)
}

// excerpts makes one excerpt of each file that is cited.
func (b builder) excerpts(citations []mapgen.Citation) []Excerpt {
	var excerpts []Excerpt
	for len(citations) > 0 {
		first := citations[0].At
		var here, elsewhere []mapgen.Citation
		for _, cited := range citations {
			if cited.At.Pin == first.Pin && cited.At.File == first.File {
				here = append(here, cited)
			} else {
				elsewhere = append(elsewhere, cited)
			}
		}
		excerpts = append(excerpts, b.excerpt(here))
		citations = elsewhere
	}
	return excerpts
}

// excerpt shows some citations of one file.
func (b builder) excerpt(citations []mapgen.Citation) Excerpt {
	first := citations[0].At
	excerpt := Excerpt{Upstream: first, Link: b.permalink(first)}
	var marks []mark
	for _, cited := range citations {
		source := b.pinnedFile(cited.At)
		if source == nil {
			return excerpt
		}
		found := source.marks(cited)
		marks = append(marks, found...)

		last := found[len(found)-1]
		line := source.line(last.line)
		recurs := strings.Contains(line[last.end:], line[last.start:last.end])
		switch {
		case cited.Text == "":
		case last.isEmpty():
			excerpt.Note = "It declares " + cited.Text + " without spelling it out"
		case !cited.IsQuote && len(line) > maxWholeLine && recurs:
			excerpt.Note = "The line is long, and this is the first of several places on it that have " + cited.Text
		}
	}
	excerpt.Lines = b.linesAround(first, marks)
	return excerpt
}

// around is the excerpt of a line that is cited as a whole.
func (b builder) around(at finding.Place) Excerpt { return b.excerpt([]mapgen.Citation{{At: at}}) }

// beside is the excerpt of a line that backs nothing. The note says why it is shown.
func (b builder) beside(at finding.Place, note string) Excerpt {
	excerpt := b.around(at)
	for i := range excerpt.Lines {
		excerpt.Lines[i].Backs = false
	}
	if excerpt.Lines != nil {
		excerpt.Note = note
	}
	return excerpt
}

// linesAround lists the marked lines of a pinned file with their neighbours, less the indent that all have.
func (b builder) linesAround(in finding.Place, marks []mark) []Line {
	source := b.pinnedFile(in)
	marksOn := map[int][]mark{}
	for _, m := range marks {
		for number := m.line - linesBefore; number <= m.line+linesAfter; number++ {
			if source.has(number) && marksOn[number] == nil {
				marksOn[number] = []mark{}
			}
		}
		marksOn[m.line] = append(marksOn[m.line], m)
	}
	numbers := slices.Sorted(maps.Keys(marksOn))

	indent := maxWholeLine
	for _, number := range numbers {
		if text := source.line(number); text != "" {
			indent = min(indent, indentOf(text))
		}
	}

	var lines []Line
	for i, number := range numbers {
		text := source.line(number)
		line := newLine(number, text[min(indent, len(text)):], shifted(marksOn[number], -indent))
		line.AfterGap = i > 0 && numbers[i-1] != number-1
		if line.Backs {
			line.Link = b.permalink(finding.Place{Pin: in.Pin, File: in.File, Line: number})
		}
		lines = append(lines, line)
	}
	return lines
}

func shifted(marks []mark, by int) []mark {
	for i, m := range marks {
		marks[i].start = max(m.start+by, 0)
		marks[i].end = max(m.end+by, 0)
	}
	return marks
}
