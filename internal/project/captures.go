package project

import (
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/adapter"
	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/project/workspace"
)

// CapturesDir is the folder of a surface's captures.
func CapturesDir(adapterName, surface string) string {
	return path.Join(workspace.CapturesDir, adapterName, surface)
}

// CaptureSet is the captures that one pattern names or, with no pattern, those in the surface's own folder.
type CaptureSet struct {
	adapter.Glob
	Files []string
}

// CaptureSets lists a surface's recordings by where they come from. A file may be in several sets.
func (p *Project) CaptureSets(adapterName string, surface *adapter.Surface) ([]CaptureSet, error) {
	files, err := p.capturesBelow(CapturesDir(adapterName, surface.Name))
	sets := []CaptureSet{{Files: files}}
	for _, glob := range surface.Captures {
		matched, matchErr := p.capturesMatching(glob.Pattern)
		err = errors.Join(err, matchErr)
		matched = slices.DeleteFunc(matched, func(file string) bool { return isLeftOut(file, surface) })
		sets = append(sets, CaptureSet{Glob: glob, Files: matched})
	}
	return sets, err
}

func isLeftOut(file string, surface *adapter.Surface) bool {
	return slices.ContainsFunc(surface.NotCaptures, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// Captures lists each of a surface's recordings once.
func (p *Project) Captures(adapterName string, surface *adapter.Surface) ([]string, error) {
	sets, err := p.CaptureSets(adapterName, surface)
	var files []string
	seen := map[string]bool{}
	for _, set := range sets {
		for _, file := range set.Files {
			if !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	return files, err
}

// capturesMatching lists the recordings that a pattern names. One that names a folder means all that is below it.
func (p *Project) capturesMatching(pattern string) ([]string, error) {
	base, _ := doublestar.SplitPattern(pattern)
	if !strings.ContainsAny(pattern, `*?[{\`) {
		return p.capturesBelow(pattern)
	}
	files, err := p.capturesBelow(base)
	return slices.DeleteFunc(files, func(file string) bool { return !doublestar.MatchUnvalidated(pattern, file) }), err
}

// capturesBelow lists the recordings in a folder. Hidden files and Markdown notes are not recordings.
func (p *Project) capturesBelow(dir string) ([]string, error) {
	files, err := p.files.List(dir)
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
func ownerOfCapture(file string) (adapterName, rest string) {
	adapterName, rest, _ = strings.Cut(strings.TrimPrefix(file, workspace.CapturesDir+"/"), "/")
	return adapterName, rest
}

func (p *Project) belongsToSurface(file string) bool {
	adapterName, rest := ownerOfCapture(file)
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

// traffic returns a reader of the captures that an adapter's exceptions rest on.
// A witness must be one of its surface's captures, so that verify also checks it.
func (p *Project) traffic(adapterName string) func(mapgen.Traffic) (iter.Seq[any], error) {
	return func(wanted mapgen.Traffic) (iter.Seq[any], error) {
		captures, err := p.Captures(adapterName, wanted.Surface)
		if err != nil || wanted.Files == nil {
			return p.messages(captures, wanted), err
		}

		var named []string
		for _, name := range wanted.Files {
			isNamed := func(file string) bool { return adapter.NamesCapture(name, file) }
			i := slices.IndexFunc(captures, isNamed)
			if i < 0 {
				folder := CapturesDir(adapterName, wanted.Surface.Name)
				return nil, finding.New(finding.WitnessAbsent, "%s is not in %s", name, folder).
					Fix("%s", suggest.Hint(name, captures))
			}
			named = append(named, captures[i])
		}
		return p.messages(named, wanted), nil
	}
}

// messages yields those messages of one side that can be read in some captures. It
// reports no faults, since verify does when it checks the captures themselves.
func (p *Project) messages(files []string, wanted mapgen.Traffic) iter.Seq[any] {
	selector := capture.NewSelector(wanted.Map)
	selector.Hosts = wanted.Surface.Hosts
	return func(yield func(any) bool) {
		for _, name := range files {
			file, err := p.files.Open(name)
			if err != nil {
				continue
			}
			wantsMore := selector.Values(file, KindOf(wanted.Side), yield)
			_ = file.Close()
			if !wantsMore {
				return
			}
		}
	}
}

// KindOf is the kind of recorded message that a side is about.
func KindOf(side *mapgen.Side) capture.Kind {
	switch {
	case side.Request:
		return capture.Requests
	case side.Error:
		return capture.ErrorBodies
	}
	return capture.Frames
}
