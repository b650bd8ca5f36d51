package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// noise is bytes that do not compress.
func noise(seed uint64, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return string(data)
}

// hostKinds is what git hosts allow, from the most to the least.
var hostKinds = map[string]struct {
	config []string
	frugal bool // it can serve one file without the others
}{
	"everything":     {[]string{"uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant"}, true},
	"reachable":      {[]string{"uploadpack.allowFilter", "uploadpack.allowReachableSHA1InWant"}, true},
	"no tree filter": {[]string{"uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant", "!uploadpackfilter.tree.allow"}, true},
	"no filter":      {[]string{"uploadpack.allowAnySHA1InWant"}, false},
	"stock":          {},
}

// allow sets what upstream's host allows. A key with ! in front is turned off.
func (w *world) allow(config []string) {
	w.upstream.Git("config", "--remove-section", "uploadpack")
	for _, key := range config {
		w.upstream.Git("config", strings.TrimPrefix(key, "!"), fmt.Sprint(key[0] != '!'))
	}
}

func TestEveryKindOfHost(t *testing.T) {
	const large = 300_000
	for name, kind := range hostKinds {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.allow(kind.config)
			w.upstream.Commit(kit.Files{"history.bin": noise(1, large)})
			w.upstream.Git("rm", "-q", "history.bin")
			older := w.upstream.Commit(kit.Files{"assets/large.bin": noise(2, large)})
			w.upstream.Commit(kit.Files{"later.txt": "x"})

			mostBytes := int64(large * 3 / 2) // the tip's large file, and not the one in the history
			if kind.frugal {
				mostBytes = large / 10
			}
			for _, ref := range []string{"main", older} {
				w.Cold()
				w.Remove(ledgerFile) // a move would fetch the old revision too
				w.host.Bytes.Store(0)
				w.Run(0, "pin", "p", w.url, "docs/guide.md", "openapi.yaml", "--ref", ref)
				if moved := w.host.Bytes.Load(); moved > mostBytes {
					t.Errorf("pinning %s moved %d bytes", ref, moved)
				}
			}
			w.host.Bytes.Store(0)
			w.Run(0, "verify", "--upstream")
			if moved := w.host.Bytes.Load(); moved > 2000 {
				t.Errorf("confirming an older commit moved %d bytes", moved)
			}
			w.Run(0, "pin", "p", "--ref", "v1")
			w.host.Requests.Store(0)
			w.Run(0, "verify", "--upstream")
			kit.Equal(t, w.host.Requests.Load(), 2) // the greeting, and the one ref

			w.Unchanged(func() {
				w.Fails(finding.CommitUnreachable, "pin", "p", "--ref", w.pullRequest())
				w.Fails(finding.CommitAbsent, "pin", "p", "--ref", strings.Repeat("a", 40))
			})
			kit.Equal(t, len(kit.Tree(t, w.Home)), 0) // no pack is left behind
		})
	}
}

func TestRetriesAreBoundedAndSilenceTimesOut(t *testing.T) {
	w := pinned(t)
	var failures atomic.Int64
	w.host.Intercept(func(out http.ResponseWriter, _ *http.Request) bool {
		if failures.Add(-1) < 0 {
			return false
		}
		out.WriteHeader(http.StatusBadGateway)
		return true
	})
	failures.Store(2)
	w.Run(0, "verify", "--upstream")
	failures.Store(100)
	w.Fails(finding.CheckIncomplete, "verify", "--upstream")
	kit.Equal(t, failures.Load(), 97)

	w.host.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	w.Env = []string{"EVIDENCE_TIMEOUT=100ms"}
	kit.Contains(t, w.Fails(finding.CheckIncomplete, "verify", "--upstream").Message, "timed out")
}

func TestPinsAreFetchedSideBySide(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "second", w.url, "docs/faq.md")
	meeting := make(chan struct{})
	w.host.Intercept(func(out http.ResponseWriter, _ *http.Request) bool {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-time.After(30 * time.Second):
			out.WriteHeader(http.StatusGone)
			return true
		}
		return false
	})
	w.Run(0, "verify", "--upstream")
}
