package command

import (
	"context"
	"io"
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/mock"
	"evidence/internal/mock/script"
	"evidence/internal/project"
	"evidence/internal/report"
)

// MockRequest names a surface, and perhaps a client to test against it.
type MockRequest struct {
	Target Target
	mock.Options
	List   bool
	Strict bool

	Announce func(message string) // tells the user what is going on, as it happens
}

// Mock plays a surface's upstream: for one client under test, or for any until it is interrupted.
func Mock(ctx context.Context, p *project.Project, req MockRequest) (report.Result, error) {
	if req.PrintsText && req.Exec.Command == "" {
		return nil, invalid("--prints-text needs the client to run").Fix("give --exec CMD")
	}
	judged, surface, err := judgeTarget(ctx, p, req.Target)
	if err != nil {
		return nil, err
	}
	file, faults := p.Baseline()
	accepted := baseline.NewRun(file, baseline.Checking)
	m, err := newMock(p, judged, surface, accepted, req.Strict)
	if err != nil {
		return nil, err
	}

	scope := mockScope(judged, surface)
	switch {
	case req.List:
		return &report.MockCases{Cases: m.Cases()}, nil
	case req.Exec.Command == "":
		return req.serve(ctx, m, func(found finding.List) finding.List {
			return underStrict(req.Strict, slices.Concat(faults, accepted.Accept(scope, found)))
		})
	}

	ran, err := testClient(ctx, p, m, req.Options)
	if err != nil {
		return nil, err
	}
	found := accepted.Accept(scope, ran.Findings)
	accepted.LeaveOpen(scope, ran.LeavesOpen)
	if req.Cases != nil {
		accepted.CutShort(scope)
	}
	isAcceptedCase := func(f finding.Finding) bool { return f.Accepted && f.Rule != finding.RequestInvalid }
	ran.Tally.Accepted = len(matching(found, isAcceptedCase))

	result := &report.MockRun{Tally: ran.Tally, Covered: append([]mock.Covered{}, ran.Covered...)}
	result.Findings = underStrict(req.Strict, slices.Concat(faults, found, accepted.Stale()))
	return result, nil
}

func mockScope(judged *mapgen.Result, surface *mapgen.Surface) baseline.Scope {
	return baseline.Scope{Adapter: judged.Definition.Name, Surface: surface.Name, Kind: baseline.Mock}
}

// newMock reads the surface's captures, and then unlocks the project: a mock may run for hours.
func newMock(
	p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, accepted *baseline.Run, strict bool,
) (*mock.Mock, error) {
	defer p.Unlock()
	files, err := p.Captures(judged.Definition.Name, surface.Surface)
	if err != nil {
		return nil, err
	}
	var captures []script.Capture
	for _, file := range files {
		open := func() (io.ReadCloser, error) { return p.Folder.Open(file) }
		captures = append(captures, script.Capture{File: file, Open: open})
	}

	m, err := mock.New(judged, surface, captures, strict)
	if err != nil {
		return nil, err
	}
	scope := mockScope(judged, surface)
	m.Accepts = func(f finding.Finding) bool { return accepted.WouldAccept(scope, f) }
	return m, nil
}

func testClient(ctx context.Context, p *project.Project, m *mock.Mock, options mock.Options) (mock.Result, error) {
	switch {
	case options.Jobs < 0:
		return mock.Result{}, invalid("--jobs cannot be %d", options.Jobs).Fix("give 1 or more")
	case options.Exec.Timeout <= 0:
		return mock.Result{}, invalid("--timeout cannot be %s", options.Exec.Timeout).Fix("give a time such as 20s")
	}
	options.Exec.Dir = p.Options.Dir
	return m.Test(ctx, options)
}

// serve answers until it is interrupted. rate holds what the requests have shown against the baseline.
func (req MockRequest) serve(
	ctx context.Context, m *mock.Mock, rate func(finding.List) finding.List,
) (report.Result, error) {
	server, err := m.Serve(req.Listen, req.Cases, req.Announce)
	if err != nil {
		return nil, err
	}
	req.Announce("listening on " + server.URL + "; press Ctrl-C to stop")
	<-ctx.Done()

	log := server.Stop()
	result := &report.MockServed{Requests: log.Requests, Refused: log.Refused}
	result.Findings = rate(m.Notes(log))
	return result, nil
}
