package command

import (
	"context"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
)

// VerifyRequest says what to verify.
type VerifyRequest struct {
	Names    []string // adapters and pins; none for the whole project
	Upstream bool     // also ask each host whether the pinned revision is its own
	Strict   bool     // a part that cannot be judged is no pass, and every departure of a capture is an error
}

// Verify checks the pins, the claims, the maps, the user's types and the captures. It writes nothing in the project.
func Verify(ctx context.Context, p *project.Project, req VerifyRequest) (*report.Verify, error) {
	v, err := verify(ctx, p, req)
	if err != nil {
		return nil, err
	}
	result := &report.Verify{Pins: []report.VerifiedPin{}, Adapters: []report.VerifiedAdapter{}}
	result.Findings = v.findings.Sorted()
	for _, name := range v.pins {
		result.Pins = append(result.Pins, v.verdictOnPin(name))
	}
	for _, name := range v.adapters {
		result.Adapters = append(result.Adapters, v.verdictOnAdapter(name))
	}
	return result, nil
}

// verification is all that a verify works out. The audit shows more of it than verify does.
type verification struct {
	project *project.Project
	VerifyRequest

	pins     []string
	adapters []string
	snapshot *project.Snapshot
	judged   map[string]*mapgen.Result      // lacks an adapter that could not be judged
	code     map[string]project.CheckedCode // by adapter
	coverage conform.Coverage
	baseline *baseline.Run
	findings finding.List

	// These are for the audit alone.
	codeFindings map[string]finding.List             // by adapter, and not folded
	streams      map[*mapgen.Surface][]report.Stream // the captures that were checked
}

func verify(ctx context.Context, p *project.Project, req VerifyRequest) (*verification, error) {
	v, err := runChecks(ctx, p, req, baseline.Checking)
	if err != nil {
		return nil, err
	}
	v.add(v.baseline.Stale()...)
	return v, nil
}

// runChecks is all of a verify but its verdict on the baseline's entries.
func runChecks(ctx context.Context, p *project.Project, req VerifyRequest, mode baseline.Mode) (*verification, error) {
	v := &verification{
		project:       p,
		VerifyRequest: req,
		judged:        map[string]*mapgen.Result{},
		code:          map[string]project.CheckedCode{},
		coverage:      conform.Coverage{},
		codeFindings:  map[string]finding.List{},
		streams:       map[*mapgen.Surface][]report.Stream{},
	}
	if err := v.selectNames(); err != nil {
		return nil, err
	}
	v.openBaseline(mode)
	definitions, faults := p.Definitions(v.adapters)
	v.add(faults...)
	v.pins = union(v.pins, project.PinsOf(definitions...))
	v.checkPins(ctx)

	if p.Record != nil {
		v.checkRecord()
	} else {
		for _, definition := range definitions {
			v.checkAdapter(definition)
		}
		v.checkOrphans()
	}
	v.findings = underStrict(v.Strict, v.findings)
	return v, nil
}

func (v *verification) add(findings ...finding.Finding) { v.findings = append(v.findings, findings...) }

func (v *verification) addError(err error) { v.add(finding.Of(err, finding.InputInvalid)...) }

func (v *verification) wholeProject() bool { return len(v.Names) == 0 }

// selectNames sorts the typed names into pins and adapters. A name may be both.
func (v *verification) selectNames() error {
	p := v.project
	if err := p.RequireContent(); err != nil {
		return err
	}
	if err := p.RequireNamedLedger(); err != nil {
		return err
	}
	if v.wholeProject() {
		v.pins = p.PinNames()
		v.adapters = p.AdapterNames()
		return nil
	}
	for _, name := range v.Names {
		if !p.HasAdapter(name) && !p.HasPin(name) && !recordHas(p.Record, name) {
			if misnamed := p.MisnamedFiles(name); len(misnamed) > 0 {
				return misnamed.Err()
			}
			return invalid("there is no adapter or pin %q", name).
				Fix("%s", suggest.Hint(name, union(p.AdapterNames(), p.PinNames())))
		}
		if p.HasPin(name) {
			v.pins = append(v.pins, name)
		}
		v.adapters = union(v.adapters, adaptersMeant(p, name))
	}
	return nil
}

// adaptersMeant lists the adapters that verifying a name includes.
//
// The name of a pin alone means every adapter that uses it. When an adapter has
// the name too, it means that adapter and the others whose own upstream the pin
// is. One that only borrows from the pin is then left to its own name.
func adaptersMeant(p *project.Project, name string) []string {
	if !p.HasAdapter(name) {
		return p.AdaptersUsing(name)
	}
	names := []string{name}
	for _, other := range p.AdapterNames() {
		definition, _ := p.Definition(other)
		if definition != nil && definition.Owns(name) {
			names = append(names, other)
		}
	}
	return names
}

func (v *verification) checkAdapter(definition *adapter.Definition) {
	judged := v.project.Judge(v.snapshot, definition)
	if judged == nil {
		return
	}
	v.judged[definition.Name] = judged
	v.add(judged.Findings...)
	v.checkCode(judged)
	if !judged.Findings.Holds() {
		return // its map is not fit to compare or to run
	}

	first := len(v.findings)
	v.add(v.project.CheckMap(judged)...)
	for _, surface := range judged.Surfaces {
		v.checkCaptures(judged, surface)
	}
	// A map or a capture that cannot be read counts against the adapter too.
	for i := first; i < len(v.findings); i++ {
		v.findings[i].Adapter = definition.Name
	}
}

// checkOrphans reports the files that no other check would look at.
func (v *verification) checkOrphans() {
	p := v.project
	if !v.wholeProject() {
		v.checkOrphansOfNames()
		return
	}
	v.addLeftovers(p.Leftovers(p.Ledger))
	orphanMaps, err := p.OrphanMaps()
	v.addError(err)
	v.add(slices.Concat(p.OrphanCaptures(), orphanMaps, p.MisnamedFiles())...)
}

// checkOrphansOfNames reports those that the typed names would have covered. So
// `verify parrot` does not pass on the pin alone once its adapter's definition is gone.
func (v *verification) checkOrphansOfNames() {
	p := v.project
	v.addLeftovers(p.LeftoversOf(p.Ledger, v.pins...))
	orphanMaps, err := p.OrphanMapsOf(v.Names...)
	v.addError(err)

	adapters := union(v.Names, v.adapters)
	for _, orphan := range orphanMaps {
		adapters = union(adapters, []string{orphan.Adapter})
	}
	v.add(slices.Concat(p.OrphanCapturesOf(adapters...), orphanMaps, p.MisnamedFiles(adapters...))...)
}

func (v *verification) addLeftovers(files []string) {
	for _, file := range files {
		v.add(finding.New(finding.VendorOrphan, "no pin has this file, so nothing proves it").
			In(finding.Place{File: file}).
			Fix("run `evidence vendor` to remove it"))
	}
}

func (v *verification) verdictOnPin(name string) report.VerifiedPin {
	pin := v.project.Ledger.Pins[name]
	own := matching(v.findings, func(f finding.Finding) bool { return f.Pin == name })
	_, loaded := v.snapshot.Pins[name]
	return report.VerifiedPin{
		Name:     name,
		Source:   pin.Source(),
		Revision: pin.Revision(),
		Label:    pin.Short(),
		Files:    len(pin.Files),
		Status:   report.StatusOf(own, loaded),
	}
}

func (v *verification) verdictOnAdapter(name string) report.VerifiedAdapter {
	own := matching(v.findings, func(f finding.Finding) bool { return f.Adapter == name })
	judged, wasJudged := v.judged[name]
	verdict := report.VerifiedAdapter{
		Name:       name,
		Status:     report.StatusOf(own, wasJudged),
		Partial:    own.IsPartial(),
		Judged:     wasJudged,
		CodeFields: v.codeFields(name),
		Grades:     map[eventmap.Grade]int{},
	}
	if !wasJudged {
		return verdict
	}
	for _, surface := range judged.Surfaces {
		for _, claim := range surface.Claims {
			if claim.Failed() {
				verdict.Failed++
			} else {
				verdict.Grades[claim.Grade]++
			}
		}
	}
	return verdict
}
