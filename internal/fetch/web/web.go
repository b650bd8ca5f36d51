// Package web is the HTTP client of every request: it has time-outs, bounded
// retries and rate limits, and keeps credentials with their host.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"syscall"
	"time"
)

const (
	attempts     = 3
	firstBackoff = 250 * time.Millisecond
	longestWait  = 30 * time.Second // a longer Retry-After ends the run instead
	maxRedirects = 5
)

// Timeout is how long a host may stay silent: EVIDENCE_TIMEOUT, or a minute.
func Timeout() time.Duration {
	if d, err := time.ParseDuration(os.Getenv("EVIDENCE_TIMEOUT")); err == nil && d > 0 {
		return d
	}
	return time.Minute
}

// NewClient returns a client over base, or over the default transport if that is nil.
func NewClient(base http.RoundTripper) *http.Client {
	if base == nil {
		base = http.DefaultTransport
	}
	return &http.Client{Transport: patient{base}, CheckRedirect: redirect}
}

func redirect(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	switch {
	case len(via) > maxRedirects:
		return errors.New("too many redirects")
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects from https to http")
	case next.URL.Scheme != first.Scheme || next.URL.Host != first.Host:
		// net/http would still send it to a subdomain or another port.
		next.Header.Del("Authorization")
	}
	next.URL.User = nil
	return nil
}

// Loopback reports whether a host name is this machine.
func Loopback(hostname string) bool {
	return hostname == "localhost" || net.ParseIP(hostname).IsLoopback()
}

// RateLimited is a host's refusal to answer until later.
type RateLimited struct {
	Host  string
	Until time.Time // zero if the host did not say
}

func (e *RateLimited) Error() string {
	if e.Until.IsZero() {
		return e.Host + " has hit a rate limit, and gave no reset time"
	}
	return fmt.Sprintf("%s has hit a rate limit, which resets at %s", e.Host, e.Until.UTC().Format(time.RFC3339))
}

// Cause is an error without the request that net/http wraps around it.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// Repeatable marks a request that is not a GET as safe to send again, in the
// way that net/http defines.
func Repeatable(req *http.Request) { req.Header["Idempotency-Key"] = nil }

type patient struct{ base http.RoundTripper }

func (p patient) RoundTrip(req *http.Request) (*http.Response, error) {
	_, repeatable := req.Header["Idempotency-Key"]
	repeatable = repeatable || req.Method == http.MethodGet
	for attempt := 1; ; attempt++ {
		resp, err := p.watched(req)
		wait := firstBackoff << (attempt - 1)
		limited := rateLimit(req, resp)
		if limited != nil {
			_ = resp.Body.Close()
			resp, err = nil, limited
			if !limited.Until.IsZero() {
				wait = time.Until(limited.Until)
			}
		}
		passing := err == nil && resp.StatusCode >= 500 || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
		if resp != nil && passing {
			wait = max(wait, time.Until(retryAfter(resp)))
		}
		if attempt == attempts || wait > longestWait || limited == nil && (!passing || !repeatable) {
			return resp, err
		}
		if resp != nil {
			_ = resp.Body.Close()
		}
		select {
		case <-req.Context().Done():
			return nil, req.Context().Err()
		case <-time.After(wait):
		}
		if req = req.Clone(req.Context()); req.GetBody != nil {
			if req.Body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func retryAfter(resp *http.Response) time.Time {
	text := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	date, _ := http.ParseTime(text)
	return date
}

func rateLimit(req *http.Request, resp *http.Response) *RateLimited {
	if resp == nil || resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode != http.StatusForbidden {
		return nil
	}
	until, spent := retryAfter(resp), resp.Header.Get("X-Ratelimit-Remaining") == "0"
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && spent && until.IsZero() {
		until = time.Unix(reset, 0)
	}
	if resp.StatusCode == http.StatusForbidden && !spent && until.IsZero() {
		return nil
	}
	return &RateLimited{req.URL.Host, until}
}

// watched sends a request once, and gives up whenever the host falls silent.
func (p patient) watched(req *http.Request) (*http.Response, error) {
	ctx, dog := Watch(req.Context(), req.URL.Host)
	resp, err := p.base.RoundTrip(req.WithContext(ctx))
	if err != nil {
		defer dog.Stop()
		return nil, dog.Explain(err)
	}
	resp.Body = dog.Guard(resp.Body)
	return resp, nil
}

// Watchdog ends a context when a host has been silent for the time-out. A long
// transfer that keeps moving is never cut.
type Watchdog struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

// Watch starts a watchdog.
func Watch(parent context.Context, host string) (context.Context, *Watchdog) {
	d := &Watchdog{limit: Timeout()}
	d.ctx, d.cancel = context.WithCancelCause(parent)
	d.timer = time.AfterFunc(d.limit, func() { d.cancel(fmt.Errorf("%s timed out after %s of silence", host, d.limit)) })
	return d.ctx, d
}

// Stop releases the watchdog and ends its context.
func (d *Watchdog) Stop() {
	d.timer.Stop()
	d.cancel(nil)
}

// Explain replaces an error that the watchdog caused with its reason.
func (d *Watchdog) Explain(err error) error {
	if cause := context.Cause(d.ctx); err != nil && cause != nil {
		return cause
	}
	return err
}

// Guard resets the watchdog on each read, and stops it on Close.
func (d *Watchdog) Guard(body io.ReadCloser) io.ReadCloser { return guarded{body, d} }

type guarded struct {
	io.ReadCloser
	dog *Watchdog
}

func (g guarded) Read(p []byte) (int, error) {
	n, err := g.ReadCloser.Read(p)
	g.dog.timer.Reset(g.dog.limit)
	return n, g.dog.Explain(err)
}

func (g guarded) Close() error {
	defer g.dog.Stop()
	return g.ReadCloser.Close()
}
