package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) generateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "generate [ADAPTER...]",
		Short: "Write the maps",
		Long: "Write generated/NAME.map.json for all or the named adapters. " +
			"One with an error finding gets no new map.",
		ValidArgsFunction: a.completeEach(adapterNames),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			return command.Generate(ctx, p, args)
		}),
	}
}
