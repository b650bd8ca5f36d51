package clihelp

import (
	"slices"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// helpTexts are in the styles of the common libraries. Each may mention the flag --ghost
// and the command ghost, and declares neither.
var helpTexts = []struct {
	name, text      string
	flags, commands []string // sorted
}{
	{
		name: "commander",
		text: `Usage: tool [options] [command] [prompt]

Starts a chat; use --ghost for a quiet
--ghost run, or the ghost command

Arguments:
  prompt                     What to say, unless it is
                             --ghost

Options:
  -m, --model <name>         The model (works with
                             --ghost)
  --allowedTools, --allowed-tools <tools...>
      Too long for a column, like
      --ghost
  -d, --debug [filter]       Say more
  --no-color                 Plain

Commands:
  plugin|plugins [options]   Manage plugins, but no
                             ghost
`,
		flags:    []string{"--allowed-tools", "--allowedTools", "--debug", "--model", "--no-color", "-d", "-m"},
		commands: []string{"plugin", "plugins"},
	},
	{
		name: "yargs",
		text: `tool run [message..]

run it with --ghost

Commands:
  tool auth login <who>  Log in  [aliases: in]

Positionals:
  ghost  what to send  [array]

Options:
  -m, --model   the model, as in
                --ghost  [string]
      --format  how to print  [choices: "default", "json"]
`,
		flags:    []string{"--format", "--model", "-m"},
		commands: []string{"auth", "auth in", "auth login", "run"},
	},
	{
		name: "clap",
		text: "Run it\n\n" +
			"\x1b[1m\x1b[4mUsage:\x1b[0m \x1b[1mtool exec\x1b[0m [OPTIONS] --input <FILE> [COMMAND]\n" +
			`       tool exec <COMMAND>

Commands:
  resume  Go on

Options:
  -c, --config <key=value>
          --ghost is one

          - ghost: a possible value
          --ghost

      --json
          Print JSON [aliases: --jsonl]

  -v, --verbose...
          Louder
`,
		flags:    []string{"--config", "--input", "--json", "--jsonl", "--verbose", "-c", "-v"},
		commands: []string{"exec", "resume"},
	},
	{
		name: "cobra",
		text: `A tool.

Usage:
  tool [flags]
  tool [command]

Examples:
  tool --ghost
  --ghost

Available Commands:
  serve       Serve

Flags:
  -n, --name string   your name, not --ghost
      --color string[="auto"]   colour
      --yolo          go
      --as a|b|c      how

Use "tool [command] --ghost" for more.
`,
		flags:    []string{"--as", "--color", "--name", "--yolo", "-n"},
		commands: []string{"serve"},
	},
	{
		name: "argparse",
		text: `usage: tool [-h] [--only-here X]
            [--fast | --slow] {init,push} ...

positional arguments:
  {init,push}
    init        Start, with no
                ghost

options:
  -h, --help    show this
  -m MODEL, --model MODEL
                the model; see
                --ghost
  --mode {a,b}  how
  --git, --no-git
`,
		flags: []string{
			"--fast", "--git", "--help", "--mode", "--model", "--no-git", "--only-here", "--slow", "-h", "-m",
		},
		commands: []string{"init", "push"},
	},
	{
		name: "click, with CRLF",
		text: strings.ReplaceAll(`Usage: tool [OPTIONS] COMMAND [ARGS]...

  Does things. Pass
  --ghost to do nothing at all.

Options:
  --shout / --no-shout  Loud
  -k, --kind [a|b]      Kind
  --[no-]cache          Cache

Commands:
  sync  Sync
`, "\n", "\r\n"),
		flags:    []string{"--cache", "--kind", "--no-cache", "--no-shout", "--shout", "-k"},
		commands: []string{"sync"},
	},
	{
		name: "typer",
		text: `
 Usage: tool [OPTIONS] COMMAND [ARGS]...

╭─ Options ────────────────────────────────────────────────╮
│ *  --name    -n                TEXT  Who, as with        │
│                                      --ghost [required]  │
│    --force       --no-force          Force it            │
│              -q                      Quiet               │
╰──────────────────────────────────────────────────────────╯
╭─ Commands ───────────────────────────────────────────────╮
│ create   Make one, never a                               │
│          ghost                                           │
╰──────────────────────────────────────────────────────────╯
`,
		flags:    []string{"--force", "--name", "--no-force", "-n", "-q"},
		commands: []string{"create"},
	},
	{
		name: "prose",
		text: `usage: tool [-h] {json,ghost} COMMAND ...

positional arguments:
  {json,ghost}  a format
  COMMAND
    run         Run

Formats:
  ghost  a kind

Options:
      --format <F>
          --ghost replacement

Notes:
  Use this in place of the old
  --ghost flag.

For example:
  tool \
  --ghost

It replaces the old
--ghost flag.
`,
		flags:    []string{"--format", "-h"},
		commands: []string{"run"},
	},
	{
		name:  "Go's flag",
		text:  "Usage of tool:\n  -count int\n    \thow many, or\n    \t--ghost\n  -v\tlouder\n",
		flags: []string{"-count", "-v"},
	},
	{
		name: "commands under headings of its own",
		text: `Usage: tool <command>

Basics:
  init  Start

Arguments:
  ghost  A file
`,
		commands: []string{"init"},
	},
	{
		name: "options under no heading",
		text: `--quiet  Say less

--ghost is gone for good.
`,
		flags: []string{"--quiet"},
	},
	{
		name: "aliases with no dashes",
		text: `Options:
  --json  Print JSON [aliases: j, jsonl]
  --out <file> Where to write, unlike --ghost
`,
		flags: []string{"--json", "--jsonl", "--out", "-j"},
	},
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func TestHelpDeclaresMoreNarrowlyThanItMentions(t *testing.T) {
	// The COMMAND in a usage line is read as a name too. Nobody requires it, so it does no harm.
	isPlaceholder := func(name string) bool { return strings.HasPrefix(name, "COMMAND") }

	for _, c := range helpTexts {
		t.Run(c.name, func(t *testing.T) {
			h := parseHelp(c.text)
			commands := slices.DeleteFunc(h.subcommandNames("tool"), isPlaceholder)
			kit.Equal(t, sortedSet(h.flags), c.flags)
			kit.Equal(t, sortedSet(commands), c.commands)
		})
	}
}

func FuzzHelp(f *testing.F) {
	for _, c := range helpTexts {
		f.Add(c.text)
	}
	f.Add("e\n\n  \f")
	f.Fuzz(func(t *testing.T, text string) {
		h := parseHelp(text)
		h.subcommandNames("tool")
		for _, flag := range h.flags {
			if !strings.HasPrefix(flag, "-") {
				t.Errorf("%q is no flag", flag)
			}
		}
	})
}
