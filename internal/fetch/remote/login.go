package remote

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
	"evidence/internal/fetch/secret"
)

// unknownHost is a name that no real host can have. It is only ever shown to a credential helper.
const unknownHost = "no-such-host.invalid"

var (
	errLoginRefused = errors.New("it refused the credentials that are set for it")
	errNoLogin      = errors.New("it is private or absent, and no token or credential helper is set for it")
	errLoginForAll  = errors.New("it needs a login, and your credential helper gives the same one to every host; " +
		"set it as credential.URL.helper for this host")
)

// switchLogin answers a 401 by moving on to the next login for the present host.
// It counts that in tried, and fails when there is no next one.
func (t *httpTransport) switchLogin(ctx context.Context, tried map[string]int) error {
	hadLogin := t.address.Login != nil
	login, err := t.nextLogin(ctx, tried[t.address.Host])
	tried[t.address.Host]++
	t.address.Login = login

	switch {
	case err != nil:
		return err
	case login != nil:
		return nil
	case hadLogin:
		return errLoginRefused
	default:
		return errNoLogin
	}
}

// nextLogin gives the host's token first if it has one, then its credential helper's answer, and then nil.
func (t *httpTransport) nextLogin(ctx context.Context, alreadyTried int) (*url.Userinfo, error) {
	site, _ := hub.For(t.address)
	helpersTurn := 0
	if site.Token != "" {
		if alreadyTried == 0 {
			return url.UserPassword("x-access-token", site.Token), nil
		}
		helpersTurn = 1
	}
	if alreadyTried == helpersTurn {
		return t.helperLogin(ctx)
	}
	return nil, nil
}

// helperLogin returns what the user's credential helper has for the address, or nil.
//
// A ledger can name any host. So for an address that the user did not type, it
// refuses a helper that gives the same secret to every host. Such a helper shows
// itself by giving that secret for a host that does not exist.
func (t *httpTransport) helperLogin(ctx context.Context) (*url.Userinfo, error) {
	user, password := fillCredential(ctx, t.address)
	if password == "" {
		return nil, nil
	}
	if !t.typed {
		elsewhere := t.address
		elsewhere.Host = unknownHost
		if _, forAnyone := fillCredential(ctx, elsewhere); forAnyone == password {
			return nil, errLoginForAll
		}
	}
	return url.UserPassword(user, password), nil
}

// fillCredential asks `git credential fill`. The password is empty if no helper knows the host.
func fillCredential(ctx context.Context, repository address.Address) (user, password string) {
	path := strings.TrimPrefix((&url.URL{Path: repository.Path}).EscapedPath(), "/")
	question := fmt.Sprintf("protocol=%s\nhost=%s\npath=%s\n\n", repository.Scheme, repository.Host, path)
	answer, _ := runGit(ctx, question, "credential", "fill") // it fails when no helper knows the host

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
