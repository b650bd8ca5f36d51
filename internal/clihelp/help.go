package clihelp

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// help is what a help text declares, as opposed to what it mentions.
type help struct {
	flags    []string
	commands [][]string // the leading words of each usage line and each entry of a list
	usages   string
	hasUsage bool

	// Entries under headings of a program's own count as commands only if its usage takes one, and no heading says "commands".
	grouped       []string
	listsCommands bool
}

var (
	escapes    = regexp.MustCompile("\x1b\\[[0-?]*[ -/]*[@-~]|\x1b\\][^\x07\x1b]*(?:\x07|\x1b\\\\)|\x1b[()].|.\x08")
	flagToken  = regexp.MustCompile(`--?(?:\[no-?\]-?)?[\pL\pN?@#](?:[\pL\pN_.:-]*[\pL\pN_])?`)
	usageStart = regexp.MustCompile(`(?i)^\s*(usage|synopsis)\s*(:|$)`)
	gap        = regexp.MustCompile(`\s{2,}|\t`)
	aliases    = regexp.MustCompile(`\[(?:short )?alias(?:es)?: ([^\]]+)\]`)
	choices    = regexp.MustCompile(`\{([\w-]+(?:,[\w-]+)*)\}\s+\.\.\.`) // argparse's subcommands, as opposed to a value's
	// What stands for a value: <file>, [=when], {a,b}, a|b, or a quoted word.
	placeholder = regexp.MustCompile(`<[^<>]*>|\[=?[^-\[\]][^\[\]]*\]|\{[^{}]*\}|"[^"]*"|=[^\s,\]|]*| \w[\w.-]*(?:[|,/]\w[\w.-]*)+`)
	boxEdge     = regexp.MustCompile(`^\s*[│|┃](\s+\*\s)?`)
	boxRule     = regexp.MustCompile(`^\s*(?:[╭╰┌└┏┗]|\+-)[─━\s-]*`)
	commandWord = regexp.MustCompile(`^[\pL\pN_@./][\w@./:|,*-]*$`)
)

// line is a line of help with its frame taken off.
type line struct {
	indent int
	text   string
	boxed  bool
}

func lines(text string) []line {
	var all []line
	for raw := range strings.Lines(escapes.ReplaceAllString(text, "")) {
		raw = strings.TrimRight(raw, " \t\r\n")
		l := line{boxed: boxEdge.MatchString(raw)}
		if l.boxed {
			raw = boxEdge.ReplaceAllStringFunc(raw, func(edge string) string { return strings.Repeat(" ", utf8.RuneCountInString(edge)) })
			raw = strings.TrimRight(raw, " │|┃")
		} else if boxRule.MatchString(raw) {
			raw = strings.Trim(boxRule.ReplaceAllString(raw, ""), " ─━╮╯┐┘┓┛+-") + ":" // a box's title is a heading
		}
		l.text = strings.TrimLeft(raw, " \t")
		l.indent = len(strings.ReplaceAll(raw[:len(raw)-len(l.text)], "\t", "        "))
		all = append(all, l)
	}
	return all
}

// shortColumn is how far a long flag stands to the right when there is no "-x, " before it.
const shortColumn = 4

func parseHelp(text string) help {
	var h help
	all := lines(text)
	for start := 0; start < len(all); {
		// A section is a heading, and the lines that are indented below it.
		head, end := all[start], start+1
		for head.text != "" && end < len(all) && (all[end].text == "" || all[end].indent > head.indent && !usageStart.MatchString(all[end].text)) {
			end++
		}
		body := all[start+1 : end]
		switch {
		case usageStart.MatchString(head.text):
			// A usage line may be wrapped, up to the first blank line.
			h.hasUsage = true
			h.usage(usageStart.ReplaceAllString(head.text, ""))
			for end = start + 1; end < len(all) && all[end].indent > head.indent && all[end].text != "" && !strings.HasSuffix(all[end].text, ":"); end++ {
				h.usage(gap.Split(all[end].text, 2)[0])
			}
		case start == 0 && strings.ContainsAny(head.text, "[<") && len(body) < 2 || start == 0 && strings.HasSuffix(head.text, "]"):
			h.usage(head.text) // yargs gives its usage line no label
			end = start + 1
		case strings.HasPrefix(head.text, "-"):
			if start == 0 || !runsOn(all[start-1]) {
				h.option(head.text, true)
			}
		case strings.HasSuffix(head.text, ":") || head.text == strings.ToUpper(head.text) || len(strings.Fields(head.text)) <= 3:
			h.section(strings.ToLower(head.text), body)
		default:
			end = start + 1
		}
		start = end
	}
	for _, m := range choices.FindAllStringSubmatch(h.usages, -1) {
		for name := range strings.SplitSeq(m[1], ",") {
			h.command(name)
		}
	}
	for _, entry := range h.grouped {
		if !h.listsCommands && strings.Contains(strings.ToLower(h.usages), "command") {
			h.command(entry)
		}
	}
	return h
}

// runsOn reports whether a line is prose or a command that the next line carries on.
func runsOn(l line) bool {
	return strings.HasSuffix(l.text, `\`) || l.text != "" && l.text[0] != '-' && !strings.HasSuffix(l.text, ":") && !gap.MatchString(l.text)
}

// section reads a list of options or commands, and skips the lines that carry on a description.
func (h *help) section(title string, body []line) {
	if strings.Contains(title, "example") {
		return
	}
	base, description := 1<<30, 0
	for _, l := range body {
		if l.text != "" {
			base = min(base, l.indent)
		}
	}
	lastWasOption, previous := false, line{}
	for _, l := range body {
		carriesOn := description > 0 && l.indent >= description || l.indent > base+shortColumn && !l.boxed ||
			!l.boxed && strings.HasPrefix(previous.text, "--") && l.indent >= previous.indent+shortColumn
		before := previous
		switch previous = l; {
		case l.text == "":
			continue
		case carriesOn:
			if description == 0 {
				description = l.indent
			}
		case l.text[0] == '-' && runsOn(before) && l.indent >= before.indent:
		case l.text[0] == '-':
			lastWasOption, description = true, l.indent+h.option(l.text, false)
			if description == l.indent {
				description = 0
			}
		case lastWasOption && l.indent > base && description == 0:
			description = l.indent
		default:
			lastWasOption, description = false, 0
			if at := gap.FindStringIndex(l.text); at != nil {
				description = l.indent + at[1]
			}
			switch name := gap.Split(l.text, 2)[0]; {
			case strings.Contains(title, "command"), strings.Contains(title, "positional") && l.indent > base: // argparse nests them
				h.listsCommands = true
				h.command(name)
			case description > 0 && !strings.Contains(title, "positional") && !strings.Contains(title, "argument") && !strings.Contains(title, "option"):
				h.grouped = append(h.grouped, name)
			}
		}
		for _, m := range aliases.FindAllStringSubmatch(l.text, -1) {
			for name := range strings.SplitSeq(m[1], ",") {
				switch name = strings.TrimSpace(name); {
				case !lastWasOption:
					h.commands = append(h.commands, []string{name})
				case strings.HasPrefix(name, "-"):
					h.flags = append(h.flags, name)
				default:
					h.flags = append(h.flags, "--"[:min(len(name), 2)]+name)
				}
			}
		}
	}
}

// option reads the flags at the start of an entry, and returns the column of
// its description, or 0. At the margin, prose can start with a flag too, so
// there the flags must stand apart from what follows.
func (h *help) option(text string, atMargin bool) int {
	spec, column := text, 0
	for _, at := range gap.FindAllStringIndex(text, -1) {
		// Some tools put each spelling in a column of its own.
		if next := gap.Split(text[at[1]:], 2)[0]; flagToken.FindString(next) != strings.TrimRight(next, ",") {
			spec, column = text[:at[0]], utf8.RuneCountInString(text[:at[1]])
			break
		}
	}
	var flags []string
	words := 0
	for word := range strings.FieldsFuncSeq(placeholder.ReplaceAllStringFunc(spec, keepNegation), func(r rune) bool { return strings.ContainsRune(" \t,/|;", r) }) {
		word = strings.TrimSuffix(word, "...")
		if flagToken.FindString(word) == word && word != "" && words < 2 {
			flags, words = append(flags, word), 0
		} else if word != strings.ToUpper(word) {
			words++ // one may be a type, as in "--name string"
		}
	}
	if words > 1 && atMargin {
		return 0
	}
	if words > 1 && flags != nil && !startsSentence.MatchString(spec) {
		return 0
	}
	h.declare(flags)
	return column
}

// startsSentence matches flags that one space parts from a description with a capital letter.
var startsSentence = regexp.MustCompile(`^(?:-\S+ |[<\[]\S+ )+[A-Z][a-z]`)

func keepNegation(placeholder string) string {
	if strings.HasPrefix(placeholder, "[no") && len(placeholder) <= len("[no-]") {
		return placeholder
	}
	return " "
}

var negation = regexp.MustCompile(`\[no-?\]-?`)

func (h *help) declare(flags []string) {
	for _, flag := range flags {
		if h.flags = append(h.flags, negation.ReplaceAllString(flag, "")); negation.MatchString(flag) {
			h.flags = append(h.flags, negation.ReplaceAllString(flag, "no-"))
		}
	}
}

func (h *help) usage(text string) {
	h.usages += " " + text
	for _, at := range flagToken.FindAllStringIndex(text, -1) {
		if at[0] == 0 || strings.ContainsAny(text[at[0]-1:at[0]], " [(|,") {
			h.declare([]string{text[at[0]:at[1]]})
		}
	}
	// What follows the program's name, up to the first placeholder, is subcommands.
	if _, rest, _ := strings.Cut(strings.TrimSpace(text), " "); rest != "" {
		h.command(rest)
	}
}

// command reads "run|r [file]" or "run, r".
func (h *help) command(text string) {
	words := strings.Fields(strings.ReplaceAll(text, ", ", ","))
	if i := slices.IndexFunc(words, func(w string) bool { return !commandWord.MatchString(w) }); i >= 0 {
		words = words[:i]
	}
	if len(words) > 0 {
		h.commands = append(h.commands, words)
	}
}

// names is each spelling of each subcommand, such as "auth" and "auth login".
func (h help) names(program string) []string {
	var names []string
	for _, words := range h.commands {
		if len(words) > 1 && words[0] == program { // yargs repeats it in each entry
			words = words[1:]
		}
		prefix := ""
		for _, word := range words {
			spellings := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("|,*", r) })
			for _, spelling := range spellings {
				names = append(names, prefix+strings.TrimSuffix(spelling, ":"))
			}
			if len(spellings) > 0 {
				prefix += spellings[0] + " "
			}
		}
	}
	return names
}
