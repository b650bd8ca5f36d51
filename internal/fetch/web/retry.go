package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"syscall"
	"time"
)

const (
	maxAttempts  = 3
	firstBackoff = 250 * time.Millisecond // it doubles with each attempt
	longestWait  = 30 * time.Second       // a longer Retry-After ends the run instead
)

// repeatableHeader is how net/http marks a request as safe to send twice. With a nil value it is not sent.
const repeatableHeader = "Idempotency-Key"

// Repeatable marks a request that is not a GET as safe to send again.
func Repeatable(req *http.Request) {
	req.Header[repeatableHeader] = nil
}

func isRepeatable(req *http.Request) bool {
	_, marked := req.Header[repeatableHeader]
	return marked || req.Method == http.MethodGet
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

// retryTransport sends a request again when that may help.
//
// After a rate limit it repeats any request, since the host has not acted on it.
// After a server error or a broken connection the host may have acted, so it
// repeats only a request that is safe to send twice.
type retryTransport struct {
	base http.RoundTripper
}

func (t retryTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	repeatable := isRepeatable(req)
	for attempt := 1; ; attempt++ {
		resp, err := t.sendOnce(req)

		retry := false
		wait := firstBackoff << (attempt - 1)
		if limit := rateLimit(req, resp); limit != nil {
			_ = resp.Body.Close()
			resp = nil
			err = limit
			retry = true
			if !limit.Until.IsZero() {
				wait = time.Until(limit.Until)
			}
		} else if isTransient(resp, err) {
			retry = repeatable
			if resp != nil {
				wait = max(wait, time.Until(retryAfter(resp)))
			}
		}
		if !retry || attempt == maxAttempts || wait > longestWait {
			return resp, err
		}

		if resp != nil {
			_ = resp.Body.Close()
		}
		req, err = prepareRetry(req, wait)
		if err != nil {
			return nil, err
		}
	}
}

// sendOnce sends a request, and gives up whenever the host falls silent.
func (t retryTransport) sendOnce(req *http.Request) (*http.Response, error) {
	ctx, watchdog := Watch(req.Context(), req.URL.Host)
	resp, err := t.base.RoundTrip(req.WithContext(ctx))
	if err != nil {
		err = watchdog.Explain(err)
		watchdog.Stop()
		return nil, err
	}
	resp.Body = watchdog.Guard(resp.Body)
	return resp, nil
}

// prepareRetry waits, and then returns a copy of the request with its body back at the start.
func prepareRetry(req *http.Request, wait time.Duration) (*http.Request, error) {
	ctx := req.Context()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(wait):
	}

	again := req.Clone(ctx)
	if again.GetBody == nil {
		return again, nil
	}
	body, err := again.GetBody()
	if err != nil {
		return nil, err
	}
	again.Body = body
	return again, nil
}

// isTransient reports whether an attempt met a server error or a broken connection.
func isTransient(resp *http.Response, err error) bool {
	if err == nil {
		return resp.StatusCode >= http.StatusInternalServerError
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
}

// rateLimit returns the limit that a response reports, or nil if it reports none.
func rateLimit(req *http.Request, resp *http.Response) *RateLimited {
	if resp == nil {
		return nil
	}
	forbidden := resp.StatusCode == http.StatusForbidden
	if !forbidden && resp.StatusCode != http.StatusTooManyRequests {
		return nil
	}

	until := retryAfter(resp)
	quotaSpent := resp.Header.Get("X-Ratelimit-Remaining") == "0"
	if quotaSpent && until.IsZero() {
		until = quotaReset(resp)
	}

	// GitHub answers 403 both for a rate limit and for a lack of permission. Only the headers tell them apart.
	if forbidden && !quotaSpent && until.IsZero() {
		return nil
	}
	return &RateLimited{Host: req.URL.Host, Until: until}
}

// retryAfter reads Retry-After, which is a number of seconds or a date. Without one it returns the zero time.
func retryAfter(resp *http.Response) time.Time {
	text := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	date, _ := http.ParseTime(text)
	return date
}

// quotaReset reads when GitHub will grant a new quota, or returns the zero time.
func quotaReset(resp *http.Response) time.Time {
	seconds, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}
