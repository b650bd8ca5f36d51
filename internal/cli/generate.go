package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) generate() *cobra.Command {
	return &cobra.Command{
		Use:   "generate [ADAPTER...]",
		Short: "Write the maps",
		Long:  "Write generated/NAME.map.json for all or the named adapters. One with an error finding gets no new map.",
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			return p.Generate(ctx, args)
		}),
	}
}
