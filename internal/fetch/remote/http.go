package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
)

// maxRequests bounds the search for a path and a login that a host accepts.
const maxRequests = 8

// httpTransport is git's smart HTTP. Its address holds the login for that
// address's host, and a redirect to another host starts with none.
type httpTransport struct {
	client   *http.Client
	config   *Config
	original address.Address
	address  address.Address
	typed    bool // the user typed this address, so any credential helper may answer for it

	logins        []loginSource // those that are left to try for the present host
	mayTryWithout bool          // it has not been asked without a login
	wasRefused    bool
	isVersion0    bool
}

func newHTTPTransport(client *http.Client, repository address.Address, options Options) *httpTransport {
	t := &httpTransport{
		client:   client,
		config:   options.Config,
		original: repository,
		address:  repository,
		typed:    options.Typed,
	}
	t.startLogins()
	return t
}

// greet also settles the address that later exchanges use. It follows redirects,
// and adds ".git" to a path that is not found.
func (t *httpTransport) greet(ctx context.Context) (dialect, string, error) {
	for range maxRequests {
		resp, err := t.send(ctx, http.MethodGet, "/info/refs?service=git-upload-pack", nil)
		if err != nil {
			return nil, "", err
		}
		hasLeftHost := t.follow(resp.Request.URL)
		if resp.StatusCode == http.StatusOK {
			spoken, err := readAdvertisement(resp)
			_, t.isVersion0 = spoken.(version0)
			return spoken, t.movedFrom(t.original), err
		}
		_ = resp.Body.Close()

		mayLackSuffix := t.address.Host == t.original.Host && !strings.HasSuffix(t.address.Path, ".git")
		switch {
		case resp.StatusCode == http.StatusNotFound && mayLackSuffix:
			t.address.Path += ".git"
		case resp.StatusCode == http.StatusUnauthorized && hasLeftHost && t.address.Login != nil:
			// The new host's own first login has not been sent yet.
		case resp.StatusCode == http.StatusUnauthorized:
			if err := t.switchLogin(ctx); err != nil {
				return nil, "", err
			}
		default:
			return nil, "", fmt.Errorf("it answered %s", resp.Status)
		}
	}
	return nil, "", errors.New("it keeps asking for credentials")
}

func readAdvertisement(resp *http.Response) (dialect, error) {
	defer func() { _ = resp.Body.Close() }()
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "application/x-git-upload-pack-advertisement") {
		return nil, errors.New("it does not speak git's smart HTTP protocol")
	}
	return readGreeting(resp.Body)
}

// follow moves to where a request ended up, after any redirects.
func (t *httpTransport) follow(final *url.URL) (hasLeftHost bool) {
	host := strings.ToLower(final.Host)
	hasLeftHost = final.Scheme != t.address.Scheme || host != t.address.Host
	t.address.Scheme = final.Scheme
	t.address.Host = host
	t.address.Path = strings.TrimSuffix(final.Path, "/info/refs")
	if hasLeftHost {
		// The login was for the old host, and the user never typed the new one.
		t.address.Login = nil
		t.typed = false
		t.startLogins()
	}
	return hasLeftHost
}

// movedFrom returns the present address if it is not the original repository's, and otherwise "".
func (t *httpTransport) movedFrom(original address.Address) string {
	if t.address.Host == original.Host && t.address.Repository() == original.Repository() {
		return ""
	}
	return t.address.String()
}

func (t *httpTransport) exchange(ctx context.Context, request []byte) (io.ReadCloser, error) {
	resp, err := t.send(ctx, http.MethodPost, "/git-upload-pack", request)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	_ = resp.Body.Close()

	// A host may list its refs for anyone, and want a login for the rest.
	if resp.StatusCode == http.StatusUnauthorized {
		if err := t.switchLogin(ctx); err != nil {
			return nil, err
		}
		return t.exchange(ctx, request)
	}

	// Some hosts turn down a filter or an id with a status, and not in git's own protocol.
	if resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusInternalServerError {
		return nil, refusal("it answered " + resp.Status)
	}
	return nil, fmt.Errorf("it answered %s", resp.Status)
}

// send makes a request for an endpoint below the repository's address.
func (t *httpTransport) send(ctx context.Context, method, endpoint string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, t.address.String()+endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "git/evidence") // some hosts route on the prefix
	if !t.isVersion0 {
		req.Header.Set("Git-Protocol", askForVersion2)
	}
	if method == http.MethodPost {
		req.Header.Set("Content-Type", "application/x-git-upload-pack-request")
		req.Header.Set("Accept", "application/x-git-upload-pack-result")
		web.Repeatable(req)
	}
	if login := t.address.Login; login != nil {
		secret.KeepLogin(login)
		password, _ := login.Password()
		req.SetBasicAuth(login.Username(), password)
	}

	resp, err := t.client.Do(req)
	return resp, web.Cause(err)
}
