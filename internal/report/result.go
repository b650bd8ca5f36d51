// Package report holds each command's result, and writes it in each output format.
//
// A result is a struct of facts, in a file named after its command. Its JSON
// tags are the command's JSON output, and its Layout method words it for
// people. The formats know nothing of commands: they arrange a [Layout] and the findings.
//
//	command.Verify → *report.Verify → Layout → text, markdown or github
//	                                → JSON tags → json
//	                                → findings → sarif
package report

import (
	"fmt"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// Result is what one run of a command found or did.
type Result interface {
	Overall() Outcome
	Layout() Layout
}

// Outcome is the part that every result has. On its own, it is the result of a
// command that stopped at an error.
type Outcome struct {
	Findings finding.List   `json:"-"` // they alone decide the exit code
	Skipped  []finding.Rule `json:"-"` // rules that the run did not get to judge
}

// Overall gives the outcome of any result that embeds one.
func (o *Outcome) Overall() Outcome { return *o }

// Layout has nothing to add to the findings.
func (o *Outcome) Layout() Layout { return Layout{} }

// Add adds findings.
func (o *Outcome) Add(findings ...finding.Finding) { o.Findings = append(o.Findings, findings...) }

// AddError adds the findings in an error, which may be nil.
func (o *Outcome) AddError(err error) { o.Add(finding.Of(err, finding.InputInvalid)...) }

// Layout is a result in words, around its findings. The formats make the text
// safe, so it may hold anything that upstream wrote.
type Layout struct {
	Title    string   // the heading in Markdown
	Lines    []string // what was done or found, before the findings
	Closing  []string // after the findings
	Diff     string   // a unified diff, last of all
	Document []byte   // finished output, which replaces all of the above as text or Markdown
}

func (l *Layout) addLine(format string, args ...any) {
	l.Lines = append(l.Lines, fmt.Sprintf(format, args...))
}

// addHeading adds a line with a blank one above it.
func (l *Layout) addHeading(format string, args ...any) {
	l.addLine("")
	l.addLine(format, args...)
}

// addRows adds a table below a heading.
func (l *Layout) addRows(rows [][]string) {
	l.Lines = append(l.Lines, Table("  ", rows)...)
}

func (l *Layout) addClosing(format string, args ...any) {
	l.Closing = append(l.Closing, fmt.Sprintf(format, args...))
}

var verdicts = map[int]string{
	finding.ExitHolds:      "holds",
	finding.ExitUsage:      "fails",
	finding.ExitFails:      "fails",
	finding.ExitIncomplete: "could not check everything",
}

// Verdict is the closing line of a check, such as "fails: 2 errors, 1 warning".
func Verdict(findings finding.List) string {
	findings = findings.Sorted() // which drops repeats
	var counts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if n := findings.Count(severity); n > 0 {
			counts = append(counts, phrase.Count(n, string(severity)))
		}
	}
	verdict := verdicts[findings.Exit()]
	if findings.Holds() && findings.IsPartial() {
		verdict = "holds as far as it could be checked"
	}
	if len(counts) == 0 {
		return verdict
	}
	return verdict + ": " + strings.Join(counts, ", ")
}
