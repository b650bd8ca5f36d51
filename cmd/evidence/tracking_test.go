//go:build unix

package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"

	kit "evidence/internal/testkit"
)

// issues stands in for GitHub's issues API.
type issues struct {
	*kit.Host
	mu   sync.Mutex
	list []map[string]any
}

// unrelatedIssues are there from the start, and take several pages to list.
const unrelatedIssues = 5

func newIssues(t *testing.T, p *kit.Project) *issues {
	s := &issues{}
	mux := http.NewServeMux()
	mux.HandleFunc("/repos/acme/app/issues/{number...}", s.serve)
	mux.HandleFunc("/repos/acme/app/issues", s.serve)
	s.Host = kit.NewHost(t, mux)
	for range unrelatedIssues {
		s.list = append(s.list, map[string]any{"number": len(s.list) + 1, "state": "open", "body": "Something else"})
	}
	p.Env = append(p.Env, "GITHUB_API_URL="+s.URL, "GITHUB_TOKEN="+token)
	return s
}

func (s *issues) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch number, _ := strconv.Atoi(r.PathValue("number")); {
	case r.Header.Get("Authorization") != "Bearer "+token:
		kit.Reply(w, http.StatusUnauthorized, map[string]any{"message": "Bad credentials"})
	case r.Method == http.MethodGet:
		kit.Page(w, r, slices.DeleteFunc(slices.Clone(s.list), func(i map[string]any) bool { return i["state"] != r.URL.Query().Get("state") }))
	default:
		if r.Method == http.MethodPost {
			number = len(s.list) + 1
			s.list = append(s.list, map[string]any{"number": number, "state": "open", "author_association": "NONE", "user": map[string]any{"type": "Bot"}})
		}
		_ = json.NewDecoder(r.Body).Decode(&s.list[number-1])
		kit.Reply(w, http.StatusOK, s.list[number-1])
	}
}

// ours gives one key of each issue that the tool opened.
func (s *issues) ours(key string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var values []string
	for _, issue := range s.list[unrelatedIssues:] {
		values = append(values, issue[key].(string))
	}
	return values
}

func TestTheTrackingIssue(t *testing.T) {
	t.Parallel()
	p := withTool(t, toolHelp, "required_flags: [--model]")
	github := newIssues(t, p)
	run := func(exit int, states []string, args ...string) string {
		t.Helper()
		out := p.Run(exit, append([]string{"contract", "check", "--track-issue", "acme/app"}, args...)...)
		kit.Equal(t, github.ours("state"), states)
		return out
	}
	oneOpen := []string{"open"}

	run(0, nil)
	p.Edit(requirementsFile, "--model", "--first")
	kit.Contains(t, run(2, oneOpen), "opened the issue acme/app#6")

	// A stranger's issue and a pull request with the same marker are not ours.
	github.mu.Lock()
	ourBody := github.list[unrelatedIssues]["body"]
	maps.Copy(github.list[0], map[string]any{"body": ourBody, "author_association": "NONE"})
	maps.Copy(github.list[1], map[string]any{"body": ourBody, "pull_request": map[string]any{}})
	github.mu.Unlock()
	kit.Contains(t, run(2, oneOpen), "kept the issue acme/app#6")
	p.Edit(requirementsFile, "--first", "--second")
	run(2, oneOpen)
	kit.Contains(t, github.ours("body")[0], "--second")

	p.Edit(requirementsFile, "--second", "--model")
	run(0, oneOpen, "tool") // another check, which has no say in this one's issue
	p.Edit(requirementsFile, "binary: tool", "binary: absent-tool")
	run(3, oneOpen)
	kit.Contains(t, github.ours("body")[0], "--second") // a check that could not run leaves the issue alone
	p.Edit(requirementsFile, "absent-tool", "tool")
	github.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	kit.Contains(t, run(3, oneOpen), "rate limit")
	github.Intercept(nil)
	run(0, []string{"closed"})
}

func TestASkippedModelCheckClosesNothing(t *testing.T) {
	p := withTool(t, toolHelp, "auth: {required_for_models: true, secret_env: KEY}\nexpected_models: {command: [tool], required_present: [m]}")
	github := newIssues(t, p)
	p.Env = append(p.Env, "KEY=dummy-key")
	p.Run(2, "contract", "check", "--track-issue", "acme/app")
	p.Env = append(p.Env, "KEY=")
	p.Run(0, "contract", "check", "--track-issue", "acme/app")
	kit.Equal(t, github.ours("state"), []string{"open"})
}

func TestVerifyAndOutdatedTrackToo(t *testing.T) {
	w := pinned(t)
	github := newIssues(t, w.Project)
	w.Remove(mapFile)
	w.Run(2, "verify", "--track-issue", "acme/app")
	w.Run(2, "outdated", "--track-issue", "acme/app")
	w.Run(0, "generate")
	w.Run(0, "verify", "--track-issue", "acme/app")
	kit.Equal(t, github.ours("state"), []string{"closed", "open"})
}
