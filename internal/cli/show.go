package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) showCommand() *cobra.Command {
	var req command.ShowRequest
	cmd := &cobra.Command{
		Use:   "show PIN [ROOT] [EVENT]",
		Short: "List what the pinned files declare",
		Long: `List a pin's routes and schemas, a root's events, or an event's fields, each with its line.

ROOT is a route or a schema. EVENT is an event's name or "request"; tests of the
form PATH=VALUE, in its place or after it, select among variants.`,
		Example: `  evidence show parrot
  evidence show parrot --find reason
  evidence show parrot 'POST /v1/say'
  evidence show parrot 'POST /v1/say' item item.kind=call`,
		Args:              takes(1, unlimited),
		ValidArgsFunction: a.completeFirst(pinNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Pin = args[0]
			req.Args = args[1:]
			return command.Show(ctx, p, req)
		}),
	}
	cmd.Flags().Func("find", "list the routes, schemas, events and fields with `TEXT` in their names",
		func(text string) error {
			req.Find = &text
			return nil
		})
	addStreamFlag(cmd, &req.Stream)
	return cmd
}
