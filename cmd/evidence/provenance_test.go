package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const vendoredSpec = "research/sources/parrot/openapi.yaml"

func noise(seed uint64, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return string(data)
}

func TestVendoredPinsVerifyOfflineFromAColdCache(t *testing.T) {
	w := pinned(t)
	w.Cold()
	w.host.Requests.Store(0)
	w.Fails(finding.CheckIncomplete, "verify", "--offline")
	kit.Equal(t, w.host.Requests.Load(), 0)
	w.Run(0, "vendor")
	kit.Equal(t, w.Read(vendoredSpec), example(t, "v1/openapi.yaml"))
	w.Unchanged(func() { w.Run(0, "vendor") })
	w.Cold()
	w.host.Close()
	kit.Contains(t, w.Run(0, "verify", "--offline"), "origin unchecked")
}

func TestVendoredBytesAreNotTrusted(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	spec := w.Read(vendoredSpec)
	forged := strings.Replace(spec, "Parrot", "Pirate", 1)
	for content, says := range map[string]string{forged: "the vendored copy has " + sum(forged), strings.ReplaceAll(spec, "\n", "\r\n"): "only in its line ends"} {
		w.Write(kit.Files{vendoredSpec: content})
		kit.Contains(t, w.Fails(finding.DigestMismatch, "verify", "--offline").Message, says)
	}
	w.Run(0, "vendor")
	w.Run(0, "verify", "--offline")

	w.Write(kit.Files{vendoredSpec: forged})
	w.Edit(ledgerFile, sum(spec), sum(forged))
	w.Edit(mapFile, sum(spec), sum(forged))
	w.Fails(finding.ProofInvalid, "verify", "--offline")
	w.Fails(finding.ProofInvalid, "generate")
	w.Fails(finding.DigestMismatch, "vendor")
	w.Run(0, "pin", "parrot", "--ref", "v1")
	w.Run(0, "verify", "--offline")

	w.Remove("research/sources/parrot/.evidence-proof")
	w.Fails(finding.VendorMissing, "verify")
}

func TestPinKeepsTheVendoredFilesInStep(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	w.Run(0, "pin", "docs", w.url, "docs")
	w.Run(0, "pin", "docs", "--drop", "docs/faq.md")
	w.Run(0, "pin", "gone", w.url, "docs")
	w.Run(0, "pin", "gone", "--remove")
	w.Cold()
	w.Run(0, "verify", "--offline")
	kit.Equal(t, len(kit.Tree(t, filepath.Join(w.Dir, "research", "sources"))), 5)
	w.Write(kit.Files{"research/sources/docs/extra.md": "x"})
	kit.Equal(t, w.Fails(finding.VendorOrphan, "verify", "--offline").At.File, "research/sources/docs/extra.md")
	w.Run(0, "vendor")
	w.Run(0, "verify", "--offline")
}

func TestACheckoutWithAutoCRLFStillVerifies(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	own := kit.NewRepo(t, w.Dir)
	own.Commit(nil)
	checkout := kit.NewProject(t)
	own.Git("clone", "-q", "-c", "core.autocrlf=true", ".", checkout.Dir)
	kit.Contains(t, checkout.Read(mapFile), "\r\n")
	checkout.Run(0, "verify", "--offline")
	kit.Lacks(t, checkout.Run(0, "generate"), "wrote")
}

func TestADamagedCacheEntryIsFetchedAgain(t *testing.T) {
	w := pinned(t)
	random := rand.New(rand.NewPCG(1, 2))
	entries := kit.Tree(t, w.Cache)
	kit.Equal(t, len(entries), 3) // the commit, one tree and the blob
	for name, content := range entries {
		damaged := []byte(content)
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		kit.Write(t, w.Cache, kit.Files{name: string(damaged)})
		w.Fails(finding.CheckIncomplete, "verify", "--offline")
		w.Run(0, "verify")
		kit.Equal(t, kit.Tree(t, w.Cache), entries)
	}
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

func (w *world) allow(config []string) {
	w.upstream.Git("config", "--remove-section", "uploadpack")
	for _, key := range config {
		w.upstream.Git("config", strings.TrimPrefix(key, "!"), fmt.Sprint(key[0] != '!'))
	}
}

// pullRequest makes a commit that only a pull request's ref holds.
func (w *world) pullRequest() string {
	commit := w.upstream.Git("commit-tree", "-p", w.v1, "-m", "A stranger's", w.v1+"^{tree}")
	w.upstream.Git("update-ref", "refs/pull/7/head", commit)
	return commit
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

			for _, ref := range []string{"main", older} {
				w.Cold()
				w.Remove(ledgerFile) // a move would fetch the old revision too
				w.host.Bytes.Store(0)
				w.Run(0, "pin", "p", w.url, "docs/guide.md", "openapi.yaml", "--ref", ref)
				if moved := w.host.Bytes.Load(); kind.frugal && moved > large/10 || moved > large*3/2 {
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
			kit.Equal(t, w.host.Requests.Load(), 1)

			w.Unchanged(func() {
				w.Fails(finding.CommitUnreachable, "pin", "p", "--ref", w.pullRequest())
				w.Fails(finding.CommitAbsent, "pin", "p", "--ref", strings.Repeat("a", 40))
			})
			kit.Equal(t, len(kit.Tree(t, w.Home)), 0) // no pack is left behind
		})
	}
}

func TestACommitThatOnlyAForkHolds(t *testing.T) {
	w := pinned(t)
	fork := w.pullRequest()
	w.upstream.Git("update-ref", "-d", "refs/pull/7/head")
	for _, source := range []string{w.url, w.upstream.Dir} {
		w.Fails(finding.CommitUnreachable, "pin", "x", source, "openapi.yaml", "--ref", fork)
	}
	// The files are the same, so only upstream can tell.
	w.Edit(ledgerFile, w.v1, fork)
	w.Edit(ledgerFile, `"ref": "v1"`, `"ref": "main"`)
	w.Run(0, "generate")
	w.Run(0, "verify")
	w.Fails(finding.CommitUnreachable, "verify", "--upstream")

	w.Run(0, "pin", "parrot", "--ref", fork, "--allow-unreachable")
	kit.Contains(t, w.Read(ledgerFile), `"allow_unreachable": true`)
	kit.Contains(t, w.Run(0, "verify"), "warning[commit-unreachable]")
	kit.Contains(t, w.Run(0, "verify", "--upstream"), "warning[commit-unreachable]")
	w.Run(0, "pin", "parrot", "--ref", "v1")
	kit.Lacks(t, w.Read(ledgerFile), "allow_unreachable")
}

func TestATagMayNotMoveAndABranchMay(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "tip", w.url, "openapi.yaml", "--ref", "main")
	w.upstream.Commit(kit.Files{"later.txt": "x"})
	kit.Equal(t, kit.Rules(w.Findings(0, "verify", "--upstream")), "note binding-unobserved")
	w.upstream.Git("tag", "-f", "v1", w.v2)
	kit.Contains(t, w.Fails(finding.RefMoved, "verify", "--upstream").Message, w.v1, w.v2)
	w.upstream.Git("tag", "-d", "v1")
	kit.Contains(t, w.Run(0, "verify", "--upstream"), "warning[ref-moved]")
}

func TestACommitThatWasForcePushedAway(t *testing.T) {
	w := pinned(t)
	w.upstream.Git("checkout", "-q", "--orphan", "fresh")
	w.upstream.Commit(kit.Files{"rewritten": "x"})
	for _, command := range []string{"branch -M main", "tag -d v1 v2", "reflog expire --expire=now --all", "gc -q --prune=now"} {
		w.upstream.Git(strings.Fields(command)...)
	}
	warm := w.Cache
	w.Cold()
	w.Fails(finding.CommitAbsent, "verify")
	w.Cache = warm
	w.Run(0, "vendor")
	w.Cold()
	w.Run(0, "verify", "--offline")
	w.Fails(finding.CommitAbsent, "verify", "--upstream")
}

func TestAMirrorThatServesOtherBytes(t *testing.T) {
	w := newWorld(t)
	loose := func(rev string) string {
		id := w.upstream.Git("rev-parse", rev)
		return filepath.Join(w.upstream.Dir, ".git", "objects", id[:2], id[2:])
	}
	kit.Check(t, os.Rename(loose("v2:openapi.yaml"), loose("v1:openapi.yaml")))
	w.Fails(finding.ProofInvalid, "pin", "p", w.upstream.Dir, "openapi.yaml", "--ref", "v1")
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

	w.host.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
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
