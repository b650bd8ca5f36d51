package fetch_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const password = "not-a-real-password"

// servePrivate serves the repository only to those who have the password.
func (f *fixture) servePrivate(t *testing.T) (*kit.Host, string) {
	host, address := f.serveGit(t)
	host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if _, given, _ := r.BasicAuth(); given == password {
			return false
		}
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	return host, address
}

// useHelper sets a credential helper that answers with a password, in a section of the user's git configuration.
func (f *fixture) useHelper(t *testing.T, section, answer string) {
	helper := fmt.Sprintf("!f() { echo username=me; echo password=%s; }; f", answer)
	kit.Write(t, f.home, kit.Files{".gitconfig": fmt.Sprintf("[%s]\n\thelper = %q\n", section, helper)})
}

func withLogin(address, password string) string {
	return strings.Replace(address, "://", "://me:"+password+"@", 1)
}

func TestATypedLoginIsUsedButNeverRepeated(t *testing.T) {
	f := newFixture(t)
	_, address := f.servePrivate(t)
	var progress []string
	fetcher := fetch.New(f.root)
	fetcher.Progress = func(line string) { progress = append(progress, line) }

	upstream := openWith(t, fetcher, gitPin(withLogin(address, password), ""), fetch.FromUser)
	pin, err := upstream.Resolve(t.Context(), "v1")
	kit.Check(t, err)
	kit.Equal(t, pin.Git, address)
	kit.Equal(t, progress, []string{"fetching parrot from " + address})
	kit.Equal(t, secret.Mask("it said "+password), "it said ***")
}

func TestACredentialHelper(t *testing.T) {
	f := newFixture(t)
	for _, test := range []struct {
		name        string
		forAnyHost  bool
		answer      string
		from        fetch.AddressFrom
		wantFailure string
		wantNoLogin bool
	}{
		{name: "for this host", answer: password},
		{name: "for any host, with a typed address", forAnyHost: true, answer: password, from: fetch.FromUser},
		{
			name:        "for any host, with a ledger's address",
			forAnyHost:  true,
			answer:      password,
			wantFailure: "gives the same one to every host",
			wantNoLogin: true,
		},
		{name: "with the wrong password", answer: "another-password", wantFailure: "it refused the credentials"},
		{name: "with no password", wantFailure: "no token or credential helper is set", wantNoLogin: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			host, address := f.servePrivate(t)
			section := fmt.Sprintf("credential %q", host.URL)
			if test.forAnyHost {
				section = "credential"
			}
			f.useHelper(t, section, test.answer)

			_, err := openWith(t, fetch.New(f.root), gitPin(address, ""), test.from).Resolve(t.Context(), "v1")
			if test.wantFailure == "" {
				kit.Check(t, err)
			} else {
				kit.Contains(t, onlyFinding(t, err, finding.CheckIncomplete).Message, test.wantFailure)
			}
			kit.Equal(t, len(host.Logins()) == 0, test.wantNoLogin)
		})
	}
}

func TestTheTokenGoesOnlyToItsOwnGitHub(t *testing.T) {
	f := newFixture(t)
	own, ownAddress := f.servePrivate(t)
	other, otherAddress := f.servePrivate(t)
	t.Setenv("GITHUB_API_URL", own.URL+"/api/v3")
	t.Setenv("GH_TOKEN", password)

	_, err := open(t, gitPin(ownAddress, "")).Resolve(t.Context(), "v1")
	kit.Check(t, err)

	_, err = open(t, gitPin(otherAddress, "")).Resolve(t.Context(), "v1")
	onlyFinding(t, err, finding.CheckIncomplete)
	kit.Equal(t, other.Logins(), []string{})
}

func TestTheHelperIsAskedWhenTheTokenIsRefused(t *testing.T) {
	f := newFixture(t)
	host, address := f.servePrivate(t)
	t.Setenv("GITHUB_API_URL", host.URL+"/api/v3")
	t.Setenv("GH_TOKEN", "an-expired-token")
	f.useHelper(t, fmt.Sprintf("credential %q", host.URL), password)

	_, err := open(t, gitPin(address, "")).Resolve(t.Context(), "v1")
	kit.Check(t, err)
	kit.Equal(t, len(slices.Compact(host.Logins())), 2)
}

func TestALoginDoesNotFollowARedirect(t *testing.T) {
	f := newFixture(t)
	newHost, _ := f.serveGit(t)
	oldHost := redirectTo(t, newHost)

	pin := f.firstPin(withLogin(oldHost.URL+"/acme/parrot", password))
	mustLoad(t, openWith(t, fetch.New(f.root), pin, fetch.FromUser), pin)
	kit.Equal(t, len(oldHost.Logins()), 1)
	kit.Equal(t, newHost.Logins(), []string{})
}

func TestALoginInInsteadOfStaysWithItsHost(t *testing.T) {
	f := newFixture(t)
	host, address := f.servePrivate(t)

	// Without the last digit of its port, the URL is another host's but still a prefix of the address.
	shorterHost := host.URL[:len(host.URL)-1]
	f.rewrite(t, shorterHost, withLogin(shorterHost, password))
	_, err := open(t, gitPin(address, "")).Resolve(t.Context(), "v1")
	onlyFinding(t, err, finding.CheckIncomplete)
	kit.Equal(t, host.Logins(), []string{})

	f.rewrite(t, host.URL, withLogin(host.URL, password))
	_, err = open(t, gitPin(address, "")).Resolve(t.Context(), "v1")
	kit.Check(t, err)
}
