package clihelp

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestWhatAListDeclares(t *testing.T) {
	for _, c := range []struct {
		name, text      string
		flags, commands []string // sorted
	}{
		{
			name:  "a list of aliases that ends in a comma",
			text:  "Options:\n  --all  All [aliases: b, ]\n",
			flags: []string{"--all", "-b"},
		},
		{
			name:     "the aliases of a positional argument",
			text:     "Commands:\n  run  Run\n\nPositionals:\n  file  A file [aliases: f]\n",
			commands: []string{"run"},
		},
		{
			name:     "an alias under a heading of the program's own",
			text:     "Usage: tool <command>\n\nBasics:\n  init  Start [aliases: i]\n",
			commands: []string{"i", "init"},
		},
		{
			name:     "three levels of commands",
			text:     "Commands:\n  a        A\n    b      B\n      c    C\n    d      D [aliases: e]\n",
			commands: []string{"a", "a b", "a b c", "a d", "a e"},
		},
		{
			name:     "indented commands that repeat their parent",
			text:     "Commands:\n  auth          Accounts\n    auth login  Log in\n",
			commands: []string{"auth", "auth login"},
		},
		{
			name:     "commands that are aligned to the right",
			text:     "Commands:\n  install  Install\n      run  Run\n",
			commands: []string{"install", "run"},
		},
		{
			name:     "commands below a placeholder with a description",
			text:     "usage: tool [-h] action ...\n\ncommands:\n  action   What to do\n    run    Run\n",
			flags:    []string{"-h"},
			commands: []string{"action", "run"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := parseHelp(c.text)
			kit.Equal(t, sortedSet(h.flags), c.flags)
			kit.Equal(t, sortedSet(h.subcommandNames("tool")), c.commands)
		})
	}
}
