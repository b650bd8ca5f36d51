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

var (
	commentOrString = regexp.MustCompile(strings.Join([]string{
		`//.*`,
		`/\*(?s:.*?)\*/`,
		`"(?:[^"\\\n]|\\.)*"`,
		`'(?:[^'\\\n]|\\.)*'`,
	}, "|"))

	// statementStart matches a keyword at the left margin.
	statementStart = regexp.MustCompile(`(?m)^(syntax|edition|package|import|message|enum|service|extend)\s`)

	// blockHeading captures the keyword and the name that open a block.
	blockHeading = regexp.MustCompile(`\b(message|enum|service|extend)\s+(\w+)`)
)

// brokenStatement is a top-level statement that does not parse.
type brokenStatement struct {
	code  []byte // without comments and strings
	fault *finding.Finding
}

// open returns what a file declares. It cannot fail: a syntax error is kept, and
// is reported only if something needs what it hides.
func open(src *source.File) *file {
	f, _ := source.Parsed(src, func(src *source.File) (*file, error) { return parse(src), nil })
	return f
}

func parse(src *source.File) *file {
	f := &file{src: src, byName: map[string]*decl{}}
	text, encodingFault := doc.Text(src.Data)
	if encodingFault != nil {
		text = src.Data // a stray byte in a comment does no harm
	}

	fault := f.read(text, 0)
	if fault != nil {
		f.readInParts(text)
	}
	return f
}

// read adds what a text declares. The text is the whole file or a part of it. If
// it has a syntax error, read adds nothing and returns the error.
func (f *file) read(text []byte, linesBefore int) *finding.Finding {
	if line, tooDeep := source.FarTooDeep(text, "{[<", "}]>"); tooDeep {
		return source.TooDeep(f.src.At(linesBefore + line))
	}

	tree, err := syntaxTree(text)
	if err != nil {
		line := 1
		if placed, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
			line = max(placed.GetPosition().Line, 1)
			err = placed.Unwrap()
		}
		return source.Unreadable(f.src.At(linesBefore+line), err.Error())
	}

	treeReader{file: f, tree: tree, linesBefore: linesBefore}.readFile()
	return nil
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

// readInParts reads a file that has a syntax error, one top-level statement at a
// time. The parser's own recovery will not do: it can drop sound declarations, or
// move a field to the wrong message.
//
//	package acme;
//	message Bad { string = 1; }
//	message Good { bool a = 1; }
//
// These are three parts. Good is read as usual, and Bad is declared with the
// syntax error, which fails only the roots that lead to it.
func (f *file) readInParts(text []byte) {
	code := source.Blanked(text, commentOrString)
	ends, balanced := endsByBraces(code)
	if !balanced {
		ends = endsByMargin(code)
	}
	ends = append(ends, len(code))

	start := 0
	linesBefore := 0
	for _, end := range ends {
		part := text[start:end]
		fault := f.read(part, linesBefore)
		if fault != nil {
			f.addBroken(code[start:end], linesBefore, fault)
		}
		start = end
		linesBefore += bytes.Count(part, []byte("\n"))
	}
}

// endsByBraces gives the offset after each top-level statement, which ends in a
// semicolon or a closing brace. It reports whether the braces balance, without
// which it cannot tell what is at the top level.
func endsByBraces(code []byte) (ends []int, balanced bool) {
	depth := 0
	for i, c := range code {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth < 0 {
				return nil, false
			}
			if depth == 0 && !semicolonFollows(code[i+1:]) {
				ends = append(ends, i+1)
			}
		case ';':
			if depth == 0 {
				ends = append(ends, i+1)
			}
		}
	}
	return ends, depth == 0
}

// semicolonFollows reports whether the rest of the code starts with a semicolon,
// as it does after the brace of option (x) = { … };.
func semicolonFollows(rest []byte) bool {
	const lookahead = 79 // the rest of a line, or so
	next := bytes.TrimSpace(rest[:min(len(rest), lookahead)])
	return bytes.HasPrefix(next, []byte(";"))
}

// endsByMargin ends a statement wherever a keyword at the left margin starts another.
func endsByMargin(code []byte) []int {
	var ends []int
	for _, match := range statementStart.FindAllIndex(code, -1) {
		ends = append(ends, match[0])
	}
	return ends
}

// addBroken notes a statement with a syntax error. If it is a message or an enum,
// its name is still declared, with the error. The code has no comments or strings.
func (f *file) addBroken(code []byte, linesBefore int, fault *finding.Finding) {
	f.brokenStatements = append(f.brokenStatements, brokenStatement{code: code, fault: fault})

	match := blockHeading.FindSubmatchIndex(code)
	if match == nil {
		return
	}
	keyword := string(code[match[2]:match[3]])
	nameStart := match[4]
	name := string(code[nameStart:match[5]])
	if keyword == "message" || keyword == "enum" {
		at := f.src.At(linesBefore + doc.LineAt(code, nameStart))
		f.declare(&decl{name: name, at: at, fault: fault})
	}
}

// faultHiding returns the first syntax error in a statement that has the word, or
// nil. That error may be why a name, an import or a route cannot be found.
func (f *file) faultHiding(word string) *finding.Finding {
	for _, broken := range f.brokenStatements {
		for found := range bytes.FieldsFuncSeq(broken.code, isSeparator) {
			if string(found) == word {
				return broken.fault
			}
		}
	}
	return nil
}

func isSeparator(r rune) bool {
	return r <= ' ' || strings.ContainsRune("{}()<>[];,.=", r)
}
