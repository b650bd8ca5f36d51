package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"evidence/internal/read/syntax"
)

// release is set by the Makefile, through the linker.
var release string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.data, "evidence version", version())
			return err
		},
	}
}

func version() string {
	v := cmp.Or(release, "devel")
	if !syntax.Available {
		v += " (built without cgo: it reads no TypeScript or Python)"
	}
	return v
}
