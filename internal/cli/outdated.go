package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) outdatedCommand() *cobra.Command {
	var req command.OutdatedRequest
	cmd := &cobra.Command{
		Use:   "outdated [PIN...]",
		Short: "Look for newer revisions, and whether they break a claim",
		Long: "For each pin, find the newest tag of the same family, the branch tip or the npm version, " +
			"and compare. It writes nothing.",
		ValidArgsFunction: a.completeEach(pinNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Names = args
			return command.Outdated(ctx, p, req)
		}),
	}
	cmd.Flags().BoolVar(&req.Check, "check", false, "exit 2 if a claim would break")
	cmd.Flags().BoolVar(&req.Prereleases, "pre", false, "count pre-releases too")
	cmd.PreRun = func(*cobra.Command, []string) {
		if cmd.Flags().Changed(trackFlag) {
			req.Check = true // an issue opens only for a check that fails
		}
	}
	a.addTracking(cmd)
	return cmd
}
