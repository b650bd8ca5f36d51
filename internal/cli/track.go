package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evidence/internal/command"
)

const trackFlag = "track-issue"

// addTracking gives a check the flag --track-issue, and wraps its RunE to follow it.
func (a *app) addTracking(cmd *cobra.Command) {
	repository := cmd.Flags().String(trackFlag, "", "keep one issue in `OWNER/REPO` open while this check fails")
	check := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return err
		}
		if cmd.Flags().Changed(trackFlag) {
			req := command.TrackRequest{Repository: *repository, Check: a.checkName(cmd, args)}
			a.result = command.Track(cmd.Context(), a.result, req)
		}
		return nil
	}
}

// scopeFlags are those that change what a check covers.
var scopeFlags = []string{"ledger", "dir", "upstream", "pre", "strict"}

// checkName spells a command line in one way, such as "verify acme -C services/api --upstream".
// The issue is found again by it, so it must not depend on the order in which things were typed.
func (a *app) checkName(cmd *cobra.Command, args []string) string {
	words := strings.Fields(cmd.CommandPath())[1:]
	words = append(words, slices.Sorted(slices.Values(args))...)
	if a.output.Prefix != "." {
		words = append(words, "-C", a.output.Prefix)
	}
	for _, name := range scopeFlags {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed {
			words = append(words, strings.TrimSuffix("--"+name+"="+flag.Value.String(), "=true"))
		}
	}
	return strings.Join(words, " ")
}
