package command

import (
	"context"
	"io"
	"slices"

	"evidence/internal/baseline"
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

	if req.Samples {
		s, outcome, err := buildSuite(p, judged, surface)
		if err != nil {
			return nil, err
		}
		outcome.Findings = underStrict(req.Strict, outcome.Findings)
		return &report.Samples{Outcome: outcome, Cases: s.Cases}, nil
	}
	return conformProgram(ctx, p, judged, surface, req)
}

// conformProgram runs the suite, and holds its failures against the baseline.
func conformProgram(
	ctx context.Context, p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, req ConformRequest,
) (*report.SuiteRun, error) {
	file, faults := p.Baseline()
	result, err := runSuite(ctx, p, judged, surface, req.Exec)
	if err != nil {
		return nil, err
	}

	run := baseline.NewRun(file, baseline.Checking)
	failures := run.Accept(suiteScope(judged, surface), result.Findings)
	result.Tally.Accepted = len(matching(failures, func(f finding.Finding) bool { return f.Accepted }))
	result.Findings = underStrict(req.Strict, slices.Concat(faults, failures, run.Stale()))
	return result, nil
}

func suiteScope(judged *mapgen.Result, surface *mapgen.Surface) baseline.Scope {
	return baseline.Scope{Adapter: judged.Definition.Name, Surface: surface.Name, Kind: baseline.Case}
}

// buildSuite derives a surface's cases, and reports those that it could not.
func buildSuite(
	p *project.Project, judged *mapgen.Result, surface *mapgen.Surface,
) (*suite.Suite, report.Outcome, error) {
	var outcome report.Outcome
	s, err := suite.Build(judged, surface, p.Contract)
	if err != nil {
		return nil, outcome, err
	}
	for _, why := range s.Unbuilt {
		outcome.Add(finding.New(finding.CheckIncomplete, "could not derive the case %s", why).In(surface.At))
	}
	return s, outcome, nil
}

func runSuite(
	ctx context.Context, p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, exec suite.Exec,
) (*report.SuiteRun, error) {
	s, outcome, err := buildSuite(p, judged, surface)
	if err != nil {
		return nil, err
	}
	exec.Dir = p.Options.Dir
	tally, failures := s.Run(ctx, exec)
	outcome.Add(failures...)
	if tally.Passed == 0 && outcome.Findings.Holds() {
		outcome.Add(finding.New(finding.CheckIncomplete, "the surface binds nothing that a case could test").
			In(surface.At))
	}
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
	accepted, faults := p.Baseline()
	result.Add(faults...)
	run := baseline.NewRun(accepted, baseline.Checking)

	files := req.Files
	open := func(typed string) (io.ReadCloser, error) { return openInput(p, typed, req.Stdin) }
	if len(files) == 0 {
		open = p.Folder.Open
		files, err = p.Captures(judged.Definition.Name, surface.Name)
		if err != nil {
			return nil, err
		}
		result.Add(p.OrphanCapturesOf(judged.Definition.Name)...)
		run.Retire(func(scope baseline.Scope) string {
			if scope != captureScope(judged.Definition.Name, surface.Name, scope.File) {
				return ""
			}
			return p.WhyGone(scope)
		})
	}
	if len(files) == 0 {
		result.Add(invalid("the surface has no captures").Fix("name a file, or give --exec or --samples"))
		return nil, result.Findings.Err()
	}

	for _, file := range files {
		scope := captureScope(judged.Definition.Name, surface.Name, file)
		if len(req.Files) > 0 {
			scope.File = p.Folder.Name(p.AbsPath(file))
		}
		checker.Thorough = run.MayAccept(scope)
		departures, frames := checkStream(checker, file, open)
		result.Add(run.Accept(scope, departures)...)
		result.Streams = append(result.Streams, report.Stream{File: file, Frames: frames})
	}
	result.Add(run.Stale()...)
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
