package report

import (
	"io"
	"maps"
	"path"
	"slices"

	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
)

// The values of --format.
const (
	FormatText     = "text"
	FormatJSON     = "json"
	FormatMarkdown = "markdown"
	FormatGitHub   = "github"
	FormatSARIF    = "sarif"
)

var formats = map[string]func(*Report, Options) []byte{
	FormatText:     asText,
	FormatJSON:     asJSON,
	FormatMarkdown: asMarkdown,
	FormatGitHub:   asAnnotations,
	FormatSARIF:    asSARIF,
}

// Formats lists the values of --format.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Options are the settings of the output.
type Options struct {
	Format  string
	Colour  bool
	Verbose bool   // like findings are listed one by one
	Prefix  string // the project's folder in its git repository, which annotations are relative to
	Ledger  string // where SARIF puts a finding that has no place
}

// fromRepositoryTop gives the path of a project's file from the top of its git repository.
func (o Options) fromRepositoryTop(file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(o.Prefix, file)
}

// Report is a result that is ready to be written.
type Report struct {
	Layout
	Findings finding.List // in order, with no secret in them

	result Result
}

// New prepares a result for writing.
func New(result Result) *Report {
	return &Report{Layout: result.Layout(), Findings: Masked(result.Overall().Findings), result: result}
}

// Write prints the report.
func (r *Report) Write(w io.Writer, options Options) error {
	forPeople := options.Format == FormatText || options.Format == FormatMarkdown
	out := r.Document
	if out == nil || !forPeople {
		shown := *r
		if options.Format != FormatJSON && options.Format != FormatSARIF {
			shown.Findings = Folded(r.Findings)
		}
		if result, folds := r.result.(foldable); folds && forPeople && !options.Verbose {
			shown.Findings = result.fold(shown.Findings)
		}
		out = formats[options.Format](&shown, options)
	}
	_, err := w.Write(out)
	return err
}

// Masked is the findings in order, with no secret in them.
func Masked(findings finding.List) finding.List {
	findings = findings.Sorted()
	for i := range findings {
		f := &findings[i]
		f.Message = secret.Mask(f.Message)
		f.Hint = secret.Mask(f.Hint)
		f.Detail = secret.Mask(f.Detail)
		if secret.Mask(string(f.Example)) != string(f.Example) {
			f.Example = "" // with a mask in it, it might no longer be JSON
		}
	}
	return findings
}
