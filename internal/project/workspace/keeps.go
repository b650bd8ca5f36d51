package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Keeps reports whether an absolute path is where the project keeps one of its
// own files, which a report must not overwrite. It does not go by the spelling
// alone, since a link or another letter case can lead to the same file.
func (w *Workspace) Keeps(absolute string) bool {
	return slices.ContainsFunc(w.namesOf(absolute), w.isKeptName) || w.isKeptFile(absolute)
}

// LedgerNames gives the ledger's path as it was typed, and as its links resolve.
func (w *Workspace) LedgerNames() []string { return w.namesOf(w.absolute(w.Ledger)) }

// absolute undoes [Workspace.Name].
func (w *Workspace) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// namesOf gives the names that a path has in the project: as it is spelt, with
// the links to its folder followed, and with every link followed.
func (w *Workspace) namesOf(absolute string) []string {
	project := followLinks(w.Dir)
	inRealFolder := filepath.Join(followLinks(filepath.Dir(absolute)), filepath.Base(absolute))
	return []string{w.Name(absolute), nameBelow(project, inRealFolder), nameBelow(project, followLinks(absolute))}
}

// followLinks resolves as much of a path as exists.
func followLinks(absolute string) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	dir := filepath.Dir(absolute)
	if dir == absolute {
		return absolute
	}
	return filepath.Join(followLinks(dir), filepath.Base(absolute))
}

func (w *Workspace) isKeptName(name string) bool {
	switch name {
	case w.Ledger, LedgerFile, CanonicalFile, BaselineFile:
		return true
	}
	return inResearchSubfolder(name) || strings.HasSuffix(name, MapSuffix)
}

// inResearchSubfolder holds for research/adapters/a.yaml, but not for research/notes.md.
func inResearchSubfolder(name string) bool {
	below, inResearch := strings.CutPrefix(name, ResearchDir+"/")
	return inResearch && strings.Contains(below, "/")
}

// isKeptFile finds what no name shows: the target of one of the project's own
// links, as when research/adapters/a.yaml leads to shared/a.yaml.
func (w *Workspace) isKeptFile(absolute string) bool {
	target, err := os.Stat(absolute)
	if err != nil {
		return false
	}
	names := []string{w.Ledger}
	for _, dir := range []string{ResearchDir, AdaptersDir, CapturesDir, RequirementsDir, MapsDir} {
		files, _ := w.List(dir) // what cannot be listed is reported by whatever reads it
		names = append(names, files...)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		if !w.isKeptName(name) {
			return false
		}
		kept, err := os.Stat(w.absolute(name))
		return err == nil && os.SameFile(kept, target)
	})
}
