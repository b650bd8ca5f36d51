package fetch

import (
	"context"
	"regexp"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

var abbreviatedCommit = regexp.MustCompile(`^[0-9a-f]{7,39}$`)

// refs returns the branches and tags or, with names, at least what those may stand for. They are
// never cached between runs, since they move.
func (r *repository) refs(ctx context.Context, names ...string) (*remote.Refs, error) {
	host, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	return host.Refs(ctx, names...)
}

// Resolve reads a ref as a whole commit id, then as a tag or a branch, and last
// as the start of a commit id. A whole id needs no connection.
func (r *repository) Resolve(ctx context.Context, ref string) (*ledger.Pin, error) {
	pin := &ledger.Pin{Name: r.pin.Name, At: r.pin.At, Git: r.pin.Git}
	hex := strings.ToLower(ref)
	if _, isCommit := digest.ParseID(hex); isCommit {
		pin.Commit = hex
		return pin, nil
	}

	refs, err := r.refs(ctx, ref)
	if err == nil && (ref == "" || ref == "HEAD") {
		refs, err = r.refs(ctx, strings.TrimPrefix(refs.Default, remote.Heads)) // a tag may have the same name
	}
	if err != nil {
		return nil, r.explain(ctx, ref, err)
	}
	if found, ok := refs.Find(ref); ok {
		pin.Ref = nameToRecord(ref, found, refs)
		pin.Commit = found.Commit.String()
		return pin, nil
	}

	refs, err = r.refs(ctx)
	if err != nil {
		return nil, r.explain(ctx, ref, err)
	}
	if !abbreviatedCommit.MatchString(hex) {
		return nil, r.unknownRef(ref, refs)
	}
	commits, err := r.remote.Expand(ctx, hex)
	switch {
	case err != nil:
		return nil, r.explain(ctx, ref, err)
	case len(commits) == 0:
		return nil, r.unknownRef(ref, refs)
	case len(commits) > 1:
		return nil, finding.New(finding.InputInvalid, "%s is the start of %d commits", ref, len(commits)).
			Fix("give more digits")
	}
	pin.Commit = commits[0].String()
	return pin, nil
}

// nameToRecord returns a ref's name for the ledger. That is the name as it was
// given, except that the default branch is recorded under its own name.
func nameToRecord(given string, found remote.Ref, refs *remote.Refs) string {
	if given != "" && given != "HEAD" {
		return given
	}
	if found.Name == "HEAD" {
		return "" // a detached HEAD has no name to record
	}
	if byShortName, _ := refs.Find(found.Short()); byShortName != found {
		return strings.TrimPrefix(found.Name, "refs/") // the short name leads to a tag
	}
	return found.Short()
}

// unknownRef makes the finding for a ref that names nothing, with the names that do.
func (r *repository) unknownRef(ref string, refs *remote.Refs) finding.Finding {
	var names []string
	for _, own := range refs.Own() {
		names = append(names, own.Short())
	}
	hint := suggest.Hint(ref, names)

	if ref == "" {
		return pinFinding(r.pin, finding.CommitAbsent, "%s has no default branch", r.source()).
			Fix("name one with --ref; %s", hint)
	}
	return pinFinding(r.pin, finding.CommitAbsent, "%s has no branch, tag or commit %s", r.source(), ref).
		Fix("%s", hint)
}

func (r *repository) Releases(ctx context.Context) ([]Release, error) {
	refs, err := r.refs(ctx)
	if err != nil {
		return nil, r.explain(ctx, "", err)
	}
	var releases []Release
	for _, ref := range refs.Own() {
		releases = append(releases, Release{Name: ref.Short(), Revision: ref.Commit.String(), Branch: !ref.IsTag()})
	}
	return releases, nil
}

// tagWithID finds the annotated tag whose own id was taken for a commit's.
func (r *repository) tagWithID(ctx context.Context, id string) (remote.Ref, bool) {
	refs, err := r.refs(ctx)
	if err != nil {
		return remote.Ref{}, false
	}
	for _, ref := range refs.Own() {
		if ref.Object.String() == id && ref.Object != ref.Commit {
			return ref, true
		}
	}
	return remote.Ref{}, false
}
