package fetch_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// isolate gives a test a home and a cache of its own, and hides the settings and
// credentials of whoever runs it. It returns the home.
func isolate(t *testing.T) string {
	prefixes := []string{"EVIDENCE_", "GIT_", "GITHUB_", "GH_", "NPM_", "NODE_AUTH_", "XDG_"}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		upper := strings.ToUpper(name)
		hasPrefix := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(upper, prefix) })
		if hasPrefix || strings.HasSuffix(upper, "_PROXY") {
			t.Setenv(name, "") // this restores it afterwards
			kit.Check(t, os.Unsetenv(name))
		}
	}

	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	emptyCache(t)
	return home
}

// emptyCache moves to a new cache, and returns its folder.
func emptyCache(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("EVIDENCE_CACHE", dir)
	return dir
}

// damage changes the last byte of every file below a folder.
func damage(t *testing.T, dir string) {
	t.Helper()
	files := kit.Tree(t, dir)
	if len(files) == 0 {
		t.Fatal("there is nothing to damage")
	}
	for name, content := range files {
		damaged := []byte(content)
		damaged[len(damaged)-1] ^= 1
		files[name] = string(damaged)
	}
	kit.Write(t, dir, files)
}

// firstFiles is what a fixture's first commit holds.
var firstFiles = kit.Files{
	"api.yaml":          "version: 1\n",
	"docs/faq.md":       "Why?\n",
	"docs/guide/use.md": "Like so.\n",
	"src/types.go":      "package src\n",
}

// fixture is a real repository, acme/parrot below root, with this history:
//
//	first (annotated tag v1) <- second <- tip (branch main)
//	                                       ^-- proposed (a pull request)
type fixture struct {
	home, root string
	repo       *kit.Repo

	first, second, tip, proposed string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{home: isolate(t), root: t.TempDir()}
	f.repo = kit.NewRepo(t, filepath.Join(f.root, "acme", "parrot"))
	f.first = f.repo.Commit(firstFiles)
	f.repo.Git("tag", "-a", "-m", "First", "v1")
	f.second = f.repo.Commit(kit.Files{"api.yaml": "version: 2\n"})
	f.tip = f.repo.Commit(kit.Files{"api.yaml": "version: 3\n"})
	f.proposed = f.repo.Git("commit-tree", "-p", f.tip, "-m", "Proposed", f.tip+"^{tree}")
	f.repo.Git("update-ref", "refs/pull/1/head", f.proposed)
	return f
}

// serveGit serves the repository over git's smart HTTP, and returns its address there.
func (f *fixture) serveGit(t *testing.T) (*kit.Host, string) {
	host := kit.NewHost(t, kit.Backend(t, f.root))
	return host, host.URL + "/acme/parrot"
}

// serveGitHub serves the repository as a GitHub whose API works and whose git transport does not.
func (f *fixture) serveGitHub(t *testing.T) (*kit.Host, string) {
	host := kit.NewHost(t, kit.GitHubAPI(f.repo, "acme/parrot"))
	t.Setenv("GITHUB_API_URL", host.URL+"/api/v3")
	return host, host.URL + "/acme/parrot"
}

// allowPartialFetches lets the repository serve single objects, as the large hosts do.
func (f *fixture) allowPartialFetches(t *testing.T) {
	for _, setting := range []string{"uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant"} {
		f.repo.Git("config", setting, "true")
		t.Cleanup(func() { f.repo.Git("config", "--unset", setting) })
	}
}

// eachHost runs a test against each kind of server, with the repository's address there.
func (f *fixture) eachHost(t *testing.T, test func(t *testing.T, address string)) {
	f.eachGitHost(t, func(t *testing.T, _ *kit.Host, address string) { test(t, address) })
	t.Run("the GitHub API", func(t *testing.T) {
		_, address := f.serveGitHub(t)
		test(t, address)
	})
}

// eachGitHost runs a test against git in both versions of its protocol, with and without partial fetches.
func (f *fixture) eachGitHost(t *testing.T, test func(t *testing.T, host *kit.Host, address string)) {
	for _, kind := range []struct {
		name                  string
		isPartial, isVersion0 bool
	}{
		{"git with partial fetches", true, false},
		{"git with its default settings", false, false},
		{"version 0 with partial fetches", true, true},
		{"version 0 with its default settings", false, true},
	} {
		t.Run(kind.name, func(t *testing.T) {
			if kind.isPartial {
				f.allowPartialFetches(t)
			}
			backend := kit.Backend(t, f.root)
			host := kit.NewHost(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if kind.isVersion0 {
					r.Header.Del("Git-Protocol")
				}
				backend.ServeHTTP(w, r)
			}))
			emptyCache(t)
			test(t, host, host.URL+"/acme/parrot")
		})
	}
}

// eachSource is eachHost, and also the repository's own folder.
func (f *fixture) eachSource(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("a folder", func(t *testing.T) { test(t, f.repo.Dir) })
	f.eachHost(t, test)
}

// answerAll makes a host answer every request with one status.
func answerAll(host *kit.Host, status int) {
	host.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(status)
		return true
	})
}

// pinLine is where a test's pin is in its ledger.
var pinLine = finding.Place{File: "evidence.json", Line: 4}

func gitPin(address, commit string) *ledger.Pin {
	return &ledger.Pin{Name: "parrot", At: pinLine, Git: address, Commit: commit}
}

// firstPin pins all the files of a fixture's first commit.
func (f *fixture) firstPin(address string) *ledger.Pin {
	pin := gitPin(address, f.first)
	pin.Files = describe(firstFiles)
	return pin
}

func describe(files kit.Files) []ledger.File {
	content := fetch.Content{Files: map[string][]byte{}}
	for name, text := range files {
		content.Files[name] = []byte(text)
	}
	return content.Describe()
}

// openWith opens a pin's upstream until the test ends.
func openWith(t *testing.T, fetcher *fetch.Fetcher, pin *ledger.Pin, from fetch.AddressFrom) fetch.Upstream {
	upstream := fetcher.Open(pin, from)
	t.Cleanup(upstream.Close)
	return upstream
}

// open opens a pin of a ledger, as a new run would.
func open(t *testing.T, pin *ledger.Pin) fetch.Upstream {
	return openWith(t, fetch.New(t.TempDir()), pin, fetch.FromLedger)
}

func openOffline(t *testing.T, pin *ledger.Pin) fetch.Upstream {
	fetcher := fetch.New(t.TempDir())
	fetcher.Offline = true
	return openWith(t, fetcher, pin, fetch.FromLedger)
}

// mustLoad loads a pin, and returns its files.
func mustLoad(t *testing.T, upstream fetch.Upstream, pin *ledger.Pin) kit.Files {
	t.Helper()
	content, err := fetch.Load(t.Context(), upstream, pin)
	kit.Check(t, err)
	return texts(content)
}

// failToLoad loads a pin, and returns the one finding that this must give.
func failToLoad(t *testing.T, upstream fetch.Upstream, pin *ledger.Pin, rule finding.Rule) kit.Reported {
	t.Helper()
	_, err := fetch.Load(t.Context(), upstream, pin)
	return onlyFinding(t, err, rule)
}

func texts(content *fetch.Content) kit.Files {
	files := kit.Files{}
	for name, data := range content.Files {
		files[name] = string(data)
	}
	return files
}

func paths(content *fetch.Content) []string {
	return slices.Sorted(maps.Keys(content.Files))
}

// onlyFinding stops the test unless an error is one finding under the rule.
func onlyFinding(t *testing.T, err error, rule finding.Rule) kit.Reported {
	t.Helper()
	found := finding.Of(err, "not a finding")
	if len(found) != 1 || found[0].Rule != rule {
		t.Fatalf("want one %s, got %#v", rule, found)
	}
	return kit.Reported(found[0])
}
