package command

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/signature"
)

// BaseDiffRequest names a revision of the project's own repository.
type BaseDiffRequest struct {
	Base   string
	Pin    string // empty for all
	Text   bool   // add the unified diff
	Strict bool   // a part that cannot be judged is no pass
}

// branchReview is one run of `evidence diff --base`.
type branchReview struct {
	BaseDiffRequest
	project *project.Project
	base    *project.Base
	result  *report.BaseDiff
	loads   map[string]pinLoad // by [loadKey]
}

// pinLoad is what came of loading a pin. The pin is nil if it cannot be had.
type pinLoad struct {
	pin    *project.LoadedPin
	faults finding.List
}

// loadKey is all that a ledger says of a pin.
func loadKey(pin *ledger.Pin) string { return pin.Name + doc.Compact(pin) }

// DiffBase says what this branch does to the record, from where it left the base. It writes nothing.
func DiffBase(ctx context.Context, p *project.Project, req BaseDiffRequest) (*report.BaseDiff, error) {
	base, err := p.Base(ctx, req.Base)
	if err != nil {
		return nil, err
	}
	r := &branchReview{
		BaseDiffRequest: req,
		project:         p,
		base:            base,
		result:          &report.BaseDiff{Base: req.Base},
		loads:           map[string]pinLoad{},
	}
	baseLedger, err := r.baseLedger()
	if err != nil {
		return nil, err
	}

	names := union(baseLedger.Names(), p.PinNames())
	if req.Pin != "" {
		// A pin that the branch removed may be named too.
		if _, err := p.Pin(req.Pin); err != nil && baseLedger.Pins[req.Pin] == nil {
			return nil, err
		}
		names = []string{req.Pin}
	}
	for _, name := range names {
		change := report.PinChange{Before: baseLedger.Pins[name], After: p.Ledger.Pins[name]}
		if !change.IsReal() {
			continue
		}
		r.result.Changes = append(r.result.Changes, change)
		if change.After == nil && change.Before.Signers != nil {
			gone := finding.New(finding.ChangeNotable, "%s is gone, and it required a signature", name)
			r.result.Add(gone.Rated(finding.Warning))
		}
		if change.After != nil {
			r.warnOfWeakerProvenance(change)
			r.compare(ctx, change)
		}
	}
	changes := r.compareRecords(ctx, baseLedger)
	r.result.Record = report.CountChanges(changes)
	r.result.Add(changes...)
	r.result.Findings = underStrict(req.Strict, r.result.Findings)
	return r.result, nil
}

// baseLedger is empty if the branch is the one that adds the ledger.
func (r *branchReview) baseLedger() (*ledger.Ledger, error) {
	file := r.project.Folder.Ledger
	data, err := r.base.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger.New(), r.project.RequireContent()
	}
	if err != nil {
		return nil, err
	}
	return ledger.Parse(r.Base+":"+file, data)
}

// warnOfWeakerProvenance points a reviewer to what verify takes on trust: a new exemption,
// another source, or other signers.
func (r *branchReview) warnOfWeakerProvenance(change report.PinChange) {
	old := change.Before
	now := change.After
	warn := func(format string, args ...any) {
		warning := finding.New(finding.ChangeNotable, format, args...).Rated(finding.Warning).In(now.At)
		warning.Pin = now.Name
		r.result.Add(warning)
	}

	exemptBefore := old != nil && old.AllowUnreachable && old.Commit == now.Commit
	if now.AllowUnreachable && !exemptBefore {
		warn("%s is exempted from being on one of upstream's branches or tags", now.Name)
	}
	if old != nil && old.Source() != now.Source() {
		warn("%s now comes from %s, and came from %s", now.Name, now.Source(), old.Source())
	}
	if old != nil && !slices.Equal(old.Signers, now.Signers) {
		warn("the signers of %s have changed: %s", now.Name, describeSigners(old.Signers, now.Signers))
	}
}

func describeSigners(old, now []string) string {
	var changes []string
	list := func(verb string, signers, others []string) {
		isKept := func(signer string) bool { return slices.Contains(others, signer) }
		keys, _ := signature.DecodeKeys(slices.DeleteFunc(slices.Clone(signers), isKept)) // the ledger has passed them
		for _, key := range keys {
			changes = append(changes, verb+" "+key.String())
		}
	}
	list("adds", now, old)
	list("drops", old, now)
	if now == nil {
		changes = append(changes, "and requires no signature")
	}
	return "it " + cmp.Or(strings.Join(changes, ", "), "has the same ones in another order")
}

// compare adds what one pin's change does to its adapters.
func (r *branchReview) compare(ctx context.Context, change report.PinChange) {
	var before *project.LoadedPin
	if change.Before != nil {
		var faults finding.List
		before, faults = r.load(ctx, change.Before)
		r.result.Add(faults...)
	}
	after, faults := r.project.LoadPin(ctx, change.After, project.AsCommitted)
	r.result.Add(faults...)
	if after == nil {
		return
	}
	r.loads[loadKey(change.After)] = pinLoad{pin: after}
	if before == nil {
		r.result.Add(withLinks(judgeAfresh(ctx, r.project, after).findings, r.project.Ledger, r.project.Ledger)...)
		return
	}

	b := judgeBump(ctx, r.project, before, after)
	r.result.Add(b.linkedFindings(r.project)...)
	r.result.Bumps = append(r.result.Bumps, b.summary())
	if r.Text {
		r.result.Text += b.unifiedDiff()
	}
}

// load gets a pin's bytes once. It prefers the copies that were vendored at the base, which need no network.
func (r *branchReview) load(ctx context.Context, pin *ledger.Pin) (*project.LoadedPin, finding.List) {
	key := loadKey(pin)
	load, isTried := r.loads[key]
	if isTried {
		return load.pin, load.faults
	}
	if content, err := fetch.ReadVendored(r.base.Read, pin); err == nil {
		load.pin = project.NewLoadedPin(pin, content)
	} else {
		load.pin, load.faults = r.project.LoadPin(ctx, pin, project.AnySource)
	}
	r.loads[key] = load
	return load.pin, load.faults
}
