package main

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// private makes a host ask for the token as a password.
func private(host *kit.Host) {
	host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if _, password, _ := r.BasicAuth(); password == token {
			return false
		}
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
}

func (w *world) gitConfig(format string, args ...any) {
	kit.Write(w.T, w.Home, kit.Files{".gitconfig": fmt.Sprintf(format, args...)})
}

const helper = `helper = "!f() { echo username=u; echo password=` + token + `; }; f"`

func TestEachWayToLogIn(t *testing.T) {
	withLogin := func(address string) string { return strings.Replace(address, "://", "://u:"+token+"@", 1) }
	for name, arrange := range map[string]func(w *world){
		"in the URL": func(w *world) { w.url = withLogin(w.url) },
		"token":      func(w *world) { w.Env = []string{"GITHUB_API_URL=" + w.host.URL + "/api/v3", "GITHUB_TOKEN=" + token} },
		"helper":     func(w *world) { w.gitConfig("[credential %q]\n%s\n", w.host.URL, helper) },
		"insteadOf": func(w *world) {
			w.gitConfig("[url %q]\ninsteadOf = https://git.example.com/\n", withLogin(w.host.URL)+"/")
			w.url = "git.example.com/acme/parrot"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			private(w.host)
			kit.Contains(t, w.Fails(finding.CheckIncomplete, "pin", "p", w.url, "openapi.yaml").Message, "no token or credential helper is set")
			arrange(w)
			out := w.Run(0, "pin", "p", w.url, "openapi.yaml")
			// No error repeats the token either.
			out += w.Run(2, "pin", "q", w.url, "absent")
			out += w.Run(1, "pin", "q", w.url)
			out += w.Run(1, w.url)
			w.host.Close()
			out += w.Run(3, "pin", "q", w.url, "openapi.yaml")
			kit.Lacks(t, out+fmt.Sprint(kit.Tree(t, w.Dir), kit.Tree(t, w.Cache)), token)
		})
	}
}

func TestARenamedRepositoryRedirects(t *testing.T) {
	w := newWorld(t)
	old := kit.NewHost(t, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		http.Redirect(out, r, w.url+strings.TrimPrefix(r.URL.RequestURI(), "/acme/old"), http.StatusMovedPermanently)
	}))
	private(old)
	w.gitConfig("[credential %q]\n%s\n", old.URL, helper)
	w.Run(0, "pin", "p", old.URL+"/acme/old", "openapi.yaml")
	w.Cold()
	w.Unchanged(func() { kit.Contains(t, w.Run(0, "verify", "--upstream"), "upstream-moved", "now answers at "+w.url) })
	kit.Equal(t, recorded(w.Project, "p").Git, old.URL+"/acme/old")
	kit.Equal(t, len(w.host.Logins()), 0)
}

func TestAStrangersLedgerGetsNoToken(t *testing.T) {
	w := pinned(t)
	private(w.host)
	own := kit.NewHost(t, http.NotFoundHandler())
	w.Env = []string{"GITHUB_TOKEN=" + token, "GITHUB_API_URL=" + own.URL}
	// The second rule's prefix lacks the port's last digit, as a host's name may lack a suffix.
	short := w.host.URL[:len(w.host.URL)-1]
	w.gitConfig("[credential]\n%s\n[url %q]\ninsteadOf = %s\n", helper, strings.Replace(short, "://", "://u:"+token+"@", 1), short)
	kit.Contains(t, w.Fails(finding.CheckIncomplete, "verify", "--upstream").Message, "every host")
	kit.Equal(t, len(w.host.Logins()), 0)
}

func TestAStrangersLedgerRunsNothingAndWritesNowhere(t *testing.T) {
	w := pinned(t)
	good := w.Read(ledgerFile)
	marker := filepath.Join(w.Home, "ran")
	cases := []struct{ name, old, new string }{
		{"a transport that runs a command", w.url, "ext::touch " + marker},
		{"an option of ssh for a host", w.url, "ssh://-oProxyCommand=touch/x"},
		{"the same in scp's form", w.url, "-oProxyCommand=id:x"},
		{"a quote in the path", w.url, "ssh://127.0.0.1/a';touch x'"},
		{"an option of git for a path", w.url, "127.0.0.1:--upload-pack=touch"},
		{"a login in the address", w.url, "http://u:" + token + "@127.0.0.1/a/b"},
		{"a file above the project", `"openapi.yaml"`, `"../../../outside"`},
		{"an absolute file", `"openapi.yaml"`, `"/outside"`},
		{"a file in .git", `"openapi.yaml"`, `".GIT/config"`},
		{"a path for the name of a pin", `"parrot": {`, `"../../outside": {`},
		{"a folder for an npm package", `"git": "` + w.url + `"`, `"npm": "./local", "version": "1.0.0"`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Write(kit.Files{ledgerFile: kit.Replace(t, good, c.old, c.new)})
			p.Unchanged(func() {
				kit.Lacks(t, kit.Words(p.Fails(finding.InputInvalid, "verify", "--upstream")), token)
				p.Fails(finding.InputInvalid, "vendor")
			})
		})
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command ran")
	}
}

func TestAProxyIsUsed(t *testing.T) {
	w := newWorld(t)
	target, err := url.Parse(w.host.URL)
	kit.Check(t, err)
	proxy := kit.NewHost(t, httputil.NewSingleHostReverseProxy(target))
	w.Env = []string{"http_proxy=" + proxy.URL}
	w.Run(0, "pin", "p", "http://git.invalid/acme/parrot", "openapi.yaml")
	w.Env = nil
	w.gitConfig("[http]\nproxy = %s\n", proxy.URL)
	proxy.Requests.Store(0)
	w.Run(0, "verify", "--upstream")
	kit.Equal(t, proxy.Requests.Load(), 2) // the greeting, and the one ref
}
