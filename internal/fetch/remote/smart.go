package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-git/go-billy/v5/osfs"

	"evidence/internal/digest"
)

// smart speaks git's "smart" protocol, and asks a host for as little as the host
// allows. Packs go to a temporary folder, since the last resort is a whole repository.
type smart struct {
	transport    transport
	refuseCostly bool // there is another way, so give errCostly and never download files that were not asked for

	// These are set by [smart.connect].
	dialect dialect
	dir     string
	store   store

	refs     *Refs    // those that have been listed so far
	askedFor []string // the prefixes that led to those

	treelessRefused bool // the host offers filters, but has refused tree:0
	hasHistory      bool // the store has every commit of every branch and tag
}

var errCostly = errors.New("it serves no single files over git")

// listAttempts is how often a list of refs is asked for, if it comes cut off.
const listAttempts = 3

func retried(try func() error) (err error) {
	for range listAttempts {
		err = try()
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
	}
	return err
}

func (s *smart) connect(ctx context.Context) error {
	if s.dialect != nil {
		return nil
	}
	var spoken dialect
	var movedTo string
	err := retried(func() (err error) {
		spoken, movedTo, err = s.transport.greet(ctx)
		return err
	})
	if err != nil {
		return err
	}
	s.dir, err = os.MkdirTemp("", "evidence-packs-")
	if err != nil {
		return err
	}
	s.store = openStore(osfs.New(s.dir))
	s.dialect = spoken
	s.refs = &Refs{ByName: map[string]Ref{}, MovedTo: movedTo, IsPartial: true}
	if spoken.greetsWithRefs() {
		return s.listAll(ctx)
	}
	return nil
}

func (s *smart) Refs(ctx context.Context, names ...string) (*Refs, error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	if names == nil {
		return s.refs, s.listAll(ctx)
	}
	if s.dialect.greetsWithRefs() {
		return s.refs, nil
	}

	prefixes := []string{headName}
	for _, name := range names {
		prefixes = append(prefixes, fullNames(name)...)
	}
	err := s.list(ctx, prefixes)
	if err == nil && s.refs.Default == "" {
		err = s.listAll(ctx)
	}
	return s.refs, err
}

// listAll lists the branches and the tags. An old host names no default branch, and gives only
// HEAD's commit. The default is then the first branch that is at that commit.
func (s *smart) listAll(ctx context.Context) error {
	if !s.refs.IsPartial {
		return nil
	}
	if err := s.list(ctx, []string{headName, Heads, Tags}); err != nil {
		return err
	}
	s.refs.IsPartial = false
	for _, ref := range s.refs.Own() {
		if s.refs.Default == "" && !ref.IsTag() && ref.Commit == s.refs.head {
			s.refs.Default = ref.Name
		}
	}
	return nil
}

func (s *smart) list(ctx context.Context, prefixes []string) error {
	isNew := func(prefix string) bool { return !slices.Contains(s.askedFor, prefix) }
	if !slices.ContainsFunc(prefixes, isNew) {
		return nil
	}
	err := retried(func() error { return s.dialect.listRefs(ctx, s.transport, prefixes, s.refs) })
	if err == nil {
		s.askedFor = append(s.askedFor, prefixes...)
	}
	return err
}

// Objects tries the requests of [smart.cheapestFirst] in turn, until the store
// has all the objects. A host's refusal only means that the next one is tried.
func (s *smart) Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}

	var lastRefusal error
	commitRefused := false // the host has the commit, but will not be asked for it by its id
	for _, req := range s.cheapestFirst(commit, kind, s.store.missing(ids)) {
		if len(s.store.missing(ids)) == 0 {
			break
		}
		asksForCommit := req.depth > 0
		if commitRefused && asksForCommit {
			continue
		}
		if req.costly && s.refuseCostly {
			return nil, errCostly
		}
		if req.wants == nil {
			if err := s.listAll(ctx); err != nil {
				return nil, err
			}
			req.wants = advertisedIDs(s.refs.Own())
		}

		err := s.fetch(ctx, req)
		switch {
		case err == nil:
			lastRefusal = nil
		case !isRefusal(err):
			return nil, err
		case kind == digest.Commit && isRefusalOfWant(err):
			// Either it is gone, or the host takes no wants by id. Its history tells which.
			if err := s.requireInHistory(ctx, commit); err != nil {
				return nil, err
			}
			commitRefused = true
		default:
			lastRefusal = err
		}
	}

	if missing := s.store.missing(ids); lastRefusal != nil && len(missing) > 0 {
		return nil, fmt.Errorf("it would not send the %s %s: %w", kind, missing[0], lastRefusal)
	}
	return s.store.read(kind, ids)
}

// cheapestFirst lists the requests that could bring the wanted objects. Hosts
// differ in what they allow, and do not say so in full beforehand. For a tree the list is:
//
//  1. That tree alone. The host must take any id, and have the filter tree:0.
//  2. The commit with all its trees and no files. The host must have the filter blob:none.
//  3. The commit with all its files. The host must do shallow fetches.
//  4. Every branch and tag with all their history. Any host does that.
func (s *smart) cheapestFirst(commit digest.ID, kind digest.Kind, wanted []digest.ID) []request {
	tip := []digest.ID{s.advertisedID(commit)}
	commitAndTrees := request{wants: tip, depth: 1, filter: blobless}
	commitAndFiles := request{wants: tip, depth: 1, costly: true}
	everything := request{costly: true} // its wants are listed only if it comes to that

	switch kind {
	case digest.Tag:
		tagAlone := request{wants: wanted, depth: 1, filter: treeless}
		return []request{tagAlone, {wants: wanted, depth: 1, costly: true}, everything}
	case digest.Blob:
		blobsAlone := request{wants: wanted}
		return []request{blobsAlone, commitAndFiles, everything}
	case digest.Tree:
		treesAlone := request{wants: wanted, filter: treeless}
		return []request{treesAlone, commitAndTrees, commitAndFiles, everything}
	default:
		commitAlone := request{wants: tip, depth: 1, filter: treeless}
		return []request{commitAlone, commitAndTrees, commitAndFiles, everything}
	}
}

// advertisedID returns the id by which to ask for a commit. A strict host takes
// only the ids that it advertised, and for an annotated tag that is the tag's own.
func (s *smart) advertisedID(commit digest.ID) digest.ID {
	for _, ref := range s.refs.ByName {
		if ref.Commit == commit {
			return ref.Object
		}
	}
	return commit
}

func advertisedIDs(refs []Ref) []digest.ID {
	ids := make([]digest.ID, len(refs))
	for i, ref := range refs {
		ids[i] = ref.Object
	}
	return ids
}

func (s *smart) Close() {
	if s.dir == "" {
		return
	}
	_ = s.store.Close()
	_ = os.RemoveAll(s.dir)
}
