package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) baselineCommand() *cobra.Command {
	var req command.BaselineRequest
	cmd := &cobra.Command{
		Use:   "baseline [NAME...]",
		Short: "Accept today's findings, so that only new ones fail",
		Long: `Write today's findings on code and captures to research/baseline.json, for all or the named adapters.
With ADAPTER/SURFACE and --exec, write those on the suite's cases or, with --mock, on the mock's.
Entries of other checks are kept.

Findings on pins, maps and a definition's claims are never accepted.`,
		Example: `  evidence baseline
  evidence baseline --prune
  evidence baseline parrot/say --exec 'node adapter.mjs'
  evidence baseline parrot/say --mock --exec 'node client.mjs'`,
		ValidArgsFunction: a.completeEach(pinNames, adapterNames),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Names = args
			req.Client.Progress = a.showTally
			defer a.showStatus("")
			return command.Baseline(ctx, p, req)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&req.Prune, "prune", false, "only drop stale entries, and accept nothing new")
	flags.BoolVar(&req.Strict, "strict", false, strictUsage+", and also accept the notes that it makes errors")
	a.addOffline(cmd)
	addExecFlags(cmd, &req.Exec, suiteUsage)
	flags.BoolVar(&req.Mock, "mock", false, "CMD is a client: run the mock's cases against it, and not the suite")
	addClientFlags(cmd, &req.Client)
	return cmd
}
