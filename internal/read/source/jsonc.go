package source

import "regexp"

// Each of these matches a whole string first, so that nothing is found inside one.
var (
	jsonComment   = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|//.*|/\*(?s:.*?)\*/`)
	trailingComma = regexp.MustCompile(`("(?:[^"\\]|\\.)*")|,(\s*[]}])`)

	notLineBreak = regexp.MustCompile(`[^\n]`)
)

// PlainJSON takes the comments, and the commas at the ends of lists, out of a
// text such as a tsconfig.json. Every line stays where it is.
func PlainJSON(text []byte) []byte {
	text = jsonComment.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return notLineBreak.ReplaceAll(match, []byte(" "))
	})
	return trailingComma.ReplaceAll(text, []byte("$1$2"))
}
