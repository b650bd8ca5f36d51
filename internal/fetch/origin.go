package fetch

import (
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
	found, err := r.confirm(ctx, pin)
	found = append(found, finding.Of(r.explain(ctx, pin.Commit, err), finding.CheckIncomplete)...)
	for i := range found {
		found[i] = about(pin, found[i])
	}
	return found
}

func (r *repository) confirm(ctx context.Context, pin *ledger.Pin) (finding.List, error) {
	refs, err := r.refs(ctx)
	if err != nil {
		return nil, err
	}
	var found finding.List
	if r.standIn != "" {
		found = append(found, finding.New(finding.OriginUnchecked, "%s answered for %s, so its origin is as good as that copy", r.standIn, pin.Name))
	} else if refs.MovedTo != "" {
		found = append(found, finding.New(finding.UpstreamMoved, "%s now answers at %s", pin.Git, refs.MovedTo).
			Fix("to record that: evidence pin %s %s --ref %s", pin.Name, phrase.ShellWord(refs.MovedTo), phrase.ShellWord(refOrCommit(pin))))
	}
	commit, _ := digest.ParseID(pin.Commit)
	own := refs.Own()
	ref, named := refs.Find(pin.Ref)
	named = named && pin.Ref != "" && slices.Contains(own, ref)
	if named && ref.Commit == commit {
		return found, nil
	}
	if named && ref.IsTag() {
		found = append(found, finding.New(finding.RefMoved, "the tag %s is now at %s, and the ledger has %s", pin.Ref, ref.Commit, pin.Commit).
			Fix("see what changed: evidence diff %s --ref %s", pin.Name, phrase.ShellWord(pin.Ref)))
	} else if named {
		if reached, err := r.remote.Reaches(ctx, []remote.Ref{ref}, commit); reached || err != nil {
			return found, err
		}
	}
	reached, err := r.remote.Reaches(ctx, own, commit)
	switch {
	case err != nil:
		return found, err
	case !reached:
		f, err := r.unreachable(ctx, pin, commit)
		return append(found, f...), err
	case pin.Ref != "" && (!named || !ref.IsTag()):
		found = append(found, finding.New(finding.RefMoved, "the commit is upstream's, but no branch or tag %s leads to it any more", pin.Ref).
			Rated(finding.Warning).Fix("record a ref that does, or the commit alone: evidence pin %s --ref %s", pin.Name, pin.Commit))
	}
	return found, nil
}

func refOrCommit(pin *ledger.Pin) string {
	if pin.Ref != "" {
		return pin.Ref
	}
	return pin.Commit
}

// unreachable tells a commit that the host lacks from one that it holds for someone else.
func (r *repository) unreachable(ctx context.Context, pin *ledger.Pin, commit digest.ID) (finding.List, error) {
	if _, err := r.remote.Objects(ctx, commit, digest.Commit, []digest.ID{commit}); errors.Is(err, remote.ErrNoCommit) {
		return nil, err
	}
	f := finding.New(finding.CommitUnreachable, "no branch or tag of %s reaches %s; a pull request or a fork may hold it", r.where(), pin.Commit)
	if pin.AllowUnreachable {
		f.Message += " (the ledger exempts it)"
		return finding.List{f.Rated(finding.Warning)}, nil
	}
	return finding.List{f.Fix("pin a commit that upstream has merged, or record an exemption with `evidence pin --allow-unreachable`")}, nil
}
