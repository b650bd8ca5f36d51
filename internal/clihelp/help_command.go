package clihelp

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// commandEntry is an entry in a list of commands.
type commandEntry struct {
	words      []string // those of the entries that it is nested in, and then its own
	start, end int      // the columns of its name
}

// encloses reports whether a later entry is indented below this one. Names that end
// in the same column are not nested, but aligned to the right.
func (e commandEntry) encloses(later commandEntry) bool {
	return later.start > e.start && later.end != e.end
}

// readCommandEntry declares a command, below the one that it is indented under:
//
//	Commands:
//	  auth       Manage accounts    auth
//	    login    Log in             auth login
//	  Basics                        a title, since it has no description
//	    run      Run it             run
func (s *sectionReader) readCommandEntry(l line) {
	s.help.hasCommandList = true
	name := firstColumn(l.text)
	entry := commandEntry{words: commandWords(name), start: l.indent, end: l.indent + utf8.RuneCountInString(name)}
	if len(entry.words) == 0 {
		return
	}

	s.parents = slices.DeleteFunc(s.parents, func(parent commandEntry) bool { return !parent.encloses(entry) })
	if len(s.parents) > 0 {
		parent := s.parents[len(s.parents)-1]
		isInFull := entry.words[0] == parent.words[0]
		if !isInFull {
			entry.words = slices.Concat(parent.words, entry.words)
		}
	}
	s.help.commands = append(s.help.commands, entry.words)
	s.latestCommand = entry.words

	if s.hasDescription() && !s.standsForAnyCommand(name) {
		s.parents = append(s.parents, entry)
	}
}

// standsForAnyCommand reports whether a name is a placeholder, as in "tool COMMAND" and
// "tool action ...". argparse lists the real commands below it.
func (s *sectionReader) standsForAnyCommand(name string) bool {
	return name == strings.ToUpper(name) || strings.Contains(s.help.usage, " "+name+" ...")
}

// addCommandAlias declares another name for the latest command's last word. For "auth login", in is "auth in".
func (s *sectionReader) addCommandAlias(alias string) {
	parents := s.latestCommand[:max(len(s.latestCommand)-1, 0)]
	s.help.commands = append(s.help.commands, slices.Concat(parents, []string{alias}))
}
