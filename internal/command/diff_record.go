package command

import (
	"context"
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/review"
)

// recordReview is the part of `evidence diff --base` that is not about the pins. It adds no errors, so the
// exit code stays that of the bumps. What it cannot compare is a check-partial.
type recordReview struct {
	*branchReview
	was      *project.Project
	findings finding.List
}

func (r *branchReview) compareRecords(ctx context.Context, baseLedger *ledger.Ledger) finding.List {
	if r.project.Record != nil {
		return nil // a hand-kept record has nothing beside it
	}
	record := &recordReview{branchReview: r}
	var err error
	record.was, err = r.base.Project(baseLedger)
	if err != nil {
		record.cannotCompare("the adapters", "at "+r.Base, finding.Of(err, finding.InputInvalid))
		return record.findings
	}

	if len(baseLedger.Pins) == 0 {
		record.warnIfMoved()
	}

	hasNewContract := record.compareContracts()
	names := union(record.was.AdapterNames(), r.project.AdapterNames())
	if r.Pin != "" {
		names = union(record.was.AdaptersUsing(r.Pin), r.project.AdaptersUsing(r.Pin))
	}
	for _, name := range names {
		record.compareAdapter(ctx, name, hasNewContract)
	}
	record.compareBaselines(names)
	if r.Pin == "" {
		record.compareRequirements()
	}
	return record.findings
}

// cannotCompare reports a part that was left out, with the first of the faults that say why.
func (r *recordReview) cannotCompare(what, where string, faults finding.List) {
	f := finding.New(finding.CheckPartial, "%s could not be compared: %s, %v", what, where, faults[0])
	r.findings = append(r.findings, f.Fix("%s", faults[0].Hint))
}

// warnIfMoved keeps a project that was in another folder from passing for a new one, which could have lost nothing.
func (r *recordReview) warnIfMoved() {
	for _, file := range r.base.LostLedgers() {
		f := finding.New(finding.CheckPartial, "%s is gone; if this project was there, it has not been compared", file)
		r.findings = append(r.findings, f.Fix("move a project in a branch that changes nothing else"))
	}
}

const onBranch = "on this branch"

// versionsNow reports false if git cannot tell them.
func (r *recordReview) versionsNow(what string, names []string) (review.Versions, bool) {
	versions, err := r.base.VersionsNow(names)
	if err != nil {
		r.cannotCompare(what, onBranch, finding.Of(err, finding.InputInvalid))
	}
	return versions, err == nil
}

// compareContracts reports whether the canonical contract has changed.
func (r *recordReview) compareContracts() bool {
	now, ok := r.versionsNow("the canonical contract", r.project.Contract.Files)
	if !ok {
		return true
	}
	was := r.base.Versions(r.was.Contract.Files)
	changes := review.CompareContracts(was, now)
	r.findings = append(r.findings, changes...)
	return changes != nil
}

func (r *recordReview) compareRequirements() {
	const what = "what is required of CLIs"
	earlier, _ := r.base.List(workspace.RequirementsDir) // the base is listed already
	later, err := r.project.Folder.List(workspace.RequirementsDir)
	if err != nil {
		r.cannotCompare(what, onBranch, finding.Of(err, finding.InputInvalid))
		return
	}
	isOther := func(file string) bool {
		_, isYAML := workspace.YAMLName(file)
		return !isYAML
	}
	if now, ok := r.versionsNow(what, slices.DeleteFunc(later, isOther)); ok {
		was := r.base.Versions(slices.DeleteFunc(earlier, isOther))
		r.findings = append(r.findings, review.CompareRequirements(was, now)...)
	}
}

func (r *recordReview) compareBaselines(adapters []string) {
	was, faults := r.was.Baseline()
	if faults != nil {
		r.cannotCompare("the baseline", "at "+r.Base, faults)
		return
	}
	now, faults := r.project.Baseline()
	if faults != nil {
		r.cannotCompare("the baseline", onBranch, faults)
		return
	}
	isLeftOut := func(entry baseline.Entry) bool { return r.Pin != "" && !slices.Contains(adapters, entry.Adapter) }
	earlier := slices.DeleteFunc(was.Entries, isLeftOut)
	later := slices.DeleteFunc(now.Entries, isLeftOut)
	r.findings = append(r.findings, review.CompareBaselines(earlier, later)...)
}

// compareAdapter judges an adapter only if something that it rests on has changed, since that needs its pins' bytes.
func (r *recordReview) compareAdapter(ctx context.Context, name string, hasNewContract bool) {
	atBase := func(files []string) (map[string]string, error) { return r.base.Versions(files), nil }
	was, faults := revisionOf(r.was, name, atBase)
	if faults != nil {
		r.cannotCompare("the adapter "+name, "at "+r.Base, faults)
		return
	}
	now, faults := revisionOf(r.project, name, r.base.VersionsNow)
	if faults != nil {
		r.cannotCompare("the adapter "+name, onBranch, faults)
		return
	}
	if len(review.Compare(was, now)) == 0 && !hasNewContract && !r.hasChangedPin(now.Definition) {
		return
	}

	what := "the grades and the capabilities of " + name
	if _, faults := r.judge(ctx, r.was, was); faults != nil {
		r.cannotCompare(what, "at "+r.Base, faults)
	}
	snapshot, faults := r.judge(ctx, r.project, now)
	if faults != nil {
		r.cannotCompare(what, onBranch, faults)
	} else if now != nil && slices.ContainsFunc(now.Definition.Surfaces, excusesCode) {
		now.Code = r.project.CheckCode(snapshot, now.Judged).Surfaces
	}
	changes := slices.DeleteFunc(review.Compare(was, now), r.repeatsBump)
	r.findings = append(r.findings, withLinks(changes, r.was.Ledger, r.project.Ledger)...)
}

func excusesCode(s *adapter.Surface) bool { return s.HasCode() && len(s.Exceptions) > 0 }

// revisionOf reads an adapter, without judging it. It is nil, with no faults, if the project has none of that name.
func revisionOf(
	p *project.Project, name string, versionsOf func(files []string) (map[string]string, error),
) (*review.Adapter, finding.List) {
	if !p.HasAdapter(name) {
		return nil, nil
	}
	definition, faults := p.Definition(name)
	if len(faults) > 0 {
		return nil, faults
	}
	a := &review.Adapter{Definition: definition, Captures: map[string]review.Versions{}}
	for _, surface := range definition.Surfaces {
		files, err := p.Captures(name, surface)
		if err == nil {
			a.Captures[surface.Name], err = versionsOf(files)
		}
		if err != nil {
			return nil, finding.Of(err, finding.InputInvalid)
		}
	}
	return a, nil
}

func (r *recordReview) hasChangedPin(definition *adapter.Definition) bool {
	return slices.ContainsFunc(definition.Pins(), func(name string) bool {
		return report.PinChange{Before: r.was.Ledger.Pins[name], After: r.project.Ledger.Pins[name]}.IsReal()
	})
}

// judge judges one revision of an adapter, which may be nil, on the pins of its own ledger.
func (r *recordReview) judge(
	ctx context.Context, p *project.Project, a *review.Adapter,
) (*project.Snapshot, finding.List) {
	if a == nil {
		return nil, nil
	}
	pins := map[string]*project.LoadedPin{}
	for _, name := range a.Definition.Pins() {
		pin, err := p.Pin(name)
		if err != nil {
			return nil, finding.Of(err, finding.InputInvalid)
		}
		loaded, faults := r.load(ctx, pin)
		if loaded == nil {
			return nil, faults
		}
		pins[name] = loaded
	}
	snapshot := project.NewSnapshot(pins)
	a.Judged = p.Judge(snapshot, a.Definition)
	return snapshot, nil
}

// repeatsBump reports whether a finding says that a claim fails, where a bump's error has said so.
func (r *recordReview) repeatsBump(f finding.Finding) bool {
	return f.Cause != "" && slices.ContainsFunc(r.result.Findings, func(other finding.Finding) bool {
		return other.Severity == finding.Error && other.At == f.At
	})
}
