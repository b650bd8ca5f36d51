package command

import (
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/project"
)

// checkCaptures conforms a surface's captures, and notes the bindings that none exercises.
func (v *verification) checkCaptures(judged *mapgen.Result, surface *mapgen.Surface) {
	files, err := v.project.Captures(judged.Definition.Name, surface.Name)
	v.addError(err)
	if len(files) > 0 {
		checker, err := conform.New(judged, surface)
		if err != nil {
			v.addError(err)
			return
		}
		checker.Strict = v.Strict
		checker.Exercised = v.exercised
		for _, file := range files {
			scope := captureScope(judged.Definition.Name, surface.Name, file)
			checker.Thorough = v.baseline.MayAccept(scope)
			departures, _ := checkStream(checker, file, v.project.Folder.Open)
			v.add(v.baseline.Accept(scope, departures)...)
		}
	}
	// The canonical contract has no service that could depart from it.
	if !judged.Definition.IsCanonical() {
		v.noteUnexercised(judged.Definition, surface)
	}
}

func captureScope(adapterName, surface, file string) baseline.Scope {
	return baseline.Scope{Adapter: adapterName, Surface: surface, Kind: baseline.Capture, File: file}
}

func (v *verification) noteUnexercised(definition *adapter.Definition, surface *mapgen.Surface) {
	unexercised := slices.DeleteFunc(slices.Clone(surface.Events), func(b *adapter.Binding) bool {
		return v.exercised[b]
	})
	if len(unexercised) == 0 {
		return
	}
	var events []string
	for _, binding := range unexercised {
		events = append(events, binding.Type)
	}
	note := finding.New(finding.BindingUnobserved, "no capture in %s has exercised %s",
		project.CapturesDir(definition.Name, surface.Name), strings.Join(slices.Compact(events), ", "))
	note.Adapter = definition.Name
	note.Surface = surface.Name
	v.add(note.In(unexercised[0].At))
}
