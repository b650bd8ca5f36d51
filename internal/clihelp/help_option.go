package clihelp

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	// flagToken matches a flag as help writes it: -m, --model, -count or --[no-]cache.
	flagToken = regexp.MustCompile(`--?(?:\[no-?\]-?)?[\pL\pN?@#](?:[\pL\pN_.:-]*[\pL\pN_])?`)
	// negation matches the [no-] in --[no-]cache, which is also written [no]- or [no].
	negation = regexp.MustCompile(`\[no-?\]-?`)

	// placeholder matches what stands for a flag's value.
	placeholder = regexp.MustCompile(strings.Join([]string{
		`<[^<>]*>`,                      // --out <file>
		`\[=?[^-\[\]][^\[\]]*\]`,        // --color[=when]
		`\{[^{}]*\}`,                    // --mode {a,b}
		`"[^"]*"`,                       // --mode "auto"
		`=[^\s,\]|]*`,                   // --out=FILE
		` \w[\w.-]*(?:[|,/]\w[\w.-]*)+`, // --mode a|b
	}, "|"))

	// flagsThenSentence matches flags with only one space before a description that
	// starts with a capital letter, as in "--out <file> Where to write".
	flagsThenSentence = regexp.MustCompile(`^(?:-\S+ |[<\[]\S+ )+[A-Z][a-z]`)
)

// isFlag reports whether a word is one flag and nothing else.
func isFlag(word string) bool { return word != "" && flagToken.FindString(word) == word }

// isOneLetter reports whether a name is a single letter, apart from its dashes.
func isOneLetter(name string) bool { return utf8.RuneCountInString(strings.TrimLeft(name, "-")) == 1 }

// maxValueWords is how many plain words may follow a flag before they count as prose.
// One may be the value's type, as in "--name string".
const maxValueWords = 1

// optionEntry is a line of help that starts with a dash.
type optionEntry struct {
	synopsis          string // the part before the description
	descriptionOffset int    // in columns from the start of the entry, or noColumn
	flags             []string
	runsIntoProse     bool // the flags are followed by a sentence, with no gap before it
}

// parseOption reads the flags at the start of a line:
//
//	-m, --model <name>  Unlike --engine    -m and --model, with a description at offset 20
//	--name    -n    TEXT  Who              --name and -n, with a description at offset 16
//	--old was replaced by --new            --old, which runs into prose
func parseOption(text string) optionEntry {
	var entry optionEntry
	entry.synopsis, entry.descriptionOffset = cutDescription(text)

	plainWords := 0 // since the latest flag
	for _, word := range splitAtAny(withoutPlaceholders(entry.synopsis), " \t,/|;") {
		word = strings.TrimSuffix(word, "...")
		switch {
		case isFlag(word) && plainWords <= maxValueWords:
			entry.flags = append(entry.flags, word)
			plainWords = 0
		case word != strings.ToUpper(word): // a word in capitals stands for a value
			plainWords++
		}
	}
	entry.runsIntoProse = plainWords > maxValueWords
	return entry
}

// cutDescription cuts an entry before its first column that is not a flag. Some
// programs put each spelling of an option in a column of its own.
func cutDescription(text string) (synopsis string, descriptionOffset int) {
	for _, gap := range columnGap.FindAllStringIndex(text, -1) {
		column := firstColumn(text[gap[1]:])
		isSpelling := flagToken.FindString(column) == strings.TrimRight(column, ",")
		if !isSpelling {
			return text[:gap[0]], utf8.RuneCountInString(text[:gap[1]])
		}
	}
	return text, noColumn
}

// withoutPlaceholders puts a space in place of each value. It keeps the [no-] of a
// flag, which only looks like one.
func withoutPlaceholders(synopsis string) string {
	return placeholder.ReplaceAllStringFunc(synopsis, func(match string) string {
		isNegation := strings.HasPrefix(match, "[no") && len(match) <= len("[no-]")
		if isNegation {
			return match
		}
		return " "
	})
}

// onlyMentionsFlags reports whether a line in a list is a sentence that happens to start with a flag.
func (e optionEntry) onlyMentionsFlags() bool {
	return e.runsIntoProse && len(e.flags) > 0 && !flagsThenSentence.MatchString(e.synopsis)
}

// readOptionAtMargin reads an option that is under no heading. Prose is far more likely
// there than in a list, so the flags must stand apart from whatever follows them.
func (h *help) readOptionAtMargin(text string) {
	if entry := parseOption(text); !entry.runsIntoProse {
		h.addFlags(entry.flags)
	}
}

func (h *help) addFlags(flags []string) {
	for _, flag := range flags {
		h.addFlag(flag)
	}
}

// addFlag declares a flag. --[no-]cache declares both --cache and --no-cache.
func (h *help) addFlag(flag string) {
	h.flags = append(h.flags, negation.ReplaceAllString(flag, ""))
	if negation.MatchString(flag) {
		h.flags = append(h.flags, negation.ReplaceAllString(flag, "no-"))
	}
}
