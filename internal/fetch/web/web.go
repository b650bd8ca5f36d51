// Package web is the HTTP client of every request.
//
// web.go makes the client, and keeps credentials with their host on a redirect.
// retry.go sends a request again after a rate limit or a passing failure.
// watchdog.go gives up on a host that has fallen silent.
package web

import (
	"errors"
	"net"
	"net/http"
	"net/url"
)

const maxRedirects = 5

// NewClient returns a client over base, or over the default transport if that is nil.
func NewClient(base http.RoundTripper) *http.Client {
	if base == nil {
		base = http.DefaultTransport
	}
	return &http.Client{
		Transport:     retryTransport{base: base},
		CheckRedirect: checkRedirect,
	}
}

// checkRedirect refuses a redirect that is unsafe, and takes the credentials off one that leaves the first host.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	previous := via[len(via)-1].URL
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if previous.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it redirects from https to http")
	}

	// net/http would still send the header to a subdomain or another port.
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	next.URL.User = nil
	return nil
}

// Loopback reports whether a host name is this machine.
func Loopback(hostname string) bool {
	return hostname == "localhost" || net.ParseIP(hostname).IsLoopback()
}

// Cause returns an error without the method and URL that net/http wraps around it.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
