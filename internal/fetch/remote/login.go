package remote

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
)

// unknownHost is a name that no real host can have. It is only ever shown to a credential helper.
const unknownHost = "no-such-host.invalid"

var (
	errLoginRefused = errors.New("it refused the credentials that are set for it")
	errNoLogin      = errors.New("it is private or absent, and no token or credential helper is set for it")
	errLoginForAll  = errors.New("it needs a login, and your credential helper gives the same one to every host; " +
		"set it as credential.URL.helper for this host")
	errHeaderForAll = errors.New("it needs a login, and your http.extraHeader would go to every host; " +
		"set it as http.URL.extraHeader for this host")
)

// loginSource gives a login for the transport's present address, or nil if it has none.
type loginSource func(context.Context) (*url.Userinfo, error)

// startLogins lines up the logins for the present host. A host's token is sent from the first request, since
// it may throttle those who send none. The others wait until the host asks.
func (t *httpTransport) startLogins() {
	t.logins = []loginSource{t.netrcLogin, t.helperLogin}
	site, _ := hub.For(t.address)
	if site.Token == "" {
		return
	}
	token := url.UserPassword("x-access-token", site.Token)
	if t.address.Login != nil {
		t.logins = slices.Insert(t.logins, 0, func(context.Context) (*url.Userinfo, error) { return token, nil })
		return
	}
	t.address.Login = token
	t.mayTryWithout = true
}

// switchLogin answers a 401 by moving on to the next login, and fails when there is none.
func (t *httpTransport) switchLogin(ctx context.Context) error {
	t.wasRefused = t.wasRefused || t.address.Login != nil
	t.address.Login = nil
	var reason error
	for len(t.logins) > 0 && t.address.Login == nil {
		next := t.logins[0]
		t.logins = t.logins[1:]
		t.address.Login, reason = next(ctx)
	}

	switch {
	case t.address.Login != nil:
		return nil
	case t.mayTryWithout: // a token that has expired must not lock the user out of a public repository
		t.mayTryWithout = false
		return nil
	case reason != nil:
		return reason
	case t.wasRefused:
		return errLoginRefused
	case !t.typed && t.config.lists[extraHeaderKey] != nil:
		return errHeaderForAll
	}
	return errNoLogin
}

// netrcLogin is the host's entry in the user's .netrc. That names no scheme, so a ledger must not be
// able to have it sent in the clear. The default entry is for any host, and so only for a typed address.
func (t *httpTransport) netrcLogin(context.Context) (*url.Userinfo, error) {
	host := t.address.Hostname()
	if !t.typed && t.address.Scheme != "https" && !web.Loopback(host) {
		return nil, nil
	}
	home, _ := os.UserHomeDir()
	for _, name := range []string{".netrc", "_netrc"} {
		text, err := os.ReadFile(filepath.Join(home, name))
		if err != nil || home == "" {
			continue
		}
		logins := netrcLogins(string(text))
		if logins[host] == nil && t.typed {
			return logins[""], nil
		}
		return logins[host], nil
	}
	return nil, nil
}

// helperLogin returns what the user's credential helper has for the address, or nil.
//
// A ledger can name any host. So for an address that the user did not type, it
// refuses a helper that gives the same secret to every host. Such a helper shows
// itself by giving that secret for a host that does not exist.
func (t *httpTransport) helperLogin(ctx context.Context) (*url.Userinfo, error) {
	user, password := t.config.fillCredential(ctx, t.address)
	if password == "" {
		return nil, nil
	}
	if !t.typed && !t.isJobsOwnHost(password) {
		elsewhere := t.address
		elsewhere.Host = unknownHost
		if _, forAnyone := t.config.fillCredential(ctx, elsewhere); forAnyone == password {
			return nil, errLoginForAll
		}
	}
	return url.UserPassword(user, password), nil
}

// isJobsOwnHost reports whether a password is a GitLab job's token, and the address is on that job's server.
func (t *httpTransport) isJobsOwnHost(password string) bool {
	server, err := url.Parse(os.Getenv("CI_SERVER_URL"))
	isOwn := err == nil && server.Scheme == t.address.Scheme && strings.EqualFold(server.Host, t.address.Host)
	return isOwn && password == os.Getenv(jobToken)
}

const jobToken = "CI_JOB_TOKEN"

var shellVariable = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)

// helperVariables lists the variables that the user's own settings for credential helpers name.
func (c *Config) helperVariables() []string {
	names := []string{jobToken}
	for key, values := range c.lists {
		if !strings.HasSuffix(key, ".helper") {
			continue
		}
		for _, match := range shellVariable.FindAllStringSubmatch(strings.Join(values, " "), -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// fillCredential asks `git credential fill`. The password is empty if no helper knows the host.
func (c *Config) fillCredential(ctx context.Context, repository address.Address) (user, password string) {
	path := strings.TrimPrefix((&url.URL{Path: repository.Path}).EscapedPath(), "/")
	question := fmt.Sprintf("protocol=%s\nhost=%s\npath=%s\n\n", repository.Scheme, repository.Host, path)
	// It fails when no helper knows the host.
	answer, _ := runGit(ctx, c.helperVariables(), question, "credential", "fill")

	for line := range strings.Lines(answer) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		switch key {
		case "username":
			user = value
		case "password":
			password = secret.Keep(value)
		}
	}
	return user, password
}
