package command

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/fetch"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
	"evidence/internal/project"
)

// Move says where a pin goes, and how its files change.
type Move struct {
	Ref    string   // empty to stay at its revision
	Add    []string // paths, folders and globs
	Drop   []string // the same
	Follow []string // OLD=NEW, for what upstream has moved
}

// IsZero reports whether the move asks for nothing.
func (m Move) IsZero() bool { return m.Ref == "" && len(m.Add)+len(m.Drop)+len(m.Follow) == 0 }

// fetchMoved reads what a pin would be after a move. It records nothing.
func fetchMoved(ctx context.Context, upstream fetch.Upstream, old *ledger.Pin, move Move) (*project.LoadedPin, error) {
	files, err := selectFiles(old, move)
	if err != nil {
		return nil, err
	}

	next := new(*old)
	isNew := old.Revision() == ""
	if move.Ref != "" || isNew {
		next, err = upstream.Resolve(ctx, move.Ref)
		if err != nil {
			return nil, err
		}
	}
	want := fetch.Want{Files: files.paths, Specs: files.patterns, Moving: next.Revision() != old.Revision()}
	content, err := upstream.Read(ctx, next, want)
	if err != nil {
		return nil, err
	}

	next.Notes = old.Notes
	next.Patterns = content.Patterns
	next.Files = content.Describe()
	for i, file := range next.Files {
		next.Files[i].Was = files.earlierPaths[file.Path]
	}
	return project.NewLoadedPin(next, content), nil
}

// selection is the files that a pin will have after a move.
type selection struct {
	old          *ledger.Pin
	paths        []string            // files that must be there
	patterns     []string            // paths, folders and globs, for upstream to expand
	earlierPaths map[string][]string // of the files that upstream moved
}

// selectFiles applies a move to a pin's files.
//
// Take a pin with the pattern docs/*.md, which gave docs/a.md and docs/b.md. A
// plain move asks for the pattern alone, so that upstream may add and delete
// files there. Dropping docs/b.md gives up the pattern, which would bring the
// file back, and asks for docs/a.md by name.
func selectFiles(old *ledger.Pin, move Move) (*selection, error) {
	s := &selection{
		old:          old,
		paths:        old.Paths(),
		patterns:     slices.Clone(old.Patterns),
		earlierPaths: map[string][]string{},
	}
	for _, file := range old.Files {
		s.earlierPaths[file.Path] = file.Was
	}

	for _, pair := range move.Follow {
		if err := s.follow(pair); err != nil {
			return nil, err
		}
	}
	for _, typed := range move.Drop {
		if err := s.drop(typed); err != nil {
			return nil, err
		}
	}
	s.paths = slices.DeleteFunc(s.paths, s.isCoveredByPattern)
	for _, typed := range move.Add {
		if err := s.add(typed); err != nil {
			return nil, err
		}
	}

	if len(s.paths) == 0 && len(s.patterns) == 0 {
		return nil, invalid("that would leave the pin %s with no files", old.Name).
			Fix("name a path, or remove the pin with --remove")
	}
	return s, nil
}

func (s *selection) isCoveredByPattern(file string) bool {
	return slices.ContainsFunc(s.patterns, func(pattern string) bool { return fetch.Matches(pattern, file) })
}

func (s *selection) add(typed string) error {
	pattern, err := cleanPattern(typed)
	if err != nil {
		return err
	}
	if !slices.Contains(s.patterns, pattern) {
		s.patterns = append(s.patterns, pattern)
	}
	return nil
}

func (s *selection) drop(typed string) error {
	unwanted, err := cleanPattern(typed)
	if err != nil {
		return err
	}
	var kept []string
	for _, file := range s.paths {
		if fetch.Matches(unwanted, file) {
			s.patterns = slices.DeleteFunc(s.patterns, func(p string) bool { return fetch.Matches(p, file) })
		} else {
			kept = append(kept, file)
		}
	}
	if len(kept) == len(s.paths) {
		return s.notPinned(unwanted)
	}
	s.paths = kept
	return nil
}

// follow renames a file or a folder, from OLD=NEW.
func (s *selection) follow(pair string) error {
	from, to, _ := strings.Cut(pair, "=")
	if from == "" || to == "" {
		return invalid("--path takes OLD=NEW, not %q", pair)
	}
	from = path.Clean(from)
	to, err := cleanPattern(to)
	if err != nil {
		return err
	}

	followedBefore := slices.Contains(s.earlierPaths[to], from) // the same command, run again
	renamed := s.rename(s.paths, from, to) + s.rename(s.patterns, from, to)
	if renamed == 0 && !followedBefore {
		return s.notPinned(from)
	}
	return nil
}

// rename moves the names that are at or below a path, in place, and counts them.
func (s *selection) rename(names []string, from, to string) int {
	count := 0
	for i, oldName := range names {
		if oldName != from && !strings.HasPrefix(oldName, from+"/") {
			continue
		}
		newName := to + strings.TrimPrefix(oldName, from)
		history := append(slices.Clone(s.earlierPaths[oldName]), oldName)
		// A file that moves back has its present path in its history.
		s.earlierPaths[newName] = slices.DeleteFunc(history, func(name string) bool { return name == newName })
		names[i] = newName
		count++
	}
	return count
}

func (s *selection) notPinned(name string) error {
	return invalid("the pin %s has no %s", s.old.Name, name).Fix("%s", suggest.Hint(name, s.old.Paths()))
}

// cleanPattern gives the one spelling of a typed path, folder or glob. "." is the whole repository.
func cleanPattern(typed string) (string, error) {
	pattern := path.Clean(strings.TrimLeft(filepath.ToSlash(typed), "/"))
	wholeRepository := pattern == "." && typed != ""
	if err := ledger.CheckPath(pattern); err != nil && !wholeRepository {
		return "", invalid("%q cannot be pinned: %v", typed, err)
	}
	// With no star it may be a plain file with odd brackets in its name.
	if strings.Contains(pattern, "*") && !doublestar.ValidatePattern(pattern) {
		return "", invalid("%q is not a valid glob", typed)
	}
	return pattern, nil
}
