package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"evidence/internal/project"
)

// nameList gives one kind of the project's own names, for the shell to offer.
type nameList func(*project.Project) []string

var (
	pinNames     nameList = (*project.Project).PinNames
	adapterNames nameList = (*project.Project).AdapterNames
	surfaceNames nameList = (*project.Project).SurfaceNames
	cliNames     nameList = (*project.Project).CLINames
)

// completeEach offers names for every argument.
func (a *app) completeEach(lists ...nameList) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		p, err := a.openProject(cmd.Context(), project.Peeks)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer p.Close()

		var names []string
		for _, list := range lists {
			names = append(names, list(p)...)
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFirst offers names for the first argument, and leaves the rest to the shell.
func (a *app) completeFirst(list nameList) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return a.completeEach(list)(cmd, args, typed)
	}
}
