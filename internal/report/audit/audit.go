// Package audit lays out the reviewer's report, as one HTML page or as Markdown.
//
// [Build] turns what a verify worked out into a [Report]. findings.go lists what needs attention,
// pins.go gives each pin's chain of evidence, and surfaces.go has each surface with its captures.
// claims.go puts each claim beside its reasons and upstream's lines, code.go does that for the
// user's own types, and exceptions.go for the exceptions. matrix.go sums the claims up by capability.
//
// excerpt.go cuts the lines out of a file, after marks.go has found in them what they are cited
// for. anchors.go names the parts that a link can lead to. html.go and markdown.go write the report.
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
	ID    string         `json:"id"`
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

	Code         []*code.Result    // the checks of the user's own types
	CodeFindings finding.List      // theirs, one by one, and as the baseline rates them
	Files        map[string][]byte // the user's source, by path

	Captures map[string][]Capture // by surface
}

// Report is the audit, ready to print.
type Report struct {
	Verdict    string       `json:"verdict"`
	Holds      bool         `json:"holds"`
	Partial    bool         `json:"partial,omitempty"` // some part could not be judged
	Attention  []Finding    `json:"-"`                 // the errors and the warnings
	Notes      []Finding    `json:"-"`
	Exceptions []*Exception `json:"exceptions"`
	Baseline   []Accepted   `json:"baseline,omitempty"`
	Chains     []Chain      `json:"pins"`
	Events     []string     `json:"events"`
	Surfaces   []*Surface   `json:"surfaces"`
	Adapters   []Adapter    `json:"-"`
}

type builder struct {
	Input
	report  *Report
	pins    map[string]Pin
	files   map[finding.Place]*file // each cited file, split once
	anchors anchors

	exceptions map[*adapter.Exception]*Exception
	findingsIn map[string][]Finding // by the user's file that they are in
}

// Build lays out the report.
func Build(in Input) *Report {
	b := builder{
		Input:      in,
		pins:       map[string]Pin{},
		files:      map[finding.Place]*file{},
		anchors:    anchors{},
		exceptions: map[*adapter.Exception]*Exception{},
		findingsIn: map[string][]Finding{},
		report: &Report{
			Verdict:    report.Verdict(in.Findings),
			Holds:      in.Findings.Holds(),
			Partial:    in.Findings.IsPartial(),
			Events:     in.Events,
			Adapters:   in.Adapters,
			Exceptions: []*Exception{},
			Chains:     []Chain{},
			Surfaces:   []*Surface{},
		},
	}
	for _, pin := range in.Pins {
		b.pins[pin.Name] = pin
		b.report.Chains = append(b.report.Chains, chainOf(pin, in.Findings))
	}
	b.addFindings()
	for _, entry := range in.Baseline {
		entry.ID = b.anchors.make("accepted", entry.Target(), entry.File, string(entry.Rule), entry.Subject)
		b.report.Baseline = append(b.report.Baseline, entry)
	}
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
