//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const (
	contractFile = "research/contracts/tool.yaml"
	toolHelp     = `printf 'Usage: tool [options]\n\nOptions:\n  --model <name>  Unlike --json\n  -Q  Quiet\n\nCommands:\n  execute  Run\n'`
)

// withTool is a project with a contract, and a shell script on PATH as tool.
func withTool(t *testing.T, script, terms string) *kit.Project {
	p := kit.NewProject(t)
	p.Env = []string{"PATH=" + filepath.Join(p.Home, "bin") + ":" + os.Getenv("PATH")}
	kit.Write(t, p.Home, kit.Files{"bin/tool": "#!/bin/sh\n" + script + "\n"})
	kit.Check(t, os.Chmod(filepath.Join(p.Home, "bin", "tool"), 0o755))
	p.Write(kit.Files{contractFile: "binary: tool\n" + terms})
	return p
}

func outcome(p *kit.Project, exit int, args ...string) clihelp.Outcome {
	p.T.Helper()
	var out struct{ Contracts []clihelp.Outcome }
	p.JSON(&out, exit, append([]string{"contract", "check"}, args...)...)
	return out.Contracts[0]
}

func TestContractVerdicts(t *testing.T) {
	const models = "expected_models: {command: [tool, models], required_present: [m-4, big one]}"
	listing := func(then string) string { return `if [ "$1" = models ]; then ` + then + "; fi; " + toolHelp }
	for _, c := range []struct {
		script, terms string
		exit          int
		rules, says   string
	}{
		{toolHelp + " >&2; exit 1", "required_flags: [--model]\nrequired_subcommands: [execute]", 0, "", ""},
		{toolHelp, "required_flags: [-m, --json, --mode]", 2, "flag-absent -m; flag-absent --json; flag-absent --mode", "did you mean --model?"},
		{toolHelp, "required_flags: [-q]", 0, "warning flag-absent -q", "letter case"},
		{toolHelp, "required_subcommands: [exec]", 2, "subcommand-absent exec", "execute"},
		{`if [ "$1" = exec ]; then echo "error: no such command"; exit 2; fi; ` + toolHelp, "help_command: [tool, exec, --help]\nrequired_subcommands: [exec]\nrequired_flags: [-x]", 2, "subcommand-absent exec", ""},
		{"echo 'Error: cannot find module x' >&2; exit 1", "required_flags: [-m]", 3, "warning check-incomplete", "cannot find module x"},
		{"echo 'Please log in first'", "required_flags: [-m]", 3, "warning check-incomplete", "no help with options"},
		{"kill -SEGV $$", "required_flags: [-m]", 3, "warning check-incomplete", "crashed"},
		{"yes -- '  -m  again'", "required_flags: [-m]", 3, "warning check-incomplete", "limit of 8 MiB"},
		{listing("echo '* acme/m-4, big one.'; exit"), models, 0, "", ""},
		{listing("echo 'm-4o m-4.1 big'; exit"), models, 2, "model-absent m-4; model-absent big one", ""},
		{listing("echo 'big one'; echo 'm-4 was removed' >&2; exit"), models, 2, "model-absent m-4", ""},
		{`if [ "$1" = execute ]; then printf 'Options:\n  -h  Help\nCommands:\n  now  Go\n'; exit; fi; ` + toolHelp, "required_subcommands: [execute now, execute later]", 2, "subcommand-absent execute later", ""},
		{toolHelp + "; exit 2", "help_command: [tool, gone, --help]\nrequired_flags: [--model]", 3, "warning check-incomplete", "no help"},
		{listing("echo 'offline'; exit 1"), models, 3, "warning check-incomplete", "listed no models"},
		{toolHelp, "auth: {required_for_help: true, secret_env: KEY}", 3, "warning check-incomplete", "KEY is not set"},
		{toolHelp, "install: {method: curl, spec: x}\nsession_id_flag: x", 0, "note contract-note; note contract-note", "not used"},
	} {
		o := outcome(withTool(t, c.script, c.terms), c.exit)
		kit.Loose(t, []any{c.terms, kit.Rules(o.Findings), o.Passed}, []any{c.terms, c.rules, c.exit == 0})
		if len(o.Findings) > 0 {
			kit.Contains(t, kit.Words(o.Findings[0]), c.says)
		}
	}
	kit.Contains(t, withTool(t, toolHelp, "required_flag: [-m]").Fails(finding.InputInvalid, "contract", "check").Hint, "required_flags")
	withTool(t, toolHelp, "required_present: [m]").Fails(finding.InputInvalid, "contract", "check")
	kit.NewProject(t).Fails(finding.InputInvalid, "contract", "check")
}

func TestAMissingProgramAndTheKeysThatScriptsRead(t *testing.T) {
	p := kit.NewProject(t)
	p.Write(kit.Files{contractFile: "binary: no-such-program-anywhere\n"})
	var out struct{ Contracts []map[string]any }
	p.JSON(&out, 3, "contract", "check")
	kit.Loose(t, slices.Sorted(maps.Keys(out.Contracts[0])), "[adapter binary binary_installed capability_failures coverage findings help_exit_code "+
		"model_failures models_checked name passed runtime_failure skipped_reason version]")
	kit.Loose(t, []any{out.Contracts[0]["binary_installed"], out.Contracts[0]["passed"]}, "[false false]")
}

func TestTheProbeHasNothingOfTheUsers(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	p := withTool(t, `echo "$1 key=$KEY other=$OTHER input=$(cat) login=$(ls -A "$HOME")" >>`+log+`
case $1 in --version) echo tool v1.2.3;; models) echo "bad key $KEY"; exit 1;; *) `+toolHelp+`;; esac`,
		"auth: {required_for_models: true, secret_env: [ALT, KEY]}\nexpected_models: {command: [tool, models], required_present: [m]}")
	o := outcome(p, 0)
	kit.Loose(t, []any{o.Version, o.Coverage, o.ModelsChecked, o.SkippedReason}, "[1.2.3 help-only false the model check needs a secret, and ALT or KEY is not set]")

	kit.Check(t, os.Remove(log))
	p.Env, p.Stdin = append(p.Env, "KEY="+token, "OTHER=x"), "typed"
	out := p.Run(3, "contract", "check", "--json")
	kit.Contains(t, out, "bad key ***")
	kit.Lacks(t, out, token)
	kit.Equal(t, kit.Read(t, log), "--help key= other= input= login=\n--version key= other= input= login=\nmodels key="+token+" other= input= login=\n")
}

func TestATimeLimitEndsTheWholeGroup(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pid")
	p := withTool(t, "sleep 600 & echo $! >"+file+"; wait", "")
	kit.Contains(t, outcome(p, 3, "--timeout", "2s").RuntimeFailure, "timed out")
	pid, err := strconv.Atoi(strings.TrimSpace(kit.Read(t, file)))
	kit.Check(t, err)
	for range 200 {
		if state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z") {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Error("the program's child outlived it")
}

func TestInstall(t *testing.T) {
	p, registry := onRegistry(t)
	registry.Publish("fake-tool", "1.0.0", kit.Files{"cli": "#!/bin/sh\n" + toolHelp, "package.json": `, "bin": {"fake-tool": "cli"}`})
	p.Write(kit.Files{contractFile: "binary: fake-tool\ninstall: {method: npm, spec: fake-tool@latest}\nrequired_flags: [--model]"})
	outcome(p, 0, "--install")
	outcome(p, 3) // it was installed nowhere that lasts
	p.Edit(contractFile, "@latest", "@9")
	kit.Contains(t, outcome(p, 3, "--install").RuntimeFailure, "npm could not install")

	// pipx is played by a script that installs the tool where it is told to.
	p = withTool(t, toolHelp, "")
	kit.Write(t, p.Home, kit.Files{"bin/pipx": "#!/bin/sh\nmkdir -p \"$PIPX_BIN_DIR\" && cp " + p.Home + "/bin/tool \"$PIPX_BIN_DIR/$2\"\n"})
	kit.Check(t, os.Chmod(filepath.Join(p.Home, "bin", "pipx"), 0o755))
	p.Write(kit.Files{contractFile: "binary: py-tool\ninstall: {method: pipx, spec: py-tool}\nrequired_flags: [--model]"})
	outcome(p, 0, "--install")
}

func TestEverySharedContractLoads(t *testing.T) {
	var out struct {
		Matrix struct{ Include []struct{ Name string } }
	}
	kit.NewProject(t).JSON(&out, 0, "contract", "list", "--dir", kit.Shared(t, "contracts"))
	kit.Equal(t, len(out.Matrix.Include), 16)
	kit.Lacks(t, kit.NewProject(t).Run(0, "contract", "list", "-C", kit.Repository()), "note")
}

// issues stands in for GitHub's issues API.
type issues struct {
	*kit.Host
	mu   sync.Mutex
	list []map[string]any
}

func newIssues(t *testing.T, p *kit.Project) *issues {
	s, mux := &issues{}, http.NewServeMux()
	mux.HandleFunc("/repos/acme/app/issues/{number...}", s.serve)
	mux.HandleFunc("/repos/acme/app/issues", s.serve)
	s.Host = kit.NewHost(t, mux)
	for range 5 {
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

// ours is the state of each issue past the five that were there.
func (s *issues) ours(key string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var values []any
	for _, issue := range s.list[5:] {
		values = append(values, issue[key])
	}
	return fmt.Sprint(values)
}

func TestTheTrackingIssue(t *testing.T) {
	t.Parallel()
	p := withTool(t, toolHelp, "required_flags: [--model]")
	github := newIssues(t, p)
	run := func(exit int, states string, args ...string) string {
		t.Helper()
		out := p.Run(exit, append([]string{"contract", "check", "--track-issue", "acme/app"}, args...)...)
		kit.Equal(t, github.ours("state"), states)
		return out
	}
	run(0, "[]")
	p.Edit(contractFile, "--model", "--first")
	kit.Contains(t, run(2, "[open]"), "opened the issue acme/app#6")

	// A stranger's issue and a pull request with the same marker are not ours.
	github.mu.Lock()
	github.list[0]["body"], github.list[0]["author_association"] = github.list[5]["body"], "NONE"
	github.list[1]["body"], github.list[1]["pull_request"] = github.list[5]["body"], map[string]any{}
	github.mu.Unlock()
	kit.Contains(t, run(2, "[open]"), "kept the issue acme/app#6")
	p.Edit(contractFile, "--first", "--second")
	run(2, "[open]")
	kit.Contains(t, github.ours("body"), "--second")

	p.Edit(contractFile, "--second", "--model")
	run(0, "[open]", "tool") // another check, which has no say in this one's issue
	p.Edit(contractFile, "binary: tool", "binary: absent-tool")
	run(3, "[open]")
	p.Edit(contractFile, "absent-tool", "tool")
	github.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	kit.Contains(t, run(3, "[open]"), "rate limit")
	github.Intercept(nil)
	run(0, "[closed]")
}

func TestASkippedModelCheckClosesNothing(t *testing.T) {
	p := withTool(t, toolHelp, "auth: {required_for_models: true, secret_env: KEY}\nexpected_models: {command: [tool], required_present: [m]}")
	github := newIssues(t, p)
	p.Env = append(p.Env, "KEY=dummy-key")
	p.Run(2, "contract", "check", "--track-issue", "acme/app")
	p.Env = append(p.Env, "KEY=")
	p.Run(0, "contract", "check", "--track-issue", "acme/app")
	kit.Loose(t, github.ours("state"), "[open]")
}

func TestVerifyAndOutdatedTrackToo(t *testing.T) {
	w := pinned(t)
	github := newIssues(t, w.Project)
	w.Remove(mapFile)
	w.Run(2, "verify", "--track-issue", "acme/app")
	w.Run(2, "outdated", "--track-issue", "acme/app")
	w.Run(0, "generate")
	w.Run(0, "verify", "--track-issue", "acme/app")
	kit.Loose(t, github.ours("state"), "[closed open]")
}
