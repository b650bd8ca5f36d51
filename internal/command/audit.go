package command

import (
	"context"
	"path/filepath"
	"strings"

	"evidence/internal/conform"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report/audit"
)

// AuditRequest says what to audit, and where the report goes.
type AuditRequest struct {
	VerifyRequest
	Output   string // a file; "" and "-" leave the report in the result
	Markdown bool   // write Markdown, whatever the file is called
}

// Audit verifies the record, and lays it out for a reviewer.
func Audit(ctx context.Context, p *project.Project, req AuditRequest) (*audit.Result, error) {
	if req.Output != "" && p.Folder.Keeps(p.AbsPath(req.Output)) {
		return nil, invalid("%s is part of the record, and the audit would replace it", req.Output).
			Fix("name another file")
	}
	v, err := verify(ctx, p, req.VerifyRequest)
	if err != nil {
		return nil, err
	}
	result := &audit.Result{Audit: audit.Build(v.auditInput())}
	result.Findings = v.findings
	if req.Output == "" || req.Output == "-" {
		return result, nil
	}

	data, err := req.render(result.Audit)
	if err != nil {
		return nil, err
	}
	if err := workspace.WriteFile(p.AbsPath(req.Output), data); err != nil {
		return nil, err
	}
	result.File = req.Output
	return result, nil
}

func (req AuditRequest) render(page *audit.Report) ([]byte, error) {
	ending := strings.ToLower(filepath.Ext(req.Output))
	if req.Markdown || ending == ".md" || ending == ".markdown" {
		return page.Markdown(), nil
	}
	return page.HTML()
}

func (v *verification) auditInput() audit.Input {
	input := audit.Input{Findings: v.findings, Events: v.project.Contract.Events, Exercised: v.coverage.Exercised}
	input.Baseline = v.auditedEntries()
	for _, name := range v.pins {
		pin := audit.Pin{Pin: v.project.Ledger.Pins[name], Status: v.verdictOnPin(name).Status, Asked: v.Upstream}
		if loaded := v.snapshot.Pins[name]; loaded != nil {
			pin.Contents = loaded.Content.Files
			pin.Signature = loaded.Content.Signature
			pin.Proof = loaded.Content.Proof
			pin.Vendored = loaded.Content.Vendored
		}
		input.Pins = append(input.Pins, pin)
	}
	for _, name := range v.adapters {
		input.Adapters = append(input.Adapters, audit.Adapter{
			VerifiedAdapter: v.verdictOnAdapter(name),
			Result:          v.judged[name],
			Code:            v.code[name].Surfaces,
			CodeFindings:    v.codeFindings[name],
			Files:           v.code[name].Files,
			Captures:        v.auditedCaptures(name),
		})
	}
	return input
}

// auditedCaptures lists an adapter's captures by surface, with those that the run did not get to.
func (v *verification) auditedCaptures(adapterName string) map[string][]audit.Capture {
	judged := v.judged[adapterName]
	if judged == nil || v.project.Record != nil {
		return nil
	}
	captures := map[string][]audit.Capture{}
	for _, surface := range judged.Surfaces {
		tallies := map[string]*conform.Tally{}
		for _, stream := range v.streams[surface] {
			tallies[stream.File] = &stream.Tally
		}
		files, _ := v.project.Captures(adapterName, surface.Surface) // the run has reported the fault
		for _, file := range files {
			captures[surface.Name] = append(captures[surface.Name], audit.Capture{File: file, Tally: tallies[file]})
		}
	}
	return captures
}
