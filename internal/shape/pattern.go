package shape

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// matchPattern reports whether a pattern matches some part of a text. It cannot
// tell for a pattern that Go cannot compile, such as one with a lookahead.
func matchPattern(pattern, text string) Verdict {
	compiled := compilePattern(pattern)
	if compiled == nil {
		return CannotTell
	}
	return verdictOf(compiled.MatchString(text))
}

// matchesEveryText reports whether a pattern is sure to, as .* does. One that matches the
// empty text, and has no anchor or word boundary, finds that at the start of any other.
func matchesEveryText(pattern string) bool {
	hasAnchor := strings.ContainsAny(pattern, `^$\`)
	return !hasAnchor && matchPattern(pattern, "") == Yes
}

func unreadablePattern(pattern string) string {
	return "the pattern " + pattern + " cannot be evaluated"
}

// GoPattern gives a pattern in the syntax of package regexp. It is empty if it cannot be said in that.
func GoPattern(pattern string) string {
	if compiled := compilePattern(pattern); compiled != nil {
		return compiled.String()
	}
	return ""
}

// compiledPatterns maps a pattern's text to its *regexp.Regexp, which is nil if
// it does not compile.
var compiledPatterns sync.Map

func compilePattern(pattern string) *regexp.Regexp {
	cached, ok := compiledPatterns.Load(pattern)
	if !ok {
		cached, _ = regexp.Compile(inGoSyntax(pattern))
		compiledPatterns.Store(pattern, cached)
	}
	return cached.(*regexp.Regexp)
}

// What JavaScript means by \s and \S, as the inside of a class, and by a dot. Go means less by \s, and more by a dot.
const (
	spaces = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

	nonSpaces = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`

	anyButLineEnd = `[^\n\r\x{2028}\x{2029}]`
)

// anyCharacter is JavaScript's class of all characters. To Go and Python it only starts a class, as in [^]a].
// So it is taken for JavaScript's where a count follows it, as in [^]*.
const anyCharacter = `[^]`

// patternToken matches the next piece of a pattern: an escape, a named class, [anyCharacter] with
// the start of its count, or one character.
var patternToken = regexp.MustCompile(
	`(?s)\\u[0-9a-fA-F]{4}|\\u\{[0-9a-fA-F]+\}|\\c[a-zA-Z]|\\.|\[:\w+:\]|\[\^\][*+?{]|.`)

// inGoSyntax rewrites a pattern of JavaScript's, which is what JSON Schema has, where
// Go reads it differently. So ^\u00e9\s becomes ^\x{00e9}[\t-\r …].
func inGoSyntax(pattern string) string {
	// This flag is not JavaScript's, and whoever wrote it wants a dot to match all.
	dotMatchesAll := strings.Contains(pattern, "(?s")

	var rewritten strings.Builder
	inClass := false
	for _, token := range patternToken.FindAllString(pattern, -1) {
		switch {
		case token == "[":
			inClass = true
		case strings.HasPrefix(token, anyCharacter) && !inClass:
			token = `(?s:.)` + strings.TrimPrefix(token, anyCharacter)
		case token == "]", strings.HasPrefix(token, anyCharacter):
			inClass = false
		case token == "." && !inClass && !dotMatchesAll:
			token = anyButLineEnd
		case token[0] == '\\':
			token = escapeInGoSyntax(token, inClass)
		}
		rewritten.WriteString(token)
	}
	return rewritten.String()
}

func escapeInGoSyntax(escape string, inClass bool) string {
	class := func(members string) string {
		if inClass {
			return members
		}
		return "[" + members + "]"
	}

	const controlCodes = 32
	switch {
	case escape == `\s`:
		return class(spaces)
	case escape == `\S`:
		return class(nonSpaces)
	case len(escape) == len(`\cA`) && escape[1] == 'c':
		return fmt.Sprintf(`\x%02x`, escape[2]%controlCodes)
	case len(escape) > len(`\u`) && escape[1] == 'u':
		digits := strings.Trim(escape[2:], "{}")
		if code, _ := strconv.ParseUint(digits, 16, 32); isSurrogate(code) {
			return escape // Go's texts have no halves of characters, so the pattern must not compile
		}
		return `\x{` + digits + `}`
	}
	return escape
}

func isSurrogate(code uint64) bool { return 0xd800 <= code && code <= 0xdfff }
