package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) translateCommand() *cobra.Command {
	var req command.TranslateRequest
	cmd := &cobra.Command{
		Use:   "translate ADAPTER/SURFACE [FILE]",
		Short: "Turn a wire stream into canonical JSON Lines, or back",
		Long: "Run an adapter's committed map on FILE or standard input, which is a capture in any form. " +
			"The result goes to standard output, and findings to standard error.",
		Example: `  evidence translate parrot/say reply.sse
  evidence translate parrot/socket frames.jsonl --for request.json
  evidence translate parrot/say --encode events.jsonl
  evidence translate parrot/say --request --encode request.json`,
		Args:              takes(1, 2),
		PreRun:            func(*cobra.Command, []string) { a.stdoutIsData = true },
		ValidArgsFunction: a.completeFirst(surfaceNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Target = command.ParseTarget(args[0])
			req.File = optionalArg(args, 1)
			req.Stdin = a.stdin
			req.Out = a.data
			return command.Translate(ctx, p, req)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&req.Encode, "encode", false, "go from canonical to wire")
	flags.BoolVar(&req.Request, "request", false, "translate one request, not a stream of events")
	flags.StringVar(&req.For, "for", "", "decode only the run that the wire request in the file `REQUEST` started")
	flags.BoolVar(&req.Exchange, "exchange", false,
		"answer the contract suite's cases, as an adapter under conform --exec does")
	cmd.MarkFlagsMutuallyExclusive("exchange", "encode")
	cmd.MarkFlagsMutuallyExclusive("exchange", "request")
	for _, other := range []string{"encode", "request", "exchange"} {
		cmd.MarkFlagsMutuallyExclusive("for", other)
	}
	return cmd
}
