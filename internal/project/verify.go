package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/report"
)

// VerifyRequest says what to verify.
type VerifyRequest struct {
	Names    []string // adapters and pins; none for all
	Upstream bool
}

// verification is everything that a verify worked out.
type verification struct {
	pins, adapters []string
	snapshot       *snapshot
	results        map[string]*mapgen.Result // absent for an adapter that could not be judged
	exercised      map[*adapter.Binding]bool // by a capture
	findings       finding.List
}

// Verify checks the record, and writes nothing in the project.
func (p *Project) Verify(ctx context.Context, req VerifyRequest) (*report.Result, error) {
	v, err := p.verify(ctx, req)
	if err != nil {
		return nil, err
	}
	r := &report.Result{Findings: v.findings.Sorted()}
	var rows [][]string
	pins, adapters := []map[string]any{}, []map[string]any{}
	for _, name := range v.pins {
		pin, status := p.ledger.Pins[name], v.pinStatus(name)
		rows = append(rows, []string{status, "pin", name, fmt.Sprintf("%s at %s", phrase.Count(len(pin.Files), "file"), pin.Short())})
		pins = append(pins, map[string]any{"name": name, "source": pin.Source(), "revision": pin.Revision(), "status": status})
	}
	for _, name := range v.adapters {
		status := v.adapterStatus(name)
		grades, words := tally(v.results[name])
		rows = append(rows, []string{status, "adapter", name, words})
		adapters = append(adapters, map[string]any{"name": name, "status": status, "grades": grades})
	}
	r.Lines = report.Table("", rows)
	r.Set("pins", pins)
	r.Set("adapters", adapters)
	r.Close("%s", r.Verdict())
	return r, nil
}

func (v *verification) pinStatus(name string) string {
	return v.status(v.snapshot.pins[name] != nil, func(f finding.Finding) bool { return f.Pin == name })
}

func (v *verification) adapterStatus(name string) string {
	return v.status(v.results[name] != nil, func(f finding.Finding) bool { return f.Adapter == name })
}

func (v *verification) status(checked bool, about func(finding.Finding) bool) string {
	switch exit := slices.DeleteFunc(slices.Clone(v.findings), func(f finding.Finding) bool { return !about(f) }).Exit(); {
	case exit == finding.ExitFails, exit == finding.ExitUsage:
		return "failed"
	case exit == finding.ExitIncomplete, !checked:
		return "unchecked"
	}
	return "ok"
}

// tally counts an adapter's claims by grade.
func tally(result *mapgen.Result) (map[eventmap.Grade]int, string) {
	grades := map[eventmap.Grade]int{}
	if result == nil {
		return grades, "its claims were not judged"
	}
	total := 0
	for _, s := range result.Surfaces {
		for _, c := range s.Claims {
			if total++; c.Grade != "" {
				grades[c.Grade]++
			}
		}
	}
	var parts []string
	failed := total
	for _, grade := range mapgen.Grades() {
		if failed -= grades[grade]; grades[grade] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", grades[grade], grade))
		}
	}
	if failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", failed))
	}
	return grades, strings.TrimSuffix(phrase.Count(total, "claim")+": "+strings.Join(parts, ", "), ": ")
}

func (p *Project) verify(ctx context.Context, req VerifyRequest) (*verification, error) {
	v := &verification{results: map[string]*mapgen.Result{}, exercised: map[*adapter.Binding]bool{}}
	if err := p.choose(v, req.Names); err != nil {
		return nil, err
	}
	defs, faults := p.definitions(v.adapters)
	v.pins = pinsOf(defs, v.pins...)
	how := asCommitted
	if req.Upstream {
		how = confirmed
	}
	var found finding.List
	v.snapshot, found = p.snapshot(ctx, v.pins, how)
	v.findings = slices.Concat(faults, found, p.origins(v, req.Upstream))
	if p.record != nil {
		p.judgeRecord(v, req.Names)
		return v, nil
	}
	for _, d := range defs {
		result := p.judge(v.snapshot, d)
		if result == nil {
			continue
		}
		v.results[d.Name], v.findings = result, append(v.findings, result.Findings...)
		if result.Findings.Holds() {
			v.findings = slices.Concat(v.findings, p.checkMap(result), p.checkCaptures(result, v.exercised))
		}
	}
	for _, file := range p.leftovers(p.ledger, v.pins, len(req.Names) == 0) {
		v.findings = append(v.findings, finding.New(finding.VendorOrphan, "no pin has this file, so nothing proves it").
			In(finding.Place{File: file}).Fix("run `evidence vendor` to remove it"))
	}
	if len(req.Names) == 0 {
		orphans, err := p.orphanMaps()
		v.findings = slices.Concat(v.findings, finding.Of(err, finding.InputInvalid), p.orphanCaptures())
		for _, file := range orphans {
			v.findings = append(v.findings, orphan(file))
		}
	}
	return v, nil
}

// choose sorts names into adapters and pins. A pin brings the adapters that are built on it.
func (p *Project) choose(v *verification, names []string) error {
	if err := p.nothing(); err != nil {
		return err
	}
	if !p.hasLedger && p.options.Ledger != "" {
		return finding.New(finding.InputInvalid, "there is no such file").In(finding.Place{File: p.folder.Ledger})
	}
	if len(names) == 0 {
		v.pins, v.adapters = p.PinNames(), p.AdapterNames()
	}
	for _, name := range names {
		_, isAdapter := p.adapters[name]
		isPin := p.ledger.Pins[name] != nil
		if !isAdapter && !isPin && !p.recordHas(name) {
			return finding.New(finding.InputInvalid, "there is no adapter or pin %q", name).
				Fix("%s", suggest.Hint(name, slices.Compact(slices.Sorted(slices.Values(append(p.AdapterNames(), p.PinNames()...))))))
		}
		if isPin {
			v.pins = append(v.pins, name)
		}
		users := p.users(name)
		for other, d := range p.adapters {
			// One that cannot be read may be built on it too. An adapter that only borrows has its own name.
			if other == name || d != nil && d.Owns(name) || !isAdapter && slices.Contains(users, other) {
				v.adapters = append(v.adapters, other)
			}
		}
	}
	slices.Sort(v.adapters)
	v.adapters = slices.Compact(v.adapters)
	return nil
}

// origins says what a run that did not ask upstream has left open.
func (p *Project) origins(v *verification, asked bool) finding.List {
	var notes finding.List
	var git, npm []string
	for _, name := range v.pins {
		switch l := v.snapshot.pins[name]; {
		case asked || l == nil:
		case l.NPM != "":
			npm = append(npm, name)
		case l.AllowUnreachable:
			f := finding.New(finding.CommitUnreachable, "the ledger exempts %s from being on one of upstream's branches or tags", name)
			f.Pin = name
			notes = append(notes, f.Rated(finding.Warning).In(l.At))
			fallthrough
		default:
			git = append(git, name)
		}
	}
	if git != nil {
		notes = append(notes, finding.New(finding.OriginUnchecked, "origin unchecked for %s: the bytes are the commit's; `verify --upstream` checks that the commit is upstream's", phrase.List(git, 5)))
	}
	if npm != nil {
		notes = append(notes, finding.New(finding.OriginUnchecked, "origin unchecked for %s: npm files rest on their digests alone; `verify --upstream` hashes the tarball again", phrase.List(npm, 5)))
	}
	return notes
}
