package project

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mapgen"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/report/textdiff"
)

// Generate writes the maps of the named adapters, or of all.
func (p *Project) Generate(ctx context.Context, names []string) (*report.Result, error) {
	if err := p.nothing(); err != nil {
		return nil, err
	}
	r, changes := &report.Result{}, workspace.Changes{Write: map[string][]byte{}}
	if len(names) == 0 {
		names = p.AdapterNames()
		orphans, err := p.orphanMaps()
		r.Fail(err)
		for _, file := range orphans {
			if p.isOurMap(file) {
				changes.Remove = append(changes.Remove, file)
			} else {
				r.Add(orphan(file).Fix("it is not a map that this tool wrote; move it or delete it"))
			}
		}
	}
	defs, faults := p.definitions(names)
	s, found := p.snapshot(ctx, pinsOf(defs), asCommitted)
	r.Add(slices.Concat(faults, found)...)
	current := 0
	for _, d := range defs {
		if result := p.judge(s, d); result != nil {
			if r.Add(result.Findings...); result.Findings.Holds() {
				p.stageMap(changes, result)
				current++
			}
		}
	}
	p.apply(ctx, r, changes)
	switch {
	case len(names) == 0:
		r.Close("no adapters yet; start one with `evidence draft NAME --pin PIN ROOT`")
	case current < len(names):
		r.Close("%s got no new map", phrase.Count(len(names)-current, "adapter"))
	case r.Findings.Holds():
		r.Close("%s up to date", phrase.Count(current, "map"))
	}
	return r, nil
}

// apply writes the changes, unless the run was interrupted, and says which files differed.
func (p *Project) apply(ctx context.Context, r *report.Result, changes workspace.Changes) bool {
	if ctx.Err() != nil {
		r.Add(finding.New(finding.CheckIncomplete, "interrupted; nothing was written"))
		return false
	}
	changed, err := p.folder.Apply(changes)
	r.Fail(err)
	written, removed := []string{}, []string{}
	for _, name := range changed {
		if _, isWrite := changes.Write[name]; isWrite || name == p.folder.Ledger {
			written = append(written, name)
			r.Say("wrote %s", name)
		} else {
			removed = append(removed, name)
			r.Say("removed %s", name)
		}
	}
	r.Set("written", written)
	r.Set("removed", removed)
	return err == nil
}

// committedMap reads a map as it was generated, whatever a checkout or an editor did to its line ends.
func (p *Project) committedMap(adapter string) ([]byte, error) {
	data, err := p.folder.Read(workspace.MapFile(adapter))
	if text, fault := doc.Text(data); fault == nil {
		data = text
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), err
}

func (p *Project) stageMap(changes workspace.Changes, result *mapgen.Result) {
	data := doc.Pretty(result.Map)
	if old, err := p.committedMap(result.Definition.Name); err != nil || !bytes.Equal(old, data) {
		changes.Write[workspace.MapFile(result.Definition.Name)] = data
	}
}

// checkMap compares the committed map with the one that generate would write.
func (p *Project) checkMap(result *mapgen.Result) finding.List {
	name := result.Definition.Name
	at, want := finding.Place{File: workspace.MapFile(name)}, doc.Pretty(result.Map)
	var f finding.Finding
	switch have, err := p.committedMap(name); {
	case errors.Is(err, fs.ErrNotExist):
		f = finding.New(finding.MapMissing, "the adapter %s has no map", name)
	case err != nil:
		return finding.Of(err, finding.InputInvalid)
	case !bytes.Equal(have, want):
		same := 0
		for same < min(len(have), len(want)) && have[same] == want[same] {
			same++
		}
		at.Line = doc.LineAt(have, same)
		f = finding.New(finding.MapDrift, "the map of %s is not what its pin and its definition give", name)
		f.Detail = textdiff.Unified(at.File+" (committed)", at.File+" (generated)", string(have), string(want))
	default:
		return nil
	}
	f.Adapter = name
	return finding.List{f.In(at).Fix("run `evidence generate %s`, review the change and commit it", name)}
}

func (p *Project) orphanMaps() ([]string, error) {
	files, err := p.folder.List(workspace.MapsDir)
	return slices.DeleteFunc(files, func(file string) bool {
		name, isMap := strings.CutSuffix(path.Base(file), workspace.MapSuffix)
		_, defined := p.adapters[name]
		return !isMap || defined || path.Dir(file) != workspace.MapsDir
	}), err
}

func orphan(file string) finding.Finding {
	f := finding.New(finding.MapOrphan, "no definition in %s makes this map", workspace.AdaptersDir).In(finding.Place{File: file})
	f.Adapter = strings.TrimSuffix(path.Base(file), workspace.MapSuffix)
	return f.Fix("restore the definition, or run `evidence generate` to remove the map")
}

// isOurMap guards against deleting a file that only has the name of a map.
func (p *Project) isOurMap(file string) bool {
	var m struct {
		Format   int
		Surfaces map[string]any
	}
	data, err := p.folder.Read(file)
	return err == nil && json.Unmarshal(data, &m) == nil && m.Format > 0 && m.Surfaces != nil
}
