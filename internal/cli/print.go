package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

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
	if err := r.Write(out, options); err != nil {
		failure := report.New(&report.Outcome{Findings: finding.List{cannotPrint(err)}})
		_ = failure.Write(a.stderr, report.Options{Format: report.FormatText})
		return cmp.Or(exit, finding.ExitUsage) // a check that failed keeps its own code
	}
	return exit
}

func cannotPrint(err error) finding.Finding {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return finding.New(finding.WriteFailed, "the output cannot be written: %v", err)
}

// watchedWriter remembers a write that failed. The code that writes may drop the
// error, as cobra's help does, or be unable to tell it from a fault of its input.
type watchedWriter struct {
	out    io.Writer
	failed atomic.Pointer[error] // a translation may still be writing after Ctrl-C
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	if err != nil {
		w.failed.CompareAndSwap(nil, &err)
	}
	return n, err
}

// failure is the first error, or nil.
func (w *watchedWriter) failure() error {
	if err := w.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// progress tells a person what is taking time. A log does not need it.
func (a *app) progress(message string) {
	if isTerminal(a.stderr) {
		_, _ = fmt.Fprintln(a.stderr, report.Plain(message)+" …")
	}
}

// announce tells of something as it happens, in a log too.
func (a *app) announce(message string) { _, _ = fmt.Fprintln(a.stderr, report.Plain(message)) }

// showStatus keeps one line on a terminal up to date. An empty text clears it.
func (a *app) showStatus(text string) {
	const clearLine = "\r\x1b[K"
	if isTerminal(a.stderr) && os.Getenv("TERM") != "dumb" {
		_, _ = fmt.Fprint(a.stderr, clearLine+report.Plain(text))
	}
}

func wantsColour(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
