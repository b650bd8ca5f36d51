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
	"evidence/internal/fetch/hub"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
)

// httpTransport is git's smart HTTP. Its address holds the login for that
// address's host, and a redirect to another host starts with none.
type httpTransport struct {
	client  *http.Client
	address address.Address
	typed   bool // the user typed this address, so any credential helper may answer for it
}

func (t *httpTransport) do(ctx context.Context, method, suffix string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, t.address.String()+suffix, bytes.NewReader(body))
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

func (t *httpTransport) advertise(ctx context.Context) (*packp.AdvRefs, string, error) {
	first := t.address
	tried := map[string]int{} // by host, the number of logins tried
	for range 8 {
		resp, err := t.do(ctx, http.MethodGet, "/info/refs?service=git-upload-pack", nil)
		if err != nil {
			return nil, "", err
		}
		t.follow(resp.Request.URL)
		if resp.StatusCode == http.StatusOK {
			adv, err := readAdvertisement(resp)
			if t.address.Host == first.Host && t.address.Repository() == first.Repository() {
				return adv, "", err
			}
			return adv, t.address.String(), err
		}
		_ = resp.Body.Close()
		if resp.StatusCode == http.StatusNotFound && t.address.Host == first.Host && !strings.HasSuffix(t.address.Path, ".git") {
			t.address.Path += ".git"
			continue
		}
		if resp.StatusCode != http.StatusUnauthorized {
			return nil, "", fmt.Errorf("it answered %s", resp.Status)
		}
		had := t.address.Login != nil
		if t.address.Login, err = t.nextLogin(ctx, tried); err != nil {
			return nil, "", err
		} else if t.address.Login == nil && had {
			return nil, "", errors.New("it refused the credentials that are set for it")
		} else if t.address.Login == nil {
			return nil, "", errors.New("it is private or absent, and no token or credential helper is set for it")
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

// follow moves to where a redirect led.
func (t *httpTransport) follow(final *url.URL) {
	host := strings.ToLower(final.Host)
	if final.Scheme != t.address.Scheme || host != t.address.Host {
		t.address.Login, t.typed = nil, false
	}
	t.address.Scheme, t.address.Host, t.address.Path = final.Scheme, host, strings.TrimSuffix(final.Path, "/info/refs")
}

// nextLogin gives the host's token first, then its credential helper's answer, then nil.
func (t *httpTransport) nextLogin(ctx context.Context, tried map[string]int) (*url.Userinfo, error) {
	site, _ := hub.For(t.address)
	if tried[t.address.Host]++; tried[t.address.Host] == 1 && site.Token != "" {
		return url.UserPassword("x-access-token", site.Token), nil
	}
	if tried[t.address.Host] > 2 || tried[t.address.Host] == 2 && site.Token == "" {
		return nil, nil
	}
	return helperLogin(ctx, t.address, t.typed)
}

func (t *httpTransport) exchange(ctx context.Context, request []byte) (io.ReadCloser, error) {
	resp, err := t.do(ctx, http.MethodPost, "/git-upload-pack", request)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	_ = resp.Body.Close()
	if resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusInternalServerError {
		return nil, refusal("it answered " + resp.Status)
	}
	return nil, fmt.Errorf("it answered %s", resp.Status)
}
