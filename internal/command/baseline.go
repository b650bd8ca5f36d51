package command

import (
	"context"
	"slices"
	"strings"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/mock"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

// BaselineRequest says whose findings to accept.
type BaselineRequest struct {
	Names  []string // adapters and pins; with Exec, one ADAPTER/SURFACE
	Strict bool     // also accept what only --strict makes an error of
	Prune  bool     // only drop stale entries
	Exec   subprocess.Exec

	Mock   bool         // Exec is a client, for the mock's cases
	Client mock.Options // how to run it, besides Exec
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
	switch {
	case req.Mock && req.Exec.Command == "":
		return nil, invalid("--mock needs the client to run").Fix("give --exec CMD")
	case req.Client.PrintsText && !req.Mock:
		return nil, invalid("--prints-text is for the mock's cases").Fix("give --mock")
	case req.Exec.Command != "":
		check = inspectProgram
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

// programRun is what a test of the user's program has found.
type programRun struct {
	scope    baseline.Scope
	findings finding.List
	isWhole  bool // it came to every case

	leavesOpen func(subject string) bool // as for [baseline.Run.LeaveOpen]; it may be nil
}

// inspectProgram tests the user's program, as conform --exec or mock --exec does.
func inspectProgram(ctx context.Context, p *project.Project, req BaselineRequest) (inspection, error) {
	if len(req.Names) != 1 {
		return inspection{}, invalid("--exec takes one ADAPTER/SURFACE")
	}
	judged, surface, err := judgeTarget(ctx, p, ParseTarget(req.Names[0]))
	if err != nil {
		return inspection{}, err
	}

	run := req.runSuite
	if req.Mock {
		run = req.runClient
	}
	ran, err := run(ctx, p, judged, surface)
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

	s := inspection{run: baseline.NewRun(file, req.mode())}
	s.findings = underStrict(req.Strict, s.run.Accept(ran.scope, ran.findings))
	s.run.LeaveOpen(ran.scope, ran.leavesOpen)
	if !ran.isWhole {
		s.missed = append(s.missed, ran.scope)
	}
	return s, nil
}

func (req BaselineRequest) runSuite(
	ctx context.Context, p *project.Project, judged *mapgen.Result, surface *mapgen.Surface,
) (programRun, error) {
	p.Unlock() // the user's program may run this tool itself
	ran, err := runSuite(ctx, p, judged, surface, req.Exec)
	if err != nil {
		return programRun{}, err
	}
	isWhole := ran.Tally.Reached() == len(ran.Cases)
	return programRun{scope: suiteScope(judged, surface), findings: ran.Findings, isWhole: isWhole}, nil
}

func (req BaselineRequest) runClient(
	ctx context.Context, p *project.Project, judged *mapgen.Result, surface *mapgen.Surface,
) (programRun, error) {
	file, _ := p.Baseline() // it has been read without a fault
	scope := mockScope(judged, surface)
	m, err := newMock(p, judged, surface, baseline.NewRun(file, req.mode()), req.Strict)
	if err != nil {
		return programRun{}, err
	}
	req.Client.Exec = req.Exec
	ran, err := testClient(ctx, p, m, req.Client)
	isWhole := ran.Tally.Cases > 0 && ran.Tally.Reached() == ran.Tally.Cases
	return programRun{scope: scope, findings: ran.Findings, isWhole: isWhole, leavesOpen: ran.LeavesOpen}, err
}
