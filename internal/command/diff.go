package command

import (
	"cmp"
	"context"
	"slices"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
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
	result.Findings = underStrict(req.Strict, b.linkedFindings(p))
	if req.Text {
		result.Text = b.unifiedDiff()
	}
	return result, nil
}

// linkedFindings is a bump's changes, with the addresses of upstream's lines.
func (b *bump) linkedFindings(p *project.Project) finding.List {
	return withLinks(b.findings, p.LedgerWith(b.before.Pin), p.LedgerWith(b.after.Pin))
}

// withLinks gives each finding the addresses of its lines, at the two revisions that it compares.
func withLinks(findings finding.List, was, now *ledger.Ledger) finding.List {
	linkTo := func(at finding.Place, in *ledger.Ledger) string {
		if in.Pins[at.Pin] == nil || at.Line == 0 {
			return ""
		}
		return report.Permalink(in.Pins[at.Pin], at)
	}
	linked := slices.Clone(findings)
	for i, f := range linked {
		linked[i].WasLink = linkTo(f.Was, was)
		linked[i].UpstreamLink = linkTo(f.Upstream, now)
	}
	return linked
}
