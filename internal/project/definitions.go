package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
)

// definitionFile is what came of reading an adapter's file.
type definitionFile struct {
	definition *adapter.Definition // nil if it cannot be read
	faults     finding.List
}

// DefinitionPath is where a new adapter's definition goes.
func DefinitionPath(name string) string { return workspace.AdaptersDir + "/" + name + ".yaml" }

func (p *Project) loadDefinitions() error {
	files, err := p.files.List(workspace.AdaptersDir)
	if err != nil {
		return err
	}
	p.adapters = map[string]definitionFile{}
	// Names that differ only in letter case would share a map on macOS and Windows.
	fileByLowerName := map[string]string{}
	for _, file := range files {
		name, isYAML := workspace.YAMLName(file)
		if !isYAML {
			continue
		}
		definition, err := p.readDefinition(name, file, fileByLowerName[strings.ToLower(name)])
		fileByLowerName[strings.ToLower(name)] = file

		entry := p.adapters[name]
		entry.definition = definition
		entry.faults = append(entry.faults, finding.Of(err, finding.InputInvalid)...)
		p.adapters[name] = entry
	}
	return nil
}

// readDefinition parses one file. The namesake is an earlier file that defines the same adapter, if any does.
func (p *Project) readDefinition(name, file, namesake string) (*adapter.Definition, error) {
	at := finding.Place{File: file}
	if path.Dir(file) != workspace.AdaptersDir {
		return nil, finding.New(finding.InputInvalid, "a definition in a subfolder is not read").
			In(at).Fix("move it to %s", workspace.AdaptersDir)
	}
	if namesake != "" {
		return nil, finding.New(finding.InputInvalid, "%s defines the same adapter", namesake).
			In(at).Fix("keep one of them")
	}
	data, err := p.files.Read(file)
	if err != nil {
		return nil, err
	}
	definition, err := adapter.Parse(name, file, data, p.Contract)
	if err != nil {
		return nil, err
	}
	return definition, nil
}

// AdapterNames lists the adapters, sorted. It includes those that cannot be read.
func (p *Project) AdapterNames() []string { return slices.Sorted(maps.Keys(p.adapters)) }

// HasAdapter reports whether a file defines the adapter, whether or not it can be read.
func (p *Project) HasAdapter(name string) bool {
	_, defined := p.adapters[name]
	return defined
}

// Definition is an adapter's definition, or nil with the reasons why it cannot be read.
func (p *Project) Definition(name string) (*adapter.Definition, finding.List) {
	file, defined := p.adapters[name]
	if !defined {
		absent := finding.New(finding.InputInvalid, "there is no adapter %q in %s", name, workspace.AdaptersDir)
		return nil, finding.List{absent.Fix("%s", suggest.Hint(name, p.AdapterNames()))}
	}
	return file.definition, file.faults
}

// Definitions returns those of the named adapters that are ready to be judged,
// and the faults of the rest.
func (p *Project) Definitions(names []string) ([]*adapter.Definition, finding.List) {
	var ready []*adapter.Definition
	var allFaults finding.List
	for _, name := range names {
		definition, faults := p.Definition(name)
		if definition != nil {
			faults = slices.Concat(faults, p.unknownPins(definition))
		}
		if len(faults) == 0 {
			ready = append(ready, definition)
		}
		allFaults = append(allFaults, faults...)
	}
	return ready, allFaults
}

// unknownPins reports each pin that a definition names and the ledger lacks.
func (p *Project) unknownPins(definition *adapter.Definition) finding.List {
	var faults finding.List
	for _, pin := range definition.Pins() {
		if !p.HasPin(pin) {
			faults = append(faults, p.noSuchPin(pin).In(definition.PinAt(pin)))
		}
	}
	return faults
}

// AdaptersUsing names the adapters that need a pin. It includes those that
// cannot be read, since they might.
func (p *Project) AdaptersUsing(pin string) []string {
	var names []string
	for _, name := range p.AdapterNames() {
		definition := p.adapters[name].definition
		if definition == nil || slices.Contains(definition.Pins(), pin) {
			names = append(names, name)
		}
	}
	return names
}

// SurfaceNames lists each ADAPTER/SURFACE, sorted by adapter.
func (p *Project) SurfaceNames() []string {
	definitions, _ := p.Definitions(p.AdapterNames()) // one that cannot be read has none to offer
	var names []string
	for _, definition := range definitions {
		for _, surface := range definition.Surfaces {
			names = append(names, definition.Name+"/"+surface.Name)
		}
	}
	return names
}

// CheckNewAdapterName refuses a name that is not valid, or that is taken.
func (p *Project) CheckNewAdapterName(name string) error {
	if !ledger.ValidName(name) {
		return finding.New(finding.InputInvalid, "%q cannot be the name of an adapter", name).Fix("%s", ledger.NameRule)
	}
	for _, other := range p.AdapterNames() {
		if strings.EqualFold(other, name) {
			taken := finding.New(finding.InputInvalid,
				"the adapter %s is already defined in %s", other, workspace.AdaptersDir)
			return taken.Fix("edit that file, or choose another name")
		}
	}
	return nil
}

// ImportsFor joins the imports of a pin's adapters, so that its source files read as they do for those.
func (p *Project) ImportsFor(pin string) map[string]string {
	imports := map[string]string{}
	definitions, _ := p.Definitions(p.AdaptersUsing(pin)) // their faults are no reason not to look
	for _, definition := range definitions {
		maps.Copy(imports, definition.Imports)
	}
	return imports
}
