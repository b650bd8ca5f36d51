// Package cli is the command line: one file a command, each with flags in, one
// call, and a report out.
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
	"golang.org/x/term"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project"
	"evidence/internal/report"
)

// app is one run.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir, ledger, format string
	json, offline       bool

	piping bool // standard output carries data, so findings go to standard error
	result *report.Result
	places report.Options // where the project is, once it is open
}

// Main runs the process's command line, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Work that waits on nothing does not see the context. Every write is atomic, so it is safe to end it.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(3 * time.Second)
		os.Exit(finding.ExitIncomplete)
	})
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, format: report.Text}
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil {
		a.result = &report.Result{}
		if _, isFinding := errors.AsType[finding.Finding](err); !isFinding {
			message, _, _ := strings.Cut(err.Error(), "\n")
			err = finding.New(finding.InputInvalid, "%s", message).Fix("%s", usageHint(cmd, args))
			a.json = a.json || slices.Contains(args, "--json") // parsing may have stopped before it
		}
		a.result.Fail(err)
	}
	if a.result == nil {
		return finding.ExitHolds // help, or a command that prints for itself
	}
	return a.print()
}

func usageHint(cmd *cobra.Command, args []string) string {
	if !cmd.HasParent() && len(args) > 0 {
		if near := cmd.SuggestionsFor(args[0]); near != nil {
			return suggest.DidYouMean(near)
		}
	}
	return "see `" + cmd.CommandPath() + " --help`"
}

func (a *app) print() int {
	o, out, exit := a.places, a.stdout, a.result.Findings.Exit()
	if o.Format = a.format; a.json {
		o.Format = "json"
	}
	if a.piping || o.Format == report.Text && exit == finding.ExitUsage && a.result.Lines == nil {
		out = a.stderr
	}
	if a.result.Document != nil && o.Format == report.Text && exit != finding.ExitHolds {
		_ = report.Write(a.stderr, &report.Result{Findings: a.result.Findings}, o) // the exit code says as much
	}
	o.Colour = terminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if err := report.Write(out, a.result, o); err != nil && exit == finding.ExitHolds {
		_, _ = fmt.Fprintln(a.stderr, "evidence: the result cannot be written:", err)
		return finding.ExitUsage
	}
	return exit
}

func terminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "evidence",
		Short: "Check adapters against the upstream files that they claim to follow",
		Long: `evidence pins upstream's files at exact commits, generates each adapter's event
map from those bytes, and fails when a map drifts or claims what upstream never said.

Exit codes: 0 holds, 1 wrong usage or unreadable input, 2 an error finding, 3 could not check.`,
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "directory", "C", "", "run in the project at `DIR`")
	flags.StringVar(&a.ledger, "ledger", "", "use the ledger at `FILE`")
	flags.Var(choice{&a.format, report.Formats()}, "format", "the output's format")
	flags.BoolVar(&a.json, "json", false, "short for --format json")
	root.AddCommand(a.pin(), a.show(), a.draft(), a.generate(), a.verify(), a.vendor(), a.outdated(), a.diff(), a.audit(), a.translate(), a.conform(), a.contract(), a.importRecord(), a.schema())
	a.complete(root)
	return root
}

// What a command does to the project.
const (
	reads  = false
	writes = true
)

func (a *app) open(ctx context.Context, write bool) (*project.Project, error) {
	dir, err := filepath.Abs(a.dir)
	if err != nil {
		return nil, err
	}
	o := project.Options{Dir: dir, Exact: a.dir != "", Ledger: a.ledger, Offline: a.offline, Write: write, Progress: a.progress}
	a.places = project.Places(o)
	return project.Open(ctx, o)
}

func (a *app) progress(message string) {
	if terminal(a.stderr) {
		_, _ = fmt.Fprintln(a.stderr, report.Plain(message)+" …")
	}
}

// action is a command's one call.
type action func(ctx context.Context, p *project.Project, args []string) (*report.Result, error)

func (a *app) inProject(write bool, do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := a.open(cmd.Context(), write)
		if err != nil {
			return err
		}
		defer p.Close()
		a.result, err = do(cmd.Context(), p, args)
		return err
	}
}

// takes checks the number of arguments. A most below zero is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s %s", cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}
