package fetch_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestEachLayoutOfALocalRepository(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("clone", "-q", "--bare", ".", filepath.Join(f.root, "bare.git"))
	f.repo.Git("worktree", "add", "-q", "--detach", filepath.Join(f.root, "linked"))

	for _, test := range []struct{ name, address string }{
		{"a path relative to the project", "acme/parrot"},
		{"a file URL", "file://" + f.repo.Dir},
		{"a bare repository", "bare.git"},
		{"a linked work tree", "linked"},
	} {
		t.Run(test.name, func(t *testing.T) {
			emptyCache(t)
			pin := f.firstPin(test.address)
			kit.Equal(t, mustLoad(t, openWith(t, fetch.New(f.root), pin, fetch.FromLedger), pin), firstFiles)
		})
	}
}

func TestAFolderThatIsNoRepository(t *testing.T) {
	f := newFixture(t)
	pin := f.firstPin(filepath.Join(f.repo.Dir, "docs"))
	incomplete := failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
	kit.Contains(t, incomplete.Message, "there is no git repository there")
}

func TestAMirrorAnswersInUpstreamsPlace(t *testing.T) {
	f := newFixture(t)
	upstreamHost := kit.NewHost(t, http.NotFoundHandler())
	pin := f.firstPin(upstreamHost.URL + "/acme/parrot")

	withSuffix := t.TempDir()
	f.repo.Git("clone", "-q", "--bare", ".", filepath.Join(withSuffix, "127.0.0.1", "acme", "parrot.git"))
	withoutSuffix := t.TempDir()
	f.repo.Git("clone", "-q", ".", filepath.Join(withoutSuffix, "127.0.0.1", "acme", "parrot"))

	for _, test := range []struct{ name, mirror string }{
		{"a folder of bare repositories", withSuffix},
		{"a folder of clones", withoutSuffix},
		{"a file URL", "file://" + withSuffix},
		{"a server", kit.NewHost(t, kit.Backend(t, withSuffix)).URL + "/"},
	} {
		t.Run(test.name, func(t *testing.T) {
			emptyCache(t)
			t.Setenv("EVIDENCE_MIRROR", test.mirror)
			upstream := open(t, pin)

			kit.Equal(t, mustLoad(t, upstream, pin), firstFiles)
			note := onlyFinding(t, upstream.Confirm(t.Context(), pin).Err(), finding.OriginUnchecked)
			kit.Contains(t, note.Message, "the mirror in EVIDENCE_MIRROR answered for parrot")
			kit.Equal(t, upstreamHost.Requests.Load(), 0)
		})
	}
}

func TestAMirrorThatLacksTheRepositoryIsNotBypassed(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGit(t)
	t.Setenv("EVIDENCE_MIRROR", t.TempDir())

	pin := f.firstPin(address)
	incomplete := failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
	kit.Contains(t, incomplete.Message, "the mirror in EVIDENCE_MIRROR: it holds no 127.0.0.1/acme/parrot.git")
	kit.Equal(t, host.Requests.Load(), 0)
}

// rewrite sets url.*.insteadOf in the user's git configuration.
func (f *fixture) rewrite(t *testing.T, prefix, replacement string) {
	kit.Write(t, f.home, kit.Files{".gitconfig": fmt.Sprintf("[url %q]\n\tinsteadOf = %s\n", replacement, prefix)})
}

func TestInsteadOf(t *testing.T) {
	f := newFixture(t)
	host, _ := f.serveGit(t)
	for _, test := range []struct {
		name, path, prefix, replacement string
		want                            []verdict
	}{
		{"another repository is a mirror", "/other/parrot", "/other/", "/acme/", []verdict{unchecked}},
		{"another spelling is upstream itself", "/acme/parrot.git", "/acme/parrot.git", "/acme/parrot", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			f.rewrite(t, host.URL+test.prefix, host.URL+test.replacement)
			pin := f.firstPin(host.URL + test.path)
			kit.Equal(t, verdicts(open(t, pin).Confirm(t.Context(), pin)), test.want)
		})
	}
}
