package project

import (
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// Base is the project as it was at an earlier commit of its own git repository.
type Base struct {
	revision string // as the user typed it
	commit   string
	git      func(args ...string) ([]byte, error)
}

// Base finds the commit at which HEAD left a revision. That is not the
// revision's tip, so what others have merged there since does not count as a change.
func (p *Project) Base(ctx context.Context, revision string) (*Base, error) {
	git := func(args ...string) ([]byte, error) {
		// A bare repository that is committed inside the project must not bring its own settings.
		args = append([]string{"-c", "safe.bareRepository=explicit"}, args...)
		cmd := subprocess.Command(ctx, subprocess.Git, "git", args...)
		cmd.Dir = p.Folder.Dir
		return cmd.Output()
	}

	tip, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, finding.New(finding.CheckIncomplete, "could not read %s: git is not installed", revision)
	}
	if err != nil {
		return nil, finding.New(finding.InputInvalid, "the project's git repository has no revision %s", revision).
			Fix("fetch it first; a shallow checkout in CI lacks other branches")
	}

	commit := strings.TrimSpace(string(tip))
	// A shallow checkout may have no common history, and then the tip has to do.
	if forkPoint, err := git("merge-base", commit, "HEAD"); err == nil {
		commit = strings.TrimSpace(string(forkPoint))
	}
	return &Base{revision: revision, commit: commit, git: git}, nil
}

// Read returns one of the project's files. If there was none, the error is fs.ErrNotExist.
func (b *Base) Read(name string) ([]byte, error) {
	object := b.commit + ":./" + name
	if _, err := b.git("rev-parse", "--verify", "--quiet", object); err != nil {
		return nil, fs.ErrNotExist
	}
	data, err := b.git("cat-file", "blob", object)
	if err != nil {
		return nil, finding.New(finding.CheckIncomplete, "could not read %s at %s: %v", name, b.revision, err)
	}
	return data, nil
}
