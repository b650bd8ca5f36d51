package clihelp

import (
	"regexp"
	"slices"
	"strings"
)

// help is what a help text declares, as opposed to what it mentions.
type help struct {
	flags    []string
	commands [][]string // the leading words of each usage line, and of each entry in a list of commands

	usage         string // every usage line, joined with spaces
	hasUsageLabel bool   // one of them was labelled "Usage" or "Synopsis"

	hasCommandList bool     // some list is known to be of commands
	otherEntries   []string // the entries of lists that may be of commands, under headings such as "Basics"
}

var (
	usageLabel = regexp.MustCompile(`(?i)^\s*(usage|synopsis)\s*(:|$)`)
	// subcommandChoices matches argparse's "{init,push} ...". The choices of a value have no dots after them.
	subcommandChoices = regexp.MustCompile(`\{([\w-]+(?:,[\w-]+)*)\}\s+\.\.\.`)
	// commandWord matches a word that can name a command, or several spellings of one, as in "run|r".
	commandWord = regexp.MustCompile(`^[\pL\pN_@./][\w@./:|,*-]*$`)
)

// parseHelp finds the flags and subcommands that a help text declares. There is no
// standard for help, so it goes by the layout that the common libraries share: a name
// is declared in a usage line, or at the start of an entry in a list.
//
//	Usage: tool [--quiet] <command>
//
//	Options:
//	  -m, --model <name>  The model, which replaces
//	                      --engine
//
//	Commands:
//	  run|r [file]  Run it, unlike check
//
// This declares --quiet, -m, --model, run and r. It only mentions --engine and check.
func parseHelp(text string) help {
	var h help
	lines := splitLines(text)
	for next := 0; next < len(lines); {
		next = h.readBlock(lines, next)
	}
	h.addImpliedCommands()
	return h
}

// readBlock reads the line at start, with those that belong to it, and returns the index of the next line to read.
func (h *help) readBlock(lines []line, start int) (next int) {
	head := lines[start]
	following := lines[start+1:]
	body := bodyOf(head, following)
	afterHead := start + 1
	afterBody := afterHead + len(body)

	switch {
	case usageLabel.MatchString(head.text):
		return afterHead + h.readLabelledUsage(head, following)

	case start == 0 && isUnlabelledUsage(head, body):
		h.readUsageLine(head.text)
		return afterHead

	case head.startsWithDash():
		continuesProse := start > 0 && lines[start-1].runsOn()
		if !continuesProse {
			h.readOptionAtMargin(head.text)
		}
		return afterBody // which is its description

	case head.isHeading():
		h.readSection(head.text, body)
		return afterBody

	default:
		return afterHead // it is prose, and a heading may be indented below it
	}
}

// bodyOf returns the lines that are indented below a line, with the blank ones among and after them.
func bodyOf(head line, following []line) []line {
	if head.isBlank() {
		return nil
	}
	for i, l := range following {
		belongs := l.indent > head.indent && !usageLabel.MatchString(l.text)
		if !belongs && !l.isBlank() {
			return following[:i]
		}
	}
	return following
}

// isUnlabelledUsage reports whether the first line of a help is a usage line with no
// label, as yargs writes it: "tool run [message..]".
func isUnlabelledUsage(first line, body []line) bool {
	if strings.HasSuffix(first.text, "]") {
		return true
	}
	standsOverList := len(body) > 1
	return strings.ContainsAny(first.text, "[<") && !standsOverList
}

// readLabelledUsage reads a "Usage:" line, and those that it is wrapped onto, up to a
// blank line or a heading. It returns how many of the following lines it has read.
func (h *help) readLabelledUsage(head line, following []line) int {
	h.hasUsageLabel = true
	h.readUsageLine(usageLabel.ReplaceAllString(head.text, ""))

	for i, l := range following {
		if l.isBlank() || l.indent <= head.indent || l.endsWithColon() {
			return i
		}
		h.readUsageLine(firstColumn(l.text))
	}
	return len(following)
}

// readUsageLine reads a line such as "tool auth login [--force] <user>", which
// declares the flag --force and the command "auth login".
func (h *help) readUsageLine(text string) {
	h.usage += " " + text

	for _, span := range flagToken.FindAllStringIndex(text, -1) {
		start := span[0]
		// The "-tool" in "my-tool" is no flag.
		startsWord := start == 0 || strings.ContainsAny(text[start-1:start], " [(|,")
		if startsWord {
			h.addFlag(text[start:span[1]])
		}
	}

	_, afterProgram, _ := strings.Cut(strings.TrimSpace(text), " ")
	h.addCommand(afterProgram)
}

// addCommand declares the command at the start of a text, if there is one.
func (h *help) addCommand(text string) {
	if words := commandWords(text); len(words) > 0 {
		h.commands = append(h.commands, words)
	}
}

// commandWords returns the words at the start of a text, up to the first placeholder or
// flag. Both "run|r [file]" and "run, r" give one word with two spellings.
func commandWords(text string) []string {
	words := strings.Fields(strings.ReplaceAll(text, ", ", ","))
	if end := slices.IndexFunc(words, func(word string) bool { return !commandWord.MatchString(word) }); end >= 0 {
		words = words[:end]
	}
	return words
}

// addImpliedCommands adds the commands that can be told only once the whole help has been read.
func (h *help) addImpliedCommands() {
	for _, match := range subcommandChoices.FindAllStringSubmatch(h.usage, -1) {
		for name := range strings.SplitSeq(match[1], ",") {
			h.addCommand(name)
		}
	}

	// A program that takes a command, and has no list of them, must have put them under headings of its own.
	takesCommand := strings.Contains(strings.ToLower(h.usage), "command")
	if takesCommand && !h.hasCommandList {
		for _, entry := range h.otherEntries {
			h.addCommand(entry)
		}
	}
}

// subcommandNames returns each spelling of each subcommand. The entry "tool auth|a login"
// gives "auth", "a" and "auth login".
func (h *help) subcommandNames(program string) []string {
	var names []string
	for _, words := range h.commands {
		if len(words) > 1 && words[0] == program { // yargs repeats it in each entry
			words = words[1:]
		}

		parents := ""
		for _, word := range words {
			spellings := splitAtAny(word, "|,*")
			for _, spelling := range spellings {
				names = append(names, parents+strings.TrimSuffix(spelling, ":"))
			}
			if len(spellings) > 0 {
				parents += spellings[0] + " "
			}
		}
	}
	return names
}

// splitAtAny returns the pieces of a text between any of the separators, with no empty ones.
func splitAtAny(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}
