package remote

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"evidence/internal/digest"
)

// local reads a repository's files directly. It starts no program, so nothing
// in the repository's configuration can run.
type local struct{ store }

var errSHA256 = errors.New("it is a SHA-256 repository, which cannot be read yet")

// IsLocal reports whether a folder is a git repository.
func IsLocal(dir string) bool { return gitDir(dir) != "" }

func gitDir(dir string) string {
	for _, candidate := range []string{pointsTo(dir, ".git", "gitdir:"), filepath.Join(dir, ".git"), dir} {
		if _, err := os.Stat(filepath.Join(candidate, "HEAD")); candidate != "" && err == nil {
			return candidate
		}
	}
	return ""
}

// pointsTo reads a file in which git names another folder, as a work tree does.
func pointsTo(dir, file, prefix string) string {
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

var sha256Format = regexp.MustCompile(`(?i)objectformat\s*=\s*sha256`)

// OpenLocal opens a repository on this machine, bare or not.
func OpenLocal(dir string) (Remote, error) {
	own := gitDir(dir)
	if own == "" {
		return nil, errors.New("there is no git repository there")
	}
	common := pointsTo(own, "commondir", "")
	if common == "" {
		common = own
	}
	if config, _ := os.ReadFile(filepath.Join(common, "config")); sha256Format.Match(config) {
		return nil, errSHA256
	}
	return local{openStore(dotgit.NewRepositoryFilesystem(osfs.New(own), osfs.New(common)))}, nil
}

func (l local) Refs(context.Context) (*Refs, error) {
	refs := &Refs{ByName: map[string]Ref{}}
	if head, err := storer.ResolveReference(l, plumbing.HEAD); err == nil {
		refs.Default = head.Name().String()
	}
	all, err := l.IterReferences()
	if err != nil {
		return nil, err
	}
	return refs, all.ForEach(func(r *plumbing.Reference) error {
		if r.Type() != plumbing.HashReference {
			return nil
		}
		ref := Ref{r.Name().String(), r.Hash(), r.Hash()}
		for ref.IsTag() {
			tag, err := object.GetTag(l, ref.Commit)
			if err != nil {
				break // it is not an annotated tag
			}
			ref.Commit = tag.Target
		}
		refs.ByName[ref.Name] = ref
		return nil
	})
}

func (l local) Objects(_ context.Context, _ digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	return l.read(kind, ids)
}

func (l local) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	return l.reaches(ctx, refs, commit)
}

func (l local) Expand(_ context.Context, prefix string) ([]digest.ID, error) { return l.expand(prefix) }

func (l local) Close() { _ = l.Storage.Close() }
