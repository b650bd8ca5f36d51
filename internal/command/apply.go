package command

import (
	"context"

	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// newChanges is an empty set of writes. A command stages all of its writes in
// one, and applies it last, so that a run which stops before then changes nothing.
func newChanges() workspace.Changes { return workspace.Changes{Write: map[string][]byte{}} }

// apply writes the changes, unless the run was interrupted. It adds what went wrong to the outcome.
func apply(ctx context.Context, p *project.Project, changes workspace.Changes, outcome *report.Outcome) report.Writes {
	if ctx.Err() != nil {
		outcome.Add(finding.New(finding.CheckIncomplete, "interrupted; nothing was written"))
		return report.Writes{State: report.Unfinished}
	}

	writes := report.Writes{State: report.Finished, Written: []string{}, Removed: []string{}}
	changed, err := p.Folder.Apply(changes)
	if err != nil {
		outcome.AddError(err)
		writes.State = report.Unfinished
	}
	for _, file := range changed {
		_, isWrite := changes.Write[file]
		if isWrite || file == p.Folder.Ledger {
			writes.Written = append(writes.Written, file)
		} else {
			writes.Removed = append(writes.Removed, file)
		}
	}
	return writes
}
