package command

import (
	"context"
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/subprocess"
	"evidence/internal/suite"
)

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
	for _, accepted := range matching(failures, func(f finding.Finding) bool { return f.Accepted }) {
		result.Tally.Accepted += accepted.Times()
	}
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
	ctx context.Context, p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, exec subprocess.Exec,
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
