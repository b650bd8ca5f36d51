package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) verify() *cobra.Command {
	var req project.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify [NAME...]",
		Short: "Check digests, proofs, claims and maps",
		Long:  "Check all or the named adapters and pins. It writes nothing in the project. A pull request's CI should add --upstream.",
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Names = args
			return p.Verify(ctx, req)
		}),
	}
	a.verifyFlags(cmd, &req)
	a.tracked(cmd)
	return cmd
}

func (a *app) verifyFlags(cmd *cobra.Command, req *project.VerifyRequest) {
	cmd.Flags().BoolVar(&a.offline, "offline", false, "use only vendored and cached files")
	cmd.Flags().BoolVar(&req.Upstream, "upstream", false, "also ask each host whether the pinned revision is its own")
	cmd.MarkFlagsMutuallyExclusive("offline", "upstream")
}
