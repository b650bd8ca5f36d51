package workspace

import (
	"path"
	"strings"
)

// The project's layout.
const (
	LedgerFile      = "research/evidence.json"
	AdaptersDir     = "research/adapters"
	CanonicalFile   = "research/canonical.json"
	CapturesDir     = "research/captures"
	RequirementsDir = "research/contracts"
	MapsDir         = "generated"
	MapSuffix       = ".map.json"

	researchDir = "research"
)

// MapFile is where an adapter's map goes.
func MapFile(adapter string) string { return MapsDir + "/" + adapter + MapSuffix }

// YAMLName gives a file's name without its folder and ending, and reports whether
// it is a YAML file. A hidden file, such as an editor's, does not count as one.
func YAMLName(file string) (string, bool) {
	base := path.Base(file)
	ending := path.Ext(file)
	isYAML := strings.EqualFold(ending, ".yaml") || strings.EqualFold(ending, ".yml")
	isHidden := strings.HasPrefix(base, ".")
	return strings.TrimSuffix(base, ending), isYAML && !isHidden
}

// Keeps reports whether an absolute path is where the project keeps one of its
// own files, which a report must not overwrite.
func (w *Workspace) Keeps(absolute string) bool {
	name := w.Name(absolute)
	switch name {
	case w.Ledger, LedgerFile, CanonicalFile:
		return true
	}
	return inResearchSubfolder(name) || strings.HasSuffix(name, MapSuffix)
}

// inResearchSubfolder holds for research/adapters/a.yaml, but not for research/notes.md.
func inResearchSubfolder(name string) bool {
	below, inResearch := strings.CutPrefix(name, researchDir+"/")
	return inResearch && strings.Contains(below, "/")
}
