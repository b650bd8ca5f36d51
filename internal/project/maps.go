package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/project/workspace"
	"evidence/internal/report/textdiff"
)

// CommittedMap reads a map as it was generated, whatever a checkout or an
// editor did to its encoding and its line ends.
func (p *Project) CommittedMap(adapterName string) ([]byte, error) {
	return p.readMap(workspace.MapFile(adapterName))
}

func (p *Project) readMap(file string) ([]byte, error) {
	data, err := p.Folder.Read(file)
	if err != nil {
		return nil, err
	}
	if text, fault := doc.Text(data); fault == nil {
		data = text
	}
	return doc.WithLF(data), nil
}

// StageMap adds an adapter's map to the changes, unless it is already committed.
func (p *Project) StageMap(changes workspace.Changes, result *mapgen.Result) {
	name := result.Definition.Name
	generated := doc.Pretty(result.Map)
	committed, err := p.CommittedMap(name)
	if err != nil || !bytes.Equal(committed, generated) {
		changes.Write[workspace.MapFile(name)] = generated
	}
}

// CheckMap compares an adapter's committed map with the one that generate would write.
func (p *Project) CheckMap(result *mapgen.Result) finding.List {
	name := result.Definition.Name
	at := finding.Place{File: workspace.MapFile(name)}
	generated := doc.Pretty(result.Map)
	committed, err := p.CommittedMap(name)

	var fault finding.Finding
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fault = finding.New(finding.MapMissing, "the adapter %s has no map", name)
	case err != nil:
		return finding.Of(err, finding.InputInvalid)
	case !bytes.Equal(committed, generated):
		at.Line = doc.LineAt(committed, commonPrefixLength(committed, generated))
		fault = finding.New(finding.MapDrift, "the map of %s is not what its pin and its definition give", name)
		fault.Detail = textdiff.Unified(
			at.File+" (committed)", at.File+" (generated)", string(committed), string(generated))
	default:
		return nil
	}
	fault.Adapter = name
	return finding.List{fault.In(at).Fix("run `evidence generate %s`, review the change and commit it", name)}
}

func commonPrefixLength(a, b []byte) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// mapName gives the adapter that a file is named after, and reports whether it is in a map's place.
func mapName(file string) (string, bool) {
	name, hasSuffix := strings.CutSuffix(path.Base(file), workspace.MapSuffix)
	return name, hasSuffix && path.Dir(file) == workspace.MapsDir
}

// OrphanMaps reports each file that has the name of a map, and no definition.
func (p *Project) OrphanMaps() (finding.List, error) {
	files, err := p.Folder.List(workspace.MapsDir)
	var orphans finding.List
	for _, file := range files {
		name, isMap := mapName(file)
		if !isMap || p.HasAdapter(name) {
			continue
		}
		orphan := finding.New(finding.MapOrphan, "no definition in %s makes this map", workspace.AdaptersDir).
			In(finding.Place{File: file}).
			Fix("restore the definition, or run `evidence generate` to remove the map")
		orphan.Adapter = name
		orphans = append(orphans, orphan)
	}
	return orphans, err
}

// OrphanMapsOf is [Project.OrphanMaps], for the maps that have one of the names or record a pin that has.
func (p *Project) OrphanMapsOf(names ...string) (finding.List, error) {
	orphans, err := p.OrphanMaps()
	isNamed := func(name string) bool { return slices.Contains(names, name) }
	return slices.DeleteFunc(orphans, func(orphan finding.Finding) bool {
		pins := p.outlineOfMap(orphan.At.File).pinNames()
		return !isNamed(orphan.Adapter) && !slices.ContainsFunc(pins, isNamed)
	}), err
}

// IsGeneratedMap reports whether this tool wrote a file. Others have the name
// of a map too, such as a bundler's app.js.map.json, and must never be deleted.
func (p *Project) IsGeneratedMap(file string) bool {
	outline := p.outlineOfMap(file)
	return outline.Format > 0 && outline.Surfaces != nil
}

// mapOutline is what can be told of a map that may be edited, or of a later format.
type mapOutline struct {
	Format   int
	Surfaces map[string]any
	Pin      struct {
		Name   string
		Others []struct{ Name string }
	}
}

// outlineOfMap is empty for a file that cannot be read.
func (p *Project) outlineOfMap(file string) mapOutline {
	var outline mapOutline
	if text, err := p.readMap(file); err == nil {
		_ = json.Unmarshal(text, &outline) // it fills in what it can
	}
	return outline
}

func (o mapOutline) pinNames() []string {
	names := []string{o.Pin.Name}
	for _, other := range o.Pin.Others {
		names = append(names, other.Name)
	}
	return names
}
