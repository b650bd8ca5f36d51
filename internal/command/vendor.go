package command

import (
	"context"
	"maps"
	"slices"

	"evidence/internal/project"
	"evidence/internal/report"
)

// Vendor puts every pinned file and its proof in the project, and removes leftovers.
func Vendor(ctx context.Context, p *project.Project) (*report.Vendor, error) {
	if err := p.RequireContent(); err != nil {
		return nil, err
	}
	snapshot, faults := p.Snapshot(ctx, p.PinNames(), project.AnySource)
	result := &report.Vendor{Pins: len(snapshot.Pins), Files: p.Ledger.FileCount()}
	result.Add(faults...)

	changes := newChanges()
	changes.Remove = p.Leftovers(p.Ledger)
	for _, name := range slices.Sorted(maps.Keys(snapshot.Pins)) {
		result.AddError(project.StageSources(changes, snapshot.Pins[name]))
	}
	if result.Findings.Holds() {
		result.Writes = apply(ctx, p, changes, &result.Outcome)
	}
	return result, nil
}
