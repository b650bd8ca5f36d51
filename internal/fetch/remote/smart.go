package remote

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"evidence/internal/digest"
)

// smart asks a git host for as little as the host allows. Packs go to a
// temporary folder, since the last resort is a whole repository.
type smart struct {
	transport transport
	frugal    bool // there is another way, so never download files that were not asked for

	advertised *packp.AdvRefs
	refs       *Refs
	dir        string
	store      store
	noTreeless bool // the host refused the tree:0 filter
	history    bool // the store has every commit of every branch and tag
}

var errCostly = errors.New("it serves no single files over git")

func (s *smart) Refs(ctx context.Context) (*Refs, error) {
	if s.refs != nil {
		return s.refs, nil
	}
	adv, movedTo, err := s.transport.advertise(ctx)
	if err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "evidence-packs-"); err != nil {
		return nil, err
	}
	s.store, s.advertised = openStore(osfs.New(s.dir)), adv
	s.refs = &Refs{ByName: map[string]Ref{}, MovedTo: movedTo}
	for name, id := range adv.References {
		ref := Ref{name, id, id}
		if peeled, ok := adv.Peeled[name]; ok {
			ref.Commit = peeled
		}
		s.refs.ByName[name] = ref
	}
	for _, symref := range adv.Capabilities.Get(capability.SymRef) {
		if target, ok := strings.CutPrefix(symref, "HEAD:"); ok {
			s.refs.Default = target
		}
	}
	for _, ref := range s.refs.Own() {
		if s.refs.Default == "" && adv.Head != nil && ref.Commit == *adv.Head && !ref.IsTag() {
			s.refs.Default = ref.Name
		}
	}
	return s.refs, nil
}

func objectsOf(refs []Ref) []digest.ID {
	ids := make([]digest.ID, len(refs))
	for i, r := range refs {
		ids[i] = r.Object
	}
	return ids
}

// ladder is the requests that could bring the wanted objects, cheapest first.
func (s *smart) ladder(commit digest.ID, kind digest.Kind, wanted []digest.ID) []request {
	tip := []digest.ID{commit}
	for _, ref := range s.refs.ByName {
		if ref.Commit == commit {
			tip = []digest.ID{ref.Object} // a strict host takes only the ids that it advertised
		}
	}
	var rungs []request
	switch kind {
	case digest.Blob:
		rungs = []request{{wants: wanted}}
	case digest.Tree:
		rungs = []request{{wants: wanted, filter: treeless}, {wants: tip, depth: 1, filter: blobless}}
	default:
		rungs = []request{{wants: tip, depth: 1, filter: treeless}, {wants: tip, depth: 1, filter: blobless}}
	}
	return append(rungs, request{wants: tip, depth: 1, costly: true}, request{wants: objectsOf(s.refs.Own()), costly: true})
}

func (s *smart) Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	if _, err := s.Refs(ctx); err != nil {
		return nil, err
	}
	var refused error
	unknownCommit := false
	for _, rung := range s.ladder(commit, kind, s.store.lacks(ids)) {
		if len(s.store.lacks(ids)) == 0 {
			break
		}
		if unknownCommit && rung.depth > 0 {
			continue
		}
		if rung.costly && s.frugal {
			return nil, errCostly
		}
		err := s.fetch(ctx, rung)
		r, isRefusal := errors.AsType[refusal](err)
		switch {
		case err == nil:
			refused = nil
		case !isRefusal:
			return nil, err
		case kind == digest.Commit && r.ofWant():
			// Either it is gone, or the host takes no wants by id. Its history tells which.
			if reached, err := s.Reaches(ctx, s.refs.Own(), commit); err != nil {
				return nil, err
			} else if !reached {
				return nil, ErrNoCommit
			}
			unknownCommit = true
		default:
			refused = err
		}
	}
	if missing := s.store.lacks(ids); refused != nil && len(missing) > 0 {
		return nil, fmt.Errorf("it would not send the %s %s: %w", kind, missing[0], refused)
	}
	return s.store.read(kind, ids)
}

// Reaches moves no objects in the usual case. It tells the host that our
// history is cut at the commit, and asks for all history of the refs: the host
// answers "unshallow" for the commit just when the refs reach it.
func (s *smart) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	if len(refs) == 0 || isTip(refs, commit) {
		return len(refs) > 0, nil
	}
	asked := false
	if s.advertised.Capabilities.Supports(capability.Shallow) {
		// The first ref is the likeliest, and the rest may be thousands.
		for _, batch := range [][]Ref{refs[:1], refs[1:]} {
			if len(batch) == 0 {
				continue
			}
			// MaxInt32 itself would mean "unshallow everything", with no look at the history.
			update, err := s.negotiate(ctx, request{wants: objectsOf(batch), shallow: commit, depth: math.MaxInt32 - 1})
			if _, isRefusal := errors.AsType[refusal](err); err != nil && !isRefusal {
				return false, err
			}
			if asked = err == nil && len(update.Shallows) == 0; slices.Contains(update.Unshallows, commit) {
				return true, nil
			} else if !asked {
				break
			}
		}
	}
	// A no fails CI, so it is checked against the commits themselves where those come alone.
	if err := s.fetchHistory(ctx, asked || s.frugal); errors.Is(err, errCostly) && asked {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return s.store.reaches(ctx, refs, commit)
}

func (s *smart) fetchHistory(ctx context.Context, commitsOnly bool) error {
	var err error
	for _, filter := range []packp.Filter{treeless, blobless, ""} {
		if s.history || len(s.refs.Own()) == 0 {
			return nil
		}
		if commitsOnly && filter != treeless {
			return errCostly
		}
		err = s.fetch(ctx, request{wants: objectsOf(s.refs.Own()), filter: filter})
		if _, isRefusal := errors.AsType[refusal](err); !isRefusal {
			s.history = err == nil
			break
		}
	}
	return err
}

func (s *smart) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	if _, err := s.Refs(ctx); err != nil {
		return nil, err
	}
	if err := s.fetchHistory(ctx, s.frugal); err != nil {
		return nil, err
	}
	return s.store.expand(prefix)
}

func (s *smart) Close() {
	if s.dir != "" {
		_ = s.store.Close()
		_ = os.RemoveAll(s.dir)
	}
}
