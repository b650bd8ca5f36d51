package source

import (
	"bytes"
	"strings"
	"text/scanner"

	"evidence/internal/doc"
)

// hopelessDepth is far enough past the limit on nesting that a reader can judge
// whatever is near the limit by its own, finer count.
const hopelessDepth = 4 * doc.MaxDepth

// FarTooDeep reports whether brackets nest so deeply in a text that it should not be
// given to a parser, which may take kilobytes for each level. If so, it gives
// the line on which they pass the limit.
//
// The text has comments and strings as Go and protobuf write them. opening and
// closing are the language's brackets.
func FarTooDeep(text []byte, opening, closing string) (line int, tooDeep bool) {
	var tokens scanner.Scanner
	tokens.Init(bytes.NewReader(text))
	tokens.Error = func(*scanner.Scanner, string) {} // the parser reports those

	depth := 0
	for token := tokens.Scan(); token != scanner.EOF; token = tokens.Scan() {
		switch {
		case strings.ContainsRune(opening, token):
			depth++
			if depth == doc.MaxDepth+1 {
				line = tokens.Line
			}
			if depth > hopelessDepth {
				return line, true
			}
		case strings.ContainsRune(closing, token):
			depth = max(depth-1, 0)
		}
	}
	return 0, false
}
