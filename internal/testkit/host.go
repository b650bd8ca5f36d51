package testkit

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
)

// Host is a server on loopback that counts what it moves.
type Host struct {
	*httptest.Server
	Requests, Bytes atomic.Int64

	mu        sync.Mutex
	intercept func(http.ResponseWriter, *http.Request) bool
	logins    []string
}

// NewHost serves a handler until the test ends.
func NewHost(t testing.TB, handler http.Handler) *Host {
	h := &Host{}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// CGI takes no chunked body, so it is read whole and given a length.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.ContentLength = int64(len(body))
		r.TransferEncoding = nil

		h.Requests.Add(1)
		h.Bytes.Add(int64(len(body)))
		h.mu.Lock()
		intercept := h.intercept
		if login := r.Header.Get("Authorization"); login != "" {
			h.logins = append(h.logins, login)
		}
		h.mu.Unlock()
		if intercept == nil || !intercept(w, r) {
			handler.ServeHTTP(counting{w, &h.Bytes}, r)
		}
	}))
	t.Cleanup(h.Close)
	return h
}

// Intercept lets f answer first. It returns true if it did.
func (h *Host) Intercept(f func(http.ResponseWriter, *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = f
}

// Logins is every Authorization header that the host has seen.
func (h *Host) Logins() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]string{}, h.logins...)
}

type counting struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (c counting) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ResponseWriter.Write(p)
}

// Backend is git http-backend for the repositories below root.
func Backend(t testing.TB, root string) http.Handler {
	config := t.TempDir()
	Write(t, config, Files{"config": "[safe]\n\tdirectory = *\n"})
	return &cgi.Handler{
		Path:   Program(t, "git"),
		Args:   []string{"http-backend"},
		Stderr: io.Discard,
		Env: []string{
			"GIT_PROJECT_ROOT=" + root,
			"GIT_HTTP_EXPORT_ALL=1",
			"GIT_CONFIG_NOSYSTEM=1",
			"GIT_CONFIG_GLOBAL=" + config + "/config",
		},
	}
}
