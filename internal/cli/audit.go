package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) auditCommand() *cobra.Command {
	var req command.AuditRequest
	cmd := &cobra.Command{
		Use:   "audit [NAME...] [-o FILE]",
		Short: "Write the reviewer's report",
		Long: "Verify the record, and lay it out with every claim beside upstream's lines: " +
			"HTML, or Markdown for a .md name or standard output. It exits as verify does.",
		ValidArgsFunction: a.completeEach(pinNames, adapterNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Names = args
			req.Markdown = a.output.Format == report.FormatMarkdown
			return command.Audit(ctx, p, req)
		}),
	}
	cmd.Flags().StringVarP(&req.Output, "output", "o", "", "write the report to `FILE`")
	a.addVerifyFlags(cmd, &req.VerifyRequest)
	return cmd
}
