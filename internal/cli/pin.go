package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) pinCommand() *cobra.Command {
	var req command.PinRequest
	var remove bool
	cmd := &cobra.Command{
		Use:   "pin NAME [SOURCE] [PATH...]",
		Short: "Record, move or remove a pin",
		Long: `Record upstream's files at one commit or version.

SOURCE is a git URL, github.com/OWNER/REPO, a local repository or npm:PACKAGE.
A PATH may be a file, a folder or a glob. Without SOURCE, the pin moves to --ref,
or along its recorded ref, and the maps of its adapters are generated again.`,
		Example: `  evidence pin parrot github.com/acme/parrot openapi.yaml --ref v1
  evidence pin parrot --ref v2
  evidence pin parrot 'docs/*.md'
  evidence pin parrot --drop docs/faq.md`,
		Args:              takes(1, unlimited),
		ValidArgsFunction: a.completeFirst(pinNames),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Name = args[0]
			req.Add = args[1:]
			if !remove {
				return command.Pin(ctx, p, req)
			}
			if !req.IsZero() || req.Signers != nil {
				return nil, errors.New("--remove takes the whole pin; use --drop PATH for one file")
			}
			return command.Unpin(ctx, p, req.Name)
		}),
	}
	addMoveFlags(cmd, &req.Move)
	flags := cmd.Flags()
	flags.BoolVar(&remove, "remove", false, "remove the pin")
	flags.BoolVar(&req.AllowUnreachable, "allow-unreachable", false,
		"accept a commit that no branch or tag reaches, and record the exemption")
	flags.StringArrayVar(&req.Signers, "signer", nil,
		"require a signature by one of the public keys in `FILE`, in place of any earlier ones; \"none\" ends that")
	return cmd
}
