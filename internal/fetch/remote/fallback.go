package remote

import (
	"context"
	"errors"
	"fmt"

	"evidence/internal/digest"
	"evidence/internal/fetch/web"
)

// fallback is a repository on GitHub. It asks over git, which does not use up
// the API's quota, and falls back on the API when git cannot answer cheaply.
type fallback struct {
	git        Remote
	gitFailure error // set once git transport has shown that it does not work at all

	openAPI   func() Remote
	openedAPI Remote
}

// api opens the API on first use, by when git may have found a login for it.
func (f *fallback) api() Remote {
	if f.openedAPI == nil {
		f.openedAPI = f.openAPI()
	}
	return f.openedAPI
}

// ask puts a question to git, and then to the API if that could do better.
func ask[T any](ctx context.Context, f *fallback, question func(Remote) (T, error)) (T, error) {
	if f.gitFailure != nil {
		return askAPI(f, question)
	}

	answer, err := question(f.git)
	switch {
	case err == nil || isFinal(ctx, err):
		return answer, err

	case errors.Is(err, ErrNoCommit):
		// A commit that git will not serve may be a fork's, which the API does serve.
		if fromAPI, apiErr := question(f.api()); apiErr == nil {
			return fromAPI, nil
		}
		return answer, err

	case errors.Is(err, errCostly):
		return askAPI(f, question)

	default:
		f.gitFailure = err
		return askAPI(f, question)
	}
}

// isFinal reports whether an error from git ends the question, with no turn for the API.
func isFinal(ctx context.Context, err error) bool {
	_, tooLarge := errors.AsType[*TooLarge](err)
	_, rateLimited := errors.AsType[*web.RateLimited](err)
	return tooLarge || rateLimited || ctx.Err() != nil
}

// askAPI puts a question to the API. If both ways have failed, the error gives both reasons.
func askAPI[T any](f *fallback, question func(Remote) (T, error)) (T, error) {
	answer, err := question(f.api())
	apiFailed := err != nil && !errors.Is(err, ErrNoCommit)
	if apiFailed && f.gitFailure != nil {
		return answer, fmt.Errorf("%w; over GitHub's API, %w", f.gitFailure, err)
	}
	return answer, err
}

func (f *fallback) Refs(ctx context.Context, names ...string) (*Refs, error) {
	return ask(ctx, f, func(r Remote) (*Refs, error) { return r.Refs(ctx, names...) })
}

func (f *fallback) Objects(ctx context.Context, commit digest.ID, kind digest.Kind, ids []digest.ID) ([][]byte, error) {
	return ask(ctx, f, func(r Remote) ([][]byte, error) { return r.Objects(ctx, commit, kind, ids) })
}

func (f *fallback) Reaches(ctx context.Context, refs []Ref, commit digest.ID) (bool, error) {
	return ask(ctx, f, func(r Remote) (bool, error) { return r.Reaches(ctx, refs, commit) })
}

// Expand asks the API first. That takes one call, where git would send every commit.
func (f *fallback) Expand(ctx context.Context, prefix string) ([]digest.ID, error) {
	if ids, err := f.api().Expand(ctx, prefix); err == nil {
		return ids, nil
	}
	return f.git.Expand(ctx, prefix)
}

func (f *fallback) Close() {
	f.git.Close()
}
