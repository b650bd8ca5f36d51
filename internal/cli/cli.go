// Package cli is the command line. Each command has a file, in which flags go
// in, one function of package command is called, and its result is printed.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project"
	"evidence/internal/report"
)

// What a command does to the project.
const (
	reads  = project.Reads
	writes = project.Writes
)

// app is one run.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	data   *watchedWriter // stdout, for what prints no report: help, a schema, a translation

	// The flags that several commands share.
	dir     string
	ledger  string
	json    bool
	offline bool
	output  report.Options

	stdoutIsData bool          // so findings go to standard error
	result       report.Result // nil after help, or a command that prints for itself
	exit         int           // of such a command
}

// interruptGrace is how long a run has to stop by itself after Ctrl-C.
const interruptGrace = 3 * time.Second

// Main runs the process's command line, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Work that waits on nothing does not see the context. Every write is atomic, so it is safe to end it.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(interruptGrace)
		os.Exit(finding.ExitIncomplete)
	})
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, output: report.Options{Format: report.FormatText}}
	a.data = &watchedWriter{out: stdout}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args

	cmd, err := root.ExecuteContextC(ctx)
	if failure := a.data.failure(); failure != nil {
		// Whatever else went wrong follows from this.
		a.stdoutIsData = true
		err = cannotPrint(failure)
	}
	if err != nil {
		if _, isFinding := errors.AsType[finding.Finding](err); !isFinding {
			err = usageError(err, cmd)
			a.json = a.json || slices.Contains(args, "--json") // parsing may have stopped before it
		}
		a.result = &report.Outcome{Findings: finding.Of(err, finding.InputInvalid)}
	}
	if a.result == nil {
		return a.exit
	}
	return a.print(report.New(a.result))
}

// usageError turns cobra's complaint into a finding, with a hint of our own in place of its further lines.
func usageError(err error, cmd *cobra.Command) finding.Finding {
	message, _, _ := strings.Cut(err.Error(), "\n")
	hint := "see `" + cmd.CommandPath() + " --help`"
	if near := similarCommands(message, cmd); len(near) > 0 {
		hint = suggest.DidYouMean(near)
	}
	return finding.New(finding.InputInvalid, "%s", message).Fix("%s", hint)
}

// similarCommands offers the commands that a complaint about an unknown one may have meant.
func similarCommands(complaint string, parent *cobra.Command) []string {
	var typed string
	if _, err := fmt.Sscanf(complaint, "unknown command %q", &typed); err != nil {
		return nil
	}
	parent.SuggestionsMinimumDistance = 2
	return parent.SuggestionsFor(typed)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "evidence",
		Short: "Check adapters against the upstream files that they claim to follow",
		Long: `evidence pins upstream's files at exact commits, generates each adapter's event
map from those bytes, and fails when a map drifts or claims what upstream never said.

Exit codes: 0 holds, 1 wrong usage or unreadable input, 2 an error finding, 3 could not check.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.data)
	root.SetErr(a.stderr)

	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", "", "run in the project at `DIR`")
	flags.StringVar(&a.ledger, "ledger", "", "use the ledger at `FILE`")
	flags.Var(oneOf(&a.output.Format, report.Formats()...), "format", "the output's format")
	flags.BoolVar(&a.json, "json", false, "short for --format json")

	root.AddCommand(
		a.addCommand(),
		a.pinCommand(),
		a.showCommand(),
		a.draftCommand(),
		a.generateCommand(),
		a.verifyCommand(),
		a.baselineCommand(),
		a.vendorCommand(),
		a.outdatedCommand(),
		a.diffCommand(),
		a.auditCommand(),
		a.translateCommand(),
		a.runtimeCommand(),
		a.preCommitCommand(),
		a.recordCommand(),
		a.conformCommand(),
		a.mockCommand(),
		a.cliHelpCommand(),
		a.importCommand(),
		a.schemaCommand(),
		a.versionCommand(),
	)
	addBuiltInCommands(root)
	return root
}

func (a *app) openProject(ctx context.Context, access project.Access) (*project.Project, error) {
	dir, err := filepath.Abs(a.dir)
	if err != nil {
		return nil, err
	}
	options := project.Options{
		Dir:      dir,
		Exact:    a.dir != "",
		Ledger:   a.ledger,
		Offline:  a.offline,
		Access:   access,
		Progress: a.progress,
	}
	a.output.Prefix, a.output.Ledger = project.Locate(options)
	return project.Open(ctx, options)
}

// action is a command's one call.
type action func(ctx context.Context, p *project.Project, args []string) (report.Result, error)

// inProject makes a command's RunE, which opens the project around its action.
func (a *app) inProject(access project.Access, do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := a.openProject(cmd.Context(), access)
		if err != nil {
			return err
		}
		defer p.Close()
		a.result, err = do(cmd.Context(), p, args)
		return err
	}
}
