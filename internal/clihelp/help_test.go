package clihelp

import (
	"slices"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// Each text mentions --ghost and the command ghost, and declares neither.
var helps = map[string]struct{ text, flags, commands string }{
	"commander": {`Usage: tool [options] [command] [prompt]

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
`, "--allowed-tools --allowedTools --debug --model --no-color -d -m", "plugin plugins"},
	"yargs": {`tool run [message..]

run it with --ghost

Commands:
  tool auth login <who>  Log in  [aliases: in]

Positionals:
  ghost  what to send  [array]

Options:
  -m, --model   the model, as in
                --ghost  [string]
      --format  how to print  [choices: "default", "json"]
`, "--format --model -m", "auth auth login in run"},
	"clap": {"Run it\n\n\x1b[1m\x1b[4mUsage:\x1b[0m \x1b[1mtool exec\x1b[0m [OPTIONS] --input <FILE> [COMMAND]\n       tool exec <COMMAND>\n\n" + `Commands:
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
`, "--config --input --json --jsonl --verbose -c -v", "exec resume"},
	"cobra": {`A tool.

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
`, "--as --color --name --yolo -n", "serve"},
	"argparse": {`usage: tool [-h] [--only-here X]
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
`, "--fast --git --help --mode --model --no-git --only-here --slow -h -m", "init push"},
	"click": {"Usage: tool [OPTIONS] COMMAND [ARGS]...\r\n\r\n  Does things. Pass\r\n  --ghost to do nothing at all.\r\n\r\nOptions:\r\n  --shout / --no-shout  Loud\r\n  -k, --kind [a|b]      Kind\r\n  --[no-]cache          Cache\r\n\r\nCommands:\r\n  sync  Sync\r\n",
		"--cache --kind --no-cache --no-shout --shout -k", "sync"},
	"typer": {`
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
`, "--force --name --no-force -n -q", "create"},
	"prose": {"usage: tool [-h] {json,ghost} COMMAND ...\n\npositional arguments:\n  {json,ghost}  a format\n  COMMAND\n    run         Run\n\nFormats:\n  ghost  a kind\n\n" +
		"Options:\n      --format <F>\n          --ghost replacement\n\nNotes:\n  Use this in place of the old\n  --ghost flag.\n\nFor example:\n  tool \\\n  --ghost\n\nIt replaces the old\n--ghost flag.\n",
		"--format -h", "run"},
	"flag": {"Usage of tool:\n  -count int\n    \thow many, or\n    \t--ghost\n  -v\tlouder\n", "-count -v", ""},
}

func TestHelpDeclaresMoreNarrowlyThanItMentions(t *testing.T) {
	sorted := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
	}
	for name, c := range helps {
		h := parseHelp(c.text)
		commands := slices.DeleteFunc(h.names("tool"), func(s string) bool { return strings.HasPrefix(s, "COMMAND") })
		kit.Equal(t, []string{name, sorted(h.flags), "/", sorted(commands)}, []string{name, c.flags, "/", c.commands})
	}
}

func FuzzHelp(f *testing.F) {
	for _, c := range helps {
		f.Add(c.text)
	}
	f.Add("e\n\n  \f")
	f.Fuzz(func(t *testing.T, text string) {
		h := parseHelp(text)
		h.names("tool")
		for _, flag := range h.flags {
			if !strings.HasPrefix(flag, "-") {
				t.Errorf("%q is no flag", flag)
			}
		}
	})
}
