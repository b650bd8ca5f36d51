package command

import (
	"cmp"
	"context"

	"evidence/internal/fetch"
	"evidence/internal/project"
	"evidence/internal/report"
)

// DiffRequest names a move of one pin.
type DiffRequest struct {
	Pin string
	Move
	Text   bool // add the unified diff
	Strict bool // a part that cannot be judged is no pass
}

// Diff says what moving a pin would do. It writes nothing.
func Diff(ctx context.Context, p *project.Project, req DiffRequest) (*report.Diff, error) {
	old, err := p.Pin(req.Pin)
	if err != nil {
		return nil, err
	}
	req.Ref = cmp.Or(req.Ref, old.Ref)
	if req.Ref == "" {
		return nil, invalid("the pin %s is at a commit, and has no ref to follow", req.Pin).Fix("name one with --ref")
	}

	before, faults := p.LoadPin(ctx, old, project.AnySource)
	if before == nil {
		return nil, faults.Err()
	}
	upstream := p.Fetcher.Open(old, fetch.FromLedger)
	defer upstream.Close()
	after, err := fetchMoved(ctx, upstream, old, req.Move)
	if err != nil {
		return nil, err
	}

	b := judgeBump(ctx, p, before, after)
	result := &report.Diff{
		Pin:          req.Pin,
		Bumps:        []report.Bump{b.summary()},
		AlreadyThere: after.Revision() == before.Revision(),
	}
	result.Findings = underStrict(req.Strict, b.findings)
	if req.Text {
		result.Text = b.unifiedDiff()
	}
	return result, nil
}
