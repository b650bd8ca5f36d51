package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// enterprise puts the world's upstream on a GitHub stand-in whose git transport is stock, or absent.
func enterprise(t *testing.T, withGit bool) *world {
	w := newWorld(t)
	w.allow(nil)
	mux := kit.GitHubAPI(w.upstream, "acme/parrot")
	if withGit {
		mux.Handle("/acme/", kit.Backend(t, w.root))
	}
	w.host = kit.NewHost(t, mux)
	w.url = w.host.URL + "/acme/parrot"
	w.Env = []string{"GITHUB_API_URL=" + w.host.URL + "/api/v3", "GH_TOKEN=" + token}
	return w
}

func TestTheAPIServesWhatGitCannotServeCheaply(t *testing.T) {
	for _, withGit := range []bool{true, false} {
		t.Run(fmt.Sprint("git transport ", withGit), func(t *testing.T) {
			w := enterprise(t, withGit)
			const size = 1_200_000 // past what the contents API would give
			spec := noise(1, size)
			w.upstream.Env = []string{"GIT_AUTHOR_DATE=1700000000 +0545", "GIT_COMMITTER_DATE=1700000100 -0800"}
			older := w.upstream.Commit(kit.Files{"docs/big.txt": spec, "docs.txt": "sorts before docs/", "huge.bin": noise(2, 2*size)})
			w.upstream.Commit(nil)
			for _, tag := range []string{"v3", "v4", "v5"} {
				w.upstream.Git("tag", tag)
			}
			for _, ref := range []string{"v5", older[:10]} {
				w.Cold()
				w.host.Bytes.Store(0)
				w.Run(0, "pin", "p", w.url, "docs/big.txt", "--ref", ref)
				if moved := w.host.Bytes.Load(); moved > size*3/2 {
					t.Errorf("it moved %d bytes", moved)
				}
			}
			kit.Equal(t, recorded(w.Project, "p").Commit, older)
			kit.Equal(t, recorded(w.Project, "p").Files[0].SHA256, sha256Of(spec))
			kit.Contains(t, fmt.Sprint(w.host.Logins()), "Bearer "+token)
			w.Run(0, "vendor")
			w.Cold()
			w.Run(0, "verify", "--offline")
			w.Run(0, "verify", "--upstream")
			w.Fails(finding.CommitUnreachable, "pin", "p", "--drop", "docs/big.txt", "openapi.yaml", "--ref", w.pullRequest())
			w.Fails(finding.CommitAbsent, "pin", "p", "--ref", strings.Repeat("a", 40))
		})
	}
}

func TestASignedCommitIsRebuiltFromTheAPI(t *testing.T) {
	w := enterprise(t, false)
	raw, err := w.upstream.Raw("", "cat-file", "commit", w.v1)
	kit.Check(t, err)
	withSignature := kit.Replace(t, raw, "\n\n", "\ngpgsig -----BEGIN-----\n \n abc\n -----END-----\n \n\n")
	signed, err := w.upstream.Raw(withSignature, "hash-object", "-t", "commit", "-w", "--stdin")
	kit.Check(t, err)
	w.upstream.Git("tag", "signed", strings.TrimSpace(signed))
	w.Run(0, "pin", "p", w.url, "openapi.yaml", "--ref", "signed")
}

func TestBytesFromTheAPINeedAProof(t *testing.T) {
	cases := []struct {
		name, endpoint string
		rule           finding.Rule
	}{
		{"another blob", "/git/blobs/", finding.ProofInvalid},
		{"another tree", "/git/trees/", finding.ProofInvalid},
		{"a commit that cannot be rebuilt", "/git/commits/", finding.CheckIncomplete},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := enterprise(t, false)
			w.host.Intercept(func(out http.ResponseWriter, r *http.Request) bool {
				if !strings.Contains(r.URL.Path, c.endpoint) {
					return false
				}
				kit.Reply(out, http.StatusOK, map[string]any{"message": "other bytes"})
				return true
			})
			w.Fails(c.rule, "pin", "p", w.url, "openapi.yaml")
		})
	}
}

func TestARateLimit(t *testing.T) {
	w := enterprise(t, false)
	w.Run(0, "pin", "first", w.url, "openapi.yaml")
	reset := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	w.host.Intercept(func(out http.ResponseWriter, r *http.Request) bool {
		if !strings.Contains(r.URL.Path, "/git/blobs/") {
			return false
		}
		out.Header().Set("X-RateLimit-Remaining", "0")
		out.Header().Set("X-RateLimit-Reset", fmt.Sprint(reset.Unix()))
		kit.Reply(out, http.StatusForbidden, map[string]any{"message": "API rate limit exceeded"})
		return true
	})
	w.Unchanged(func() {
		kit.Contains(t, w.Fails(finding.CheckIncomplete, "pin", "second", w.url, "docs/faq.md").Message, reset.Format(time.RFC3339))
	})

	// A short Retry-After is waited for, and asking sooner is an offence.
	var opens atomic.Int64
	w.host.Intercept(func(out http.ResponseWriter, _ *http.Request) bool {
		if opens.CompareAndSwap(0, time.Now().Add(time.Second).UnixNano()) {
			out.Header().Set("Retry-After", "1")
			out.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		if time.Now().UnixNano() < opens.Load() {
			t.Error("it did not wait")
		}
		return false
	})
	w.Run(0, "pin", "second", w.url, "docs/faq.md")
}
