package fetch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"evidence/internal/digest"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
)

// Confirm ties the commit to upstream, which a proof cannot do: anyone can
// make a commit, and hosts serve a fork's commits under the parent's name.
func (r *repository) Confirm(ctx context.Context, pin *ledger.Pin) finding.List {
	var found finding.List
	refs, err := r.refs(ctx, pin.Ref)
	if err == nil {
		found, err = r.checkCommit(ctx, pin, refs)
		found = append(r.checkHost(pin, refs), found...)
	}
	found = append(found, finding.Of(r.explain(ctx, pin.Commit, err), finding.CheckIncomplete)...)

	for i := range found {
		found[i].Pin = pin.Name
		found[i].At = pin.At
	}
	return found
}

// checkHost reports it when the answer did not come from the address in the ledger.
func (r *repository) checkHost(pin *ledger.Pin, refs *remote.Refs) finding.List {
	if r.substitute != noSubstitute {
		return finding.List{finding.New(finding.OriginUnchecked,
			"%s answered for %s, so its origin is as good as that copy", r.substitute, pin.Name)}
	}
	if refs.MovedTo != "" {
		newAddress := phrase.ShellWord(refs.MovedTo)
		ref := phrase.ShellWord(cmp.Or(pin.Ref, pin.Commit))
		moved := finding.New(finding.UpstreamMoved, "%s now answers at %s", pin.Git, refs.MovedTo).
			Fix("to record that: evidence pin %s %s --ref %s", pin.Name, newAddress, ref)
		return finding.List{moved}
	}
	return nil
}

// checkCommit asks whether upstream's own branches and tags lead to the pinned
// commit. What it expects depends on the ref that the ledger records:
//
//	a tag     It must be at the commit. A tag that has moved is an error.
//	a branch  It may have moved on, but should have the commit in its history.
//	          If it has not, or if the ref is gone, that is a warning.
//	none      Nothing is expected of any one ref.
//
// In every case some branch or tag must reach the commit. On an error it still
// returns what it had found by then.
func (r *repository) checkCommit(ctx context.Context, pin *ledger.Pin, refs *remote.Refs) (finding.List, error) {
	commit, _ := digest.ParseID(pin.Commit)
	ref, exists := refs.Find(pin.Ref)
	refIsOwn := pin.Ref != "" && exists && slices.Contains(refs.Own(), ref)
	if refIsOwn && ref.Commit == commit {
		return nil, nil
	}

	var found finding.List
	tagHasMoved := refIsOwn && ref.IsTag()
	if tagHasMoved {
		found = append(found, tagMoved(pin, ref))
	} else if refIsOwn {
		onBranch, err := r.remote.Reaches(ctx, []remote.Ref{ref}, commit)
		if onBranch || err != nil {
			return nil, err
		}
	}

	reached, err := r.isReached(ctx, refs, commit)
	switch {
	case err != nil:
		return found, err
	case !reached:
		// A commit that the host lacks is absent. One that it holds for someone else is unreachable.
		if r.hostLacks(ctx, commit) {
			return found, remote.ErrNoCommit
		}
		found = append(found, r.unreachable(pin))
	case pin.Ref != "" && !tagHasMoved:
		found = append(found, refLeadsElsewhere(pin))
	}
	return found, nil
}

// isReached asks about the refs that are known already, and lists the others only if those do not settle it.
func (r *repository) isReached(ctx context.Context, known *remote.Refs, commit digest.ID) (bool, error) {
	if main, ok := known.Find(""); ok && known.IsPartial && slices.Contains(known.Own(), main) {
		if reached, err := r.remote.Reaches(ctx, []remote.Ref{main}, commit); reached || err != nil {
			return reached, err
		}
	}
	all, err := r.refs(ctx)
	if err != nil {
		return false, err
	}
	return r.remote.Reaches(ctx, all.Own(), commit)
}

// hostLacks reports whether the host says that it has no such commit. It goes past the cache.
func (r *repository) hostLacks(ctx context.Context, commit digest.ID) bool {
	_, err := r.remote.Objects(ctx, commit, digest.Commit, []digest.ID{commit})
	return errors.Is(err, remote.ErrNoCommit)
}

func (r *repository) unreachable(pin *ledger.Pin) finding.Finding {
	f := finding.New(finding.CommitUnreachable,
		"no branch or tag of %s reaches %s; a pull request or a fork may hold it", r.source(), pin.Commit)
	if pin.AllowUnreachable {
		f.Message += " (the ledger exempts it)"
		return f.Rated(finding.Warning)
	}
	return f.Fix("pin a commit that upstream has merged, " +
		"or record an exemption with `evidence pin --allow-unreachable`")
}

func tagMoved(pin *ledger.Pin, tag remote.Ref) finding.Finding {
	const message = "the tag %s is now at %s, and the ledger has %s"
	return finding.New(finding.RefMoved, message, pin.Ref, tag.Commit, pin.Commit).
		Fix("see what changed: evidence diff %s --ref %s", pin.Name, phrase.ShellWord(pin.Ref))
}

func refLeadsElsewhere(pin *ledger.Pin) finding.Finding {
	const message = "the commit is upstream's, but no branch or tag %s leads to it any more"
	return finding.New(finding.RefMoved, message, pin.Ref).
		Rated(finding.Warning).
		Fix("record a ref that does, or the commit alone: evidence pin %s --ref %s", pin.Name, pin.Commit)
}
