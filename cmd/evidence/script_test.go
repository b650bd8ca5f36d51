package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	kit "evidence/internal/testkit"
)

// TestScripts runs the scenes in testdata/script. Each starts in an empty
// project, with the manual's example upstream beside it in ../parrot. Besides
// testscript's own commands, a scene may use:
//
//	exits CODE PROGRAM ARGS...   run a program, which must exit with CODE
//	edit FILE OLD NEW            replace a text that the file must have
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: setUpScript,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exitsCommand, "edit": editCommand},
	})
}

func setUpScript(env *testscript.Env) error {
	env.Cd = filepath.Join(env.WorkDir, "project")
	env.Setenv("EVIDENCE_CACHE", filepath.Join(env.WorkDir, "cache"))
	env.Setenv("EXAMPLE", kit.Repository("testdata", "example"))
	env.Setenv("NEWLINE", "\n")
	for _, variable := range kit.GitEnvironment() {
		name, value, _ := strings.Cut(variable, "=")
		env.Setenv(name, value)
	}
	return makeExample(env.WorkDir)
}

// makeExample makes dir/parrot and dir/project, as the manual's reader does.
func makeExample(dir string) error {
	return exec.Command("sh", kit.Repository("scripts", "example.sh"), dir).Run()
}

func exitsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)

	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("it exited %d, not %d", got, want)
	}
}

func editCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: edit FILE OLD NEW")
	}
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	edited := strings.ReplaceAll(text, args[1], args[2])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o666))
}
