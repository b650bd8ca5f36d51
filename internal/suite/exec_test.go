package suite_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"evidence/internal/finding"
	"evidence/internal/subprocess"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

func TestARunStopsAtACaseWithNoAnswer(t *testing.T) {
	kit.Program(t, "sh")
	t.Setenv("PASSED_ON", "yes")
	t.Setenv("HELD_BACK", "secret")

	for _, c := range []struct {
		name string
		exec subprocess.Exec
		rule finding.Rule
		says string
	}{
		{
			name: "the command is not found",
			exec: subprocess.Exec{Command: "./no-such-adapter", Timeout: time.Minute},
			rule: finding.CheckIncomplete,
			says: "could not start the adapter: ",
		},
		{
			name: "the folder is not there",
			exec: subprocess.Exec{Command: "true", Dir: "no-such-folder", Timeout: time.Minute},
			rule: finding.CheckIncomplete,
			says: "could not start a shell for the adapter",
		},
		{
			name: "it ends",
			exec: subprocess.Exec{Command: "echo first >&2; echo last >&2; exit 3", Timeout: time.Minute},
			rule: finding.CaseFailed,
			says: "the adapter ended (exit status 3) with no answer: last",
		},
		{
			name: "it gets only the variables that are named",
			exec: subprocess.Exec{Command: `echo "[$PASSED_ON][$HELD_BACK]"`, Env: []string{"PASSED_ON"}, Timeout: time.Minute},
			rule: finding.CaseFailed,
			says: "(logs go to standard error): [yes][]",
		},
		{
			name: "it answers another question",
			exec: subprocess.Exec{Command: `echo '{"id": 7}'`, Timeout: time.Minute},
			rule: finding.CaseFailed,
			says: "the reply is not a JSON object with the id 0",
		},
		{
			name: "it never answers",
			exec: subprocess.Exec{Command: "read -r first; read -r never", Timeout: time.Millisecond},
			rule: finding.CaseFailed,
			says: "no answer in 1ms; is each reply flushed?",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			tally, found := build(t, spec, client).Run(t.Context(), c.exec)

			if len(found) != 1 {
				t.Fatalf("want one finding, got %v", found)
			}
			kit.Equal(t, found[0].Rule, c.rule)
			kit.Contains(t, found[0].Message, c.says)
			if c.rule == finding.CaseFailed {
				kit.Equal(t, tally, suite.Tally{Failed: 1})
			} else {
				kit.Equal(t, tally, suite.Tally{})
			}
		})
	}
}

func TestAFailureHasItsQuestion(t *testing.T) {
	kit.Program(t, "sh")
	f := build(t, spec, client)

	_, found := f.Run(t.Context(), subprocess.Exec{Command: "exit 1", Timeout: time.Minute})
	kit.Equal(t, found[0].At, f.surface.At)
	kit.Equal(t, kit.ParseJSON(t, found[0].Detail),
		kit.ParseJSON(t, `{"id": 0, "surface": "say", "op": "encode_request", "input": {"model_ref": "sample model_ref é"}}`))
}

func TestAnInterruptedRunIsIncomplete(t *testing.T) {
	kit.Program(t, "sh")
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())

	// The adapter makes a file once it has the first question, and then hangs.
	const hangs = "read -r first; : >asked; read -r never"
	go func() {
		for ctx.Err() == nil {
			if _, err := os.Stat(filepath.Join(dir, "asked")); err == nil {
				cancel()
			}
			time.Sleep(time.Millisecond)
		}
	}()
	defer cancel()

	tally, found := build(t, spec, client).Run(ctx, subprocess.Exec{Command: hangs, Dir: dir, Timeout: time.Minute})
	kit.Equal(t, tally, suite.Tally{})
	kit.Equal(t, found, finding.List{finding.New(finding.CheckIncomplete, "interrupted")})
}
