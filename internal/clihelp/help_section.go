package clihelp

import (
	"math"
	"regexp"
	"strings"
)

// shortFlagWidth is how far to the right a long flag stands when it has no "-x, " before it.
const shortFlagWidth = len("-x, ")

// noColumn stands for the column of a description that has not started.
const noColumn = 0

// sectionReader reads the list below one heading. Its work is to tell a line that
// starts an entry from one that carries on a description, which may start with a flag
// too. It goes by columns:
//
//	Options:
//	  -m, --model <name>  The model, unlike    an entry, with its description in column 22
//	                      --engine             in that column, so more of the description
//	      --json                               at most shortFlagWidth from the left edge, so an entry
//	          --pretty is implied              further in than that, so its description
type sectionReader struct {
	help     *help
	heading  string // in lower case
	leftEdge int    // the least indent in the section

	previous          line
	inOption          bool // the latest entry is an option
	descriptionColumn int  // where the latest entry's description starts, or noColumn

	latestCommand []string       // the words of the latest entry that is a command
	parents       []commandEntry // the commands that the next one may be nested in, the outermost first
}

// readSection reads a list of options or commands.
func (h *help) readSection(heading string, body []line) {
	s := sectionReader{help: h, heading: strings.ToLower(heading), leftEdge: leastIndent(body)}
	if s.headingHas("example") {
		return
	}
	for _, l := range body {
		if !l.isBlank() {
			s.readLine(l)
			s.readAliases(l.text)
		}
		s.previous = l
	}
}

func leastIndent(lines []line) int {
	least := math.MaxInt
	for _, l := range lines {
		if !l.isBlank() {
			least = min(least, l.indent)
		}
	}
	return least
}

func (s *sectionReader) headingHas(word string) bool { return strings.Contains(s.heading, word) }

func (s *sectionReader) hasDescription() bool { return s.descriptionColumn != noColumn }

func (s *sectionReader) readLine(l line) {
	switch {
	case s.isDescription(l):
		if !s.hasDescription() {
			s.descriptionColumn = l.indent
		}
	case l.startsWithDash():
		continuesProse := s.previous.runsOn() && l.indent >= s.previous.indent
		if !continuesProse {
			s.readOptionEntry(l)
		}
	default:
		s.readOtherEntry(l)
	}
}

// isDescription reports whether a line belongs to the description of the latest entry.
func (s *sectionReader) isDescription(l line) bool {
	if s.hasDescription() && l.indent >= s.descriptionColumn {
		return true
	}
	awaitsDescription := s.inOption && !s.hasDescription()
	if awaitsDescription && !l.startsWithDash() && l.indent > s.leftEdge {
		return true
	}

	if l.boxed {
		return false // a box has a column for short flags, which may be far from its left edge
	}
	if l.indent > s.leftEdge+shortFlagWidth {
		return true
	}

	// A long flag already stands as far to the right as any entry does.
	afterLongFlag := strings.HasPrefix(s.previous.text, "--")
	return afterLongFlag && l.indent >= s.previous.indent+shortFlagWidth
}

func (s *sectionReader) readOptionEntry(l line) {
	s.inOption = true
	s.descriptionColumn = noColumn

	entry := parseOption(l.text)
	if entry.onlyMentionsFlags() {
		return
	}
	s.help.addFlags(entry.flags)
	if entry.descriptionOffset != noColumn {
		s.descriptionColumn = l.indent + entry.descriptionOffset
	}
}

// readOtherEntry reads an entry that is not an option. The heading says whether it is a command.
func (s *sectionReader) readOtherEntry(l line) {
	s.inOption = false
	s.descriptionColumn = noColumn
	if gap := columnGap.FindStringIndex(l.text); gap != nil {
		s.descriptionColumn = l.indent + gap[1]
	}

	// argparse lists subcommands one level in, below a positional argument.
	belowPositional := s.headingHas("positional") && l.indent > s.leftEdge
	switch {
	case s.headingHas("command") || belowPositional:
		s.readCommandEntry(l)
	case s.hasDescription() && !s.listsArguments():
		s.help.otherEntries = append(s.help.otherEntries, firstColumn(l.text))
	}
}

func (s *sectionReader) listsArguments() bool {
	return s.headingHas("positional") || s.headingHas("argument") || s.headingHas("option")
}

// aliasList matches "[aliases: a, b]" and "[short alias: a]", as clap and yargs write them.
var aliasList = regexp.MustCompile(`\[(?:short )?alias(?:es)?: ([^\]]+)\]`)

// readAliases declares the other names that a line gives for the latest entry.
func (s *sectionReader) readAliases(text string) {
	for _, match := range aliasList.FindAllStringSubmatch(text, -1) {
		for alias := range strings.SplitSeq(match[1], ",") {
			alias = strings.TrimSpace(alias)
			switch {
			case alias == "":
				// The list ends in a comma.
			case s.inOption:
				s.help.flags = append(s.help.flags, withDashes(alias))
			case s.latestCommand != nil || !s.listsArguments():
				s.addCommandAlias(alias)
			}
		}
	}
}

// withDashes spells an option's alias as it is typed: j is -j, and json is --json.
func withDashes(alias string) string {
	switch {
	case strings.HasPrefix(alias, "-"):
		return alias
	case isOneLetter(alias):
		return "-" + alias
	default:
		return "--" + alias
	}
}
