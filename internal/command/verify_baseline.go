package command

import (
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/report/audit"
)

// openBaseline reads the accepted findings. A record has none.
func (v *verification) openBaseline(mode baseline.Mode) {
	var file baseline.File
	if v.project.Record == nil {
		var faults finding.List
		file, faults = v.project.Baseline()
		v.add(faults...)
	}
	v.baseline = baseline.NewRun(file, mode)
	v.baseline.Retire(func(scope baseline.Scope) string {
		if !v.covers(scope) {
			return ""
		}
		return v.project.WhyGone(scope)
	})
}

// covers reports whether a scope is of an adapter that the run was asked about, even one that is gone.
func (v *verification) covers(scope baseline.Scope) bool {
	return v.wholeProject() || slices.Contains(v.Names, scope.Adapter) || slices.Contains(v.adapters, scope.Adapter)
}

// missedScopes lists the code and the captures that the run was asked about, and did not get to.
func (v *verification) missedScopes() []baseline.Scope {
	var due []baseline.Scope
	definitions, _ := v.project.Definitions(v.adapters) // the run has reported their faults
	for _, definition := range definitions {
		for _, surface := range definition.Surfaces {
			if surface.HasCode() {
				due = append(due, codeScope(definition.Name, surface.Name))
			}
			files, _ := v.project.Captures(definition.Name, surface)
			for _, file := range files {
				due = append(due, captureScope(definition.Name, surface.Name, file))
			}
		}
	}
	return slices.DeleteFunc(due, v.baseline.Ran)
}

func (v *verification) auditedEntries() []audit.Accepted {
	var entries []audit.Accepted
	for _, entry := range v.baseline.File.Entries {
		if v.covers(entry.Scope) {
			entries = append(entries, audit.Accepted{Entry: entry, State: v.baseline.StateOf(entry)})
		}
	}
	return entries
}
