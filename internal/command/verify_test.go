package command

import (
	"testing"

	"evidence/internal/finding"
	"evidence/internal/report"
	kit "evidence/internal/testkit"
)

func TestAStatusAgreesWithTheExitCode(t *testing.T) {
	partial := finding.New(finding.CheckPartial, "")
	cases := []struct {
		name     string
		findings finding.List
		strict   bool
		status   report.Status
		exit     int
	}{
		{"another warning", finding.List{finding.New(finding.RootDiffers, "")}, true, report.StatusOK, 0},
		{"a part not judged", finding.List{partial}, false, report.StatusPartial, 0},
		{"a part not judged, strictly", finding.List{partial}, true, report.StatusUnchecked, 3},
		{"an error as well", finding.List{partial, finding.New(finding.MapDrift, "")}, true, report.StatusFailed, 2},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			findings := underStrict(c.strict, c.findings)
			kit.Equal(t, report.StatusOf(findings, true), c.status)
			kit.Equal(t, findings.Exit(), c.exit)
		})
	}
}
