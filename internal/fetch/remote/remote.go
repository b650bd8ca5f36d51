// Package remote gets refs and raw objects from a git repository, wherever it
// is. Nothing that it returns is trusted: the caller hashes every object.
//
// [Open] chooses among three kinds of [Remote]:
//
//   - local.go reads a repository on this machine.
//   - smart.go and history.go decide what to ask of a git host, and pack.go asks.
//     protocol.go and the files named after it put that in version 2 or 0 of git's
//     protocol, whose lines are in packet.go. http.go or ssh.go carries them.
//   - github.go uses GitHub's REST API, and rebuild.go turns its JSON back into
//     git's objects. fallback.go decides when to use it in place of git.
//
// The first two read their objects through store.go. gitconfig.go reads the
// user's git configuration. login.go, with netrc.go and headers.go, decides which
// credential a host may get.
package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"evidence/internal/digest"
	"evidence/internal/ledger"
)

// Remote is one repository.
type Remote interface {
	// Refs returns at least the branches and the tags. With names, it need only have the default
	// branch, and the refs that those names may stand for. Call it before Reaches.
	Refs(ctx context.Context, names ...string) (*Refs, error)

	// Objects returns the content of each id, in order. They are the commit
	// itself, a tag of it, or trees or blobs of it.
	Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error)

	// Reaches reports whether the commit is in the history of one of the refs.
	Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error)

	// Expand finds the commits whose ids start with some hex digits.
	Expand(ctx context.Context, prefix string) ([]digest.ID, error)

	// Close releases open files and removes temporary ones.
	Close()
}

// ErrNoCommit means that the repository answered, and lacks the commit.
var ErrNoCommit = errors.New("no such commit")

var errSHA256 = errors.New("it is a SHA-256 repository, which cannot be read yet")

// TooLarge is the error for an object that is past the limit on a pinned file.
type TooLarge struct {
	ID digest.ID
}

func (e *TooLarge) Error() string {
	return fmt.Sprintf("the object %s is past the limit of %d MiB", e.ID, ledger.MaxFileSize>>20)
}

// The prefixes of the refs that are upstream's own.
const (
	Heads = "refs/heads/"
	Tags  = "refs/tags/"
)

// Ref is a name for a commit.
type Ref struct {
	Name   string // in full, as in refs/tags/v1
	Commit digest.ID
	Object digest.ID // an annotated tag's own id, and otherwise Commit
}

// Short returns the name as people write it.
func (r Ref) Short() string {
	return strings.TrimPrefix(strings.TrimPrefix(r.Name, Heads), Tags)
}

// IsTag reports whether the ref is a tag.
func (r Ref) IsTag() bool {
	return strings.HasPrefix(r.Name, Tags)
}

// Refs is what a repository advertises.
type Refs struct {
	ByName    map[string]Ref
	Default   string // the default branch's full name, if it has one
	MovedTo   string // the address that the host redirected to, if it did
	IsPartial bool   // some branches and tags may not have been listed

	head digest.ID // the commit that a host's HEAD is at
}

const headName = "HEAD"

// fullNames lists what a name may stand for, in git's order: a tag before a branch.
func fullNames(name string) []string {
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return nil
	}
	return []string{name, "refs/" + name, Tags + name, Heads + name}
}

// Find resolves a name as git does. An empty name is the default branch.
func (r *Refs) Find(name string) (Ref, bool) {
	if name == "" || name == headName {
		name = r.Default
	}
	for _, full := range fullNames(name) {
		if ref, ok := r.ByName[full]; ok {
			return ref, true
		}
	}
	return Ref{}, false
}

// Own lists the branches and tags, the default branch first. Pull requests and
// other refs that strangers can create are left out.
func (r *Refs) Own() []Ref {
	var own []Ref
	for _, name := range slices.Sorted(maps.Keys(r.ByName)) {
		isBranch := strings.HasPrefix(name, Heads)
		switch {
		case isBranch && name == r.Default:
			own = slices.Insert(own, 0, r.ByName[name])
		case isBranch || strings.HasPrefix(name, Tags):
			own = append(own, r.ByName[name])
		}
	}
	return own
}

// isTip reports whether one of the refs points straight at the commit.
func isTip(refs []Ref, commit digest.ID) bool {
	return slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Commit == commit })
}
