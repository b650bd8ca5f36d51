package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
	"evidence/internal/fetch/web"
)

// Options say how a host may be reached.
type Options struct {
	Config *Config
	Typed  bool // the user typed the address, where a ledger's may be anyone's
	NoAPI  bool
}

// Open prepares to talk to a host. It sends nothing yet.
func Open(a address.Address, o Options) (Remote, error) {
	if a.Local != "" {
		return OpenLocal(a.Local)
	}
	if a.Scheme == "ssh" {
		return &smart{transport: sshTransport{a, cmp.Or(os.Getenv("GIT_SSH_COMMAND"), o.Config.values["core.sshcommand"])}}, nil
	}
	client, err := o.Config.client(a)
	if err != nil {
		return nil, err
	}
	transport := &httpTransport{client, a, o.Typed}
	site, isHub := hub.For(a)
	owner, repo, _ := strings.Cut(a.Repository(), "/")
	if o.NoAPI || !isHub || repo == "" || strings.Contains(repo, "/") {
		return &smart{transport: transport}, nil
	}
	api := func() Remote {
		// A login that git transport has found for this same host serves its API too.
		if password, _ := transport.address.Login.Password(); password != "" && transport.address.Host == a.Host {
			site.Token = password
		}
		return &gitHub{site: site, client: site.Client(client), owner: owner, repo: repo}
	}
	return &either{git: &smart{transport: transport, frugal: true}, openAPI: api}, nil
}

// either asks over git, and over GitHub's API when git cannot answer cheaply.
type either struct {
	git, api Remote
	openAPI  func() Remote
	down     error // why git transport does not work at all
}

func ask[T any](ctx context.Context, e *either, question func(Remote) (T, error)) (T, error) {
	if e.down == nil {
		answer, err := question(e.git)
		_, tooLarge := errors.AsType[*TooLarge](err)
		_, limited := errors.AsType[*web.RateLimited](err)
		if err == nil || tooLarge || limited || ctx.Err() != nil {
			return answer, err
		}
		// A commit that git will not serve may be a fork's, which the API does.
		if !errors.Is(err, errCostly) && !errors.Is(err, ErrNoCommit) {
			e.down = err
		}
		if errors.Is(err, ErrNoCommit) {
			if answer, err := question(e.hub()); err == nil {
				return answer, nil
			}
			return answer, err
		}
	}
	answer, err := question(e.hub())
	if err != nil && e.down != nil && !errors.Is(err, ErrNoCommit) {
		err = fmt.Errorf("%w; over GitHub's API, %w", e.down, err)
	}
	return answer, err
}

func (e *either) hub() Remote {
	if e.api == nil {
		e.api = e.openAPI()
	}
	return e.api
}

func (e *either) Refs(ctx context.Context) (*Refs, error) {
	return ask(ctx, e, func(r Remote) (*Refs, error) { return r.Refs(ctx) })
}

func (e *either) Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	return ask(ctx, e, func(r Remote) ([][]byte, error) { return r.Objects(ctx, commit, kind, ids) })
}

func (e *either) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	return ask(ctx, e, func(r Remote) (bool, error) { return r.Reaches(ctx, refs, commit) })
}

func (e *either) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	// One API call, where git would send every commit.
	if ids, err := e.hub().Expand(ctx, prefix); err == nil {
		return ids, nil
	}
	return e.git.Expand(ctx, prefix)
}

func (e *either) Close() { e.git.Close() }
