package report

import (
	"fmt"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mapgen"
)

// Verify is the result of `evidence verify`.
type Verify struct {
	Outcome
	Pins     []VerifiedPin     `json:"pins"`
	Adapters []VerifiedAdapter `json:"adapters"`
}

// Status is the verdict on one pin or one adapter.
type Status string

// The statuses.
const (
	StatusOK        Status = "ok"
	StatusPartial   Status = "partial" // nothing is wrong, and some part could not be judged
	StatusFailed    Status = "failed"
	StatusUnchecked Status = "unchecked"
)

// StatusOf never calls something ok merely because no check reached it.
func StatusOf(findings finding.List, reached bool) Status {
	exit := findings.Exit()
	switch {
	case exit == finding.ExitFails || exit == finding.ExitUsage:
		return StatusFailed
	case exit == finding.ExitIncomplete || !reached:
		return StatusUnchecked
	case findings.IsPartial():
		return StatusPartial
	}
	return StatusOK
}

// MarshalText gives the three statuses that programs know. One that is partial is ok to
// them, as its exit code is, and has the key partial beside it.
func (s Status) MarshalText() ([]byte, error) {
	if s == StatusPartial {
		s = StatusOK
	}
	return []byte(s), nil
}

// VerifiedPin is the verdict on a pin.
type VerifiedPin struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	Source   string `json:"source"`
	Status   Status `json:"status"`

	Label string `json:"-"` // Revision as people know it, with its ref
	Files int    `json:"-"`
}

// VerifiedAdapter is the verdict on an adapter, with a count of its claims.
type VerifiedAdapter struct {
	Grades  map[eventmap.Grade]int `json:"grades"` // of the claims that hold
	Name    string                 `json:"name"`
	Status  Status                 `json:"status"`
	Partial bool                   `json:"partial,omitempty"` // some part could not be judged

	// CodeFields counts the fields of the user's own types that were held to upstream.
	CodeFields int `json:"code_fields,omitempty"`

	Judged bool `json:"-"` // its definition and its pins could be read
	Failed int  `json:"-"` // claims that do not hold
}

// Layout is a table with a row for each pin and each adapter, and the verdict.
func (r *Verify) Layout() Layout {
	var rows [][]string
	for _, pin := range r.Pins {
		detail := phrase.Count(pin.Files, "file") + " at " + pin.Label
		rows = append(rows, []string{string(pin.Status), "pin", pin.Name, detail})
	}
	for _, adapter := range r.Adapters {
		rows = append(rows, []string{string(adapter.Status), "adapter", adapter.Name, adapter.Tally()})
	}
	return Layout{Lines: Table("", rows), Closing: []string{Verdict(r.Findings)}}
}

// Tally words what was checked, as in "9 claims: 7 declared, 1 quoted, 1 failed; 40 fields in the code".
func (a VerifiedAdapter) Tally() string {
	if a.CodeFields == 0 {
		return a.tallyClaims()
	}
	return a.tallyClaims() + "; " + phrase.Count(a.CodeFields, "field") + " in the code"
}

func (a VerifiedAdapter) tallyClaims() string {
	if !a.Judged {
		return "its claims were not judged"
	}
	total := a.Failed
	var counts []string
	for _, grade := range mapgen.Grades() {
		if n := a.Grades[grade]; n > 0 {
			total += n
			counts = append(counts, fmt.Sprintf("%d %s", n, grade))
		}
	}
	if a.Failed > 0 {
		counts = append(counts, fmt.Sprintf("%d failed", a.Failed))
	}
	if total == 0 {
		return phrase.Count(total, "claim")
	}
	return phrase.Count(total, "claim") + ": " + strings.Join(counts, ", ")
}
