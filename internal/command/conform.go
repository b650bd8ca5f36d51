package command

import (
	"context"
	"io"
	"slices"

	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/suite"
)

// ConformRequest names a surface, and the streams or the adapter to check on it.
type ConformRequest struct {
	Target  Target
	Files   []string // none for the surface's captures
	Stdin   io.Reader
	Strict  bool
	Exec    suite.Exec
	Samples bool
}

// Conform checks streams against a surface, or else runs or lists the surface's suite.
func Conform(ctx context.Context, p *project.Project, req ConformRequest) (report.Result, error) {
	judged, surface, err := judgeTarget(ctx, p, req.Target)
	if err != nil {
		return nil, err
	}
	p.Unlock() // a stream may be live, and the user's program may run this tool itself

	wantsSuite := req.Exec.Command != "" || req.Samples
	if !wantsSuite {
		return conformStreams(p, judged, surface, req)
	}
	if len(req.Files) > 0 {
		return nil, invalid("--exec and --samples take no file")
	}

	s, err := suite.Build(judged, surface, p.Contract)
	if err != nil {
		return nil, err
	}
	var outcome report.Outcome
	for _, why := range s.Unbuilt {
		outcome.Add(finding.New(finding.CheckIncomplete, "could not derive the case %s", why).In(surface.At))
	}
	if req.Samples {
		outcome.Findings = underStrict(req.Strict, outcome.Findings)
		return &report.Samples{Outcome: outcome, Cases: s.Cases}, nil
	}

	req.Exec.Dir = p.Options.Dir
	tally, failures := s.Run(ctx, req.Exec)
	outcome.Add(failures...)
	if tally.Passed == 0 && outcome.Findings.Holds() {
		outcome.Add(finding.New(finding.CheckIncomplete, "the surface binds nothing that a case could test").
			In(surface.At))
	}
	outcome.Findings = underStrict(req.Strict, outcome.Findings)
	return &report.SuiteRun{Outcome: outcome, Cases: s.Cases, Tally: tally}, nil
}

// judgeTarget judges a surface's adapter. Nothing can be checked against it unless all its claims hold.
func judgeTarget(ctx context.Context, p *project.Project, target Target) (*mapgen.Result, *mapgen.Surface, error) {
	definitions, faults := p.Definitions([]string{target.Adapter})
	if len(faults) > 0 {
		return nil, nil, faults.Err()
	}
	definition := definitions[0]
	var surfaces []string
	for _, surface := range definition.Surfaces {
		surfaces = append(surfaces, surface.Name)
	}
	name, err := target.pick(surfaces)
	if err != nil {
		return nil, nil, err
	}

	snapshot, faults := p.Snapshot(ctx, project.PinsOf(definition), project.AsCommitted)
	judged := p.Judge(snapshot, definition)
	if judged == nil {
		return nil, nil, faults.Err()
	}
	if !judged.Findings.Holds() {
		return nil, nil, judged.Findings.Err()
	}
	return judged, judged.Surfaces[slices.Index(surfaces, name)], nil
}

func conformStreams(
	p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, req ConformRequest,
) (*report.Conform, error) {
	checker, err := conform.New(judged, surface)
	if err != nil {
		return nil, err
	}
	checker.Strict = req.Strict

	result := &report.Conform{}
	files := req.Files
	open := func(typed string) (io.ReadCloser, error) { return openInput(p, typed, req.Stdin) }
	if len(files) == 0 {
		open = p.Folder.Open
		files, err = p.Captures(judged.Definition.Name, surface.Name)
		if err != nil {
			return nil, err
		}
		result.Add(p.OrphanCapturesOf(judged.Definition.Name)...)
	}
	if len(files) == 0 {
		result.Add(invalid("the surface has no captures").Fix("name a file, or give --exec or --samples"))
		return nil, result.Findings.Err()
	}

	for _, file := range files {
		departures, frames := checkStream(checker, file, open)
		result.Add(departures...)
		result.Streams = append(result.Streams, report.Stream{File: file, Frames: frames})
	}
	result.Findings = underStrict(req.Strict, result.Findings)
	return result, nil
}

// checkStream checks one file, and counts its frames.
func checkStream(checker *conform.Checker, file string, open func(string) (io.ReadCloser, error)) (finding.List, int) {
	stream, err := open(file)
	if err != nil {
		return finding.Of(err, finding.InputInvalid), 0
	}
	defer func() { _ = stream.Close() }()
	return checker.Check(file, doc.Stream(stream))
}
