package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"evidence/internal/project"
)

type names func(*project.Project) []string

// complete teaches the shell the project's own names.
func (a *app) complete(root *cobra.Command) {
	offer := func(firstOnly bool, lists ...names) cobra.CompletionFunc {
		return func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if firstOnly && len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			p, err := a.open(cmd.Context(), reads)
			if err != nil {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			defer p.Close()
			var all []string
			for _, list := range lists {
				all = append(all, list(p)...)
			}
			slices.Sort(all)
			return slices.Compact(all), cobra.ShellCompDirectiveNoFileComp
		}
	}
	pins, adapters, surfaces := (*project.Project).PinNames, (*project.Project).AdapterNames, (*project.Project).SurfaceNames
	find := func(path ...string) *cobra.Command {
		cmd, _, _ := root.Find(path) // each is a command of ours
		return cmd
	}
	for name, f := range map[string]cobra.CompletionFunc{
		"pin": offer(true, pins), "show": offer(true, pins), "diff": offer(true, pins), "outdated": offer(false, pins),
		"generate": offer(false, adapters), "verify": offer(false, pins, adapters), "audit": offer(false, pins, adapters),
		"translate": offer(true, surfaces), "conform": offer(true, surfaces),
	} {
		find(name).ValidArgsFunction = f
	}
	find("contract", "check").ValidArgsFunction = offer(false, (*project.Project).ContractNames)
	_ = find("draft").RegisterFlagCompletionFunc("pin", offer(false, pins)) // the flag exists
}
