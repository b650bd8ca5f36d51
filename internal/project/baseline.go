package project

import (
	"errors"
	"io/fs"
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/project/workspace"
)

// Baseline reads the accepted findings. If the file is not there, or has a fault, it accepts nothing.
func (p *Project) Baseline() (baseline.File, finding.List) {
	data, err := p.files.Read(workspace.BaselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return baseline.File{}, nil
	}
	var file baseline.File
	if err == nil {
		file, err = baseline.Parse(workspace.BaselineFile, data)
	}

	faults := finding.Of(err, finding.InputInvalid)
	for i, fault := range faults {
		if fault.Hint == "" {
			faults[i] = fault.Fix("mend it, or delete the file and run `evidence baseline`")
		}
	}
	return file, faults
}

// StageBaseline adds a new baseline to the changes. One with no entries is removed.
func StageBaseline(changes *workspace.Changes, file baseline.File) {
	if len(file.Entries) == 0 {
		changes.Remove = append(changes.Remove, workspace.BaselineFile)
		return
	}
	changes.Write[workspace.BaselineFile] = file.Bytes()
}

// WhyGone says why a check can never run again, or gives "" if it may. What cannot be read may well be there.
func (p *Project) WhyGone(scope baseline.Scope) string {
	if !p.HasAdapter(scope.Adapter) && len(p.MisnamedFiles(scope.Adapter)) == 0 {
		return "there is no adapter " + scope.Adapter
	}
	definition := p.adapters[scope.Adapter].definition
	if definition == nil {
		return ""
	}
	i := slices.IndexFunc(definition.Surfaces, func(s *adapter.Surface) bool { return s.Name == scope.Surface })
	if i < 0 {
		return "there is no surface " + scope.Target()
	}

	switch scope.Kind {
	case baseline.Code:
		if !definition.Surfaces[i].HasCode() {
			return scope.Target() + " has no `code:`, and a definition's own claims cannot be accepted"
		}
	case baseline.Capture:
		captures, err := p.Captures(scope.Adapter, definition.Surfaces[i])
		if err == nil && !slices.Contains(captures, scope.File) {
			return scope.Target() + " has no capture " + scope.File
		}
	}
	return ""
}
