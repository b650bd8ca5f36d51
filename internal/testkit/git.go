package testkit

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Repo is a real git repository.
type Repo struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewRepo makes an empty repository in dir, on the branch main.
func NewRepo(t testing.TB, dir string) *Repo {
	t.Helper()
	Check(t, os.MkdirAll(dir, 0o777))
	r := &Repo{T: t, Dir: dir}
	r.Git("init", "-q", "-b", "main")
	return r
}

// GitEnvironment keeps git from the machine's own settings, and gives it an author.
func GitEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=Test",
		"GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Raw runs git with an input, and returns its output as it is.
func (r *Repo) Raw(input string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "safe.directory=*", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(GitEnvironment(), r.Env...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(exit.Stderr), err
	}
	return string(out), err
}

// Git runs git, and stops the test if it fails.
func (r *Repo) Git(args ...string) string {
	r.T.Helper()
	out, err := r.Raw("", args...)
	if err != nil {
		r.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(out)
}

// Commit writes files, commits the whole work tree, and returns the commit.
func (r *Repo) Commit(files Files) string {
	r.T.Helper()
	Write(r.T, r.Dir, files)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "Change")
	return r.Git("rev-parse", "HEAD")
}
