package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) verifyCommand() *cobra.Command {
	var req command.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify [NAME...]",
		Short: "Check digests, proofs, claims and maps",
		Long: "Check all or the named adapters and pins. It writes nothing in the project. " +
			"A pull request's CI should add --upstream.",
		ValidArgsFunction: a.completeEach(pinNames, adapterNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Names = args
			return command.Verify(ctx, p, req)
		}),
	}
	a.addVerifyFlags(cmd, &req)
	a.addVerbose(cmd)
	a.addTracking(cmd)
	return cmd
}
