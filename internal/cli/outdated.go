package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) outdated() *cobra.Command {
	var req project.OutdatedRequest
	cmd := &cobra.Command{
		Use:   "outdated [PIN...]",
		Short: "Look for newer revisions, and whether they break a claim",
		Long:  "For each pin, find the newest tag of the same family, the branch tip or the npm version, and compare. It writes nothing.",
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Names = args
			return p.Outdated(ctx, req)
		}),
	}
	cmd.Flags().BoolVar(&req.Check, "check", false, "exit 2 if a claim would break")
	cmd.Flags().BoolVar(&req.Prereleases, "pre", false, "count pre-releases too")
	cmd.PreRun = func(*cobra.Command, []string) { req.Check = req.Check || cmd.Flags().Changed(trackFlag) }
	a.tracked(cmd)
	return cmd
}
