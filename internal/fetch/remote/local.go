package remote

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"evidence/internal/digest"
)

// local reads a repository's files directly. It starts no program, so nothing
// in the repository's configuration can run.
type local struct {
	store store
	refs  func() (*Refs, error) // it reads them only once
}

// sha256Setting is in the configuration of a repository whose ids are SHA-256.
var sha256Setting = regexp.MustCompile(`(?i)objectformat\s*=\s*sha256`)

// IsLocal reports whether a folder is a git repository.
func IsLocal(dir string) bool {
	_, found := findGitDir(dir)
	return found
}

// OpenLocal opens a repository on this machine, bare or not.
func OpenLocal(dir string) (Remote, error) {
	gitDir, found := findGitDir(dir)
	if !found {
		return nil, errors.New("there is no git repository there")
	}

	// A linked work tree has its own HEAD, and shares the rest with the main one.
	commonDir, isLinked := readPointer(gitDir, "commondir", "")
	if !isLinked {
		commonDir = gitDir
	}
	config, _ := os.ReadFile(filepath.Join(commonDir, "config"))
	if sha256Setting.Match(config) {
		return nil, errSHA256
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(commonDir))
	l := local{store: openStore(files)}
	l.refs = sync.OnceValues(l.readRefs)
	return l, nil
}

// findGitDir finds the folder that holds a repository's HEAD. It is the one that
// a file .git points to, or the folder .git, or in a bare repository dir itself.
func findGitDir(dir string) (string, bool) {
	if target, ok := readPointer(dir, ".git", "gitdir:"); ok && hasHEAD(target) {
		return target, true
	}
	if dotGit := filepath.Join(dir, ".git"); hasHEAD(dotGit) {
		return dotGit, true
	}
	if dir != "" && hasHEAD(dir) {
		return dir, true
	}
	return "", false
}

func hasHEAD(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "HEAD"))
	return err == nil
}

// readPointer reads a file in which git names another folder, such as "gitdir: ../main/.git/worktrees/a".
func readPointer(dir, file, prefix string) (string, bool) {
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return "", false
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return target, target != ""
}

func (l local) Refs(context.Context, ...string) (*Refs, error) { return l.refs() }

func (l local) readRefs() (*Refs, error) {
	refs := &Refs{ByName: map[string]Ref{}}
	if head, err := storer.ResolveReference(l.store, plumbing.HEAD); err == nil {
		refs.Default = head.Name().String()
	}

	stored, err := l.store.IterReferences()
	if err != nil {
		return nil, err
	}
	err = stored.ForEach(func(reference *plumbing.Reference) error {
		if reference.Type() != plumbing.HashReference {
			return nil
		}
		ref := Ref{Name: reference.Name().String(), Commit: reference.Hash(), Object: reference.Hash()}
		if ref.IsTag() {
			ref.Commit = l.peel(ref.Object)
		}
		refs.ByName[ref.Name] = ref
		return nil
	})
	return refs, err
}

// peel follows an annotated tag, and any tag that it tags, to the object at the end.
func (l local) peel(id digest.ID) digest.ID {
	for {
		tag, err := object.GetTag(l.store, id)
		if err != nil {
			return id
		}
		id = tag.Target
	}
}

func (l local) Objects(_ context.Context, _ digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	return l.store.read(kind, ids)
}

func (l local) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	return l.store.reaches(ctx, refs, commit)
}

func (l local) Expand(_ context.Context, prefix string) ([]digest.ID, error) {
	return l.store.expand(prefix)
}

func (l local) Close() {
	_ = l.store.Close()
}
