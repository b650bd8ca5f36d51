package command

import (
	"bytes"
	"context"
	"time"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// PinRequest adds, moves or changes a pin. The first of Add may be a source.
type PinRequest struct {
	Name string
	Move
	AllowUnreachable bool
	Signers          []string // files of public keys, or [NoSigner]
}

// pinning is one run of `evidence pin`.
type pinning struct {
	project *project.Project
	old     *ledger.Pin // nil for a new pin
	next    *project.LoadedPin
	changes workspace.Changes
	result  *report.Pin
}

// Pin records a pin, and brings the maps and the vendored files along. If the
// pin itself cannot be made, it writes nothing.
func Pin(ctx context.Context, p *project.Project, req PinRequest) (*report.Pin, error) {
	start, err := startOfMove(p, req)
	if err != nil {
		return nil, err
	}
	signers, err := signersFor(p, req.Name, req.Signers)
	if err != nil {
		return nil, err
	}
	if signers != nil && start.pin.NPM != "" {
		return nil, invalid("an npm package has no commit that could be signed").Fix("use --signer %s", NoSigner)
	}
	upstream := p.Fetcher.Open(start.pin, start.addressFrom)
	defer upstream.Close()
	next, err := fetchMoved(ctx, upstream, start.pin, start.move)
	if err != nil {
		return nil, err
	}

	run := &pinning{project: p, old: p.Ledger.Pins[req.Name], next: next, changes: newChanges(), result: &report.Pin{}}
	run.carryOver()
	next.Signers = signers
	if signers == nil {
		next.SignedTag = nil
	} else if err := fetch.FindSignature(ctx, upstream, next.Pin, next.Content); err != nil {
		return nil, err
	}
	if start.needsOriginCheck() {
		run.confirmOrigin(ctx, upstream, req.AllowUnreachable)
	}
	if !run.result.Findings.Holds() {
		return run.result, nil
	}
	if err := run.stage(ctx); err != nil {
		return nil, err
	}

	run.result.Writes = apply(ctx, p, run.changes, &run.result.Outcome)
	if run.result.State == report.Finished {
		run.result.Pin = next.Pin
	}
	return run.result, nil
}

// carryOver keeps a pin's date, its exemption and its signed tag for as long as it stays at its revision.
func (run *pinning) carryOver() {
	old := run.old
	next := run.next
	if old != nil && old.Revision() == next.Revision() && old.Source() == next.Source() {
		next.ObservedAt = old.ObservedAt
		next.AllowUnreachable = old.AllowUnreachable
		next.SignedTag = old.SignedTag
		return
	}
	next.ObservedAt = time.Now().UTC().Format(time.DateOnly)
	next.AllowUnreachable = false
}

// confirmOrigin asks upstream whether the revision is its own. An exemption is
// recorded only if it turns out to be needed.
func (run *pinning) confirmOrigin(ctx context.Context, upstream fetch.Upstream, allowUnreachable bool) {
	asked := *run.next.Pin
	asked.AllowUnreachable = asked.AllowUnreachable || allowUnreachable
	findings := upstream.Confirm(ctx, &asked)
	run.result.Add(findings...)

	needsExemption := countRule(findings, finding.CommitUnreachable) > 0
	run.next.AllowUnreachable = needsExemption
}

// stage prepares the new ledger, the vendored files and the maps.
func (run *pinning) stage(ctx context.Context) error {
	p := run.project
	updated := p.LedgerWith(run.next.Pin)
	if files := updated.FileCount(); files > ledger.MaxFiles {
		tooMany := finding.New(finding.LimitExceeded,
			"the ledger would have %d files, past the limit of %d", files, ledger.MaxFiles)
		return tooMany.Fix("pin only the files that the claims need")
	}
	if p.IsVendored() {
		if err := project.StageSources(run.changes, run.next); err != nil {
			return err
		}
		run.changes.Remove = p.LeftoversOf(updated, run.next.Name)
	}

	encoded := updated.Encode()
	if bytes.Equal(encoded, p.Ledger.Encode()) {
		run.result.Unchanged = true
		run.repeatBreaks(ctx)
		return nil
	}
	run.changes.Ledger = encoded
	p.Ledger = updated // so that a definition which names a new pin can be judged
	run.stageMaps(ctx)
	return nil
}

// stageMaps generates the maps of the pin's adapters. One that the move breaks keeps its old map.
func (run *pinning) stageMaps(ctx context.Context) {
	adapters := run.rejudge(ctx)
	run.result.Add(adapters.findings...)
	for _, judged := range adapters.results {
		if name := judged.Definition.Name; adapters.breaks(name) {
			run.result.Broken = append(run.result.Broken, name)
		} else {
			run.project.StageMap(run.changes, judged)
		}
	}
}

// rejudge compares the two revisions, if the pin has moved and the old one can still be had.
func (run *pinning) rejudge(ctx context.Context) rejudged {
	if run.old == nil || run.old.Revision() == run.next.Revision() {
		return judgeAfresh(ctx, run.project, run.next)
	}
	before, faults := run.project.LoadPin(ctx, run.old, project.AnySource)
	if before == nil {
		warning := finding.New(finding.ChangeNotable,
			"the claims were judged afresh, with no comparison: %s", faults[0].Message)
		run.result.Add(warning.Rated(finding.Warning))
		return judgeAfresh(ctx, run.project, run.next)
	}
	b := judgeBump(ctx, run.project, before, run.next)
	run.result.Bumps = []report.Bump{b.summary()}
	return b.rejudged
}

// repeatBreaks keeps the retry of a breaking bump from passing just because the
// ledger has it already. It writes no map, since that would accept the break.
func (run *pinning) repeatBreaks(ctx context.Context) {
	adapters := judgeAfresh(ctx, run.project, run.next)
	run.result.Add(adapters.findings...)

	for _, judged := range adapters.results {
		if judged.Findings.Holds() && run.mapIsLeftBehind(judged.Definition.Name) {
			run.result.Add(run.project.CheckMap(judged)...)
		}
	}
}

// mapIsLeftBehind reports whether an adapter has a map, and the pin's revision is nowhere in it.
func (run *pinning) mapIsLeftBehind(adapterName string) bool {
	committed, err := run.project.CommittedMap(adapterName)
	revision := []byte(`"` + run.next.Revision() + `"`)
	return err == nil && !bytes.Contains(committed, revision)
}

// Unpin removes a pin that no adapter uses, with its vendored files.
func Unpin(ctx context.Context, p *project.Project, name string) (*report.Unpin, error) {
	if _, err := p.Pin(name); err != nil {
		return nil, err
	}
	if users := p.AdaptersUsing(name); len(users) > 0 {
		definition, faults := p.Definition(users[0])
		if definition == nil {
			return nil, faults.Err()
		}
		return nil, invalid("the adapter %s uses the pin %s", users[0], name).
			In(definition.PinAt(name)).
			Fix("remove or change that definition first")
	}

	updated := p.LedgerWithout(name)
	changes := workspace.Changes{Remove: p.LeftoversOf(updated, name), Ledger: updated.Encode()}
	result := &report.Unpin{Name: name}
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	return result, nil
}
