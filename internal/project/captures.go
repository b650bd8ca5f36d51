package project

import (
	"iter"
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/project/workspace"
)

// captures lists the recordings in a folder of research/captures. Hidden files and Markdown notes are not recordings.
func (p *Project) captures(folder ...string) ([]string, error) {
	files, err := p.folder.List(path.Join(workspace.CapturesDir, path.Join(folder...)))
	return slices.DeleteFunc(files, func(file string) bool {
		return strings.HasPrefix(path.Base(file), ".") || strings.EqualFold(path.Ext(file), ".md")
	}), err
}

// witnessFrames reads the captures that an adapter's witnesses name. A witness
// must be one of its surface's captures, so that verify also checks it.
func (p *Project) witnessFrames(name string) func(surface, file, stream string) (iter.Seq[any], error) {
	return func(surface, file, stream string) (iter.Seq[any], error) {
		files, err := p.captures(name, surface)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(files, func(candidate string) bool { return strings.HasSuffix("/"+candidate, "/"+path.Clean(file)) })
		if i < 0 {
			return nil, finding.New(finding.WitnessAbsent, "%s is not in %s", file, path.Join(workspace.CapturesDir, name, surface)).Fix("%s", suggest.Hint(file, files))
		}
		// A capture that cannot be read shows nothing here, and verify says why.
		return func(yield func(any) bool) {
			r, err := p.folder.Open(files[i])
			if err != nil {
				return
			}
			defer func() { _ = r.Close() }()
			frames := eventmap.NewFrameReader(stream, doc.Stream(r))
			for frame, err := frames.Next(); err == nil; frame, err = frames.Next() {
				if v, err := eventmap.ParseJSON(frame.Data); err == nil && !yield(v) {
					return
				}
			}
		}, nil
	}
}

// checkCaptures conforms an adapter's captures, and notes the bindings that none exercises.
func (p *Project) checkCaptures(result *mapgen.Result, exercised map[*adapter.Binding]bool) finding.List {
	var found finding.List
	d := result.Definition
	for _, s := range result.Surfaces {
		files, err := p.captures(d.Name, s.Name)
		if found = append(found, finding.Of(err, finding.InputInvalid)...); len(files) > 0 {
			checker, err := conform.New(result, s)
			if err != nil {
				found = append(found, finding.Of(err, finding.InputInvalid)...)
				continue
			}
			checker.Exercised = exercised
			for _, file := range files {
				departures, _ := checkStream(checker, file, p.folder.Open)
				found = append(found, departures...)
			}
		}
		var names []string
		var at finding.Place
		for _, b := range slices.Backward(s.Events) {
			if !exercised[b] && d.Pin != "" { // the canonical contract has no service to depart from it
				names, at = append(names, b.Type), b.At
			}
		}
		if slices.Reverse(names); names != nil {
			f := finding.New(finding.BindingUnobserved, "no capture in %s has exercised %s", path.Join(workspace.CapturesDir, d.Name, s.Name), strings.Join(slices.Compact(names), ", "))
			f.Adapter, f.Surface = d.Name, s.Name
			found = append(found, f.In(at))
		}
	}
	return found
}

func (p *Project) orphanCaptures() finding.List {
	files, err := p.captures()
	found := finding.Of(err, finding.InputInvalid)
	for _, file := range files {
		steps := strings.Split(strings.TrimPrefix(file, workspace.CapturesDir+"/"), "/")
		d, defined := p.adapters[steps[0]]
		if len(steps) < 3 || !defined || d != nil && !slices.ContainsFunc(d.Surfaces, func(s *adapter.Surface) bool { return s.Name == steps[1] }) {
			found = append(found, finding.New(finding.CaptureOrphan, "no surface has this folder, so nothing checks the capture").
				In(finding.Place{File: file}).Fix("move it to %s/ADAPTER/SURFACE", workspace.CapturesDir))
		}
	}
	return found
}
