package command

import (
	"context"
	"io"
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/conform"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

// ConformRequest names a surface, and the streams or the adapter to check on it.
type ConformRequest struct {
	Target  Target
	Files   []string // none for the surface's captures
	Stdin   io.Reader
	Strict  bool
	Request bool   // the files hold requests, and only those are checked
	For     string // the file of the request that the replies answer
	Exec    subprocess.Exec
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

func conformStreams(
	p *project.Project, judged *mapgen.Result, surface *mapgen.Surface, req ConformRequest,
) (*report.Conform, error) {
	checker, err := req.checker(p, judged, surface)
	if err != nil {
		return nil, err
	}
	accepted, faults := p.Baseline()
	check := &captureCheck{
		project:  p,
		judged:   judged,
		surface:  surface,
		checker:  checker,
		baseline: baseline.NewRun(accepted, baseline.Checking),
		partial:  req.Request || req.For != "",
		findings: faults,
	}

	open := func(typed string) (io.ReadCloser, error) { return openInput(p, typed, req.Stdin) }
	for _, file := range req.Files {
		tally := check.check(file, p.Folder.Name(p.AbsPath(file)), open)
		check.addShortfall(tally, fileStart(file))
	}
	if len(req.Files) == 0 {
		if err := check.checkOwnCaptures(); err != nil {
			return nil, err
		}
	}

	result := &report.Conform{Streams: check.streams}
	result.Findings = underStrict(req.Strict, slices.Concat(check.findings, check.baseline.Stale()))
	return result, nil
}

func (req ConformRequest) checker(
	p *project.Project, judged *mapgen.Result, surface *mapgen.Surface,
) (*conform.Checker, error) {
	if len(req.Files) == 0 && (req.Request || req.For != "") {
		return nil, invalid("--request and --for need a FILE").Fix(`name one, or write "-" for standard input`)
	}
	newChecker := conform.New
	if req.Request {
		newChecker = conform.NewForRequests
	}
	checker, err := newChecker(judged, surface)
	if err != nil {
		return nil, err
	}
	checker.Strict = req.Strict
	checker.For, err = readWireRequest(p, req.For)
	return checker, err
}

// checkOwnCaptures is what conform does with no file.
func (c *captureCheck) checkOwnCaptures() error {
	p := c.project
	name := c.judged.Definition.Name
	sets, err := p.CaptureSets(name, c.surface.Surface)
	if err != nil {
		return err
	}
	c.findings = append(c.findings, p.OrphanCapturesOf(name)...)
	if !hasCaptures(sets) {
		none := invalid("the surface has no captures").Fix("name a file, or give --exec or --samples")
		return append(c.findings, none).Err()
	}

	c.baseline.Retire(func(scope baseline.Scope) string {
		if scope != captureScope(name, c.surface.Name, scope.File) {
			return ""
		}
		return p.WhyGone(scope)
	})
	c.checkSets(sets)
	if !c.judged.Definition.IsCanonical() {
		c.noteUnfilled(c.checker.Coverage)
	}
	return nil
}
