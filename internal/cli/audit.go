package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) audit() *cobra.Command {
	var req project.VerifyRequest
	var output string
	cmd := &cobra.Command{
		Use:   "audit [NAME...] [-o FILE]",
		Short: "Write the reviewer's report",
		Long:  "Verify the record, and lay it out with every claim beside upstream's lines: HTML, or Markdown for a .md name or standard output. It exits as verify does.",
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Names = args
			return p.Audit(ctx, req, output, a.format == report.Markdown)
		}),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the report to `FILE`")
	a.verifyFlags(cmd, &req)
	return cmd
}
