package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) vendorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "vendor",
		Short: "Put the pinned files and their proofs in the project",
		Long: "Copy the pinned files, byte for byte, and their proofs to research/sources, " +
			"and remove anything else there.",
		Args: takes(0, 0),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, _ []string) (report.Result, error) {
			return command.Vendor(ctx, p)
		}),
	}
}
