//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const giteaPassword = "a-dummy-password"

// gitea is a real server on loopback, with the users acme and stranger.
type gitea struct {
	t         *testing.T
	http, ssh string // HOST:PORT
}

const giteaSettings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
START_SSH_SERVER = true
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = %[2]d
BUILTIN_SSH_SERVER_USER = git
SSH_SERVER_HOST_KEYS = %[3]s/host_key
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
`

func unusedPort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	kit.Check(t, err)
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}

// startGitea also returns its line for known_hosts.
func startGitea(t *testing.T) (*gitea, string) {
	program := os.Getenv("EVIDENCE_TEST_GITEA")
	if program == "" {
		kit.Skip(t, "it needs Gitea: set EVIDENCE_TEST_GITEA to its program, where any user can run it")
	}
	dir, err := os.MkdirTemp("", "gitea") // not below the test's own folder, which only its owner can enter
	kit.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	httpPort, sshPort := unusedPort(t), unusedPort(t)
	g := &gitea{t: t, http: fmt.Sprint("127.0.0.1:", httpPort), ssh: fmt.Sprint("127.0.0.1:", sshPort)}
	hostKey := sshSigner(t, "")
	kit.Write(t, dir, kit.Files{"app.ini": fmt.Sprintf(giteaSettings, httpPort, sshPort, dir), "host_key": hostKey.private})

	// It will not run as root.
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 {
		const nobody = 65534
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		output(t, nil, "chown", "-R", fmt.Sprint(nobody), dir)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append(args, "--work-path", dir, "--config", filepath.Join(dir, "app.ini"))...)
		cmd.Dir = dir
		cmd.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "USER=git"}
		cmd.SysProcAttr = attributes
		return cmd
	}
	run := func(args ...string) {
		if printed, err := command(args...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %v: %v\n%s", args, err, printed)
		}
	}
	run("migrate")
	for _, user := range []string{"acme", "stranger"} {
		run("admin", "user", "create", "--username", user, "--password", giteaPassword,
			"--email", user+"@example.com", "--must-change-password=false")
	}

	server := command("web")
	kit.Check(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	eventually(t, func() bool {
		resp, err := http.Get("http://" + g.http + "/api/v1/version")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
	return g, fmt.Sprintf("[127.0.0.1]:%d %s", sshPort, hostKey.public)
}

func eventually(t *testing.T, isReady func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !isReady(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Gitea did not get ready")
		}
	}
}

func (g *gitea) as(user string) string { return "http://" + user + ":" + giteaPassword + "@" + g.http }

// call reports whether the API has accepted a request.
func (g *gitea) call(user, method, path string, body map[string]any) bool {
	data, err := json.Marshal(body)
	kit.Check(g.t, err)
	req, err := http.NewRequest(method, g.as(user)+"/api/v1"+path, bytes.NewReader(data))
	kit.Check(g.t, err)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	kit.Check(g.t, err)
	defer func() { _ = resp.Body.Close() }()

	answer, _ := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusMultipleChoices {
		g.t.Logf("%s %s: %s", method, path, answer)
	}
	return resp.StatusCode < http.StatusMultipleChoices
}

func (g *gitea) must(user, method, path string, body map[string]any) {
	eventually(g.t, func() bool { return g.call(user, method, path, body) }) // a push takes effect a little later
}

func TestARealGitea(t *testing.T) {
	w := newWorld(t)
	g, knownHost := startGitea(t)
	for name, isPrivate := range map[string]bool{"public": false, "private": true, "old-name": false} {
		g.must("acme", "POST", "/user/repos", map[string]any{"name": name, "private": isPrivate})
		w.upstream.Git("push", "-q", g.as("acme")+"/acme/"+name, "main", "v2")
	}
	g.must("acme", "PATCH", "/repos/acme/old-name", map[string]any{"name": "new-name"})

	g.must("stranger", "POST", "/repos/acme/public/forks", map[string]any{})
	proposed := w.upstream.Commit(kit.Files{"openapi.yaml": "openapi: 3.1.0\n"})
	w.upstream.Git("push", "-q", g.as("stranger")+"/stranger/public", "HEAD:refs/heads/idea")
	g.must("stranger", "POST", "/repos/acme/public/pulls",
		map[string]any{"title": "Idea", "head": "stranger:idea", "base": "main"})
	eventually(t, func() bool {
		return strings.Contains(w.upstream.Git("ls-remote", g.as("acme")+"/acme/public"), proposed)
	})

	key, keys := sshSigner(t, "acme"), t.TempDir()
	g.must("acme", "POST", "/user/keys", map[string]any{"title": "test", "key": key.public})
	kit.Write(t, keys, kit.Files{"key": key.private, "known_hosts": knownHost})
	kit.Check(t, os.Chmod(filepath.Join(keys, "key"), 0o600))
	ssh := fmt.Sprintf("GIT_SSH_COMMAND=ssh -F none -i %s/key -o UserKnownHostsFile=%[1]s/known_hosts", keys)

	for scheme, base := range map[string]string{"HTTP": "http://" + g.http, "SSH": "ssh://git@" + g.ssh} {
		t.Run(scheme, func(t *testing.T) {
			p := kit.NewProject(t, ssh)
			p.Write(kit.Files{definitionFile: example(t, "parrot.yaml")})
			p.Run(0, "pin", "parrot", base+"/acme/public", "openapi.yaml", "--ref", w.v1) // it is no ref's tip
			p.Cold()
			p.Run(0, "verify", "--upstream")
			p.Fails(finding.CommitUnreachable, "pin", "parrot", "--ref", proposed)
			p.Fails(finding.CommitAbsent, "pin", "parrot", "--ref", strings.Repeat("a", 40))

			private := []string{"pin", "private", base + "/acme/private", "openapi.yaml", "--ref", "v2"}
			if scheme == "HTTP" {
				kit.Contains(t, p.Run(3, private...), "private or absent")
				kit.Write(t, p.Home, kit.Files{".netrc": "machine 127.0.0.1 login acme password " + giteaPassword})
				p.Run(0, "pin", "moved", base+"/acme/new-name", "openapi.yaml")
				p.Edit(ledgerFile, "new-name", "old-name")
				kit.Contains(t, p.Run(0, "verify", "--upstream"), "upstream-moved", "/acme/new-name")
			} else {
				kit.Contains(t, p.Run(3, "pin", "gone", base+"/acme/gone", "openapi.yaml"), "Cannot find repository")
			}
			p.Run(0, private...)
			p.Cold()
			kit.Lacks(t, p.Run(0, "verify", "--upstream")+p.Read(ledgerFile), giteaPassword)
		})
	}
}
