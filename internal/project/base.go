package project

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/subprocess"
)

// Base is the project as it was at an earlier commit of its own git repository.
type Base struct {
	*commitFiles
	commit  string
	project *Project // as it is now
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
	files, err := listCommit(git, revision, commit)
	return &Base{commitFiles: files, commit: commit, project: p}, err
}

// Project loads the contract and the definitions that went with the base's ledger. Only those, its
// captures and its baseline are the base's: a caller loads its pins, and does not ask for its maps or its code.
func (b *Base) Project(pins *ledger.Ledger) (*Project, error) {
	p := &Project{Ledger: pins, files: b.commitFiles}
	if err := p.loadContract(); err != nil {
		return nil, err
	}
	return p, p.loadDefinitions()
}

// LostLedgers names the ledgers, anywhere in the repository, that the base has and the work tree lacks.
func (b *Base) LostLedgers() []string {
	anywhere := ":(top,glob)**/" + workspace.LedgerFile
	// listCommit has read that commit, so this does not fail.
	out, _ := b.git("diff-index", "--name-only", "-z", "--diff-filter=D", b.commit, "--", anywhere)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// Versions tells files apart by their content. It gives a text for each of the base's that is named.
func (b *Base) Versions(names []string) map[string]string {
	versions := map[string]string{}
	for _, name := range names {
		if entry, exists := b.entry(name); exists {
			versions[name] = entry.id
		}
	}
	return versions
}

// maxArguments keeps a command line within what every system allows.
const maxArguments = 100

// VersionsNow is [Base.Versions] for the files of the work tree. Git makes the texts, so that a file
// is the same as the base's whatever the checkout has done to its line ends. One that cannot be read has none.
func (b *Base) VersionsNow(names []string) (map[string]string, error) {
	readable := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		file, err := b.project.Folder.Open(name)
		return err != nil || file.Close() != nil
	})

	versions := map[string]string{}
	for some := range slices.Chunk(readable, maxArguments) {
		out, err := b.git(append([]string{"hash-object", "--"}, some...)...)
		ids := strings.Fields(string(out))
		if err != nil || len(ids) != len(some) {
			return nil, fmt.Errorf("git could not read one of %s", phrase.List(some, 3))
		}
		for i, name := range some {
			versions[name] = ids[i]
		}
	}
	return versions, nil
}
