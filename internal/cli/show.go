package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/eventmap"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) show() *cobra.Command {
	var req project.ShowRequest
	cmd := &cobra.Command{
		Use:   "show PIN [ROOT] [EVENT]",
		Short: "List what the pinned files declare",
		Long: `List a pin's routes and schemas, a root's events, or an event's fields, each with its line.

ROOT is a route or a schema. EVENT is an event's name or "request"; tests of the
form PATH=VALUE, in its place or after it, select among variants.`,
		Example: `  evidence show parrot
  evidence show parrot 'POST /v1/say'
  evidence show parrot 'POST /v1/say' item item.kind=call`,
		Args: takes(1, -1),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Pin, req.Args = args[0], args[1:]
			return p.Show(ctx, req)
		}),
	}
	streamFlag(cmd, &req.Stream)
	return cmd
}

func streamFlag(cmd *cobra.Command, stream *string) {
	choiceFlag(cmd, stream, "stream", "the kind of reply (default: the one that streams)", eventmap.SSE, eventmap.NDJSON, eventmap.JSONL, eventmap.JSON)
}
