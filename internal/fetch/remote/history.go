package remote

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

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

	if err := s.connect(ctx); err != nil {
		return false, err
	}
	ask := s.askByDeepening
	if s.dialect.takesHaves() {
		ask = s.askByHaving
	}
	answer, err := askInBatches(ctx, ask, refs, commit)
	if err != nil {
		return false, err
	}
	if answer == hostSaysReached {
		return true, nil
	}

	// A no fails CI, so it is checked against the commits themselves. If those
	// cannot be had without their trees, the host's word on the surer question has to do.
	commitsOnly := answer == hostSaysUnreached || s.refuseCostly
	err = s.fetchHistory(ctx, commitsOnly)
	if answer == hostSaysUnreached && errors.Is(err, errCostly) {
		if !s.dialect.takesHaves() {
			return false, nil // that is the question which it has answered
		}
		answer, err = askInBatches(ctx, s.askByDeepening, refs, commit)
		return answer == hostSaysReached, err
	}
	if err != nil {
		return false, err
	}
	return s.store.reaches(ctx, refs, commit)
}

type question func(ctx context.Context, refs []Ref, commit digest.ID) (hostAnswer, error)

// askInBatches has the host search its own history. The first ref is the likeliest, and the rest may be thousands.
func askInBatches(ctx context.Context, ask question, refs []Ref, commit digest.ID) (hostAnswer, error) {
	answer, err := ask(ctx, refs[:1], commit)
	if answer == hostSaysUnreached && len(refs) > 1 {
		answer, err = ask(ctx, refs[1:], commit)
	}
	if isRefusal(err) {
		return hostCannotTell, nil
	}
	return answer, err
}

// askByHaving asks for the commit, and claims to have the refs with all their history. The protocol has no
// question about history, but the host sends an empty pack only if one of them leads to the commit. It may
// miss that where commits' dates are out of order. We read only as far as the number of objects.
func (s *smart) askByHaving(ctx context.Context, refs []Ref, commit digest.ID) (hostAnswer, error) {
	req := request{wants: []digest.ID{commit}}
	for _, ref := range refs {
		req.haves = append(req.haves, ref.Commit)
	}
	if s.offersFilter(blobless) {
		req.filter = blobless // which more hosts allow than treeless
	}

	var objects uint32
	update, err := s.withPack(ctx, req, func(pack io.Reader) (err error) {
		_, objects, err = packfile.NewScanner(pack).Header()
		return err
	})
	switch {
	case isRefusal(err) && strings.Contains(err.Error(), lacksObject):
		return hostSaysUnreached, nil
	case err != nil:
		return hostCannotTell, err
	case objects == 0:
		return hostSaysReached, nil
	case len(update.Shallows) > 0: // the commit may lie beyond what the host has
		return hostCannotTell, nil
	}
	return hostSaysUnreached, nil
}

// askByDeepening costs the host more, but it does not go by dates, and needs no haves. The start of
// a shallow fetch amounts to the question. Say that main is at C, in the history A <- B <- C, and the commit is B:
//
//	we:    want C, shallow B, deepen 2147483646
//	host:  unshallow B
//
// We claim that our history is cut off at B, and ask for all the history of C.
// The host promises B's parents exactly when it meets B on its way down from C.
// Then we hang up, before it sends a pack, or as it begins to.
func (s *smart) askByDeepening(ctx context.Context, refs []Ref, commit digest.ID) (hostAnswer, error) {
	req := request{wants: advertisedIDs(refs), shallow: commit, depth: wholeHistory, preambleOnly: true}
	update, err := s.withPack(ctx, req, func(io.Reader) error { return nil })
	switch {
	case slices.Contains(update.Unshallows, commit):
		return hostSaysReached, nil
	case err != nil || len(update.Shallows) > 0: // the commit may lie beyond what the host has
		return hostCannotTell, err
	}
	return hostSaysUnreached, nil
}

// requireInHistory returns [ErrNoCommit] unless a branch or a tag reaches the commit.
func (s *smart) requireInHistory(ctx context.Context, commit digest.ID) error {
	if err := s.listAll(ctx); err != nil {
		return err
	}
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
	if err := s.listAll(ctx); err != nil {
		return err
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
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	commitsOnly := s.refuseCostly
	if err := s.fetchHistory(ctx, commitsOnly); err != nil {
		return nil, err
	}
	return s.store.expand(prefix)
}
