package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evidence/internal/adapter"
	formats "evidence/schemas"
)

func (a *app) schemaCommand() *cobra.Command {
	schemas := map[string][]byte{
		"canonical":  adapter.BuiltIn,
		"baseline":   formats.Baseline,
		"ledger":     formats.Ledger,
		"definition": formats.Definition,
		"contract":   formats.Contract,
	}
	names := slices.Sorted(maps.Keys(schemas))
	return &cobra.Command{
		Use:       "schema " + strings.Join(names, "|"),
		Short:     "Print a built-in JSON Schema",
		Args:      cobra.MatchAll(takes(1, 1), cobra.OnlyValidArgs),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := a.data.Write(schemas[args[0]])
			return err
		},
	}
}
