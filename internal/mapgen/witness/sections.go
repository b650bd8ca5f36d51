package witness

import (
	"regexp"
	"strings"
)

// section is a titled part of a file. It starts at its title, and ends at the next
// title of its own level or an outer one. In Markdown the titles are the headings. In
// any other file every line is a title, and its level is its indentation. So
//
//	def send(
//	    text,
//	):
//	    emit("sent")
//	def stop():
//
// has a section "def send(" of four lines, with two sections of its own inside it.
type section struct {
	title      string
	level      int // the outermost is the lowest
	start, end int // byte offsets
}

func (s section) holds(offset int) bool {
	return s.start <= offset && offset < s.end
}

func (s section) isInside(parent section) bool {
	return parent.start < s.start && s.start < parent.end
}

// sectionList gathers the sections of a text, as their titles are met.
type sectionList struct {
	sections []section
	open     []int // the indexes of those that have not ended, outermost first
	textEnd  int
}

// begin starts a section, and ends those that it is not inside.
func (l *sectionList) begin(title string, level, start int) {
	for len(l.open) > 0 {
		innermost := &l.sections[l.open[len(l.open)-1]]
		if innermost.level < level {
			break
		}
		innermost.end = start
		l.open = l.open[:len(l.open)-1]
	}
	l.open = append(l.open, len(l.sections))
	l.sections = append(l.sections, section{title: title, level: level, start: start, end: l.textEnd})
}

// indentedSections divides a file that is not Markdown.
func indentedSections(text string) []section {
	lines := strings.Count(text, "\n") + 1 // a large spec has too many to grow the list by steps
	list := sectionList{textEnd: len(text), sections: make([]section, 0, lines)}
	offset := 0
	for line := range strings.Lines(text) {
		title := strings.TrimSpace(line)
		// A closing bracket belongs to the line that opened it.
		if title != "" && !strings.ContainsAny(title[:1], ")]}") {
			indentation := len(line) - len(strings.TrimLeft(line, " \t"))
			list.begin(title, indentation, offset)
		}
		offset += len(line)
	}
	return list.sections
}

var (
	// hashHeading matches "## Title". Its groups are the marks and the title.
	hashHeading = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(.*?)[ \t#]*$`)

	// underline matches the "====" or "----" that makes a heading of the line above.
	underline = regexp.MustCompile(`^ {0,3}(={2,}|-{2,})[ \t]*$`)

	// codeFence matches "```json". Its groups are the marks and what follows them.
	codeFence = regexp.MustCompile("^\\s*(`{3,}|~{3,})(.*)$")
)

const frontMatterFence = "---"

// markdownSections divides Markdown by its headings. Nothing in a block of code or in
// front matter is a heading, so a shell comment there starts no section.
func markdownSections(text string) []section {
	list := sectionList{textEnd: len(text)}
	var (
		offset    int
		openFence string    // the marks that opened the block that the line is in, if any
		above     proseLine // the line before, if it is prose
	)
	for raw := range strings.Lines(text) {
		line := strings.TrimRight(raw, "\r\n")
		trimmed := strings.TrimSpace(line)

		var prose proseLine
		switch {
		case openFence != "":
			if closesFence(line, openFence) {
				openFence = ""
			}
		case offset == 0 && trimmed == frontMatterFence:
			openFence = frontMatterFence
		case opensCodeFence(line):
			openFence = codeFence.FindStringSubmatch(line)[1]
		case hashHeading.MatchString(line):
			match := hashHeading.FindStringSubmatch(line)
			list.begin(match[2], len(match[1]), offset)
		case above.text != "" && underline.MatchString(line):
			list.begin(above.text, underlineLevel(trimmed), above.start)
		default:
			prose = proseLine{text: trimmed, start: offset}
		}

		above = prose
		offset += len(raw)
	}
	return list.sections
}

// proseLine is a line of Markdown that an underline would make a heading of.
type proseLine struct {
	text  string
	start int
}

// underlineLevel is 1 for "====", as for "#", and 2 for "----", as for "##".
func underlineLevel(marks string) int {
	if marks[0] == '=' {
		return 1
	}
	return 2
}

// opensCodeFence reports whether a line starts a block of code. If more backticks follow
// the marks, it is only code within a line.
func opensCodeFence(line string) bool {
	match := codeFence.FindStringSubmatch(line)
	return match != nil && !strings.Contains(match[2], "`")
}

// closesFence reports whether a line ends the block that the given marks opened. For
// code it takes at least as many of the same marks, with nothing after them.
func closesFence(line, marks string) bool {
	if marks == frontMatterFence {
		return strings.TrimSpace(line) == frontMatterFence
	}
	match := codeFence.FindStringSubmatch(line)
	return match != nil && strings.HasPrefix(match[1], marks) && strings.TrimSpace(match[2]) == ""
}
