package project

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/fetch"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
)

// IsVendored reports whether the project keeps copies of its pinned files.
func (p *Project) IsVendored() bool { return len(p.vendored) > 0 }

// StageSources adds a pin's files and their proof to the changes.
func StageSources(changes workspace.Changes, pin *LoadedPin) error {
	files, err := fetch.VendorFiles(pin.Pin, pin.Content)
	maps.Copy(changes.Write, files)
	changes.Write[fetch.AttributesFile] = []byte(fetch.Attributes)
	return err
}

// Leftovers lists the vendored files that a ledger does not account for.
func (p *Project) Leftovers(l *ledger.Ledger) []string {
	wanted := map[string]bool{fetch.AttributesFile: true}
	for _, pin := range l.Pins {
		for _, file := range fetch.VendorPaths(pin) {
			wanted[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.vendored), func(file string) bool { return wanted[file] })
}

// LeftoversOf is [Project.Leftovers], in the folders of the named pins alone.
func (p *Project) LeftoversOf(l *ledger.Ledger, pins ...string) []string {
	return slices.DeleteFunc(p.Leftovers(l), func(file string) bool {
		folder, _, _ := strings.Cut(strings.TrimPrefix(file, fetch.SourcesDir+"/"), "/")
		return !slices.Contains(pins, folder)
	})
}
