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

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
)

// maxAdvertiseRequests bounds the search for a path and a login that a host accepts.
const maxAdvertiseRequests = 8

// httpTransport is git's smart HTTP. Its address holds the login for that
// address's host, and a redirect to another host starts with none.
type httpTransport struct {
	client  *http.Client
	address address.Address
	typed   bool // the user typed this address, so any credential helper may answer for it
}

// advertise also settles the address and the login that later exchanges use. It
// follows redirects, adds ".git" to a path that is not found, and looks for a
// login only once the host has asked for one.
func (t *httpTransport) advertise(ctx context.Context) (*packp.AdvRefs, string, error) {
	original := t.address
	loginsTried := map[string]int{} // by host
	for range maxAdvertiseRequests {
		resp, err := t.send(ctx, http.MethodGet, "/info/refs?service=git-upload-pack", nil)
		if err != nil {
			return nil, "", err
		}
		t.follow(resp.Request.URL)
		if resp.StatusCode == http.StatusOK {
			advertised, err := readAdvertisement(resp)
			return advertised, t.movedFrom(original), err
		}
		_ = resp.Body.Close()

		mayLackSuffix := t.address.Host == original.Host && !strings.HasSuffix(t.address.Path, ".git")
		switch {
		case resp.StatusCode == http.StatusNotFound && mayLackSuffix:
			t.address.Path += ".git"
		case resp.StatusCode == http.StatusUnauthorized:
			if err := t.switchLogin(ctx, loginsTried); err != nil {
				return nil, "", err
			}
		default:
			return nil, "", fmt.Errorf("it answered %s", resp.Status)
		}
	}
	return nil, "", errors.New("it keeps asking for credentials")
}

func readAdvertisement(resp *http.Response) (*packp.AdvRefs, error) {
	defer func() { _ = resp.Body.Close() }()
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "application/x-git-upload-pack-advertisement") {
		return nil, errors.New("it does not speak git's smart HTTP protocol")
	}
	return decodeAdvertisement(resp.Body)
}

// follow moves to where a request ended up, after any redirects.
func (t *httpTransport) follow(final *url.URL) {
	host := strings.ToLower(final.Host)
	if final.Scheme != t.address.Scheme || host != t.address.Host {
		// The login was for the old host, and the user never typed the new one.
		t.address.Login = nil
		t.typed = false
	}
	t.address.Scheme = final.Scheme
	t.address.Host = host
	t.address.Path = strings.TrimSuffix(final.Path, "/info/refs")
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
