package command

import (
	"context"

	"evidence/internal/finding"
	"evidence/internal/report"
	"evidence/internal/report/tracker"
)

// TrackRequest names the issue that follows a check.
type TrackRequest struct {
	Repository string // OWNER/REPO
	Check      string // the command line, less what does not change what it checks
}

// Track brings an issue in step with the result of a check.
func Track(ctx context.Context, checked report.Result, req TrackRequest) *report.Tracked {
	result := &report.Tracked{Check: checked}
	issues, err := tracker.New(req.Repository, req.Check)
	if err == nil {
		result.Issue, err = issues.Update(ctx, checked.Overall())
	}
	result.Faults = finding.Of(err, finding.InputInvalid)
	return result
}
