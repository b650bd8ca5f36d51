package testkit

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Repo is a real git repository.
type Repo struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewRepo makes an empty repository in dir, on the branch main.
func NewRepo(t testing.TB, dir string) *Repo {
	t.Helper()
	Check(t, os.MkdirAll(dir, 0o777))
	r := &Repo{T: t, Dir: dir}
	r.Git("init", "-q", "-b", "main")
	return r
}

func gitEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Raw runs git with an input, and returns its output as it is.
func (r *Repo) Raw(input string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "safe.directory=*", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.Dir, append(gitEnvironment(), r.Env...), strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(exit.Stderr), err
	}
	return string(out), err
}

// Git runs git, and stops the test if it fails.
func (r *Repo) Git(args ...string) string {
	r.T.Helper()
	out, err := r.Raw("", args...)
	if err != nil {
		r.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(out)
}

// Commit writes files, commits the whole work tree, and returns the commit.
func (r *Repo) Commit(files Files) string {
	r.T.Helper()
	Write(r.T, r.Dir, files)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "Change")
	return r.Git("rev-parse", "HEAD")
}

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
		body, _ := io.ReadAll(r.Body)
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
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
		Path: Program(t, "git"), Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + config + "/config"},
	}
}
