package audit

import (
	"evidence/internal/finding"
	"evidence/internal/report"
)

// Finding is a finding with the lines that it points to.
type Finding struct {
	finding.Finding
	ID      string
	Own     *Line // the line at At, if that is in the user's source
	Excerpt Excerpt
}

// addFindings sets the notes apart from what needs attention.
func (b builder) addFindings() {
	for _, f := range report.Folded(report.Masked(b.Findings)) {
		shown := Finding{
			Finding: f,
			ID:      b.anchors.make("finding", string(f.Rule), f.At.File, f.Surface, f.Message),
			Own:     b.ownLine(f.At),
			Excerpt: b.around(f.Upstream),
		}
		shown.UpstreamLink = shown.Excerpt.Link
		b.findingsIn[f.At.File] = append(b.findingsIn[f.At.File], shown)

		if f.Severity == finding.Note {
			b.report.Notes = append(b.report.Notes, shown)
		} else {
			b.report.Attention = append(b.report.Attention, shown)
		}
	}
}

// faultReason words a finding as a reason of the claim that it is about.
func faultReason(f finding.Finding) Reason {
	reason := Reason{Text: string(f.Rule) + ": " + f.Message, Severity: f.Severity}
	if f.Accepted {
		reason.Text += " (the baseline accepts it)"
		reason.Severity = finding.Note
	} else if f.Hint != "" {
		reason.Text += "; " + f.Hint
	}
	return reason
}
