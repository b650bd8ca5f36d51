package fetch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

// maxSuggestions is how many paths a hint offers.
const maxSuggestions = 3

// chooser selects the wanted files of one revision, and says why any of them cannot be pinned.
type chooser struct {
	pin        *ledger.Pin
	tree       fileTree
	root       node
	hintBudget int // how many more folders a search for similar paths may list

	seen         map[string]node // the entries of the folders that could hold something wanted
	seenForHints map[string]node // those of a wider search, which is made only when a path is absent
}

// choose returns the files in the order of their paths, and those specs that were folders or globs.
func (c *chooser) choose(want Want) (files []node, patterns []string, err error) {
	c.seen, err = c.exploreFor(want)
	if err != nil {
		return nil, nil, err
	}
	chosen, patterns, faults := c.match(want)

	paths := slices.Sorted(maps.Keys(chosen))
	for _, name := range paths {
		files = append(files, chosen[name])
		if err := ledger.CheckPath(name); err != nil {
			faults = append(faults, pathRefused(c.pin, name, "%q cannot be pinned: %v", name, err))
		} else if !chosen[name].IsFile() {
			faults = append(faults, c.notAFile(chosen[name]))
		}
	}
	if a, b, clash := ledger.Clash(paths); clash {
		const message = "%s and %s differ only in letter case, and some systems cannot hold both"
		faults = append(faults, pathRefused(c.pin, b, message, a, b).Fix("pin one of them"))
	}

	if len(paths) > ledger.MaxFiles {
		const message = "that is %d files, past the limit of %d"
		return nil, nil, pinFinding(c.pin, finding.LimitExceeded, message, len(paths), ledger.MaxFiles).
			Fix("pin only the files that the claims need")
	}
	return files, patterns, faults.Err()
}

// exploreFor lists only the folders that could hold something wanted.
func (c *chooser) exploreFor(want Want) (map[string]node, error) {
	leadsToFile := map[string]bool{}
	for _, name := range want.Files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			leadsToFile[folder] = true
		}
	}
	return explore(c.tree, c.root, func(folder string) bool {
		if leadsToFile[folder] {
			return true
		}
		return slices.ContainsFunc(want.Specs, func(spec string) bool { return mayHold(spec, folder) })
	})
}

// match finds the entries that are wanted, by path. A spec that is a file's exact
// path means that file, even if it looks like a glob. Any other spec is a pattern.
func (c *chooser) match(want Want) (chosen map[string]node, patterns []string, faults finding.List) {
	chosen = map[string]node{}
	for _, name := range want.Files {
		entry, ok := c.exactly(name)
		switch {
		case ok:
			chosen[name] = entry
		case want.Moving:
			faults = append(faults, c.absent(name, movedHint))
		default:
			faults = append(faults, c.absent(name, mistypedHint))
		}
	}

	for _, spec := range want.Specs {
		if entry, ok := c.exactly(spec); ok {
			chosen[spec] = entry
			continue
		}
		patterns = append(patterns, spec)
		matches := c.matching(spec)
		if len(matches) == 0 {
			faults = append(faults, c.absent(spec, mistypedHint))
		}
		for _, entry := range matches {
			chosen[entry.path] = entry
		}
	}
	return chosen, patterns, faults
}

// exactly returns the entry at a path, unless that is a folder.
func (c *chooser) exactly(name string) (node, bool) {
	entry, ok := c.seen[name]
	return entry, ok && !entry.isFolder()
}

// matching returns the entries that a pattern matches, other than folders, in no order.
func (c *chooser) matching(pattern string) []node {
	var matches []node
	for name, entry := range c.seen {
		if !entry.isFolder() && Matches(pattern, name) {
			matches = append(matches, entry)
		}
	}
	return matches
}

// notAFile makes the finding for a submodule or a symlink, whose content the commit does not hold.
func (c *chooser) notAFile(entry node) finding.Finding {
	if entry.Mode == digest.ModeSubmodule {
		return pathRefused(c.pin, entry.path, "%s is a submodule, at commit %s", entry.path, entry.ID).
			Fix("pin the submodule's own repository")
	}
	return pathRefused(c.pin, entry.path, "%s is a symlink to %s", entry.path, c.tree.linkTarget(entry)).
		Fix("pin its target; to leave it out of a folder, use a glob")
}

// absent makes the finding for a spec that matches nothing. The hint is given the similar paths, if there are any.
func (c *chooser) absent(spec string, hint func(spec string, similar []string) string) finding.Finding {
	// A path through a symlink or a submodule looks real in a checkout, so name what is in the way.
	for folder := path.Dir(spec); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if entry, ok := c.exactly(folder); ok && !entry.IsFile() {
			return c.notAFile(entry)
		}
	}
	return pinFinding(c.pin, finding.PathAbsent, "%s has no %s at %s", c.pin.Source(), spec, c.pin.Short()).
		From(finding.Place{Pin: c.pin.Name, File: spec}).
		Fix("%s", hint(spec, c.similarPaths(spec)))
}

// mistypedHint is for a path that may never have been there.
func mistypedHint(_ string, similar []string) string {
	if len(similar) == 0 {
		return ""
	}
	return suggest.DidYouMean(similar)
}

// movedHint is for a file that an earlier revision had.
func movedHint(name string, similar []string) string {
	if len(similar) == 0 {
		return "follow it with --path OLD=NEW, or leave it with --drop " + phrase.ShellWord(name)
	}
	return "it may have moved to " + strings.Join(similar, " or ") +
		"; follow it with --path " + phrase.ShellWord(name+"="+similar[0])
}

// similarPaths finds files of the same name in other folders, the closest first.
// If there are none, it finds paths that are spelt nearly the same.
func (c *chooser) similarPaths(spec string) []string {
	if c.seenForHints == nil {
		// What was listed before a failure is still worth a hint.
		c.seenForHints, _ = explore(c.tree, c.root, func(string) bool {
			c.hintBudget--
			return c.hintBudget > 0
		})
	}

	var all, sameName []string
	for _, entries := range []map[string]node{c.seen, c.seenForHints} {
		for name, entry := range entries {
			if !entry.IsFile() {
				continue
			}
			all = append(all, name)
			if strings.EqualFold(entry.Name, path.Base(spec)) {
				sameName = append(sameName, name)
			}
		}
	}
	if len(sameName) == 0 {
		return suggest.Nearest(spec, all, maxSuggestions)
	}

	slices.SortFunc(sameName, func(a, b string) int {
		return cmp.Or(suggest.Distance(spec, a)-suggest.Distance(spec, b), strings.Compare(a, b))
	})
	sameName = slices.Compact(sameName) // both searches may have seen a file
	return sameName[:min(maxSuggestions, len(sameName))]
}

// pathRefused makes the finding for a path that upstream has, but that cannot be pinned.
func pathRefused(pin *ledger.Pin, name, format string, args ...any) finding.Finding {
	return pinFinding(pin, finding.PathRefused, format, args...).From(finding.Place{Pin: pin.Name, File: name})
}

func fileTooLarge(pin *ledger.Pin, name string) finding.Finding {
	return pinFinding(pin, finding.LimitExceeded,
		"%s is past the limit of %d MiB for a pinned file", name, ledger.MaxFileSize>>20)
}
