package remote

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"evidence/internal/digest"
	"evidence/internal/ledger"
)

// objectCacheSize is how much memory a store may use for objects that it has unpacked.
const objectCacheSize = 16 * cache.MiByte

// store is a git object database on disk: a local repository's, or the packs
// that a host has sent.
type store struct {
	*filesystem.Storage
}

func openStore(dir billy.Filesystem) store {
	options := filesystem.Options{
		KeepDescriptors:      true,
		LargeObjectThreshold: ledger.MaxFileSize,
		AlternatesFS:         osfs.New("/"), // a repository may borrow objects from one anywhere on the machine
	}
	return store{filesystem.NewStorageWithOptions(dir, cache.NewObjectLRU(objectCacheSize), options)}
}

// missing returns those of the ids that the store does not have.
func (s store) missing(ids []digest.ID) []digest.ID {
	var missing []digest.ID
	for _, id := range ids {
		if s.HasEncodedObject(id) != nil {
			missing = append(missing, id)
		}
	}
	return missing
}

// read returns the content of each id, in order.
func (s store) read(kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		data, err := s.readOne(kind, id)
		if err != nil {
			return nil, err
		}
		contents[i] = data
	}
	return contents, nil
}

func (s store) readOne(kind digest.Kind, id digest.ID) ([]byte, error) {
	if size, err := s.EncodedObjectSize(id); err == nil && size > ledger.MaxFileSize {
		return nil, &TooLarge{ID: id}
	}

	encoded, err := s.EncodedObject(kind, id)
	notFound := errors.Is(err, plumbing.ErrObjectNotFound)
	switch {
	case notFound && kind == digest.Commit:
		return nil, ErrNoCommit
	case notFound:
		return nil, fmt.Errorf("it has the commit, but not the %s %s", kind, id)
	case err != nil:
		return nil, err
	}

	reader, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, encoded.Size())
	_, readErr := io.ReadFull(reader, data)
	closeErr := reader.Close()
	return data, errors.Join(readErr, closeErr)
}

// reaches searches the history of the refs for a commit, breadth first. If the
// history has a gap and the commit is not found, the result is an error and not
// a no, since the commit may lie beyond the gap.
func (s store) reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	var queue []digest.ID
	for _, ref := range refs {
		queue = append(queue, ref.Commit)
	}

	seen := map[digest.ID]bool{}
	var gap error
	for len(queue) > 0 && ctx.Err() == nil {
		id := queue[0]
		queue = queue[1:]
		if id == commit {
			return true, nil
		}
		if seen[id] {
			continue
		}
		seen[id] = true

		encoded, err := s.EncodedObject(plumbing.AnyObject, id)
		if err != nil {
			gap = fmt.Errorf("its history is cut short at %s", id)
			continue
		}
		// A tag may name a tree or a blob, which has no history.
		if decoded, err := object.DecodeCommit(s, encoded); err == nil {
			queue = append(queue, decoded.ParentHashes...)
		}
	}
	return false, errors.Join(ctx.Err(), gap)
}

// expand finds the commits whose ids start with some hex digits.
func (s store) expand(prefix string) ([]digest.ID, error) {
	// The index is searched by whole bytes, so an odd last digit is compared afterwards.
	evenLength := len(prefix) - len(prefix)%2
	wholeBytes, err := hex.DecodeString(prefix[:evenLength])
	if err != nil {
		return nil, err
	}
	candidates, err := s.HashesWithPrefix(wholeBytes)
	commits := slices.DeleteFunc(candidates, func(id digest.ID) bool {
		return !s.hasCommit(id) || !strings.HasPrefix(id.String(), prefix)
	})
	return commits, err
}

func (s store) hasCommit(id digest.ID) bool {
	_, err := s.EncodedObject(digest.Commit, id)
	return err == nil
}
