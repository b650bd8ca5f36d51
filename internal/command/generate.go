package command

import (
	"context"

	"evidence/internal/project"
	"evidence/internal/report"
)

// Generate writes the maps of the named adapters. With no names it writes all
// of them, and removes those whose definitions are gone.
func Generate(ctx context.Context, p *project.Project, names []string) (*report.Generate, error) {
	if err := p.RequireContent(); err != nil {
		return nil, err
	}
	result := &report.Generate{}
	result.Add(p.MisnamedFiles(names...)...)
	changes := newChanges()
	if len(names) == 0 {
		names = p.AdapterNames()
		changes.Remove = removableMaps(p, &result.Outcome)
	}
	result.Adapters = len(names)

	definitions, faults := p.Definitions(names)
	result.Add(faults...)
	snapshot, faults := p.Snapshot(ctx, project.PinsOf(definitions...), project.AsCommitted)
	result.Add(faults...)

	for _, definition := range definitions {
		judged := p.Judge(snapshot, definition)
		if judged == nil {
			continue
		}
		result.Add(judged.Findings...)
		if judged.Findings.Holds() {
			p.StageMap(changes, judged)
			result.Holding++
		}
	}
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	return result, nil
}

// removableMaps lists the orphaned maps that this tool wrote, and reports the others.
func removableMaps(p *project.Project, outcome *report.Outcome) []string {
	orphans, err := p.OrphanMaps()
	outcome.AddError(err)
	var files []string
	for _, orphan := range orphans {
		if p.IsGeneratedMap(orphan.At.File) {
			files = append(files, orphan.At.File)
		} else {
			outcome.Add(orphan.Fix("it is not a map that this tool wrote; move it or delete it"))
		}
	}
	return files
}
