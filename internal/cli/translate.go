package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) translate() *cobra.Command {
	var req project.TranslateRequest
	cmd := &cobra.Command{
		Use:   "translate ADAPTER/SURFACE [FILE]",
		Short: "Turn a wire stream into canonical JSON Lines, or back",
		Long:  "Run an adapter's committed map on FILE or standard input. The result goes to standard output, and findings to standard error.",
		Example: `  evidence translate parrot/say reply.sse
  evidence translate parrot/say --encode events.jsonl
  evidence translate parrot/say --request --encode request.json`,
		Args:   takes(1, 2),
		PreRun: func(*cobra.Command, []string) { a.piping = true },
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Target, req.File, req.In, req.Out = args[0], strings.Join(args[1:], ""), a.stdin, a.stdout
			return nil, p.Translate(ctx, req)
		}),
	}
	cmd.Flags().BoolVar(&req.Encode, "encode", false, "go from canonical to wire")
	cmd.Flags().BoolVar(&req.Request, "request", false, "translate one request, not a stream of events")
	cmd.Flags().BoolVar(&req.Exchange, "exchange", false, "answer the contract suite's cases, as an adapter under conform --exec does")
	cmd.MarkFlagsMutuallyExclusive("exchange", "encode")
	cmd.MarkFlagsMutuallyExclusive("exchange", "request")
	return cmd
}
