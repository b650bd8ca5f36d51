package clihelp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evidence/internal/fetch/secret"
	"evidence/internal/subprocess"
)

// MaxOutput is the limit on what a probed program may print, in bytes on each stream.
const MaxOutput = 8 << 20

// sandbox is a scratch folder with an empty home, in which a program finds none of the
// user's settings or logins. It does not stop a program from reading other files.
type sandbox struct {
	dir string
	bin string // the folder into which the program was installed, if it was
}

func (s *sandbox) home() string { return filepath.Join(s.dir, "home") }

func (s *sandbox) hasInstall() bool { return s.bin != "" }

// plainOutput makes help as plain and as wide as programs allow, so that few lines wrap.
var plainOutput = []string{
	"NO_COLOR=1", "TERM=dumb", "CI=true",
	"COLUMNS=400", "TERMINAL_WIDTH=400",
	"PAGER=cat", "MANPAGER=cat",
	"LC_MESSAGES=C", "DO_NOT_TRACK=1",
}

// environment is the variables that are set for every program in the sandbox.
func (s *sandbox) environment() []string {
	env := slices.Clone(plainOutput)
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		env = append(env, name+"="+s.home())
	}
	if s.hasInstall() {
		env = append(env, "PATH="+s.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return env
}

// find returns the absolute path of a program. After an install, only the installed one will do.
func (s *sandbox) find(program string) (string, error) {
	if s.hasInstall() {
		program = filepath.Join(s.bin, filepath.Base(program))
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// invocation is a command to run in the sandbox.
type invocation struct {
	words   []string
	limit   time.Duration
	inherit []string // an allow-list of the user's variables, as package subprocess takes it
	env     []string // further variables, each as NAME=value
}

// noExitCode is the exit code of a command that never started, or that a signal ended.
const noExitCode = -1

// result is how a command ended, and what it printed. Secrets are masked.
type result struct {
	exitCode int
	stdout   string
	output   string // standard output, and then standard error
}

// run runs a command to its end. An exit code other than 0 is no error. The error is
// for a command that did not get to choose one.
func (s *sandbox) run(ctx context.Context, call invocation) (result, error) {
	limited, cancel := context.WithTimeout(ctx, call.limit)
	defer cancel()

	stdout := &subprocess.Output{Limit: MaxOutput, Overflow: cancel}
	stderr := &subprocess.Output{Limit: MaxOutput, Overflow: cancel}
	cmd := subprocess.Command(limited, call.inherit, call.words[0], call.words[1:]...)
	cmd.Dir = s.home()
	cmd.Env = slices.Concat(cmd.Env, s.environment(), call.env)
	cmd.Stdout = stdout
	cmd.Stderr = stderr

	if err := cmd.Start(); err != nil {
		return result{exitCode: noExitCode}, fmt.Errorf("it cannot be started: %w", errors.Unwrap(err))
	}
	_ = cmd.Wait()           // its state says how it ended
	_ = subprocess.Kill(cmd) // whatever it left running

	printed := string(stdout.Bytes())
	r := result{
		exitCode: cmd.ProcessState.ExitCode(),
		stdout:   secret.Mask(printed),
		output:   secret.Mask(strings.TrimRight(printed, "\n") + "\n" + string(stderr.Bytes())),
	}

	// Each of these causes also looks like the ones below it, so the order matters.
	switch {
	case ctx.Err() != nil:
		return r, errors.New("it was interrupted")
	case stdout.Exceeded() || stderr.Exceeded():
		return r, fmt.Errorf("it printed more than the limit of %d MiB", MaxOutput>>20)
	case limited.Err() != nil:
		return r, fmt.Errorf("it timed out after %s", call.limit)
	case r.exitCode < 0:
		return r, fmt.Errorf("it crashed (%s)", cmd.ProcessState)
	}
	return r, nil
}

// summary puts a command's bad end into a few words, such as "exit 1: Error: not logged in".
func (r result) summary() string {
	text := fmt.Sprintf("exit %d: %s", r.exitCode, stripEscapes(r.likeliestCause()))
	return strings.TrimSuffix(text, ": ")
}

// likeliestCause is the first line that calls itself an error, or else the last line.
func (r result) likeliestCause() string {
	for line := range strings.Lines(r.output) {
		if strings.Contains(line, "Error:") || strings.Contains(line, "error:") {
			return subprocess.LastLine([]byte(line))
		}
	}
	return subprocess.LastLine([]byte(r.output))
}
