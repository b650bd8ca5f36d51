package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evidence/internal/finding"
	"evidence/internal/project/workspace"
)

// preCommitCommand is the entry of the hook, which pre-commit runs at the top of a repository.
func (a *app) preCommitCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "pre-commit [ARGUMENTS OF verify]",
		Short:              "Verify each project in and below this folder",
		Hidden:             true,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			verify := append([]string{"verify"}, args...)
			run := func(args []string) {
				exit := Run(cmd.Context(), args, a.stdin, a.stdout, a.stderr)
				// A project that fails counts for more than one that could not be checked.
				if a.exit == finding.ExitHolds || exit == finding.ExitFails {
					a.exit = exit
				}
			}

			projects := projectsBelow(".")
			if len(projects) == 0 || slices.ContainsFunc(args, namesProject) {
				run(verify)
				return nil
			}
			for _, dir := range projects {
				_, _ = fmt.Fprintf(a.stderr, "in %q:\n", dir)
				run(append([]string{"-C", dir}, verify...))
			}
			return nil
		},
	}
}

func namesProject(arg string) bool {
	return strings.HasPrefix(arg, "-C") || strings.HasPrefix(arg, "--directory") || strings.HasPrefix(arg, "--ledger")
}

// projectsBelow lists the outermost folders that hold a ledger. What is inside a project may be its examples.
func projectsBelow(top string) (projects []string) {
	_ = filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		name := entry.Name()
		isPassedOver := strings.HasPrefix(name, ".") || name == "node_modules" || name == "testdata"
		if dir != top && isPassedOver {
			return filepath.SkipDir
		}
		if _, err := os.Stat(filepath.Join(dir, workspace.LedgerFile)); err == nil {
			projects = append(projects, filepath.ToSlash(dir))
			return filepath.SkipDir
		}
		return nil
	})
	return projects
}
