package proto

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// damage is a top-level statement that does not parse.
type damage struct {
	code  []byte // without comments and strings
	fault *finding.Finding
}

func open(src *source.File) *file {
	f, _ := source.Parsed(src, func(src *source.File) (*file, error) { return parse(src), nil })
	return f
}

var heading = regexp.MustCompile(`\b(message|enum|service|extend)\s+(\w+)`)

// parse reads a file with a syntax error one top-level statement at a time.
// The parser's own recovery can drop sound declarations, or move a field to
// the wrong message.
func parse(src *source.File) *file {
	f := &file{src: src, named: map[string]*decl{}}
	text, fault := doc.Text(src.Data)
	if fault != nil {
		text = src.Data // a stray byte in a comment does no harm
	}
	if f.read(text, 0) == nil {
		return f
	}
	code := source.Blanked(text, inert)
	start, lines := 0, 0
	for _, end := range statements(code) {
		if fault := f.read(text[start:end], lines); fault != nil {
			part := code[start:end]
			f.damaged = append(f.damaged, damage{part, fault})
			if m := heading.FindSubmatchIndex(part); m != nil {
				if keyword := string(part[m[2]:m[3]]); keyword == "message" || keyword == "enum" {
					f.declare(&decl{name: string(part[m[4]:m[5]]), at: src.At(lines + doc.LineAt(part, m[4])), fault: fault})
				}
			}
		}
		start, lines = end, lines+bytes.Count(text[start:end], []byte("\n"))
	}
	return f
}

// read adds what a text declares, or nothing if it has a syntax error. The
// text begins after the given number of lines.
func (f *file) read(text []byte, lines int) *finding.Finding {
	tree, err := syntaxTree(text)
	if err == nil {
		piece{f, tree, lines}.top()
		return nil
	}
	line := 1
	var placed reporter.ErrorWithPos
	if errors.As(err, &placed) {
		line, err = max(placed.GetPosition().Line, 1), placed.Unwrap()
	}
	return source.Unreadable(f.src.At(lines+line), err.Error())
}

func syntaxTree(text []byte) (tree *ast.FileNode, err error) {
	defer func() {
		// The parser panics on some malformed input.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("syntax error: %v", cause)
		}
	}()
	return parser.Parse("", bytes.NewReader(text), reporter.NewHandler(nil))
}

// hides is the first syntax error in a statement that has the word, or nil.
func (f *file) hides(word string) *finding.Finding {
	for _, d := range f.damaged {
		for w := range bytes.FieldsFuncSeq(d.code, func(r rune) bool { return r <= ' ' || strings.ContainsRune("{}()<>[];,.=", r) }) {
			if string(w) == word {
				return d.fault
			}
		}
	}
	return nil
}

// inert matches comments and strings.
var inert = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

var margin = regexp.MustCompile(`(?m)^(syntax|edition|package|import|message|enum|service|extend)\s`)

// statements gives the end of each top-level statement. Where the braces do
// not balance, a keyword at the left margin starts the next one.
func statements(code []byte) []int {
	var ends []int
	depth := 0
	for i := 0; i < len(code) && depth >= 0; i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 && !bytes.HasPrefix(bytes.TrimSpace(code[i+1:min(i+80, len(code))]), []byte(";")) {
				ends = append(ends, i+1)
			}
		case ';':
			if depth == 0 {
				ends = append(ends, i+1)
			}
		}
	}
	if depth != 0 {
		ends = nil
		for _, span := range margin.FindAllIndex(code, -1) {
			ends = append(ends, span[0])
		}
	}
	return append(ends, len(code))
}
