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

// refsPerPage is the most that the API gives at once.
const refsPerPage = 100

// maxComparisons bounds the search for a ref that reaches a commit. Each costs a call.
const maxComparisons = 20

// gitHub reads a repository through the REST API.
type gitHub struct {
	site   hub.Site
	client *github.Client
	owner  string
	repo   string

	refs  *Refs             // set by the first call of Refs
	sizes map[digest.ID]int // as the trees gave them, so that a blob that is too large is never downloaded
}

func newGitHub(site hub.Site, client *http.Client, owner, repo string) *gitHub {
	return &gitHub{
		site:   site,
		client: site.Client(client),
		owner:  owner,
		repo:   repo,
		sizes:  map[digest.ID]int{},
	}
}

func (g *gitHub) Refs(ctx context.Context, _ ...string) (*Refs, error) {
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
	if err := g.addBranches(ctx, refs); err != nil {
		return nil, g.site.Explain(err)
	}
	if err := g.addTags(ctx, refs); err != nil {
		return nil, g.site.Explain(err)
	}
	g.refs = refs
	return refs, nil
}

func (g *gitHub) addBranches(ctx context.Context, refs *Refs) error {
	return eachPage(func(page github.ListOptions) (*github.Response, error) {
		options := &github.BranchListOptions{ListOptions: page}
		branches, resp, err := g.client.Repositories.ListBranches(ctx, g.owner, g.repo, options)
		for _, branch := range branches {
			addRef(refs, Heads+branch.GetName(), branch.GetCommit().GetSHA())
		}
		return resp, err
	})
}

// addTags needs no peeling: this endpoint gives an annotated tag's commit.
func (g *gitHub) addTags(ctx context.Context, refs *Refs) error {
	return eachPage(func(page github.ListOptions) (*github.Response, error) {
		tags, resp, err := g.client.Repositories.ListTags(ctx, g.owner, g.repo, &page)
		for _, tag := range tags {
			addRef(refs, Tags+tag.GetName(), tag.GetCommit().GetSHA())
		}
		return resp, err
	})
}

func addRef(refs *Refs, name, commit string) {
	if id, ok := digest.ParseID(commit); ok {
		refs.ByName[name] = Ref{Name: name, Commit: id, Object: id}
	}
}

// eachPage calls read for one page of a list after another, until a response names no next one.
func eachPage(read func(page github.ListOptions) (*github.Response, error)) error {
	page := github.ListOptions{PerPage: refsPerPage, Page: 1}
	for {
		resp, err := read(page)
		if err != nil {
			return err
		}
		if resp.NextPage == 0 {
			return nil
		}
		page.Page = resp.NextPage
	}
}

func (g *gitHub) Objects(ctx context.Context, _ digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		data, err := g.object(ctx, kind, id)
		if err != nil {
			return nil, g.site.Explain(err)
		}
		contents[i] = data
	}
	return contents, nil
}

func (g *gitHub) object(ctx context.Context, kind digest.Kind, id digest.ID) ([]byte, error) {
	switch kind {
	case digest.Commit:
		return g.commit(ctx, id)
	case digest.Tree:
		return g.tree(ctx, id)
	case digest.Tag:
		return nil, errors.New("the API does not give a tag as it was signed")
	default:
		return g.blob(ctx, id)
	}
}

func (g *gitHub) commit(ctx context.Context, id digest.ID) ([]byte, error) {
	commit, _, err := g.client.Git.GetCommit(ctx, g.owner, g.repo, id.String())
	if isUnknownObject(err) {
		// A repository that we may not see gives the same 404.
		if _, _, err := g.client.Repositories.Get(ctx, g.owner, g.repo); err != nil {
			return nil, err
		}
		return nil, ErrNoCommit
	}
	if err != nil {
		return nil, err
	}

	raw, ok := rebuildCommit(commit, id)
	if !ok {
		return nil, errors.New("the commit cannot be rebuilt from what the API says of it, so it gives no proof")
	}
	return raw, nil
}

func isUnknownObject(err error) bool {
	status := hub.Status(err)
	return status == http.StatusNotFound || status == http.StatusUnprocessableEntity
}

func (g *gitHub) tree(ctx context.Context, id digest.ID) ([]byte, error) {
	const recursive = false
	tree, _, err := g.client.Git.GetTree(ctx, g.owner, g.repo, id.String(), recursive)
	if err != nil {
		return nil, err
	}
	if tree.GetTruncated() {
		return nil, fmt.Errorf("the API cut the tree %s short", id)
	}

	for _, entry := range tree.Entries {
		child, _ := digest.ParseID(entry.GetSHA())
		g.sizes[child] = entry.GetSize()
	}
	return rebuildTree(tree.Entries), nil
}

// blob uses the blobs endpoint: the contents endpoint answers with nothing for a file over 1 MB.
func (g *gitHub) blob(ctx context.Context, id digest.ID) ([]byte, error) {
	if g.sizes[id] > ledger.MaxFileSize {
		return nil, &TooLarge{ID: id}
	}
	data, _, err := g.client.Git.GetBlobRaw(ctx, g.owner, g.repo, id.String())
	if len(data) > ledger.MaxFileSize { // its tree came from git or from the cache, with no sizes
		return nil, &TooLarge{ID: id}
	}
	return data, err
}

func (g *gitHub) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	if isTip(refs, commit) {
		return true, nil
	}
	compared := map[digest.ID]bool{}
	for _, ref := range refs {
		if compared[ref.Commit] {
			continue
		}
		if len(compared) == maxComparisons {
			return false, fmt.Errorf("the first %d branches and tags do not reach the commit, "+
				"and to compare all %d would use up the API's quota", maxComparisons, len(refs))
		}
		compared[ref.Commit] = true

		reached, err := g.isAncestor(ctx, commit, ref.Commit)
		if reached || err != nil {
			return reached, err
		}
	}
	return false, nil
}

// isAncestor reports whether a commit is in the history of a tip. It compares
// ids, since the API could resolve a name among a fork's branches.
func (g *gitHub) isAncestor(ctx context.Context, commit, tip digest.ID) (bool, error) {
	// Every page of a comparison has its status, and only the first carries the changed files.
	page := &github.ListOptions{PerPage: 1, Page: 2}
	diff, _, err := g.client.Repositories.CompareCommits(ctx, g.owner, g.repo, commit.String(), tip.String(), page)
	// A 422 only says that the comparison took too long.
	if hub.Status(err) == http.StatusNotFound {
		return false, nil // they have no common ancestor, or there is no such commit
	}
	if err != nil {
		return false, g.site.Explain(err)
	}
	return diff.GetStatus() == "ahead" || diff.GetStatus() == "identical", nil
}

func (g *gitHub) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	sha, _, err := g.client.Repositories.GetCommitSHA1(ctx, g.owner, g.repo, prefix, "")
	if hub.Status(err) == http.StatusUnprocessableEntity {
		return nil, nil
	}
	if err != nil {
		return nil, g.site.Explain(err)
	}

	// The endpoint also takes names, so the answer may be for a ref that only looks like hex.
	id, isID := digest.ParseID(strings.TrimSpace(sha))
	if !isID || !strings.HasPrefix(sha, prefix) {
		return nil, nil
	}
	return []digest.ID{id}, nil
}

func (g *gitHub) Close() {}
