package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evidence/internal/report/tracker"
)

const trackFlag = "track-issue"

// tracked gives a checking command --track-issue.
func (a *app) tracked(cmd *cobra.Command) {
	target := cmd.Flags().String(trackFlag, "", "keep one issue in `OWNER/REPO` open while this check fails")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if err != nil || !cmd.Flags().Changed(trackFlag) {
			return err
		}
		issue, err := tracker.New(*target, a.checkName(cmd, args))
		if a.result.Fail(err); err == nil {
			issue.Update(cmd.Context(), a.result)
		}
		return nil
	}
}

// checkName is the command with all that changes what it checks.
func (a *app) checkName(cmd *cobra.Command, args []string) string {
	words := slices.Concat(strings.Fields(cmd.CommandPath())[1:], slices.Sorted(slices.Values(args)))
	if a.places.Prefix != "." {
		words = append(words, "-C", a.places.Prefix)
	}
	for _, name := range []string{"ledger", "dir", "upstream", "pre"} {
		if f := cmd.Flags().Lookup(name); f != nil && f.Changed {
			words = append(words, strings.TrimSuffix("--"+name+"="+f.Value.String(), "=true"))
		}
	}
	return strings.Join(words, " ")
}
