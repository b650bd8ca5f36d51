// Package audit lays out the reviewer's report, as one HTML page or as Markdown.
//
// [Build] turns what a verify worked out into a [Report]: pins.go gives each
// pin's chain of evidence, claims.go puts each claim beside upstream's lines, and
// code.go does that for the user's own types.
package audit

import (
	"fmt"

	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/code"
	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
	"evidence/internal/report"
)

// Input is what a verify worked out.
type Input struct {
	Findings  finding.List
	Events    []string // the canonical events
	Pins      []Pin
	Adapters  []Adapter
	Exercised func(*adapter.Binding) bool // by a capture
	Baseline  []Accepted
}

// Accepted is an entry of the baseline, and what the run has shown of it.
type Accepted struct {
	baseline.Entry
	State baseline.State `json:"state"`
}

// Pin is a pin, and how far it was checked.
type Pin struct {
	*ledger.Pin
	Signature string // who signed it, if it has signers and one did
	Status    report.Status
	Asked     bool              // upstream was asked whether the revision is its own
	Contents  map[string][]byte // nil if the bytes did not check out
	Proof     *digest.Proof
	Vendored  bool
}

// Adapter is the verdict on an adapter, with its claims.
type Adapter struct {
	report.VerifiedAdapter
	Result *mapgen.Result // nil if it could not be judged

	Code  []*code.Result    // the checks of the user's own types
	Files map[string][]byte // the user's source, by path
}

// Report is the audit, ready to print.
type Report struct {
	Verdict    string     `json:"verdict"`
	Holds      bool       `json:"holds"`
	Partial    bool       `json:"partial,omitempty"` // some part could not be judged
	Attention  []Finding  `json:"-"`
	Exceptions []Claim    `json:"exceptions"`
	Baseline   []Accepted `json:"baseline,omitempty"`
	Chains     []Chain    `json:"pins"`
	Events     []string   `json:"events"`
	Surfaces   []Surface  `json:"surfaces"`
	Adapters   []Adapter  `json:"-"`
}

type builder struct {
	Input
	report *Report
	pins   map[string]Pin
	lines  map[finding.Place][][]byte // each cited file, split once

	listed map[*adapter.Exception]bool // those that are among the report's exceptions
}

// Build lays out the report.
func Build(in Input) *Report {
	b := builder{
		Input:  in,
		pins:   map[string]Pin{},
		lines:  map[finding.Place][][]byte{},
		listed: map[*adapter.Exception]bool{},
		report: &Report{
			Verdict:    report.Verdict(in.Findings),
			Holds:      in.Findings.Holds(),
			Partial:    in.Findings.IsPartial(),
			Baseline:   in.Baseline,
			Events:     in.Events,
			Adapters:   in.Adapters,
			Exceptions: []Claim{},
			Chains:     []Chain{},
			Surfaces:   []Surface{},
		},
	}
	for _, pin := range in.Pins {
		b.pins[pin.Name] = pin
		b.report.Chains = append(b.report.Chains, chainOf(pin, in.Findings))
	}
	b.report.Attention = b.attention(report.Folded(report.Masked(in.Findings)))
	for _, a := range in.Adapters {
		if a.Result == nil {
			continue
		}
		for _, surface := range a.Result.Surfaces {
			b.addSurface(a, surface)
		}
	}
	return b.report
}

// Result is the result of `evidence audit`.
type Result struct {
	report.Outcome
	Audit *Report `json:"audit"`
	File  string  `json:"-"` // where it was saved, if it was
}

// Layout is the report itself as Markdown, unless that went to a file.
func (r *Result) Layout() report.Layout {
	if r.File == "" {
		return report.Layout{Document: r.Audit.Markdown()}
	}
	return report.Layout{Closing: []string{fmt.Sprintf("wrote %s; the verdict: %s", r.File, r.Audit.Verdict)}}
}
