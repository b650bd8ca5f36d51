// Package phrase words the parts that many messages share: counts, lists and quoted text.
package phrase

import (
	"fmt"
	"strings"
)

// Count words a number of things: "1 pin", "2 pins".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins names with commas, and counts those past the limit: "a, b and 3 more".
// It never says "and 1 more", since the name itself is as short.
func List(names []string, limit int) string {
	if len(names) <= limit+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// Shorten keeps the first line of a text, up to a limit of characters. An
// ellipsis shows that something was left out.
func Shorten(text string, limit int) string {
	line, _, hasMoreLines := strings.Cut(text, "\n")
	characters := []rune(line)
	if len(characters) > limit {
		return string(characters[:limit]) + "…"
	}
	if hasMoreLines {
		return line + "…"
	}
	return line
}

const safeInShell = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:@+,"

// ShellWord quotes a word for a shell where it needs it, so that a command in a
// hint is safe to paste whatever upstream called its files.
func ShellWord(word string) string {
	if word != "" && strings.Trim(word, safeInShell) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
