package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) contract() *cobra.Command {
	var req project.ContractRequest
	cmd := &cobra.Command{
		Use:   "contract",
		Short: "Check installed CLIs against their contracts",
		RunE:  func(*cobra.Command, []string) error { return errors.New("contract takes check or list") },
	}
	cmd.PersistentFlags().StringVar(&req.Dir, "dir", "", "read contracts from `DIR`, not research/contracts")
	check := &cobra.Command{
		Use:   "check [NAME...]",
		Short: "Probe each CLI for the flags, subcommands and models that its contract needs",
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			req.Names = args
			return p.CheckContracts(ctx, req), nil
		}),
	}
	check.Flags().BoolVar(&req.Install, "install", false, "install npm and pipx CLIs in a scratch prefix first")
	check.Flags().DurationVar(&req.Timeout, "timeout", 0, "the time limit of each probe (default 30s for help, 60s for models)")
	a.tracked(check)
	cmd.AddCommand(check, &cobra.Command{
		Use:   "list",
		Short: "List the contracts; with --json, also as a CI matrix",
		Args:  takes(0, 0),
		RunE: a.inProject(reads, func(_ context.Context, p *project.Project, _ []string) (*report.Result, error) {
			return p.ListContracts(req), nil
		}),
	})
	return cmd
}
