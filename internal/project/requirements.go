package project

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project/workspace"
)

// RequirementFiles is the folder that `evidence contract` reads. It has one file
// for each CLI, which says what an adapter needs of it.
type RequirementFiles struct {
	byName   map[string]string
	misnamed finding.List
	read     func(file string) ([]byte, error)
}

// RequirementFiles finds the files in a folder that the user typed, or else in the project's own.
func (p *Project) RequirementFiles(typedDir string) (*RequirementFiles, error) {
	if typedDir == "" {
		files, err := p.files.List(workspace.RequirementsDir)
		if err != nil {
			return nil, err
		}
		return newRequirementFiles(workspace.RequirementsDir, files, p.files.Read)
	}

	entries, err := os.ReadDir(p.AbsPath(typedDir))
	if err != nil {
		return nil, err
	}
	dir := filepath.ToSlash(typedDir)
	var files []string
	for _, entry := range entries {
		_, isYAML := workspace.YAMLName(entry.Name())
		if isYAML || !entry.IsDir() {
			files = append(files, path.Join(dir, entry.Name()))
		}
	}
	read := func(file string) ([]byte, error) { return workspace.ReadFile(p.AbsPath(file), file) }
	return newRequirementFiles(dir, files, read)
}

func newRequirementFiles(dir string, files []string, read func(string) ([]byte, error)) (*RequirementFiles, error) {
	byName := map[string]string{}
	for _, file := range files {
		name, isYAML := workspace.YAMLName(file)
		if !isYAML {
			continue
		}
		if other, taken := byName[name]; taken {
			return nil, finding.New(finding.InputInvalid, "%s is the same contract", other).
				In(finding.Place{File: file}).Fix("keep one of them")
		}
		byName[name] = file
	}
	misnamed := yamlFolder{holds: "contract", keys: []string{"binary"}, files: files, read: read}.misnamed()
	if len(byName) == 0 && len(misnamed) == 0 {
		return nil, finding.New(finding.InputInvalid, "there are no contracts in %s", dir).
			Fix("write one as NAME.yaml, or name a folder with --dir")
	}
	return &RequirementFiles{byName: byName, misnamed: misnamed, read: read}, nil
}

// Names lists the CLIs, sorted.
func (f *RequirementFiles) Names() []string { return slices.Sorted(maps.Keys(f.byName)) }

// Misnamed reports each file that looks like the requirements of one of the named
// CLIs, or of any if none is named, and is not read.
func (f *RequirementFiles) Misnamed(names ...string) finding.List { return named(f.misnamed, names) }

// Load reads the requirements of one CLI.
func (f *RequirementFiles) Load(name string) (*clihelp.Requirements, error) {
	file, exists := f.byName[name]
	if !exists {
		return nil, finding.New(finding.InputInvalid, "there is no contract %q", name).
			Fix("%s", suggest.Hint(name, f.Names()))
	}
	data, err := f.read(file)
	if err != nil {
		return nil, err
	}
	return clihelp.Parse(name, file, data)
}

// CLINames lists the CLIs that the project has requirements of, sorted.
func (p *Project) CLINames() []string {
	files, err := p.RequirementFiles("")
	if err != nil {
		return nil
	}
	return files.Names()
}
