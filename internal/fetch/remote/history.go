package remote

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"evidence/internal/digest"
)

// wholeHistory is a depth that no history has. MaxInt32 itself would mean
// "unshallow everything", which a host grants with no look at the history.
const wholeHistory = math.MaxInt32 - 1

// hostAnswer is what a host says when it is asked whether some refs reach a commit.
type hostAnswer int

const (
	hostCannotTell hostAnswer = iota
	hostSaysReached
	hostSaysUnreached
)

// Reaches moves no objects in the usual case, which is that the host says yes.
func (s *smart) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	if len(refs) == 0 {
		return false, nil
	}
	if isTip(refs, commit) {
		return true, nil
	}

	answer, err := s.askIfReached(ctx, refs, commit)
	if err != nil {
		return false, err
	}
	if answer == hostSaysReached {
		return true, nil
	}

	// A no fails CI, so it is checked against the commits themselves. If those
	// cannot be had without their trees, the host's word has to do.
	commitsOnly := answer == hostSaysUnreached || s.refuseCostly
	err = s.fetchHistory(ctx, commitsOnly)
	if answer == hostSaysUnreached && errors.Is(err, errCostly) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return s.store.reaches(ctx, refs, commit)
}

// askIfReached has the host search its own history. The protocol has no such
// question, but the start of a shallow fetch amounts to one. Say that main is at
// C, in the history A <- B <- C, and the commit is B:
//
//	we:    want C, shallow B, deepen 2147483646
//	host:  unshallow B
//
// We claim that our history is cut off at B, and ask for all the history of C.
// The host promises B's parents exactly when it meets B on its way down from C.
// Then we hang up, before it sends a pack.
func (s *smart) askIfReached(ctx context.Context, refs []Ref, commit digest.ID) (hostAnswer, error) {
	if !s.capabilities.Supports(capability.Shallow) {
		return hostCannotTell, nil
	}

	// The first ref is the likeliest, and the rest may be thousands.
	for _, batch := range [][]Ref{refs[:1], refs[1:]} {
		if len(batch) == 0 {
			continue
		}
		update, err := s.negotiate(ctx, request{wants: advertisedIDs(batch), shallow: commit, depth: wholeHistory})
		if err != nil && !isRefusal(err) {
			return hostCannotTell, err
		}
		if slices.Contains(update.Unshallows, commit) {
			return hostSaysReached, nil
		}
		hostIsShallow := len(update.Shallows) > 0 // the commit may lie beyond what it has
		if err != nil || hostIsShallow {
			return hostCannotTell, nil
		}
	}
	return hostSaysUnreached, nil
}

// requireInHistory returns [ErrNoCommit] unless a branch or a tag reaches the commit.
func (s *smart) requireInHistory(ctx context.Context, commit digest.ID) error {
	reached, err := s.Reaches(ctx, s.refs.Own(), commit)
	if err != nil {
		return err
	}
	if !reached {
		return ErrNoCommit
	}
	return nil
}

// fetchHistory puts every commit of every branch and tag in the store, with as
// little else as the host allows. With commitsOnly it gives errCostly sooner
// than take any trees or files.
func (s *smart) fetchHistory(ctx context.Context, commitsOnly bool) error {
	if s.hasHistory {
		return nil
	}
	wants := advertisedIDs(s.refs.Own())
	if len(wants) == 0 {
		return nil
	}

	var err error
	for _, filter := range []packp.Filter{treeless, blobless, unfiltered} {
		if commitsOnly && filter != treeless {
			return errCostly
		}
		err = s.fetch(ctx, request{wants: wants, filter: filter})
		if !isRefusal(err) {
			break
		}
	}
	s.hasHistory = err == nil
	return err
}

// Expand needs the whole history, since the protocol takes only whole ids.
func (s *smart) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	if _, err := s.Refs(ctx); err != nil {
		return nil, err
	}
	commitsOnly := s.refuseCostly
	if err := s.fetchHistory(ctx, commitsOnly); err != nil {
		return nil, err
	}
	return s.store.expand(prefix)
}
