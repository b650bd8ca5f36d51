package fetch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/remote"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
)

// substitute is a copy of a repository that answers in upstream's place. It can
// prove that files belong to a commit, but not that the commit is upstream's.
// The value is its name in messages.
type substitute string

const (
	noSubstitute      substitute = ""
	localRepository   substitute = "a repository on this machine"
	environmentMirror substitute = "the mirror in EVIDENCE_MIRROR"
	insteadOfMirror   substitute = "the mirror in git's url.*.insteadOf"
)

// repository is a git upstream behind the cache. It connects only when the cache lacks something.
type repository struct {
	*Fetcher
	pin     *ledger.Pin
	address address.Address
	typed   bool // the user typed the address, and it did not come from the ledger

	remote     remote.Remote // nil until connect has succeeded
	connectErr error         // why it never will
	substitute substitute
}

func newRepository(fetcher *Fetcher, pin *ledger.Pin, typed bool) *repository {
	parsed, err := address.Parse(pin.Git)
	if parsed.Login != nil {
		secret.KeepLogin(parsed.Login)
	}

	// A typed address may hold a login, which must reach neither a message nor the ledger.
	ownPin := *pin
	if typed {
		ownPin.Git = parsed.String()
	}
	return &repository{
		Fetcher:    fetcher,
		pin:        &ownPin,
		address:    parsed,
		typed:      typed,
		connectErr: err,
	}
}

// connect opens the remote on its first call, and gives the same result after that.
func (r *repository) connect(ctx context.Context) (remote.Remote, error) {
	if r.remote != nil || r.connectErr != nil {
		return r.remote, r.connectErr
	}
	if r.Offline {
		return nil, errOffline
	}

	r.Progress("fetching " + r.pin.Name + " from " + r.pin.Git)
	switch {
	case r.address.Local != "":
		r.remote, r.connectErr = r.openLocal()
	case r.mirror != "":
		r.remote, r.connectErr = r.openMirror(ctx)
	default:
		r.remote, r.connectErr = r.openHost(ctx)
	}
	return r.remote, r.connectErr
}

func (r *repository) openLocal() (remote.Remote, error) {
	r.substitute = localRepository
	dir := r.address.Local
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Root, dir)
	}
	return remote.OpenLocal(dir)
}

// openMirror opens the repository's copy in the mirror, which keeps it as HOST/OWNER/REPO.git.
func (r *repository) openMirror(ctx context.Context) (remote.Remote, error) {
	r.substitute = environmentMirror
	name := r.address.Hostname() + "/" + r.address.Repository()
	if strings.Contains(r.mirror, "://") {
		return r.openMirrorURL(ctx, strings.TrimRight(r.mirror, "/")+"/"+name+".git")
	}

	dir := filepath.Join(r.mirror, filepath.FromSlash(name))
	for _, candidate := range []string{dir + ".git", dir} {
		if remote.IsLocal(candidate) {
			return remote.OpenLocal(candidate)
		}
	}
	return nil, fmt.Errorf("it holds no %s.git", name)
}

func (r *repository) openMirrorURL(ctx context.Context, url string) (remote.Remote, error) {
	mirrored, err := address.Parse(url)
	if err != nil {
		return nil, err
	}
	if mirrored.Local != "" {
		return remote.OpenLocal(mirrored.Local)
	}
	// The user chose the mirror's host, whoever wrote the ledger.
	return remote.Open(mirrored, remote.Options{Config: r.gitConfig(ctx), Typed: true, NoAPI: true})
}

// openHost opens the address itself, or what the user's git configuration rewrites it to.
func (r *repository) openHost(ctx context.Context) (remote.Remote, error) {
	config := r.gitConfig(ctx)
	rewritten, err := config.Rewrite(r.address)
	if err != nil {
		return nil, err
	}
	// A rewrite that changes only the way there, as from https to ssh, still reaches upstream itself.
	if rewritten.Hostname() != r.address.Hostname() || rewritten.Repository() != r.address.Repository() {
		r.substitute = insteadOfMirror
	}
	return remote.Open(rewritten, remote.Options{Config: config, Typed: r.typed})
}

func (r *repository) Close() {
	if r.remote != nil {
		r.remote.Close()
	}
}

// source names whoever answers for the repository, for a message.
func (r *repository) source() string {
	if r.substitute == noSubstitute || r.substitute == localRepository {
		return r.pin.Git
	}
	return string(r.substitute)
}

// explain turns a remote's error into a finding. It leaves nil and findings as they are.
func (r *repository) explain(ctx context.Context, commit string, err error) error {
	switch {
	case err == nil || isFinding(err):
		return err
	case errors.Is(err, remote.ErrNoCommit):
		if tag, isTag := r.tagWithID(ctx, commit); isTag {
			return tagIsNoCommit(r.pin, tag)
		}
		return pinFinding(r.pin, finding.CommitAbsent, "%s does not have the commit %s", r.source(), commit).
			Fix("upstream may have rewritten its history; move the pin with `evidence pin %s --ref REF`", r.pin.Name)
	default:
		return incomplete(ctx, r.pin, r.source(), err)
	}
}

func tagIsNoCommit(pin *ledger.Pin, tag remote.Ref) finding.Finding {
	const message = "%s is the object of the tag %s, and no commit"
	return pinFinding(pin, finding.CommitAbsent, message, tag.Object, tag.Short()).
		Fix("that tag's commit is %s: evidence pin %s --ref %s", tag.Commit, pin.Name, phrase.ShellWord(tag.Short()))
}
