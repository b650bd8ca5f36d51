package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v66/github"

	"evidence/internal/digest"
	"evidence/internal/fetch/hub"
	"evidence/internal/ledger"
)

// gitHub reads a repository through the REST API.
type gitHub struct {
	site        hub.Site
	client      *github.Client
	owner, repo string
	refs        *Refs
	sizes       map[digest.ID]int
}

func (g *gitHub) Refs(ctx context.Context) (*Refs, error) {
	if g.refs != nil {
		return g.refs, nil
	}
	repo, _, err := g.client.Repositories.Get(ctx, g.owner, g.repo)
	if err != nil {
		return nil, g.site.Explain(err)
	}
	refs := &Refs{ByName: map[string]Ref{}, Default: Heads + repo.GetDefaultBranch()}
	if name := repo.GetFullName(); name != "" && !strings.EqualFold(name, g.owner+"/"+g.repo) {
		refs.MovedTo = repo.GetHTMLURL()
	}
	add := func(name, sha string) {
		if id, ok := digest.ParseID(sha); ok {
			refs.ByName[name] = Ref{name, id, id}
		}
	}
	for page := (github.ListOptions{PerPage: 100, Page: 1}); page.Page != 0; {
		branches, resp, err := g.client.Repositories.ListBranches(ctx, g.owner, g.repo, &github.BranchListOptions{ListOptions: page})
		if err != nil {
			return nil, g.site.Explain(err)
		}
		for _, b := range branches {
			add(Heads+b.GetName(), b.GetCommit().GetSHA())
		}
		page.Page = resp.NextPage
	}
	for page := (github.ListOptions{PerPage: 100, Page: 1}); page.Page != 0; {
		tags, resp, err := g.client.Repositories.ListTags(ctx, g.owner, g.repo, &page) // these name commits, not tag objects
		if err != nil {
			return nil, g.site.Explain(err)
		}
		for _, t := range tags {
			add(Tags+t.GetName(), t.GetCommit().GetSHA())
		}
		page.Page = resp.NextPage
	}
	g.refs = refs
	return refs, nil
}

func unknownObject(err error) bool {
	return hub.Status(err) == http.StatusNotFound || hub.Status(err) == http.StatusUnprocessableEntity
}

func (g *gitHub) Objects(ctx context.Context, _ digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	read := map[digest.Kind]func(context.Context, digest.ID) ([]byte, error){digest.Commit: g.commit, digest.Tree: g.tree, digest.Blob: g.blob}[kind]
	out := make([][]byte, len(ids))
	for i, id := range ids {
		var err error
		if out[i], err = read(ctx, id); err != nil {
			return nil, g.site.Explain(err)
		}
	}
	return out, nil
}

func (g *gitHub) commit(ctx context.Context, id digest.ID) ([]byte, error) {
	c, _, err := g.client.Git.GetCommit(ctx, g.owner, g.repo, id.String())
	if unknownObject(err) {
		// A repository that we may not see gives the same 404.
		if _, _, err = g.client.Repositories.Get(ctx, g.owner, g.repo); err == nil {
			err = ErrNoCommit
		}
	}
	if err != nil {
		return nil, err
	}
	if raw := rebuildCommit(c, id); raw != nil {
		return raw, nil
	}
	return nil, errors.New("the commit cannot be rebuilt from what the API says of it, so it gives no proof")
}

func (g *gitHub) tree(ctx context.Context, id digest.ID) ([]byte, error) {
	t, _, err := g.client.Git.GetTree(ctx, g.owner, g.repo, id.String(), false)
	if err != nil {
		return nil, err
	}
	if t.GetTruncated() {
		return nil, fmt.Errorf("the API cut the tree %s short", id)
	}
	if g.sizes == nil {
		g.sizes = map[digest.ID]int{}
	}
	for _, e := range t.Entries {
		child, _ := digest.ParseID(e.GetSHA())
		g.sizes[child] = e.GetSize()
	}
	return rebuildTree(t.Entries), nil
}

// blob uses the blobs endpoint: the contents endpoint answers with nothing for a file over 1 MB.
func (g *gitHub) blob(ctx context.Context, id digest.ID) ([]byte, error) {
	if g.sizes[id] > ledger.MaxFileSize {
		return nil, &TooLarge{id}
	}
	data, _, err := g.client.Git.GetBlobRaw(ctx, g.owner, g.repo, id.String())
	if len(data) > ledger.MaxFileSize {
		return nil, &TooLarge{id}
	}
	return data, err
}

// Reaches compares by commit id. A name could be resolved among a fork's branches.
func (g *gitHub) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	if isTip(refs, commit) {
		return true, nil
	}
	asked := map[digest.ID]bool{}
	for _, ref := range refs {
		if asked[ref.Commit] {
			continue
		}
		asked[ref.Commit] = true
		// Only the first page of a comparison carries the changed files.
		c, _, err := g.client.Repositories.CompareCommits(ctx, g.owner, g.repo, commit.String(), ref.Commit.String(), &github.ListOptions{PerPage: 1, Page: 2})
		switch {
		case unknownObject(err): // no common ancestor, or no such commit
		case err != nil:
			return false, g.site.Explain(err)
		case c.GetStatus() == "ahead", c.GetStatus() == "identical":
			return true, nil
		}
	}
	return false, nil
}

func (g *gitHub) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	sha, _, err := g.client.Repositories.GetCommitSHA1(ctx, g.owner, g.repo, prefix, "")
	if id, ok := digest.ParseID(strings.TrimSpace(sha)); err == nil && ok && strings.HasPrefix(sha, prefix) {
		return []digest.ID{id}, nil
	} else if hub.Status(err) == http.StatusUnprocessableEntity {
		return nil, nil
	}
	return nil, g.site.Explain(err)
}

func (g *gitHub) Close() {}
