package fetch

import (
	"context"
	"fmt"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/signature"
)

// WhoSigned says which of a pin's signers vouches for its commit, or is "" for a pin that has none.
// It needs no upstream, since the proof has the commit and the ledger has the tag.
func WhoSigned(pin *ledger.Pin, content *Content) (string, error) {
	if pin.Signers == nil {
		return "", nil
	}
	account, err := checkSignature(pin, content)
	if err != nil {
		return "", signatureInvalid(pin, err)
	}
	return account, nil
}

func checkSignature(pin *ledger.Pin, content *Content) (string, error) {
	keys, err := signature.DecodeKeys(pin.Signers)
	if err != nil {
		return "", err
	}
	commit, _ := digest.ParseID(pin.Commit)

	what := "the commit " + pin.Commit
	var key signature.Key
	if pin.SignedTag == nil {
		key, err = signature.OfCommit(content.Proof.Commit(commit), keys)
	} else {
		what = "the tag " + signature.TagName(pin.SignedTag)
		key, err = signature.OfTag(pin.SignedTag, commit, keys)
	}
	if err != nil {
		return "", fmt.Errorf("%s %w", what, err)
	}
	return key.String() + " signed " + what, nil
}

func signatureInvalid(pin *ledger.Pin, reason error) finding.Finding {
	return pinFinding(pin, finding.SignatureInvalid, "%v", reason).
		Fix("pin a revision that a signer has signed; if upstream has new keys, record them all with --signer FILE")
}

// FindSignature is for a pin that is being made. If no signer has signed the commit itself, it
// looks for an annotated tag that one has, and puts that in the pin.
func FindSignature(ctx context.Context, upstream Upstream, pin *ledger.Pin, content *Content) error {
	if _, err := checkSignature(pin, content); err == nil {
		return nil
	}
	pin.SignedTag = nil
	_, ofCommit := checkSignature(pin, content)
	if ofCommit == nil {
		return nil
	}

	tags, err := upstream.Tags(ctx, pin)
	if err != nil {
		return err
	}
	reason := ofCommit
	for _, tag := range tags {
		pin.SignedTag = tag
		_, ofTag := checkSignature(pin, content)
		if ofTag == nil {
			return nil
		}
		reason = fmt.Errorf("%w, and %w", ofCommit, ofTag)
	}
	return signatureInvalid(pin, reason)
}

// Tags gives the recorded ref's tag if that is one, and else each annotated tag of the commit.
func (r *repository) Tags(ctx context.Context, pin *ledger.Pin) ([][]byte, error) {
	commit, _ := digest.ParseID(pin.Commit)
	refs, err := r.refs(ctx)
	if err != nil {
		return nil, r.explain(ctx, pin.Commit, err)
	}
	named, _ := refs.Find(pin.Ref)

	var ids []digest.ID
	for _, ref := range refs.Own() {
		annotatesCommit := ref.Commit == commit && ref.Object != commit
		if annotatesCommit && (ref == named || !named.IsTag()) {
			ids = append(ids, ref.Object)
		}
	}
	if ids == nil {
		return nil, nil
	}
	tags, err := r.remote.Objects(ctx, commit, digest.Tag, ids)
	return tags, r.explain(ctx, pin.Commit, err)
}

// Tags gives none, since a package has no commit.
func (*npmPackage) Tags(context.Context, *ledger.Pin) ([][]byte, error) { return nil, nil }
