package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"evidence/internal/command"
)

func (a *app) runtimeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "runtime go DIR",
		Short: "Write the package that runs maps into your own module",
		Long: "Write the Go package eventmap into DIR, as generated code. It needs Go 1.22 and no other module.\n" +
			"Run the command again to update it.",
		Example:   "  evidence runtime go internal/eventmap",
		Args:      takes(2, 2),
		ValidArgs: []string{"go"},
		RunE: func(_ *cobra.Command, args []string) error {
			if args[0] != "go" {
				return fmt.Errorf("there is a runtime for go, and none for %q", args[0])
			}
			dir := args[1]
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(a.dir, dir)
			}
			result, err := command.Runtime(dir, args[1])
			if err == nil {
				a.result = result
			}
			return err
		},
	}
}
