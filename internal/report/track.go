package report

import (
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// Tracked is the result of a check that ran with --track-issue.
type Tracked struct {
	Check  Result
	Issue  *Issue       // nil if there was none to open, change or keep
	Faults finding.List // why the issue could not be tracked
}

// Issue is what was done to a tracking issue.
type Issue struct {
	Action     string `json:"action"` // opened, refreshed, kept or closed
	Number     int    `json:"number"`
	Repository string `json:"-"` // OWNER/REPO
}

// Overall is the check's outcome, with the faults of tracking it.
func (r *Tracked) Overall() Outcome {
	outcome := r.Check.Overall()
	outcome.Findings = slices.Concat(outcome.Findings, r.Faults)
	return outcome
}

// Layout is the check's own, and then a line on the issue.
func (r *Tracked) Layout() Layout {
	l := r.Check.Layout()
	if r.Issue != nil {
		l.addClosing("%s the issue %s#%d", r.Issue.Action, r.Issue.Repository, r.Issue.Number)
	}
	return l
}

// MarshalJSON puts "issue" beside the check's own keys.
func (r *Tracked) MarshalJSON() ([]byte, error) {
	object := jsonKeys(r.Check)
	if r.Issue != nil {
		object["issue"] = r.Issue
	}
	return []byte(doc.Compact(object)), nil
}
