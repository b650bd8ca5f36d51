package source

import (
	"bytes"
	"regexp"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Unreadable is the finding for source that is at fault at a place.
func Unreadable(at shape.Place, why string) *finding.Finding {
	fault := finding.New(finding.SourceUnreadable, "%s, line %d: %s", at.File, at.Line, why).
		From(at).Fix("pin a revision in which the file can be read")
	return &fault
}

// TooDeep is the finding for source that passes the limit on nesting at a place.
func TooDeep(at shape.Place) *finding.Finding {
	fault := finding.New(finding.LimitExceeded, "%s, line %d: nesting is past the limit of %d levels", at.File, at.Line, doc.MaxDepth).From(at)
	return &fault
}

// Blanked is the text with spaces for what inert matches, on the same lines.
// A reader searches it for what a file with a syntax error would have declared.
func Blanked(text []byte, inert *regexp.Regexp) []byte {
	code := bytes.Clone(text)
	for _, span := range inert.FindAllIndex(text, -1) {
		for i := span[0]; i < span[1]; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return code
}
