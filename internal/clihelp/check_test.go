package clihelp

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestWhichOutputCountsAsHelp(t *testing.T) {
	const (
		options     = "Options:\n  --json  Print JSON\n"
		programHelp = "Usage: tool [options]\n\n" + options
		execHelp    = "Usage: tool exec [options]\n\n" + options
	)
	ofProgram := []string{"tool", "--help"}
	ofExec := []string{"tool", "exec", "--help"}

	for _, c := range []struct {
		name     string
		command  []string
		output   string
		exitCode int
		want     bool
	}{
		{name: "options", command: ofProgram, output: options, want: true},
		{name: "no options", command: ofProgram, output: "Please log in first\n", want: false},
		{name: "an error with a usage line", command: ofProgram, output: programHelp, exitCode: 1, want: true},
		{name: "an error with no usage line", command: ofProgram, output: options, exitCode: 1, want: false},
		{name: "an error with the subcommand's usage", command: ofExec, output: execHelp, exitCode: 1, want: true},
		{name: "an error with the program's usage", command: ofExec, output: programHelp, exitCode: 1, want: false},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := helpPage{command: c.command, result: result{exitCode: c.exitCode}, help: parseHelp(c.output)}
			kit.Equal(t, page.isHelp(), c.want)
		})
	}
}

func TestWhichModelsAListingNames(t *testing.T) {
	listing := modelWords("* acme/M-4.1, m-5o (Big One).")
	for _, c := range []struct {
		name, model string
		want        bool
	}{
		{"with its provider", "acme/M-4.1", true},
		{"without its provider", "M-4.1", true},
		{"in another letter case", "m-4.1", true},
		{"words in a row", "Big One", true},
		{"words out of order", "One Big", false},
		{"the start of a name", "m-5", false},
		{"the end of a name", "5o", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, isListed(c.model, listing), c.want)
		})
	}
}
