package remote

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"

	"evidence/internal/digest"
	"evidence/internal/ledger"
)

// store is a git object database on disk: a local repository's, or the packs
// that a host has sent.
type store struct{ *filesystem.Storage }

func openStore(dir billy.Filesystem) store {
	options := filesystem.Options{KeepDescriptors: true, LargeObjectThreshold: ledger.MaxFileSize, AlternatesFS: osfs.New("/")}
	return store{filesystem.NewStorageWithOptions(dir, cache.NewObjectLRU(16*cache.MiByte), options)}
}

func (s store) lacks(ids []digest.ID) []digest.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id digest.ID) bool { return s.HasEncodedObject(id) == nil })
}

func (s store) read(kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	out := make([][]byte, len(ids))
	for i, id := range ids {
		if size, err := s.EncodedObjectSize(id); err == nil && size > ledger.MaxFileSize {
			return nil, &TooLarge{id}
		}
		o, err := s.EncodedObject(kind, id)
		switch missing := errors.Is(err, plumbing.ErrObjectNotFound); {
		case missing && kind == digest.Commit:
			return nil, ErrNoCommit
		case missing:
			return nil, fmt.Errorf("it has the commit, but not the %s %s", kind, id)
		case err != nil:
			return nil, err
		}
		r, err := o.Reader()
		if err != nil {
			return nil, err
		}
		out[i] = make([]byte, o.Size())
		_, err = io.ReadFull(r, out[i])
		if err = errors.Join(err, r.Close()); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// reaches walks the history of the refs. A history that is cut short gives no verdict.
func (s store) reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	var queue []digest.ID
	seen := map[digest.ID]bool{}
	for _, r := range refs {
		queue = append(queue, r.Commit)
	}
	var gap error
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		id := queue[0]
		if id == commit {
			return true, nil
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		o, err := s.EncodedObject(plumbing.AnyObject, id)
		if err != nil {
			gap = fmt.Errorf("its history is cut short at %s", id)
		} else if c, err := object.DecodeCommit(s, o); err == nil { // a tag may name something else
			queue = append(queue, c.ParentHashes...)
		}
	}
	return false, errors.Join(ctx.Err(), gap)
}

func (s store) expand(prefix string) ([]digest.ID, error) {
	whole, err := hex.DecodeString(prefix[:len(prefix)&^1])
	if err != nil {
		return nil, err
	}
	ids, err := s.HashesWithPrefix(whole)
	return slices.DeleteFunc(ids, func(id digest.ID) bool {
		_, err := s.EncodedObject(digest.Commit, id)
		return err != nil || !strings.HasPrefix(id.String(), prefix)
	}), err
}
