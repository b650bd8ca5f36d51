package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) diff() *cobra.Command {
	var req project.DiffRequest
	cmd := &cobra.Command{
		Use:   "diff PIN --ref REF | diff --base REV",
		Short: "Show what a bump does to the adapters",
		Long: `Compare wire shapes at two revisions: first the claims that break, then what else
changes on the adapters' surfaces, then a count of the rest. It writes nothing.

With --base, compare the ledger with the one where this branch left REV, and
print Markdown unless --format says otherwise.`,
		Example: `  evidence diff parrot --ref v2
  evidence diff parrot --ref main --path openapi.yaml=spec/openapi.yaml
  evidence diff --base origin/main`,
		Args: takes(0, 1),
	}
	cmd.RunE = a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
		if len(args) > 0 {
			req.Pin = args[0]
		}
		switch {
		case req.Base != "":
			if !cmd.Flags().Changed("format") {
				a.format = report.Markdown
			}
			return p.DiffBase(ctx, req)
		case req.Pin == "":
			return nil, errors.New("name a pin, or give --base")
		}
		return p.Diff(ctx, req)
	})
	moveFlags(cmd, &req.Move)
	cmd.Flags().StringVar(&req.Base, "base", "", "the `REV` of this project's repository to compare with")
	cmd.Flags().BoolVar(&req.Text, "text", false, "add the unified diff of the pinned files")
	for _, flag := range []string{"ref", "path", "drop"} {
		cmd.MarkFlagsMutuallyExclusive("base", flag)
	}
	return cmd
}
