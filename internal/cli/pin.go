package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) pin() *cobra.Command {
	var req project.PinRequest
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
		Args: takes(1, -1),
		RunE: a.inProject(writes, func(ctx context.Context, p *project.Project, args []string) (*report.Result, error) {
			if req.Name = args[0]; len(args) > 1 {
				req.Add = args[1:]
			}
			if !remove {
				return p.Pin(ctx, req)
			}
			if req.Add != nil || req.Ref != "" || req.Drop != nil || req.Follow != nil {
				return nil, errors.New("--remove takes the whole pin; use --drop PATH for one file")
			}
			return p.Unpin(ctx, req.Name)
		}),
	}
	moveFlags(cmd, &req.Move)
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the pin")
	cmd.Flags().BoolVar(&req.AllowUnreachable, "allow-unreachable", false, "accept a commit that no branch or tag reaches, and record the exemption")
	return cmd
}

func moveFlags(cmd *cobra.Command, m *project.Move) {
	cmd.Flags().StringVar(&m.Ref, "ref", "", "the `REF`: a branch, tag or commit, or an npm version or dist-tag")
	cmd.Flags().StringArrayVar(&m.Drop, "drop", nil, "take `PATH` out of the pin")
	cmd.Flags().StringArrayVar(&m.Follow, "path", nil, "follow a file or folder that upstream moved, as `OLD=NEW`")
}
