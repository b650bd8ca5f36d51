//go:build unix

package main

import (
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

func TestLetterCaseInARequiredFlag(t *testing.T) {
	t.Parallel()
	const script = `printf 'Options:\n  -c, --config <k>  Set\n  --x  Ex\n  -é  Acute\n  -count  Many [aliases: ñ]\n'`
	for _, c := range []struct {
		name, flag  string
		exit        int
		rules, says string
	}{
		{"one letter", "-C", 2, "flag-absent -C", "-c is another flag"},
		{"one letter after two dashes", "--X", 2, "flag-absent --X", "--x is another flag"},
		{"one letter of two bytes", "-É", 2, "flag-absent -É", "-é is another flag"},
		{"such a letter as an alias", "-ñ", 0, "", ""},
		{"a long flag", "--Config", 0, "warning flag-absent --Config", "another letter case"},
		{"a long flag with one dash", "-Count", 0, "warning flag-absent -Count", "another letter case"},
	} {
		t.Run(c.name, func(t *testing.T) {
			probed := outcome(withTool(t, script, "required_flags: ["+c.flag+"]"), c.exit)
			kit.Equal(t, kit.Rules(probed.Findings), c.rules)
			kit.Equal(t, len(probed.CapabilityFailures) > 0, c.exit != 0)
			for _, f := range probed.Findings {
				kit.Contains(t, kit.Words(f), c.says)
				kit.Lacks(t, f.Hint, "did you mean")
			}
		})
	}
}

// toolWithAuth is a script that has one list of commands in its own help, and another in the help of auth.
func toolWithAuth(own, ofAuth string) string {
	page := func(usage, commands string) string {
		return `printf 'Usage: ` + usage + `\n\nOptions:\n  -h  Help\n\nCommands:\n` + commands + `\n'`
	}
	ownPage := page("tool <command>", own)
	if ofAuth == "" {
		return ownPage
	}
	return `if [ "$1" = auth ]; then ` + page("tool auth <command>", ofAuth) + "; exit; fi; " + ownPage
}

func TestASubcommandIsFoundOnlyBelowItsParent(t *testing.T) {
	t.Parallel()
	const (
		auth       = `  auth  Accounts`
		login      = `  login  Log in`
		helpOfAuth = "help_command: [tool, auth, --help]\n"
	)
	for _, c := range []struct {
		name, script, helpCommand, required string
		absent                              []string
	}{
		{
			name:     "listed in its parent's help",
			script:   toolWithAuth(auth, login),
			required: "auth login, login",
			absent:   []string{"login"},
		},
		{
			name:     "listed there in full, with an alias",
			script:   toolWithAuth(auth, `  tool auth login  Log in  [aliases: in]`),
			required: "auth login, auth in, login, in",
			absent:   []string{"login", "in"},
		},
		{
			name:     "indented below its parent",
			script:   toolWithAuth(`  auth       Accounts\n    login    Log in\n  run        Run`, ""),
			required: "auth login, run, login, auth run",
			absent:   []string{"login", "auth run"},
		},
		{
			name:     "indented below the title of a group",
			script:   toolWithAuth(`  Accounts\n    login    Log in`, ""),
			required: "login",
		},
		{
			name:     "the parent answers with the program's own help",
			script:   toolWithAuth(auth+`\n`+login, ""),
			required: "login, auth login",
			absent:   []string{"auth login"},
		},
		{
			name:        "the help command is the parent's",
			script:      toolWithAuth(auth, login),
			helpCommand: helpOfAuth,
			required:    "auth login, login",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var rules []string
			exit := 0
			for _, name := range c.absent {
				rules = append(rules, "subcommand-absent "+name)
				exit = 2
			}
			p := withTool(t, c.script, c.helpCommand+"required_subcommands: ["+c.required+"]")
			kit.Equal(t, kit.Rules(outcome(p, exit).Findings), strings.Join(rules, "; "))
		})
	}
}
