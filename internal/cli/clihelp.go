package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) cliHelpCommand() *cobra.Command {
	var req command.CLIRequest
	cmd := &cobra.Command{
		Use:   "contract",
		Short: "Check installed CLIs against their contracts",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("contract takes check or list") },
	}
	cmd.PersistentFlags().StringVar(&req.Dir, "dir", "", "read contracts from `DIR`, not research/contracts")

	check := &cobra.Command{
		Use:               "check [NAME...]",
		Short:             "Probe each CLI for the flags, subcommands and models that its contract needs",
		ValidArgsFunction: a.completeEach(cliNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Names = args
			return command.CheckCLIs(ctx, p, req), nil
		}),
	}
	check.Flags().BoolVar(&req.Install, "install", false, "install npm and pipx CLIs in a scratch prefix first")
	check.Flags().DurationVar(&req.Timeout, "timeout", 0,
		"the time limit of each probe (default 30s for help, 60s for models)")
	a.addTracking(check)

	list := &cobra.Command{
		Use:   "list",
		Short: "List the contracts; with --json, also as a CI matrix",
		Args:  takes(0, 0),
		RunE: a.inProject(reads, func(_ context.Context, p *project.Project, _ []string) (report.Result, error) {
			return command.ListCLIs(p, req), nil
		}),
	}
	cmd.AddCommand(check, list)
	return cmd
}
