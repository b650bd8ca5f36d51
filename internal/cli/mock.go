package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/mock"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

func (a *app) mockCommand() *cobra.Command {
	var req command.MockRequest
	cmd := &cobra.Command{
		Use:   "mock ADAPTER/SURFACE [--exec CMD]",
		Short: "Play upstream, and find the legal replies that break a client",
		Long: `Answer as upstream does, from the pinned shapes, the map and the captures. A request that upstream's
shape refuses gets the status 400. It runs until Ctrl-C.

With --exec, run your unchanged client against every case, with the address in ` + subprocess.URLVariable + `.
CMD should take one turn, and exit with 0 only if the reply was a success. A failure is
narrowed down to the one change that causes it.`,
		Example: `  evidence mock parrot/say --listen 127.0.0.1:9000
  evidence mock parrot/say --exec 'node client.mjs' --prints-text
  evidence mock parrot/say --exec 'node client.mjs' --case status:429`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeFirst(surfaceNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Target = command.ParseTarget(args[0])
			req.Announce = a.announce
			req.Progress = a.showTally
			defer a.showStatus("")
			return command.Mock(ctx, p, req)
		}),
	}
	addExecFlags(cmd, &req.Exec, "test the shell command `CMD` as the client")
	addClientFlags(cmd, &req.Options)
	flags := cmd.Flags()
	flags.StringArrayVar(&req.Cases, "case", nil, "give only the case `NAME`; several share one reply")
	flags.BoolVar(&req.List, "list", false, "print the names of the cases")
	flags.BoolVar(&req.Strict, "strict", false, strictUsage+", and make an error of a failure on what upstream may add")
	a.addVerbose(cmd)
	cmd.MarkFlagsMutuallyExclusive("list", "exec")
	cmd.MarkFlagsMutuallyExclusive("list", "case")
	return cmd
}

func (a *app) showTally(t mock.Tally) {
	if t.Cases == 0 {
		return // the first run is what shows which cases apply
	}
	a.showStatus(fmt.Sprintf("%d of %d cases, %d failed, in %d runs", t.Reached(), t.Cases, t.Failed, t.Runs))
}
