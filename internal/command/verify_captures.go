package command

import (
	"slices"

	"evidence/internal/conform"
	"evidence/internal/mapgen"
	"evidence/internal/project"
)

// checkCaptures conforms a surface's captures, and notes the bindings that none exercises.
func (v *verification) checkCaptures(judged *mapgen.Result, surface *mapgen.Surface) {
	sets, err := v.project.CaptureSets(judged.Definition.Name, surface.Surface)
	v.addError(err)

	check := &captureCheck{project: v.project, judged: judged, surface: surface, baseline: v.baseline}
	if hasCaptures(sets) {
		check.checker, err = conform.New(judged, surface)
		if err != nil {
			v.addError(err)
			return
		}
		check.checker.Strict = v.Strict
		check.checker.Coverage = v.coverage
		check.checkSets(sets)
		v.streams[surface] = check.streams
	}
	// The canonical contract has no service that could depart from it.
	if !judged.Definition.IsCanonical() {
		check.noteUnexercised(v.coverage)
		check.noteUnfilled(v.coverage)
	}
	v.add(check.findings...)
}

// hasCaptures reports whether a surface has a capture, or says that it has.
func hasCaptures(sets []project.CaptureSet) bool {
	return slices.ContainsFunc(sets, func(set project.CaptureSet) bool {
		return len(set.Files) > 0 || set.Pattern != ""
	})
}
