package source

import (
	"bytes"
	"regexp"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Unreadable is the finding for a fault in a source file, such as a syntax error.
func Unreadable(at shape.Place, why string) *finding.Finding {
	fault := finding.New(finding.SourceUnreadable, "%s, line %d: %s", at.File, at.Line, why).
		From(at).
		Fix("pin a revision in which the file can be read")
	return &fault
}

// TooDeep is the finding for source that passes the limit on nesting at a place.
func TooDeep(at shape.Place) *finding.Finding {
	const format = "%s, line %d: nesting is past the limit of %d levels"
	fault := finding.New(finding.LimitExceeded, format, at.File, at.Line, doc.MaxDepth).From(at)
	return &fault
}

// Blanked returns a copy of the text with spaces in place of whatever ignored
// matches, which is a language's comments and strings. Line breaks stay, so
// offsets and line numbers are the same in both:
//
//	a = "}" /* type B */ + c   // the text
//	a =                  + c   // the copy
//
// When a file has a syntax error, its reader searches the copy for what the file
// would have declared, and no word or brace in a comment can mislead it.
func Blanked(text []byte, ignored *regexp.Regexp) []byte {
	code := bytes.Clone(text)
	for _, span := range ignored.FindAllIndex(text, -1) {
		for i := span[0]; i < span[1]; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return code
}
