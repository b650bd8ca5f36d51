package report

import (
	"strings"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
)

// CLIList is the result of `evidence contract list`.
type CLIList struct {
	Outcome
	CLIs   []*clihelp.Requirements `json:"contracts"`
	Matrix Matrix                  `json:"matrix"`
}

// Matrix is a strategy.matrix of GitHub Actions, with one job for each CLI.
type Matrix struct {
	Include []MatrixJob `json:"include"`
}

// MatrixJob is the variables of one job.
type MatrixJob struct {
	Adapter string `json:"adapter"`
	Binary  string `json:"binary"`
	Method  string `json:"method"`
	Name    string `json:"name"`
}

// Layout is a table with a row for each CLI.
func (r *CLIList) Layout() Layout {
	if len(r.CLIs) == 0 {
		return Layout{}
	}
	var rows [][]string
	for _, cli := range r.CLIs {
		rows = append(rows, []string{cli.Name, cli.Binary, cli.Install.Method, cli.Install.Spec})
	}
	return Layout{Lines: Table("", rows)}
}

// CLICheck is the result of `evidence contract check`.
type CLICheck struct {
	Outcome
	CLIs []clihelp.Outcome `json:"contracts"`
}

var cliStatuses = map[int]string{
	finding.ExitHolds:      "ok",
	finding.ExitFails:      "drift",
	finding.ExitIncomplete: "unchecked",
}

// Layout is a table with a row for each CLI, and the verdict.
func (r *CLICheck) Layout() Layout {
	if len(r.CLIs) == 0 {
		return Layout{}
	}
	var rows [][]string
	for _, cli := range r.CLIs {
		status := cliStatuses[cli.Findings.Exit()]
		program := strings.TrimSpace(cli.Binary + " " + cli.Version)
		rows = append(rows, []string{status, cli.Name, program, "coverage: " + cli.Coverage})
	}
	return Layout{Lines: Table("", rows), Closing: []string{Verdict(r.Findings)}}
}
