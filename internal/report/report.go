// Package report writes a run's result, in each output format.
package report

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// Result is what a command has to say.
type Result struct {
	Findings finding.List
	Lines    []string       // for people: what was done or found, before the findings
	Closing  []string       // for people: after the findings
	Title    string         // the heading in Markdown
	Diff     string         // a unified diff, printed last
	Document []byte         // ready output, which stands in for all of the above as text or Markdown
	Skipped  []finding.Rule // rules that the run did not get to judge
	Data     map[string]any // for programs: the JSON output's keys besides "findings"
}

// Say adds a line.
func (r *Result) Say(format string, args ...any) {
	r.Lines = append(r.Lines, fmt.Sprintf(format, args...))
}

// Close adds a closing line.
func (r *Result) Close(format string, args ...any) {
	r.Closing = append(r.Closing, fmt.Sprintf(format, args...))
}

// Add adds findings.
func (r *Result) Add(found ...finding.Finding) { r.Findings = append(r.Findings, found...) }

// Fail adds the findings in an error, which may be nil.
func (r *Result) Fail(err error) { r.Add(finding.Of(err, finding.InputInvalid)...) }

// Set adds a key to the JSON output.
func (r *Result) Set(key string, value any) {
	if r.Data == nil {
		r.Data = map[string]any{}
	}
	r.Data[key] = value
}

// Options are the settings of the output.
type Options struct {
	Format string
	Colour bool
	Prefix string // the project's folder in its git repository, which annotations are relative to
	Ledger string // where SARIF puts a finding that has no place
}

// The formats that commands choose by themselves.
const (
	Text     = "text"
	Markdown = "markdown"
)

var formats = map[string]func(*Result, Options) []byte{Text: text, "json": asJSON, "github": annotations, "sarif": sarif, Markdown: markdown}

// Formats lists the values of --format.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Write prints a result.
func Write(w io.Writer, r *Result, o Options) error {
	r.Findings = Masked(r.Findings)
	out := r.Document
	if out == nil || o.Format != Text && o.Format != Markdown {
		out = formats[o.Format](r, o)
	}
	_, err := w.Write(out)
	return err
}

// Masked is the findings in order, with no secret in them.
func Masked(found finding.List) finding.List {
	found = found.Sorted()
	for i := range found {
		f := &found[i]
		f.Message, f.Hint, f.Detail = secret.Mask(f.Message), secret.Mask(f.Hint), secret.Mask(f.Detail)
	}
	return found
}

func asJSON(r *Result, _ Options) []byte {
	all := map[string]any{"findings": r.Findings}
	if maps.Copy(all, r.Data); r.Diff != "" {
		all["diff"] = r.Diff
	}
	return doc.Indented(all)
}

// Verdict is the closing line of a check.
func (r *Result) Verdict() string {
	found := r.Findings.Sorted()
	verdict := map[int]string{
		finding.ExitHolds: "holds", finding.ExitUsage: "fails", finding.ExitFails: "fails", finding.ExitIncomplete: "could not check everything",
	}[found.Exit()]
	separator := ": "
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if n := found.Count(severity); n > 0 {
			verdict, separator = verdict+separator+phrase.Count(n, string(severity)), ", "
		}
	}
	return verdict
}
