package fetch

import (
	"context"
	"errors"
	"slices"

	"evidence/internal/digest"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// gitHintBudget is how many folders a search for a mistyped path may list. Each may have to be downloaded.
const gitHintBudget = 200

func (r *repository) Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	commit, _ := digest.ParseID(at.Commit)
	reader := &commitReader{
		ctx:        ctx,
		repository: r,
		pin:        at,
		commit:     commit,
		proof:      digest.NewProof(),
	}
	content, err := reader.read(want)
	return content, r.explain(ctx, at.Commit, err)
}

// commitReader reads files from one commit, for one call of Read.
//
// It walks from the commit through the trees to the files. Every object is asked
// for by the id that its parent gives, and must hash to that id. So the walk is
// itself the proof, and it does not matter who supplied the bytes.
type commitReader struct {
	ctx        context.Context
	repository *repository
	pin        *ledger.Pin
	commit     digest.ID
	proof      *digest.Proof // the commit, and every tree that has been listed
}

func (c *commitReader) read(want Want) (*Content, error) {
	root, err := c.root()
	if err != nil {
		return nil, err
	}
	chooser := &chooser{pin: c.pin, tree: c, root: root, hintBudget: gitHintBudget}
	files, patterns, err := chooser.choose(want)
	if err != nil {
		return nil, err
	}

	ids := idsOf(files)
	blobs, err := c.objects(digest.Blob, ids)
	if large, ok := errors.AsType[*remote.TooLarge](err); ok {
		return nil, fileTooLarge(c.pin, files[slices.Index(ids, large.ID)].path)
	}
	if err != nil {
		return nil, err
	}

	content := &Content{Files: map[string][]byte{}, Patterns: patterns}
	var paths []string
	var faults finding.List
	for i, file := range files {
		content.Files[file.path] = blobs[i]
		paths = append(paths, file.path)
		if target, isPointer := lfsTarget(blobs[i]); isPointer {
			faults = append(faults, pathRefused(c.pin, file.path,
				"%s is a Git LFS pointer to %s, and the commit does not hold its content", file.path, target))
		}
	}
	content.Proof = c.proof.For(c.commit, paths)
	return content, faults.Err()
}

// root reads the commit, and returns its top folder.
func (c *commitReader) root() (node, error) {
	raw, err := c.objects(digest.Commit, []digest.ID{c.commit})
	if err != nil {
		return node{}, err
	}
	c.proof.Add(digest.Commit, raw[0])

	id, err := digest.RootTree(raw[0])
	if err != nil {
		return node{}, pinFinding(c.pin, finding.ProofInvalid, "%v", err)
	}
	return node{Entry: digest.Entry{ID: id}}, nil
}

func (c *commitReader) list(folders []node) ([][]digest.Entry, error) {
	trees, err := c.objects(digest.Tree, idsOf(folders))
	if err != nil {
		return nil, err
	}
	listings := make([][]digest.Entry, len(trees))
	for i, tree := range trees {
		c.proof.Add(digest.Tree, tree)
		listings[i], err = digest.Entries(tree)
		if err != nil {
			return nil, pinFinding(c.pin, finding.ProofInvalid, "%v", err)
		}
	}
	return listings, nil
}

// linkTarget reads a symlink's blob, which is where git keeps its target.
func (c *commitReader) linkTarget(link node) string {
	blobs, err := c.objects(digest.Blob, []digest.ID{link.ID})
	if err != nil {
		return "a target that could not be fetched"
	}
	return string(blobs[0])
}

// objects returns the content of each id, in order. It takes what it can from
// the cache, and asks the host for the rest in one request.
func (c *commitReader) objects(kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	contents := make([][]byte, len(ids))
	var missing []digest.ID
	var positions []int // where in contents each missing object belongs
	for i, id := range ids {
		if data, ok := c.repository.cache.object(kind, id); ok {
			contents[i] = data
			continue
		}
		missing = append(missing, id)
		positions = append(positions, i)
	}
	if len(missing) == 0 {
		return contents, nil
	}

	downloaded, err := c.download(kind, missing)
	if err != nil {
		return nil, err
	}
	for i, data := range downloaded {
		contents[positions[i]] = data
	}
	return contents, nil
}

// download gets objects from the host. It checks each against its id before it caches it.
func (c *commitReader) download(kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	repo := c.repository
	host, err := repo.connect(c.ctx)
	if err != nil {
		return nil, err
	}
	contents, err := host.Objects(c.ctx, c.commit, kind, ids)
	if err != nil {
		return nil, err
	}

	for i, data := range contents {
		if got := digest.Hash(kind, data); got != ids[i] {
			return nil, pinFinding(repo.pin, finding.ProofInvalid,
				"%s sent bytes for the %s %s that hash to %s", repo.source(), kind, ids[i], got)
		}
		repo.cache.putObject(ids[i], data)
	}
	return contents, nil
}

func idsOf(nodes []node) []digest.ID {
	ids := make([]digest.ID, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}
