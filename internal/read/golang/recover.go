package golang

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// placeholderPackage fills the package clause that the parser demands of a part.
const placeholderPackage = "_"

var (
	commentOrLiteral = regexp.MustCompile(strings.Join([]string{
		`//.*`,
		`/\*(?s:.*?)\*/`,
		"`[^`]*`",
		`"(?:[^"\\\n]|\\.)*"`,
		`'(?:[^'\\\n]|\\.)*'`,
	}, "|"))

	// declStart matches a keyword at the left margin, where gofmt puts only
	// top-level declarations.
	declStart = regexp.MustCompile(`(?m)^(import|type|func|var|const)\b`)

	// typeHeading captures the name in a type declaration.
	typeHeading = regexp.MustCompile(`^type\s+([\pL_][\pL\pN_]*)`)

	marshalerHeading   = methodHeading(marshalMethods)
	unmarshalerHeading = methodHeading(unmarshalMethods)
)

// methodHeading captures the receiver and the name of one of some methods.
func methodHeading(methods []string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*func\b(.*)\b(` + strings.Join(methods, "|") + `)\b`)
}

// brokenDecl is a top-level declaration that does not parse.
type brokenDecl struct {
	words []string // its keywords and identifiers
	fault *finding.Finding
}

// readInParts reads a file that has a syntax error, one top-level declaration at
// a time. The parser's own recovery will not do: it can swallow a later
// marshaller, or lift a local type out of its function.
//
// The text is cut before each keyword at the left margin:
//
//	package api
//	type Bad struct { A int
//	type Good struct { B int }
//
// These are three parts. Good is read as usual, and Bad is declared with the
// syntax error, which fails only the roots that lead to it.
func (f *file) readInParts(text []byte) {
	code := source.Blanked(text, commentOrLiteral)
	var ends []int
	for _, match := range declStart.FindAllIndex(code, -1) {
		ends = append(ends, match[0])
	}
	ends = append(ends, len(text))

	start := 0
	linesBefore := 0
	for i, end := range ends {
		part := text[start:end]
		if i > 0 {
			// The clause has no line break, so that the part's lines keep their numbers.
			part = slices.Concat([]byte("package "+placeholderPackage+";"), part)
		}
		if fault := f.read(part, linesBefore); fault != nil {
			f.addBroken(code[start:end], linesBefore, fault)
		}
		start = end
		linesBefore += bytes.Count(part, []byte("\n"))
	}
}

// addBroken notes what a part with a syntax error would have declared. The code
// has no comments or strings.
func (f *file) addBroken(code []byte, linesBefore int, fault *finding.Finding) {
	if match := typeHeading.FindSubmatch(code); match != nil {
		f.declare(&decl{name: string(match[1]), at: f.src.At(linesBefore + 1), fault: fault})
	}
	if f.brokenDecls == nil {
		// A search covers the whole file, so once is enough.
		f.searchForMarshalers(marshalerHeading)
		f.searchForMarshalers(unmarshalerHeading)
	}
	f.brokenDecls = append(f.brokenDecls, brokenDecl{words: words(code), fault: fault})
}

// searchForMarshalers finds marshalling methods without the parser, and takes
// every word of a receiver for its type. To find too many only makes a type
// unknown, while to miss one would give it a wrong shape.
//
// It searches the file itself, since an unclosed string upsets what was blanked.
func (f *file) searchForMarshalers(heading *regexp.Regexp) {
	for _, match := range heading.FindAllSubmatch(f.src.Data, -1) {
		receiver := match[1]
		method := string(match[2])
		for _, name := range words(receiver) {
			f.marshalers[name] = append(f.marshalers[name], method)
		}
	}
}

// faultHiding returns the first syntax error in a type declaration or an import
// that has the word, or nil. That error may be why a name cannot be found.
func (f *file) faultHiding(word string) *finding.Finding {
	for _, broken := range f.brokenDecls {
		declaresNames := slices.Contains(broken.words, "type") || slices.Contains(broken.words, "import")
		if declaresNames && slices.Contains(broken.words, word) {
			return broken.fault
		}
	}
	return nil
}

// faultWith returns the first syntax error in a declaration that has both words, or nil.
func (p *goPackage) faultWith(word, other string) *finding.Finding {
	for _, f := range p.files {
		for _, broken := range f.brokenDecls {
			if slices.Contains(broken.words, word) && slices.Contains(broken.words, other) {
				return broken.fault
			}
		}
	}
	return nil
}

// words splits code at every character that an identifier cannot have.
func words(code []byte) []string {
	return strings.FieldsFunc(string(code), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
