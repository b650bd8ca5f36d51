package fetch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

// lister lists folders of a revision, many at a time. The top is "".
type lister func(dirs []node) ([][]digest.Entry, error)

// node is an entry with its whole path.
type node struct {
	path string
	digest.Entry
}

// explore lists a revision level by level, and enters only the folders that it is told to.
func explore(list lister, top node, enter func(dir string) bool) (map[string]node, error) {
	seen := map[string]node{}
	for level := []node{top}; len(level) > 0; {
		listings, err := list(level)
		if err != nil {
			return seen, err
		}
		var next []node
		for i, entries := range listings {
			for _, e := range entries {
				n := node{strings.TrimPrefix(level[i].path+"/"+e.Name, "/"), e}
				if seen[n.path] = n; e.Mode == digest.ModeTree && enter(n.path) {
					next = append(next, n)
				}
			}
		}
		if level = next; len(seen) > 100*ledger.MaxFiles {
			return nil, finding.New(finding.LimitExceeded, "the folders hold far more than the limit of %d files", ledger.MaxFiles).Fix("name a smaller folder")
		}
	}
	return seen, nil
}

// Matches reports whether a path is the spec, is in that folder, or matches that glob.
func Matches(spec, name string) bool {
	return spec == "." || name == spec || strings.HasPrefix(name, spec+"/") || doublestar.MatchUnvalidated(spec, name)
}

// mayHold reports whether a folder can hold something that the spec matches.
func mayHold(spec, dir string) bool {
	if spec == "." || strings.HasPrefix(dir+"/", spec+"/") {
		return true
	}
	steps := strings.Split(spec, "/")
	for i, name := range strings.Split(dir, "/") {
		switch {
		case steps[i] == "**", strings.Count(steps[i], "{") != strings.Count(steps[i], "}"):
			return true
		case i == len(steps)-1, steps[i] != name && !doublestar.MatchUnvalidated(steps[i], name):
			return false
		}
	}
	return true
}

// chooser selects the wanted files of one revision.
type chooser struct {
	pin    *ledger.Pin
	list   lister
	top    node
	target func(node) string // what a symlink points to
	budget int               // how many folders a search for near paths may list

	everything map[string]node
}

// choose returns the files, and those specs that were folders or globs.
func (c *chooser) choose(want Want) (files []node, patterns []string, err error) {
	onPath := map[string]bool{}
	for _, name := range want.Files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			onPath[dir] = true
		}
	}
	seen, err := explore(c.list, c.top, func(dir string) bool {
		return onPath[dir] || slices.ContainsFunc(want.Specs, func(spec string) bool { return mayHold(spec, dir) })
	})
	if err != nil {
		return nil, nil, err
	}
	chosen := map[string]node{}
	var faults finding.List
	for i, spec := range slices.Concat(want.Files, want.Specs) {
		n, exists := seen[spec]
		matched := exists && n.Mode != digest.ModeTree
		if matched {
			chosen[spec] = n
		} else if i >= len(want.Files) {
			patterns = append(patterns, spec)
			for name, n := range seen {
				if n.Mode != digest.ModeTree && Matches(spec, name) {
					chosen[name], matched = n, true
				}
			}
		}
		if !matched {
			faults = append(faults, c.absent(spec, seen, want.Moving && i < len(want.Files)))
		}
	}
	paths := slices.Sorted(maps.Keys(chosen))
	for _, name := range paths {
		files = append(files, chosen[name])
		if err := ledger.CheckPath(name); err != nil {
			faults = append(faults, c.refuse(name, "%q cannot be pinned: %v", name, err))
		} else if !chosen[name].IsFile() {
			faults = append(faults, c.notFile(chosen[name]))
		}
	}
	if a, b, clash := ledger.Clash(paths); clash {
		faults = append(faults, c.refuse(b, "%s and %s differ only in letter case, and some systems cannot hold both", a, b).Fix("pin one of them"))
	}
	if len(paths) > ledger.MaxFiles {
		return nil, nil, about(c.pin, finding.New(finding.LimitExceeded, "that is %d files, past the limit of %d", len(paths), ledger.MaxFiles).Fix("pin only the files that the claims need"))
	}
	return files, patterns, faults.Err()
}

func (c *chooser) refuse(name, format string, args ...any) finding.Finding {
	return about(c.pin, finding.New(finding.PathRefused, format, args...)).From(finding.Place{Pin: c.pin.Name, File: name})
}

func (c *chooser) notFile(n node) finding.Finding {
	if n.Mode == digest.ModeSubmodule {
		return c.refuse(n.path, "%s is a submodule, at commit %s", n.path, n.ID).Fix("pin the submodule's own repository")
	}
	return c.refuse(n.path, "%s is a symlink to %s", n.path, c.target(n)).Fix("pin its target; to leave it out of a folder, use a glob")
}

func (c *chooser) tooLarge(name string) finding.Finding {
	return about(c.pin, finding.New(finding.LimitExceeded, "%s is past the limit of %d MiB for a pinned file", name, ledger.MaxFileSize>>20))
}

func (c *chooser) absent(spec string, seen map[string]node, moving bool) finding.Finding {
	for dir := path.Dir(spec); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if n, ok := seen[dir]; ok && n.Mode != digest.ModeTree && !n.IsFile() {
			return c.notFile(n)
		}
	}
	f := about(c.pin, finding.New(finding.PathAbsent, "%s has no %s at %s", c.pin.Source(), spec, c.pin.Short())).From(finding.Place{Pin: c.pin.Name, File: spec})
	switch near := c.nearest(spec, seen); {
	case moving && near != nil:
		return f.Fix("it may have moved to %s; follow it with --path %s", strings.Join(near, " or "), phrase.ShellWord(spec+"="+near[0]))
	case moving:
		return f.Fix("follow it with --path OLD=NEW, or leave it with --drop %s", phrase.ShellWord(spec))
	case near != nil:
		return f.Fix("%s", suggest.DidYouMean(near))
	}
	return f
}

// nearest finds files of the same name in other folders, and then files of a like name.
func (c *chooser) nearest(spec string, seen map[string]node) []string {
	if c.everything == nil {
		// What was listed before a failure is still worth a hint.
		c.everything, _ = explore(c.list, c.top, func(string) bool { c.budget--; return c.budget > 0 })
	}
	var namesakes, all []string
	for _, nodes := range []map[string]node{seen, c.everything} {
		for name, n := range nodes {
			if !n.IsFile() {
				continue
			}
			if all = append(all, name); strings.EqualFold(n.Name, path.Base(spec)) {
				namesakes = append(namesakes, name)
			}
		}
	}
	slices.SortFunc(namesakes, func(a, b string) int {
		return cmp.Or(suggest.Distance(spec, a)-suggest.Distance(spec, b), strings.Compare(a, b))
	})
	if namesakes = slices.Compact(namesakes); namesakes != nil {
		return namesakes[:min(3, len(namesakes))]
	}
	return suggest.Nearest(spec, all, 3)
}
