package fetch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/fetch/address"
	"evidence/internal/fetch/remote"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

// repository is a git upstream behind the cache. It connects only when the cache lacks something.
type repository struct {
	*Fetcher
	pin     *ledger.Pin
	address address.Address
	typed   bool

	remote   remote.Remote
	err      error
	standIn  string // who answers in upstream's place, if anyone
	knownRef *remote.Refs
}

func newRepository(f *Fetcher, pin *ledger.Pin, typed bool) *repository {
	clean := *pin
	r := &repository{Fetcher: f, pin: &clean, typed: typed}
	if r.address, r.err = address.Parse(pin.Git); r.address.Login != nil {
		secret.KeepLogin(r.address.Login)
	}
	if typed {
		clean.Git = r.address.String()
	}
	return r
}

func (r *repository) connect(ctx context.Context) (remote.Remote, error) {
	if r.remote != nil || r.err != nil {
		return r.remote, r.err
	}
	if r.Offline {
		return nil, errOffline
	}
	r.Progress("fetching " + r.pin.Name + " from " + r.pin.Git)
	var options remote.Options
	a := r.address
	switch {
	case a.Local != "":
		if r.standIn = "a repository on this machine"; !filepath.IsAbs(a.Local) {
			a.Local = filepath.Join(r.Root, a.Local)
		}
	case r.mirror != "":
		r.standIn, options = "the mirror in EVIDENCE_MIRROR", remote.Options{Typed: true, NoAPI: true}
		if a, r.err = r.mirrored(); r.err == nil && a.Local == "" {
			options.Config = r.gitConfig(ctx)
		}
	default:
		options = remote.Options{Config: r.gitConfig(ctx), Typed: r.typed}
		if a, r.err = options.Config.Rewrite(a); a.Hostname() != r.address.Hostname() || a.Repository() != r.address.Repository() {
			r.standIn = "the mirror in git's url.*.insteadOf"
		}
	}
	if r.err == nil {
		r.remote, r.err = remote.Open(a, options)
	}
	return r.remote, r.err
}

func (f *Fetcher) gitConfig(ctx context.Context) *remote.Config {
	f.configure.Do(func() { f.config = remote.LoadConfig(ctx) })
	return f.config
}

// mirrored is the repository's address in the mirror: HOST/OWNER/REPO.git.
func (r *repository) mirrored() (address.Address, error) {
	name := r.address.Hostname() + "/" + r.address.Repository()
	if strings.Contains(r.mirror, "://") {
		return address.Parse(strings.TrimRight(r.mirror, "/") + "/" + name + ".git")
	}
	dir := filepath.Join(r.mirror, filepath.FromSlash(name))
	for _, candidate := range []string{dir + ".git", dir} {
		if remote.IsLocal(candidate) {
			return address.Address{Local: candidate}, nil
		}
	}
	return address.Address{}, fmt.Errorf("it holds no %s.git", name)
}

func (r *repository) Close() {
	if r.remote != nil {
		r.remote.Close()
	}
}

// where names whoever answers for the repository.
func (r *repository) where() string {
	if r.standIn != "" && r.address.Local == "" {
		return r.standIn
	}
	return r.pin.Git
}

// explain turns a remote's error into a finding.
func (r *repository) explain(ctx context.Context, commit string, err error) error {
	if _, isFinding := errors.AsType[finding.Finding](err); isFinding || err == nil {
		return err
	}
	if errors.Is(err, remote.ErrNoCommit) {
		return about(r.pin, finding.New(finding.CommitAbsent, "%s does not have the commit %s", r.where(), commit)).
			Fix("upstream may have rewritten its history; move the pin with `evidence pin %s --ref REF`", r.pin.Name)
	}
	return incomplete(ctx, r.pin, r.where(), err)
}

func (r *repository) refs(ctx context.Context) (*remote.Refs, error) {
	host, err := r.connect(ctx)
	if err == nil && r.knownRef == nil {
		r.knownRef, err = host.Refs(ctx)
	}
	return r.knownRef, err
}

var abbreviated = regexp.MustCompile(`^[0-9a-f]{7,39}$`)

func (r *repository) Resolve(ctx context.Context, ref string) (*ledger.Pin, error) {
	at := &ledger.Pin{Name: r.pin.Name, At: r.pin.At, Git: r.pin.Git}
	hex := strings.ToLower(ref)
	if _, isCommit := digest.ParseID(hex); isCommit {
		at.Commit = hex
		return at, nil
	}
	refs, err := r.refs(ctx)
	if err != nil {
		return nil, r.explain(ctx, ref, err)
	}
	if found, ok := refs.Find(ref); ok {
		if at.Ref, at.Commit = ref, found.Commit.String(); ref == "" || ref == "HEAD" {
			at.Ref = strings.TrimSuffix(found.Short(), "HEAD")
		}
		return at, nil
	}
	if abbreviated.MatchString(hex) {
		switch ids, err := r.remote.Expand(ctx, hex); {
		case err != nil:
			return nil, r.explain(ctx, ref, err)
		case len(ids) > 1:
			return nil, finding.New(finding.InputInvalid, "%s is the start of %d commits", ref, len(ids)).Fix("give more digits")
		case len(ids) == 1:
			at.Commit = ids[0].String()
			return at, nil
		}
	}
	var names []string
	for _, own := range refs.Own() {
		names = append(names, own.Short())
	}
	if ref == "" {
		return nil, about(r.pin, finding.New(finding.CommitAbsent, "%s has no default branch", r.where())).Fix("name one with --ref; %s", suggest.Hint("", names))
	}
	return nil, about(r.pin, finding.New(finding.CommitAbsent, "%s has no branch, tag or commit %s", r.where(), ref)).Fix("%s", suggest.Hint(ref, names))
}

func (r *repository) Releases(ctx context.Context) ([]Release, error) {
	refs, err := r.refs(ctx)
	if err != nil {
		return nil, r.explain(ctx, "", err)
	}
	var releases []Release
	for _, ref := range refs.Own() {
		releases = append(releases, Release{ref.Short(), ref.Commit.String(), !ref.IsTag()})
	}
	return releases, nil
}

// objects gets objects from the cache or the host, and checks each against its id.
func (r *repository) objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	out := make([][]byte, len(ids))
	var missing []digest.ID
	var slots []int
	for i, id := range ids {
		var ok bool
		if out[i], ok = r.cache.object(kind, id); !ok {
			missing, slots = append(missing, id), append(slots, i)
		}
	}
	if missing == nil {
		return out, nil
	}
	host, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	fetched, err := host.Objects(ctx, commit, kind, missing)
	if err != nil {
		return nil, err
	}
	for i, data := range fetched {
		if got := digest.Hash(kind, data); got != missing[i] {
			return nil, about(r.pin, finding.New(finding.ProofInvalid, "%s sent bytes for the %s %s that hash to %s", r.where(), kind, missing[i], got))
		}
		r.cache.putObject(missing[i], data)
		out[slots[i]] = data
	}
	return out, nil
}

func idsOf(nodes []node) []digest.ID {
	ids := make([]digest.ID, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}

func (r *repository) Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	content, err := r.read(ctx, at, want)
	return content, r.explain(ctx, at.Commit, err)
}

// read walks from the commit to the files. Every object is asked for by the id
// that its parent gives, so the walk is the proof.
func (r *repository) read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error) {
	commit, _ := digest.ParseID(at.Commit)
	raw, err := r.objects(ctx, commit, digest.Commit, []digest.ID{commit})
	if err != nil {
		return nil, err
	}
	proof := digest.NewProof()
	proof.Add(digest.Commit, raw[0])
	c := &chooser{pin: at, budget: 200}
	if c.top.ID, err = digest.RootTree(raw[0]); err != nil {
		return nil, about(at, finding.New(finding.ProofInvalid, "%v", err))
	}
	c.list = func(dirs []node) ([][]digest.Entry, error) {
		trees, err := r.objects(ctx, commit, digest.Tree, idsOf(dirs))
		listings := make([][]digest.Entry, len(trees))
		for i, tree := range trees {
			proof.Add(digest.Tree, tree)
			if listings[i], err = digest.Entries(tree); err != nil {
				return nil, about(at, finding.New(finding.ProofInvalid, "%v", err))
			}
		}
		return listings, err
	}
	c.target = func(link node) string {
		if target, err := r.objects(ctx, commit, digest.Blob, []digest.ID{link.ID}); err == nil {
			return string(target[0])
		}
		return "a target that could not be fetched"
	}
	files, patterns, err := c.choose(want)
	if err != nil {
		return nil, err
	}
	blobs, err := r.objects(ctx, commit, digest.Blob, idsOf(files))
	if large, ok := errors.AsType[*remote.TooLarge](err); ok {
		return nil, c.tooLarge(files[slices.Index(idsOf(files), large.ID)].path)
	} else if err != nil {
		return nil, err
	}
	content := &Content{Files: map[string][]byte{}, Patterns: patterns}
	var faults finding.List
	var paths []string
	for i, n := range files {
		content.Files[n.path], paths = blobs[i], append(paths, n.path)
		if target := lfsTarget(blobs[i]); target != "" {
			faults = append(faults, c.refuse(n.path, "%s is a Git LFS pointer to %s, and the commit does not hold its content", n.path, target))
		}
	}
	content.Proof = proof.For(commit, paths)
	return content, faults.Err()
}
