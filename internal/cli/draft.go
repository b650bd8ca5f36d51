package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"evidence/eventmap"
	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) draftCommand() *cobra.Command {
	req := command.DraftRequest{Role: eventmap.Client}
	cmd := &cobra.Command{
		Use:   "draft NAME --pin PIN [ROOT]",
		Short: "Propose an adapter definition",
		Long: "Write research/adapters/NAME.yaml for a route or a schema. It proposes the stream, the request and " +
			"the events, and leaves what it is unsure of as comments.",
		Example: "  evidence draft parrot --pin parrot 'POST /v1/say'\n" +
			"  evidence draft parrot --request SayRequest --events Event --capture say.har --code client",
		Args: takes(1, 3),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Name = args[0]
			req.Root = args[1:]
			req.Pin = cmp.Or(req.Pin, req.Name)
			return command.Draft(ctx, p, req)
		}),
	}
	cmd.Flags().StringVar(&req.Pin, "pin", "", "the `PIN` that declares the root (default: NAME)")
	_ = cmd.RegisterFlagCompletionFunc("pin", a.completeEach(pinNames)) // it fails only for a flag that is not there
	cmd.Flags().Var(oneOf(&req.Role, eventmap.Client, eventmap.Server), "role", "the adapter's role")
	cmd.Flags().StringArrayVar(&req.Requests, "request", nil, "the request's schema is `ROOT`")
	cmd.Flags().StringArrayVar(&req.Events, "events", nil, "the frames' schema is `ROOT`; repeat it for a union")
	cmd.Flags().StringArrayVar(&req.Captures, "capture", nil, "also go by the recording in `FILE`")
	cmd.Flags().StringVar(&req.Code, "code", "", "find your own types for the surface under `PATH`")
	addStreamFlag(cmd, &req.Stream)
	return cmd
}
