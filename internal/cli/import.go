package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Convert an S18_PROTOCOL_EVIDENCE_V1 record",
		Args:  takes(1, 1),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			return command.Import(ctx, p, args[0])
		}),
	}
}
