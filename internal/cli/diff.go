package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
)

func (a *app) diffCommand() *cobra.Command {
	var req command.DiffRequest
	var base string
	cmd := &cobra.Command{
		Use:   "diff PIN --ref REF | diff --base REV",
		Short: "Show what a bump or a branch does to the adapters",
		Long: `Compare wire shapes at two revisions: first the claims that break, then what else
changes on the adapters' surfaces, then a count of the rest. It writes nothing.

With --base, compare the whole record with the one where this branch left REV:
pins, bindings, capabilities, grades, exceptions, types, captures and the baseline.
It then prints Markdown, unless --format says otherwise.`,
		Example: `  evidence diff parrot --ref v2
  evidence diff parrot --ref main --path openapi.yaml=spec/openapi.yaml
  evidence diff --base origin/main`,
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(pinNames),
	}
	cmd.RunE = a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
		req.Pin = optionalArg(args, 0)
		if base != "" {
			if !cmd.Flags().Changed("format") {
				a.output.Format = report.FormatMarkdown // it is meant for a pull request
			}
			review := command.BaseDiffRequest{Base: base, Pin: req.Pin, Text: req.Text, Strict: req.Strict}
			return command.DiffBase(ctx, p, review)
		}
		if req.Pin == "" {
			return nil, errors.New("name a pin, or give --base")
		}
		return command.Diff(ctx, p, req)
	})
	addMoveFlags(cmd, &req.Move)
	cmd.Flags().StringVar(&base, "base", "", "the `REV` of this project's repository to compare with")
	cmd.Flags().BoolVar(&req.Text, "text", false, "add the unified diff of the pinned files")
	cmd.Flags().BoolVar(&req.Strict, "strict", false, strictUsage)
	for _, flag := range []string{"ref", "path", "drop"} {
		cmd.MarkFlagsMutuallyExclusive("base", flag)
	}
	return cmd
}
