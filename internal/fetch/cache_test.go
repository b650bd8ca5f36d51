package fetch_test

import (
	"path/filepath"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestAWarmCacheNeedsNoHost(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGit(t)
	pin := f.firstPin(address)
	mustLoad(t, open(t, pin), pin)

	host.Requests.Store(0)
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
	kit.Equal(t, mustLoad(t, openOffline(t, pin), pin), firstFiles)
	kit.Equal(t, host.Requests.Load(), 0)
}

func TestOfflineAsksNoOne(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGit(t)
	pin := f.firstPin(address)
	upstream := openOffline(t, pin)

	incomplete := failToLoad(t, upstream, pin, finding.CheckIncomplete)
	kit.Contains(t, kit.Words(incomplete), "--offline asks no one", "evidence vendor")
	_, err := upstream.Resolve(t.Context(), "main")
	onlyFinding(t, err, finding.CheckIncomplete)
	onlyFinding(t, upstream.Confirm(t.Context(), pin).Err(), finding.CheckIncomplete)
	kit.Equal(t, host.Requests.Load(), 0)
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	f := newFixture(t)
	cache := emptyCache(t)
	pin := f.firstPin(f.repo.Dir)
	mustLoad(t, open(t, pin), pin)
	sound := kit.Tree(t, cache)

	damage(t, cache)
	failToLoad(t, openOffline(t, pin), pin, finding.CheckIncomplete)
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
	kit.Equal(t, kit.Tree(t, cache), sound)
}

func TestCachedAndDownloadedFilesKeepTheirPaths(t *testing.T) {
	f := newFixture(t)
	pin := f.firstPin(f.repo.Dir)
	pin.Files = describe(kit.Files{"docs/faq.md": firstFiles["docs/faq.md"]})
	mustLoad(t, open(t, pin), pin)

	pin = f.firstPin(f.repo.Dir)
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
}

func TestACacheThatCannotBeWrittenOnlyCostsTime(t *testing.T) {
	f := newFixture(t)
	kit.Write(t, f.home, kit.Files{"file": "not a folder"})
	t.Setenv("EVIDENCE_CACHE", filepath.Join(f.home, "file"))

	pin := f.firstPin(f.repo.Dir)
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
}
