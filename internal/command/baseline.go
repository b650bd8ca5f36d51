package command

import (
	"context"
	"slices"
	"strings"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/suite"
)

// BaselineRequest says whose findings to accept.
type BaselineRequest struct {
	Names  []string // adapters and pins; with Exec, one ADAPTER/SURFACE
	Strict bool     // also accept what only --strict makes an error of
	Prune  bool     // only drop stale entries
	Exec   suite.Exec
}

func (req BaselineRequest) mode() baseline.Mode {
	if req.Prune {
		return baseline.Checking
	}
	return baseline.Accepting
}

// inspection is what the checks of `evidence baseline` have found.
type inspection struct {
	run      *baseline.Run
	findings finding.List
	missed   []baseline.Scope // the checks that were due, and could not run
}

// Baseline runs the checks, and brings research/baseline.json in step with what they find.
func Baseline(ctx context.Context, p *project.Project, req BaselineRequest) (*report.Baseline, error) {
	if p.Record != nil {
		return nil, invalid("a hand-kept record has no code, captures or test cases").
			Fix("convert it with `evidence import`")
	}
	if _, faults := p.Baseline(); len(faults) > 0 {
		return nil, faults.Err()
	}

	check := inspectProject
	if req.Exec.Command != "" {
		check = inspectSuite
	}
	s, err := check(ctx, p, req)
	if err != nil {
		return nil, err
	}

	result := &report.Baseline{Added: []baseline.Entry{}, Dropped: []baseline.Entry{}}
	result.Entries = len(s.run.File.Entries)
	result.Findings = matching(s.findings, func(f finding.Finding) bool { return f.Severity != finding.Note })
	for _, scope := range s.missed {
		result.Add(finding.New(finding.CheckIncomplete, "%s could not be checked", scope.Label()))
	}
	if slices.ContainsFunc(result.Findings, keptFromRunning) {
		return result, nil
	}

	update := s.run.Update()
	changes := newChanges()
	if !update.IsEmpty() {
		project.StageBaseline(&changes, update.File)
	}
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	if result.State == report.Finished {
		result.Added = append(result.Added, update.Added...)
		result.Dropped = append(result.Dropped, update.Removed...)
		result.Entries = len(update.File.Entries)
	}
	return result, nil
}

// keptFromRunning holds for a finding which says that some check did not run.
func keptFromRunning(f finding.Finding) bool {
	return f.Rule == finding.CheckIncomplete || f.Rule == finding.InputInvalid
}

// inspectProject checks code and captures, as verify does.
func inspectProject(ctx context.Context, p *project.Project, req BaselineRequest) (inspection, error) {
	for _, name := range req.Names {
		if strings.Contains(name, "/") {
			return inspection{}, invalid("a surface is named only with --exec").
				Fix("give --exec CMD for its test cases, or name the adapter for its code and captures")
		}
	}
	v, err := runChecks(ctx, p, VerifyRequest{Names: req.Names, Strict: req.Strict}, req.mode())
	if err != nil {
		return inspection{}, err
	}
	return inspection{run: v.baseline, findings: v.findings, missed: v.missedScopes()}, nil
}

// inspectSuite runs the suite against the user's program, as conform --exec does.
func inspectSuite(ctx context.Context, p *project.Project, req BaselineRequest) (inspection, error) {
	if len(req.Names) != 1 {
		return inspection{}, invalid("--exec takes one ADAPTER/SURFACE")
	}
	judged, surface, err := judgeTarget(ctx, p, ParseTarget(req.Names[0]))
	if err != nil {
		return inspection{}, err
	}

	p.Unlock() // the user's program may run this tool itself
	ran, err := runSuite(ctx, p, judged, surface, req.Exec)
	if err != nil {
		return inspection{}, err
	}
	if err := p.Relock(ctx); err != nil {
		return inspection{}, err
	}
	file, faults := p.Baseline()
	if len(faults) > 0 {
		return inspection{}, faults.Err()
	}

	scope := suiteScope(judged, surface)
	s := inspection{run: baseline.NewRun(file, req.mode())}
	s.findings = underStrict(req.Strict, s.run.Accept(scope, ran.Findings))
	if ran.Tally.Reached() < len(ran.Cases) {
		s.missed = append(s.missed, scope)
	}
	return s, nil
}
