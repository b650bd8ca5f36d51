package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"evidence/eventmap"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) draft() *cobra.Command {
	req := project.DraftRequest{Role: eventmap.Client}
	cmd := &cobra.Command{
		Use:     "draft NAME --pin PIN ROOT",
		Short:   "Start an adapter definition",
		Long:    "Write research/adapters/NAME.yaml for a route or a schema, with upstream's fields and events as comments.",
		Example: "  evidence draft parrot --pin parrot 'POST /v1/say'",
		Args:    takes(2, 3),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Name, req.Root, req.Pin = args[0], args[1:], cmp.Or(req.Pin, args[0])
			return p.Draft(ctx, req)
		}),
	}
	cmd.Flags().StringVar(&req.Pin, "pin", "", "the `PIN` that declares the root (default: NAME)")
	choiceFlag(cmd, &req.Role, "role", "the adapter's role", eventmap.Client, eventmap.Server)
	streamFlag(cmd, &req.Stream)
	return cmd
}
