package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) addCommand() *cobra.Command {
	add := a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
		return command.Add(ctx, p, args[0])
	})
	return &cobra.Command{
		Use:   "add [NAME]",
		Short: "Copy a ready adapter into the project, or list them",
		Long: "Copy a ready adapter's pins, definition and captures into the project, and generate its map.\n" +
			"It never replaces a file or a pin. With no name it lists the adapters.",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(readyNames),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				return add(cmd, args)
			}
			a.result, err = command.ListReady()
			return err
		},
	}
}

func readyNames(*project.Project) (names []string) {
	all, _ := project.ReadyAdapters() // a shell is offered nothing then
	for _, ready := range all {
		names = append(names, ready.Name)
	}
	return names
}
