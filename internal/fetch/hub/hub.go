// Package hub says which GitHub an address belongs to, and which token may go there.
package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/google/go-github/v66/github"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/secret"
	"evidence/internal/fetch/web"
)

const publicHost = "github.com"

// Site is GitHub, or an Enterprise server.
type Site struct {
	API   *url.URL
	Token string
}

var public = &url.URL{Scheme: "https", Host: "api." + publicHost, Path: "/"}

// Own is the site that GITHUB_API_URL names, by default the public one. The
// token in the environment is for this site alone.
func Own() (Site, error) {
	s := Site{API: public, Token: secret.Keep(strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))))}
	if text := os.Getenv("GITHUB_API_URL"); text != "" {
		u, err := url.Parse(strings.TrimRight(text, "/") + "/")
		if err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && (u.Scheme != "http" || !web.Loopback(u.Hostname())) {
			return s, errors.New("GITHUB_API_URL must be an https address with no login")
		}
		s.API = u
	}
	return s, nil
}

// For finds the site that hosts a repository.
func For(a address.Address) (Site, bool) {
	own, err := Own()
	switch {
	case a.Scheme == "ssh":
	case err == nil && a.Scheme == own.API.Scheme && a.Host == strings.TrimPrefix(strings.ToLower(own.API.Host), "api."):
		return own, true
	case a.Scheme == "https" && a.Host == publicHost:
		return Site{API: public}, true
	}
	return Site{}, false
}

// Client returns an API client. The token goes only to the site's own host.
func (s Site) Client(base *http.Client) *github.Client {
	withToken := *base
	withToken.Transport = bearer{s, base.Transport}
	c := github.NewClient(&withToken)
	c.BaseURL, c.UserAgent = s.API, "evidence"
	return c
}

type bearer struct {
	Site
	next http.RoundTripper
}

func (b bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	if b.Token != "" && req.URL.Scheme == b.API.Scheme && req.URL.Host == b.API.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+b.Token)
	}
	return b.next.RoundTrip(req)
}

// Status is the HTTP status of an API error, or 0.
func Status(err error) int {
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return e.Response.StatusCode
	}
	return 0
}

// Explain words an API error for people.
func (s Site) Explain(err error) error {
	if e, ok := errors.AsType[*github.RateLimitError](err); ok {
		return &web.RateLimited{Host: s.API.Host, Until: e.Rate.Reset.Time}
	}
	if e, ok := errors.AsType[*github.ErrorResponse](err); ok {
		token := "a token is set"
		if s.Token == "" {
			token = "no token is set"
		}
		return fmt.Errorf("the API at %s answered %d %s (%s)", s.API.Host, e.Response.StatusCode, e.Message, token)
	}
	return web.Cause(err)
}
