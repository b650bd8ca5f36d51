package project

import (
	"context"
	"path/filepath"
	"strings"

	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/report/audit"
)

// Audit verifies the record, and lays it out for a reviewer: in the named
// file, or else as the result's document.
func (p *Project) Audit(ctx context.Context, req VerifyRequest, output string, markdown bool) (*report.Result, error) {
	if output != "" && p.folder.Keeps(p.typedPath(output)) {
		return nil, usage("%s is part of the record, and the audit would replace it", output).Fix("name another file")
	}
	v, err := p.verify(ctx, req)
	if err != nil {
		return nil, err
	}
	in := audit.Input{Findings: v.findings, Events: p.contract.Events, Exercised: v.exercised}
	for _, name := range v.pins {
		pin := audit.Pin{Pin: p.ledger.Pins[name], Status: v.pinStatus(name), Asked: req.Upstream}
		if l := v.snapshot.pins[name]; l != nil {
			pin.Contents, pin.Proof, pin.Vendored = l.content.Files, l.content.Proof, l.content.Vendored
		}
		in.Pins = append(in.Pins, pin)
	}
	for _, name := range v.adapters {
		_, words := tally(v.results[name])
		in.Adapters = append(in.Adapters, audit.Adapter{Name: name, Status: v.adapterStatus(name), Tally: words, Result: v.results[name]})
	}
	page := audit.Build(in)
	r := &report.Result{Findings: v.findings}
	r.Set("audit", page)
	data := page.Markdown()
	if output == "" || output == "-" {
		r.Document = data
		return r, nil
	}
	if ending := strings.ToLower(filepath.Ext(output)); !markdown && ending != ".md" && ending != ".markdown" {
		if data, err = page.HTML(); err != nil {
			return nil, err
		}
	}
	if err := workspace.WriteFile(p.typedPath(output), data); err != nil {
		return nil, err
	}
	r.Close("wrote %s; the verdict: %s", output, r.Verdict())
	return r, nil
}
