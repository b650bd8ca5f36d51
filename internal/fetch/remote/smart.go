package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"evidence/internal/digest"
)

// smart speaks git's "smart" protocol, and asks a host for as little as the host
// allows. Packs go to a temporary folder, since the last resort is a whole repository.
type smart struct {
	transport    transport
	refuseCostly bool // there is another way, so give errCostly and never download files that were not asked for

	// These are set by the first call of Refs.
	refs         *Refs
	capabilities *capability.List
	dir          string
	store        store

	treelessRefused bool // the host offers filters, but has refused tree:0
	hasHistory      bool // the store has every commit of every branch and tag
}

var errCostly = errors.New("it serves no single files over git")

func (s *smart) Refs(ctx context.Context) (*Refs, error) {
	if s.refs != nil {
		return s.refs, nil
	}
	advertised, movedTo, err := s.transport.advertise(ctx)
	if err != nil {
		return nil, err
	}
	s.dir, err = os.MkdirTemp("", "evidence-packs-")
	if err != nil {
		return nil, err
	}

	s.store = openStore(osfs.New(s.dir))
	s.capabilities = advertised.Capabilities
	s.refs = &Refs{ByName: refsByName(advertised), MovedTo: movedTo}
	s.refs.Default = defaultBranch(advertised, s.refs)
	return s.refs, nil
}

func refsByName(advertised *packp.AdvRefs) map[string]Ref {
	byName := map[string]Ref{}
	for name, id := range advertised.References {
		ref := Ref{Name: name, Commit: id, Object: id}
		if commit, isAnnotatedTag := advertised.Peeled[name]; isAnnotatedTag {
			ref.Commit = commit
		}
		byName[name] = ref
	}
	return byName
}

// defaultBranch returns the branch that HEAD names. An old host gives only
// HEAD's commit, and then it is the first branch that is at that commit.
func defaultBranch(advertised *packp.AdvRefs, refs *Refs) string {
	var named string
	for _, symref := range advertised.Capabilities.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(symref, "HEAD:"); ok {
			named = target
		}
	}
	if named != "" || advertised.Head == nil {
		return named
	}

	for _, ref := range refs.Own() {
		if !ref.IsTag() && ref.Commit == *advertised.Head {
			return ref.Name
		}
	}
	return ""
}

// Objects tries the requests of [smart.cheapestFirst] in turn, until the store
// has all the objects. A host's refusal only means that the next one is tried.
func (s *smart) Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	if _, err := s.Refs(ctx); err != nil {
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
	everything := request{wants: advertisedIDs(s.refs.Own()), costly: true}

	switch kind {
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
