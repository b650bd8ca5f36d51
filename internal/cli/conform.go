package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) conformCommand() *cobra.Command {
	var req command.ConformRequest
	cmd := &cobra.Command{
		Use:   "conform ADAPTER/SURFACE [FILE...]",
		Short: "Check recorded traffic or requests, or test your own adapter",
		Long: `Check the frames and the requests in each FILE ("-" is standard input) against the pinned shapes
and the map. A FILE is a reply's bare body, the output of curl -i, HAR, a VCR cassette, or what
record writes. With no FILE, check the surface's own captures.

--exec runs the contract suite against your adapter, and --samples prints its cases.`,
		Example: `  evidence conform parrot/say reply.sse
  evidence conform parrot/say --request request.json
  evidence conform parrot/say --exec 'node adapter.mjs'`,
		Args:              takes(1, unlimited),
		ValidArgsFunction: a.completeFirst(surfaceNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Target = command.ParseTarget(args[0])
			req.Files = args[1:]
			req.Stdin = a.stdin
			return command.Conform(ctx, p, req)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&req.Strict, "strict", false, strictUsage+", and make every departure an error")
	flags.BoolVar(&req.Request, "request", false, "check only requests; a FILE may be one in JSON")
	flags.StringVar(&req.For, "for", "", "check only the run that the wire request in the file `REQUEST` started")
	a.addVerbose(cmd)
	addExecFlags(cmd, &req.Exec, suiteUsage)
	flags.BoolVar(&req.Samples, "samples", false, "print the suite's cases as JSON Lines")
	cmd.MarkFlagsMutuallyExclusive("exec", "samples", "request", "for")
	return cmd
}
