package fetch_test

import (
	"bytes"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// bodyOf reads a request's body, and leaves it for the host.
func bodyOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

func TestRefsThatAreNotNeededAreNotListed(t *testing.T) {
	f := newFixture(t)
	f.allowPartialFetches(t)
	var refs strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&refs, "%s refs/pull/%d/merge\n%[1]s refs/tags/nightly-%[2]d\n", f.tip, i)
	}
	kit.Write(t, f.repo.Dir, kit.Files{".git/packed-refs": refs.String()})
	host, address := f.serveGit(t)

	for ref, commit := range map[string]string{"v1": f.first, "main": f.second, "": f.second} {
		host.Bytes.Store(0)
		pin := gitPin(address, commit)
		pin.Ref = ref
		kit.Equal(t, open(t, pin).Confirm(t.Context(), pin), nil)
		if moved := host.Bytes.Load(); moved > 2000 {
			t.Errorf("to confirm %q moved %d bytes", ref, moved)
		}
	}
}

func TestAnAbsentCommitCostsNoDownload(t *testing.T) {
	f := newFixture(t)
	var noise strings.Builder
	for range 5000 {
		noise.WriteString(rand.Text())
	}
	f.repo.Commit(kit.Files{"large.txt": noise.String()})
	f.eachGitHost(t, func(t *testing.T, host *kit.Host, address string) {
		pin := f.firstPin(address)
		pin.Commit = strings.Repeat("a", 40)
		failToLoad(t, open(t, pin), pin, finding.CommitAbsent)
		if moved := host.Bytes.Load(); moved > 10_000 {
			t.Errorf("it moved %d bytes", moved)
		}
	})
}

func TestATagsOwnIDIsToldFromACommit(t *testing.T) {
	f := newFixture(t)
	check := func(t *testing.T, address string) {
		pin := f.firstPin(address)
		pin.Commit = f.repo.Git("rev-parse", "v1")
		absent := failToLoad(t, open(t, pin), pin, finding.CommitAbsent)
		kit.Contains(t, absent.Message, "the object of the tag v1")
		kit.Contains(t, absent.Hint, f.first)
	}
	check(t, f.repo.Dir)
	f.eachGitHost(t, func(t *testing.T, _ *kit.Host, address string) { check(t, address) })
}

func TestAHostThatInsistsOnMultiAck(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGit(t)
	host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		r.Header.Del("Git-Protocol")
		isRefused := r.Method == http.MethodPost && !strings.Contains(bodyOf(r), "multi_ack")
		if isRefused {
			w.WriteHeader(http.StatusBadRequest)
		}
		return isRefused
	})
	pin := f.firstPin(address)
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
	pin.Commit = f.second
	kit.Equal(t, open(t, pin).Confirm(t.Context(), pin), nil)
}

func TestAListOfRefsThatIsCutOffIsAskedForAgain(t *testing.T) {
	f := newFixture(t)
	f.eachGitHost(t, func(t *testing.T, host *kit.Host, address string) {
		var cuts atomic.Int64
		host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("X-Whole") != "" {
				return false
			}
			whole := httptest.NewRecorder()
			r.Header.Set("X-Whole", "yes")
			host.Config.Handler.ServeHTTP(whole, r)

			body := whole.Body.String()
			if tag := strings.Index(body, " refs/tags/v1"); tag >= 0 && cuts.Add(1) == 1 {
				body = body[:tag-44] // just before that ref's line
			}
			w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
			_, _ = io.WriteString(w, body)
			return true
		})
		pin, err := open(t, gitPin(address, "")).Resolve(t.Context(), "v1")
		kit.Check(t, err)
		kit.Equal(t, pin.Commit, f.first)
		kit.Equal(t, cuts.Load(), 2)
	})
}

// require makes a host answer 401 to each request that lacks something.
func require(host *kit.Host, has func(*http.Request) bool) {
	host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !has(r) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return !has(r)
	})
}

const hostsSecret = "sesame-open-42"

func hasPassword(r *http.Request) bool {
	_, password, _ := r.BasicAuth()
	return password == hostsSecret
}

func TestTheTokenIsSentFromTheFirstRequest(t *testing.T) {
	f := newFixture(t)
	f.allowPartialFetches(t)
	host, address := f.serveGit(t)
	t.Setenv("GITHUB_API_URL", host.URL+"/api/v3")
	t.Setenv("GITHUB_TOKEN", hostsSecret)
	pin := f.firstPin(address)
	mustLoad(t, open(t, pin), pin)
	kit.Equal(t, int64(len(host.Logins())), host.Requests.Load())

	// One that has expired does not lock the user out of a public repository.
	emptyCache(t)
	require(host, func(r *http.Request) bool { return !hasPassword(r) })
	mustLoad(t, open(t, pin), pin)
}

func TestTheUsersOwnLoginsWorkAndStayWithTheirHost(t *testing.T) {
	f := newFixture(t)
	hasHeader := func(r *http.Request) bool { return r.Header.Get("X-Pass") == hostsSecret }
	const helper = `helper = "!f() { echo username=me; echo password=$%s; }; f"`
	for _, c := range []struct {
		name, file, text string
		lets             func(*http.Request) bool
		isForAnyHost     bool
	}{
		{"netrc", ".netrc", "machine 127.0.0.1 login me password " + hostsSecret, hasPassword, false},
		{"an odd netrc", ".netrc", "# mine\nmachine other.test login default password x\nmacdef init\nmachine a\n\n" +
			`machine 127.0.0.1 login "m e" password "` + hostsSecret + "\"\nmachine", hasPassword, false},
		{"the default of netrc", ".netrc", "default login me password " + hostsSecret, hasPassword, true},
		{"a header", ".gitconfig", "[http \"URL\"]\nextraHeader = X-Pass: " + hostsSecret, hasHeader, false},
		{"a header for all", ".gitconfig", "[http]\nextraHeader = X-Pass: " + hostsSecret, hasHeader, true},
		{"a helper's variable", ".gitconfig", "[credential \"URL\"]\n" + fmt.Sprintf(helper, "MY_PASS"),
			hasPassword, false},
		{"a job's token", ".gitconfig", "[credential]\n" + fmt.Sprintf(helper, "CI_JOB_TOKEN"), hasPassword, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			home := isolate(t)
			host, address := f.serveGit(t)
			t.Setenv("MY_PASS", hostsSecret)
			t.Setenv("CI_JOB_TOKEN", hostsSecret)
			t.Setenv("CI_SERVER_URL", host.URL)
			kit.Write(t, home, kit.Files{c.file: strings.ReplaceAll(c.text, "URL", host.URL) + "\n"})

			// It lists its refs for anyone, as a host that throttles does.
			require(host, func(r *http.Request) bool { return r.Method == http.MethodGet || c.lets(r) })
			pin := f.firstPin(address)
			if c.isForAnyHost {
				failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
				mustLoad(t, openWith(t, fetch.New(t.TempDir()), pin, fetch.FromUser), pin)
			} else {
				mustLoad(t, open(t, pin), pin)
			}

			// A ledger names another host, and the user's own host redirects there.
			emptyCache(t)
			other, _ := f.serveGit(t)
			otherURL := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
			require(other, c.lets)
			host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				http.Redirect(w, r, otherURL+r.URL.RequestURI(), http.StatusFound)
				return true
			})
			failToLoad(t, openWith(t, fetch.New(t.TempDir()), pin, fetch.FromUser), pin, finding.CheckIncomplete)
			pin = f.firstPin(otherURL + "/acme/parrot")
			failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
		})
	}
}

func TestCertificatesInTheUsersHome(t *testing.T) {
	f := newFixture(t)
	server := httptest.NewTLSServer(kit.Backend(t, f.root))
	defer server.Close()
	kit.Write(t, f.home, kit.Files{
		"ca.pem":     string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		".gitconfig": "[http]\nsslCAInfo = ~/ca.pem\n",
	})
	pin := f.firstPin(server.URL + "/acme/parrot")
	kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
}

func TestAComparisonThatTheAPIGivesUpOnIsNoVerdict(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGitHub(t)
	host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		isComparison := strings.Contains(r.URL.Path, "/compare/")
		if isComparison {
			kit.Reply(w, http.StatusUnprocessableEntity, map[string]string{"message": "this diff is taking too long"})
		}
		return isComparison
	})
	pin := gitPin(address, f.second)
	onlyFinding(t, open(t, pin).Confirm(t.Context(), pin).Err(), finding.CheckIncomplete)
}

func TestAForksCommitCostsFewCallsOfTheAPI(t *testing.T) {
	f := newFixture(t)
	for i := range 30 {
		name := fmt.Sprint("b", i)
		f.repo.Git("branch", name, f.repo.Git("commit-tree", "-p", f.first, "-m", name, f.first+"^{tree}"))
	}
	var comparisons atomic.Int64
	var hasGit atomic.Bool
	api, git := kit.GitHubAPI(f.repo, "acme/parrot"), kit.Backend(t, f.root)
	host := kit.NewHost(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/compare/") {
			comparisons.Add(1)
		}
		if hasGit.Load() && !strings.HasPrefix(r.URL.Path, "/api/") {
			git.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	}))
	t.Setenv("GITHUB_API_URL", host.URL+"/api/v3")
	pin := gitPin(host.URL+"/acme/parrot", f.proposed)

	onlyFinding(t, open(t, pin).Confirm(t.Context(), pin).Err(), finding.CheckIncomplete)
	kit.Equal(t, comparisons.Swap(0), 20)

	hasGit.Store(true)
	onlyFinding(t, open(t, pin).Confirm(t.Context(), pin).Err(), finding.CommitUnreachable)
	kit.Equal(t, comparisons.Load(), 0)
}

func TestAnAncestorWithALaterDateIsReached(t *testing.T) {
	f := newFixture(t)
	commitIn := func(year int) string {
		f.repo.Env = []string{fmt.Sprintf("GIT_COMMITTER_DATE=%d-01-01T00:00:00Z", year)}
		f.repo.Git("commit", "--allow-empty", "-m", "Dated")
		return f.repo.Git("rev-parse", "HEAD")
	}
	pinned := commitIn(2021)
	for range 20 {
		commitIn(2020)
	}
	commitIn(2022)
	f.eachGitHost(t, func(t *testing.T, _ *kit.Host, address string) {
		pin := gitPin(address, pinned)
		kit.Equal(t, open(t, pin).Confirm(t.Context(), pin), nil)
	})
}
