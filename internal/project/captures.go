package project

import (
	"iter"
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project/workspace"
)

// CapturesDir is the folder of a surface's captures.
func CapturesDir(adapterName, surface string) string {
	return path.Join(workspace.CapturesDir, adapterName, surface)
}

// Captures lists a surface's recordings.
func (p *Project) Captures(adapterName, surface string) ([]string, error) {
	return p.capturesBelow(CapturesDir(adapterName, surface))
}

// capturesBelow lists the recordings in a folder. Hidden files and Markdown notes are not recordings.
func (p *Project) capturesBelow(dir string) ([]string, error) {
	files, err := p.Folder.List(dir)
	return slices.DeleteFunc(files, isAside), err
}

// OrphanCaptures reports each recording that is in the folder of no surface.
func (p *Project) OrphanCaptures() finding.List { return p.orphanCapturesBelow(workspace.CapturesDir) }

// OrphanCapturesOf is [Project.OrphanCaptures], in the folders of the named adapters alone.
func (p *Project) OrphanCapturesOf(adapters ...string) finding.List {
	var findings finding.List
	for _, name := range adapters {
		findings = append(findings, p.orphanCapturesBelow(CapturesDir(name, ""))...)
	}
	return findings
}

func (p *Project) orphanCapturesBelow(dir string) finding.List {
	files, err := p.capturesBelow(dir)
	findings := finding.Of(err, finding.InputInvalid)
	for _, file := range files {
		if p.belongsToSurface(file) {
			continue
		}
		orphan := finding.New(finding.CaptureOrphan, "no surface has this folder, so nothing checks the capture").
			In(finding.Place{File: file}).
			Fix("move it to %s/ADAPTER/SURFACE", workspace.CapturesDir)
		if adapterName, _ := ownerOfCapture(file); p.HasAdapter(adapterName) {
			orphan.Adapter = adapterName
		}
		findings = append(findings, orphan)
	}
	return findings
}

// ownerOfCapture splits a capture's path into its adapter's folder, and what is below that.
func ownerOfCapture(capture string) (adapterName, rest string) {
	adapterName, rest, _ = strings.Cut(strings.TrimPrefix(capture, workspace.CapturesDir+"/"), "/")
	return adapterName, rest
}

func (p *Project) belongsToSurface(capture string) bool {
	adapterName, rest := ownerOfCapture(capture)
	surfaceName, _, inSubfolder := strings.Cut(rest, "/")
	if !inSubfolder || !p.HasAdapter(adapterName) {
		return false
	}
	definition := p.adapters[adapterName].definition
	if definition == nil {
		return true // it cannot be read, so it may well have that surface
	}
	return slices.ContainsFunc(definition.Surfaces, func(s *adapter.Surface) bool { return s.Name == surfaceName })
}

// witnessFrames returns a reader of the captures that an adapter's witnesses
// name. A witness must be one of its surface's captures, so that verify also checks it.
func (p *Project) witnessFrames(adapterName string) func(surface, file, stream string) (iter.Seq[any], error) {
	return func(surface, file, stream string) (iter.Seq[any], error) {
		captures, err := p.Captures(adapterName, surface)
		if err != nil {
			return nil, err
		}
		for _, capture := range captures {
			if strings.HasSuffix("/"+capture, "/"+path.Clean(file)) {
				return p.frames(capture, stream), nil
			}
		}
		return nil, finding.New(finding.WitnessAbsent, "%s is not in %s", file, CapturesDir(adapterName, surface)).
			Fix("%s", suggest.Hint(file, captures))
	}
}

// frames yields those frames of a capture that can be read. It reports no
// faults, since verify does when it checks the capture itself.
func (p *Project) frames(capture, stream string) iter.Seq[any] {
	return func(yield func(any) bool) {
		file, err := p.Folder.Open(capture)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()

		reader := eventmap.NewFrameReader(stream, doc.Stream(file))
		for {
			frame, err := reader.Next()
			if err != nil {
				return
			}
			value, err := eventmap.ParseJSON(frame.Data)
			if err != nil {
				continue
			}
			if !yield(value) {
				return
			}
		}
	}
}
