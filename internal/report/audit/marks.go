package audit

import (
	"regexp"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/fetch/secret"
	"evidence/internal/mapgen"
	"evidence/internal/mapgen/witness"
)

// file is a text that is cited.
type file struct {
	lines  []string
	masked map[int]string // those that have been asked for, by number
}

func newFile(content []byte) *file {
	if text, fault := doc.Text(content); fault == nil {
		content = text
	}
	return &file{lines: strings.Split(string(content), "\n"), masked: map[int]string{}}
}

func (f *file) has(number int) bool { return 1 <= number && number <= len(f.lines) }

// line masks any secret before the line is cut up, since a part of one would not be recognized.
func (f *file) line(number int) string {
	if _, isMasked := f.masked[number]; !isMasked {
		f.masked[number] = secret.Mask(strings.TrimRight(f.lines[number-1], " \t\r"))
	}
	return f.masked[number]
}

// mark is the part of a line that is cited. It is empty if the line is cited, and no part of it.
type mark struct {
	line       int
	start, end int
}

func (m mark) isEmpty() bool { return m.start == m.end }

// marks finds what a citation is for. The first is on the cited line.
func (f *file) marks(cited mapgen.Citation) []mark {
	number := cited.At.Line
	if cited.IsQuote {
		return f.markQuote(number, cited.Text)
	}
	if found, ok := f.markWord(number, cited.Text); ok {
		return f.withRepeats(found)
	}

	// A declaration may give its name on the wire on a line of its own, as an alias or an annotation does.
	marks := []mark{{line: number}}
	for _, distance := range []int{1, 2, 3, 4, -1, -2} {
		if found, ok := f.markLiteral(number+distance, cited.Text); ok {
			return append(marks, found)
		}
	}
	return marks
}

// withRepeats adds each later place on a short line that has the same word, since any may be the one
// that is meant. A word that begins its line is the key which that line declares.
func (f *file) withRepeats(first mark) []mark {
	line := f.line(first.line)
	word := line[first.start:first.end]
	marks := []mark{first}
	if len(line) > maxWholeLine || strings.Trim(line[:first.start], " \t\"'-") == "" {
		return marks
	}
	for end := first.end; ; {
		i := witness.IndexWord(line[end:], word)
		if i < 0 {
			return marks
		}
		marks = append(marks, mark{line: first.line, start: end + i, end: end + i + len(word)})
		end += i + len(word)
	}
}

// markWord finds a name or a constant in a line. Source code may have max_tokens for maxTokens.
func (f *file) markWord(number int, word string) (mark, bool) {
	if found, ok := f.markLiteral(number, word); ok || word == "" {
		return found, ok
	}
	line := f.line(number)
	if start := witness.IndexWord(line, word); start >= 0 {
		return mark{line: number, start: start, end: start + len(word)}, true
	}

	// A field's type often has the same letters, and begins with a capital.
	var letters []string
	for _, letter := range strings.NewReplacer("_", "", "-", "").Replace(word) {
		letters = append(letters, regexp.QuoteMeta(string(letter)))
	}
	sameStart := strings.Replace(strings.Join(letters, "[_-]?"), "[_-]?", "(?i)[_-]?", 1)
	for _, spelling := range []string{sameStart, "(?i)" + sameStart} {
		pattern, err := regexp.Compile(`\b` + spelling + `\b`)
		if err != nil {
			break
		}
		if match := pattern.FindStringIndex(line); match != nil {
			return mark{line: number, start: match[0], end: match[1]}, true
		}
	}
	return mark{}, false
}

// markLiteral finds a word in quotation marks.
func (f *file) markLiteral(number int, word string) (mark, bool) {
	if !f.has(number) || word == "" {
		return mark{}, false
	}
	for _, quote := range []string{`"`, `'`, "`"} {
		if i := strings.Index(f.line(number), quote+word+quote); i >= 0 {
			return mark{line: number, start: i + 1, end: i + 1 + len(word)}, true
		}
	}
	return mark{}, false
}

// markQuote marks a quote on each line that it runs over.
func (f *file) markQuote(first int, quote string) []mark {
	// Whatever of it is on the first line, the rest is within its length of text after that.
	lines := []string{f.line(first)}
	for rest := len(quote); rest > 0 && f.has(first+len(lines)); {
		line := f.line(first + len(lines))
		lines = append(lines, line)
		rest -= len(strings.Join(strings.Fields(line), ""))
	}
	var match []int
	if pattern, err := witness.Pattern(secret.Mask(quote)); err == nil {
		match = pattern.FindStringIndex(strings.Join(lines, "\n"))
	}
	if match == nil || match[0] == match[1] {
		return []mark{{line: first}}
	}

	var marks []mark
	offset := 0
	for i, line := range lines {
		start := max(match[0]-offset, indentOf(line))
		end := min(match[1]-offset, len(line))
		if start < end {
			marks = append(marks, mark{line: first + i, start: start, end: end})
		}
		offset += len(line) + len("\n")
	}
	return marks
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
