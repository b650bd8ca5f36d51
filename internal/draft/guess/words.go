package guess

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// words is the parts of one or more names, in lower case and in the singular.
type words []string

// wordsOf gives tool and call for each of tool_calls, toolCall and "tool call".
func wordsOf(name string) words {
	var found words
	start := 0
	endAt := func(end int) {
		if end > start {
			found = append(found, singular(strings.ToLower(name[start:end])))
		}
		start = end
	}

	var previous rune
	for i, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			endAt(i)
			_, size := utf8.DecodeRuneInString(name[i:])
			start += size
		case unicode.IsUpper(r) && !unicode.IsUpper(previous):
			endAt(i)
		}
		previous = r
	}
	endAt(len(name))
	return found
}

// singular need not be good English, since both sides of a comparison go through it.
func singular(word string) string {
	const shortestPlural = 4
	if len(word) < shortestPlural || strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

func (w words) has(word string) bool     { return slices.Contains(w, word) }
func (w words) hasAny(wanted words) bool { return slices.ContainsFunc(w, wanted.has) }
func (w words) hasAll(wanted words) bool { return len(wanted.without(w)) == 0 }

func (w words) endsWithAny(wanted words) bool { return len(w) > 0 && wanted.has(w[len(w)-1]) }

// without lists the words that none of the others has, each once.
func (w words) without(others ...words) words {
	var rest words
	for _, word := range w {
		isKnown := slices.ContainsFunc(others, func(other words) bool { return other.has(word) })
		if !isKnown && !rest.has(word) {
			rest = append(rest, word)
		}
	}
	return rest
}

var nameSyntax = regexp.MustCompile(`^[A-Za-z_][A-Za-z_./: -]{0,47}[0-9]{0,2}[A-Za-z_./:-]{0,47}$`)

// isName reports whether a recorded key or value is plainly a name. Only such a one may be
// written into a draft, and so no id, key or path of the user's.
func isName(text string) bool {
	const longestWord, mostWords = 20, 8
	own := wordsOf(text)
	isLong := func(word string) bool { return len(word) > longestWord }
	return nameSyntax.MatchString(text) && len(own) <= mostWords && !slices.ContainsFunc(own, isLong)
}
