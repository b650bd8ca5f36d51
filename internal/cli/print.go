package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"evidence/internal/finding"
	"evidence/internal/report"
)

// print writes a report to the right stream, and returns the exit code.
func (a *app) print(r *report.Report) int {
	options := a.output
	if a.json {
		options.Format = report.FormatJSON
	}
	exit := r.Findings.Exit()
	isText := options.Format == report.FormatText

	// A document takes the place of the findings, so a failure would otherwise go unexplained.
	if isText && r.Document != nil && exit != finding.ExitHolds {
		reasons := report.New(&report.Outcome{Findings: r.Findings})
		_ = reasons.Write(a.stderr, options) // if this fails, the exit code still tells
	}

	out := a.stdout
	isBareUsageError := isText && exit == finding.ExitUsage && r.Lines == nil
	if a.stdoutIsData || isBareUsageError {
		out = a.stderr
	}
	options.Colour = wantsColour(out)
	if err := r.Write(out, options); err != nil && exit == finding.ExitHolds {
		_, _ = fmt.Fprintln(a.stderr, "evidence: the result cannot be written:", err)
		return finding.ExitUsage
	}
	return exit
}

// progress tells a person what is taking time. A log does not need it.
func (a *app) progress(message string) {
	if isTerminal(a.stderr) {
		_, _ = fmt.Fprintln(a.stderr, report.Plain(message)+" …")
	}
}

func wantsColour(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
