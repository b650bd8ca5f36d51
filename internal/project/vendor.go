package project

import (
	"context"
	"maps"
	"slices"
	"strings"

	"evidence/internal/fetch"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// Vendor puts every pinned file and its proof in the project, and removes leftovers.
func (p *Project) Vendor(ctx context.Context) (*report.Result, error) {
	if err := p.nothing(); err != nil {
		return nil, err
	}
	s, found := p.snapshot(ctx, p.PinNames(), anyhow)
	r := &report.Result{Findings: found}
	changes := workspace.Changes{Write: map[string][]byte{}, Remove: p.leftovers(p.ledger, nil, true)}
	for _, name := range slices.Sorted(maps.Keys(s.pins)) {
		r.Fail(stageSources(changes, s.pins[name]))
	}
	if !r.Findings.Holds() {
		r.Close("nothing was written")
	} else if p.apply(ctx, r, changes) {
		r.Close("%s of %s vendored in %s", phrase.Count(p.ledger.FileCount(), "file"), phrase.Count(len(s.pins), "pin"), fetch.SourcesDir)
	}
	return r, nil
}

func stageSources(changes workspace.Changes, l *loaded) error {
	files, err := fetch.VendorFiles(l.Pin, l.content)
	maps.Copy(changes.Write, files)
	changes.Write[fetch.AttributesFile] = []byte(fetch.Attributes)
	return err
}

// leftovers lists the vendored files that a ledger does not account for: in
// the folders of the named pins, or everywhere.
func (p *Project) leftovers(l *ledger.Ledger, pins []string, everywhere bool) []string {
	wanted := map[string]bool{fetch.AttributesFile: true}
	for _, pin := range l.Pins {
		for _, name := range fetch.VendorPaths(pin) {
			wanted[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.vendored), func(file string) bool {
		folder, _, _ := strings.Cut(strings.TrimPrefix(file, fetch.SourcesDir+"/"), "/")
		return wanted[file] || !everywhere && !slices.Contains(pins, folder)
	})
}
