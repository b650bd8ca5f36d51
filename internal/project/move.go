package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/fetch"
	"evidence/internal/fetch/address"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

// Move says where a pin goes, and how its files change.
type Move struct {
	Ref    string
	Add    []string // paths, folders and globs
	Drop   []string
	Follow []string // OLD=NEW, for what upstream has moved
}

func usage(format string, args ...any) finding.Finding {
	return finding.New(finding.InputInvalid, format, args...)
}

// parseSource reads a typed source. The pin's Git keeps any login until it is resolved.
func (p *Project) parseSource(name, text string) (pin *ledger.Pin, ref string, err error) {
	if spec, isNPM := strings.CutPrefix(text, "npm:"); isNPM {
		if at := strings.LastIndexByte(spec, '@'); at > 0 {
			spec, ref = spec[:at], spec[at+1:]
		}
		if !ledger.ValidPackage(spec) {
			return nil, "", usage("%q is not the name of an npm package", spec)
		}
		return &ledger.Pin{Name: name, NPM: spec}, ref, nil
	}
	a, err := address.Parse(text)
	if err != nil {
		return nil, "", usage("the source cannot be used: %v", err).Fix("give a git URL, github.com/OWNER/REPO, a local repository or npm:PACKAGE")
	}
	if a.Local == "" && (strings.Contains(path.Base(a.Path), "@") || strings.Count(a.Path, "/") > 3 && strings.Contains(a.Path, "/blob/")) {
		return nil, "", usage("the source must be the repository alone").Fix("give the file as PATH, and the revision with --ref")
	} else if a.Local == "" {
		return &ledger.Pin{Name: name, Git: text}, "", nil
	}
	dir := p.typedPath(a.Local)
	if !remote.IsLocal(dir) {
		return nil, "", usage("%s is not a git repository", text).Fix("give a git URL, github.com/OWNER/REPO, a local repository or npm:PACKAGE")
	}
	if rel, err := filepath.Rel(p.folder.Dir, dir); err == nil && !filepath.IsAbs(a.Local) {
		if dir = filepath.ToSlash(rel); !strings.HasPrefix(dir, "../") && dir != "." && dir != ".." {
			dir = "./" + dir
		}
	}
	return &ledger.Pin{Name: name, Git: dir}, "", nil
}

// typedPath is the absolute form of a path on the command line.
func (p *Project) typedPath(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.options.Dir, name)
	}
	return filepath.Clean(name)
}

// isSource tells a source from a path, as the first argument of a pin that exists.
func (p *Project) isSource(old *ledger.Pin, text string) bool {
	a, err := address.Parse(text)
	if slices.Contains(old.Paths(), text) || slices.Contains(old.Patterns, text) {
		return false
	}
	return err != nil || a.Local != text || text == old.Git || text != "." && remote.IsLocal(p.typedPath(text))
}

func cleanSpec(spec string) (string, error) {
	clean := path.Clean(strings.TrimLeft(filepath.ToSlash(spec), "/"))
	if err := ledger.CheckPath(clean); spec == "" || err != nil && clean != "." {
		return "", usage("%q cannot be pinned: %v", spec, err)
	}
	if !doublestar.ValidatePattern(clean) && strings.Contains(clean, "*") {
		return "", usage("%q is not a valid glob", spec)
	}
	return clean, nil
}

// selection is the files that a pin will have, and the earlier paths of those that moved.
type selection struct {
	fetch.Want
	was map[string][]string
}

func selectFiles(old *ledger.Pin, m Move) (selection, error) {
	s := selection{fetch.Want{Files: old.Paths(), Specs: slices.Clone(old.Patterns), Moving: true}, map[string][]string{}}
	for _, f := range old.Files {
		s.was[f.Path] = f.Was
	}
	for _, pair := range m.Follow {
		if err := s.follow(old, pair); err != nil {
			return s, err
		}
	}
	for _, typed := range m.Drop {
		spec, err := cleanSpec(typed)
		if err != nil {
			return s, err
		}
		dropped := slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return !fetch.Matches(spec, file) })
		if len(dropped) == 0 {
			return s, usage("the pin %s has no %s", old.Name, spec).Fix("%s", suggest.Hint(spec, old.Paths()))
		}
		// A pattern would bring the file back, so its other files are kept one by one instead.
		s.Specs = slices.DeleteFunc(s.Specs, func(pattern string) bool {
			return slices.ContainsFunc(dropped, func(file string) bool { return fetch.Matches(pattern, file) })
		})
		s.Files = slices.DeleteFunc(s.Files, func(file string) bool { return fetch.Matches(spec, file) })
	}
	s.Files = slices.DeleteFunc(s.Files, func(file string) bool {
		return slices.ContainsFunc(s.Specs, func(pattern string) bool { return fetch.Matches(pattern, file) })
	})
	for _, typed := range m.Add {
		spec, err := cleanSpec(typed)
		if err != nil {
			return s, err
		}
		if !slices.Contains(s.Specs, spec) {
			s.Specs = append(s.Specs, spec)
		}
	}
	if len(s.Files)+len(s.Specs) == 0 {
		return s, usage("that would leave the pin %s with no files", old.Name).Fix("name a path, or remove the pin with --remove")
	}
	return s, nil
}

// follow renames a file or a folder.
func (s *selection) follow(old *ledger.Pin, pair string) error {
	from, to, _ := strings.Cut(pair, "=")
	if from == "" || to == "" {
		return usage("--path takes OLD=NEW, not %q", pair)
	}
	from = path.Clean(from)
	to, err := cleanSpec(to)
	if err != nil {
		return err
	}
	known := slices.Contains(s.was[to], from) // the same command, run again
	for _, names := range [][]string{s.Files, s.Specs} {
		for i, name := range names {
			if name == from || strings.HasPrefix(name, from+"/") {
				names[i], known = to+name[len(from):], true
				s.was[names[i]] = slices.DeleteFunc(append(slices.Clone(s.was[name]), name), func(was string) bool { return was == names[i] })
			}
		}
	}
	if !known {
		return usage("the pin %s has no %s", old.Name, from).Fix("%s", suggest.Hint(from, old.Paths()))
	}
	return nil
}

// fetchAt reads what a pin would be after a move. It records nothing.
func fetchAt(ctx context.Context, upstream fetch.Upstream, old *ledger.Pin, m Move) (*loaded, error) {
	files, err := selectFiles(old, m)
	if err != nil {
		return nil, err
	}
	next := new(*old)
	if m.Ref != "" || old.Revision() == "" {
		if next, err = upstream.Resolve(ctx, m.Ref); err != nil {
			return nil, err
		}
	}
	files.Moving = next.Revision() != old.Revision()
	content, err := upstream.Read(ctx, next, files.Want)
	if err != nil {
		return nil, err
	}
	next.Notes, next.Patterns, next.Files = old.Notes, content.Patterns, content.Describe()
	for i, f := range next.Files {
		next.Files[i].Was = files.was[f.Path]
	}
	return newLoaded(next, content), nil
}
