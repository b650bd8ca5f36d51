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

var publicAPI = &url.URL{Scheme: "https", Host: "api." + publicHost, Path: "/"}

// Site is the public GitHub, or an Enterprise server.
type Site struct {
	API   *url.URL
	Token string // empty if there is none for this site
}

// Own returns the site that GITHUB_API_URL names, by default the public one.
// The token in the environment is for this site alone.
func Own() (Site, error) {
	token := strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN")))
	secret.Keep(token)
	site := Site{API: publicAPI, Token: token}

	configured := os.Getenv("GITHUB_API_URL")
	if configured == "" {
		return site, nil
	}
	api, err := url.Parse(strings.TrimRight(configured, "/") + "/")
	if err != nil || !isSafeForToken(api) {
		return site, errors.New("GITHUB_API_URL must be an https address with no login")
	}
	site.API = api
	return site, nil
}

// isSafeForToken reports whether a token can be sent to an API. Plain HTTP is
// good enough only when it does not leave this machine.
func isSafeForToken(api *url.URL) bool {
	if api.Host == "" || api.User != nil {
		return false
	}
	if api.Scheme == "http" {
		return web.Loopback(api.Hostname())
	}
	return api.Scheme == "https"
}

// For finds the site that hosts a repository. Only the user's own site comes with a token.
func For(repository address.Address) (Site, bool) {
	own, err := Own()
	switch {
	case repository.Scheme == "ssh":
		return Site{}, false
	case err == nil && own.hosts(repository):
		return own, true
	case repository.Scheme == "https" && repository.Host == publicHost:
		return Site{API: publicAPI}, true
	}
	return Site{}, false
}

// hosts reports whether a repository is on the site. An API is either on the
// repositories' own host, or on that host with "api." in front.
func (s Site) hosts(repository address.Address) bool {
	host := strings.TrimPrefix(strings.ToLower(s.API.Host), "api.")
	return repository.Scheme == s.API.Scheme && repository.Host == host
}

// Client returns an API client. The token goes only to the site's own host.
func (s Site) Client(base *http.Client) *github.Client {
	withToken := *base
	withToken.Transport = tokenTransport{site: s, next: base.Transport}

	client := github.NewClient(&withToken)
	client.BaseURL = s.API
	client.UserAgent = "evidence"
	return client
}

// tokenTransport adds a site's token to the requests for its API. It decides for
// each request anew, so the token does not follow a redirect to another host.
type tokenTransport struct {
	site Site
	next http.RoundTripper
}

func (t tokenTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	isForSite := req.URL.Scheme == t.site.API.Scheme && req.URL.Host == t.site.API.Host
	if isForSite && t.site.Token != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+t.site.Token)
	}
	return t.next.RoundTrip(req)
}

// Status returns the HTTP status of an API error, or 0 for any other error.
func Status(err error) int {
	if failure, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return failure.Response.StatusCode
	}
	return 0
}

// Explain words an API error for people.
func (s Site) Explain(err error) error {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return &web.RateLimited{Host: s.API.Host, Until: limit.Rate.Reset.Time}
	}
	failure, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return web.Cause(err)
	}

	tokenState := "a token is set"
	if s.Token == "" {
		tokenState = "no token is set"
	}
	return fmt.Errorf("the API at %s answered %d %s (%s)",
		s.API.Host, failure.Response.StatusCode, failure.Message, tokenState)
}
