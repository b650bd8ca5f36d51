package workspace

import (
	"path"
	"strings"
)

// The project's layout.
const (
	LedgerFile      = "research/evidence.json"
	AdaptersDir     = "research/adapters"
	BaselineFile    = "research/baseline.json"
	CanonicalFile   = "research/canonical.json"
	CapturesDir     = "research/captures"
	RequirementsDir = "research/contracts"
	MapsDir         = "generated"
	MapSuffix       = ".map.json"

	ResearchDir = "research"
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
