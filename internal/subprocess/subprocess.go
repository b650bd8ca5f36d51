// Package subprocess starts other programs, each with an allow-list of variables.
package subprocess

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// Allow-lists. A name that ends in * is a prefix.
var (
	// Home is for the user's own tools, which must find their configuration.
	Home = []string{"HOME", "USER", "LOGNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "XDG_*"}
	// Network is for programs that download.
	Network = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"}
	// Git is for git and its credential helpers.
	Git = slices.Concat(Home, []string{"GIT_CONFIG_*", "GIT_EXEC_PATH", "DBUS_SESSION_BUS_ADDRESS", "GNUPGHOME", "GH_CONFIG_DIR"})
	// NPM is for npm, with the user's registry and login.
	NPM = slices.Concat(Home, Network, []string{"NPM_CONFIG_*", "NPM_TOKEN", "NODE_AUTH_TOKEN"})

	basics = []string{"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TMPDIR", "TEMP", "TMP", "LANG"}
)

// Environment is this process's variables that every program needs, and those allowed.
func Environment(allowed ...string) []string {
	allowed = slices.Concat(basics, allowed)
	return slices.DeleteFunc(append([]string{}, os.Environ()...), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		matches := func(want string) bool {
			prefix, open := strings.CutSuffix(strings.ToUpper(want), "*")
			return name == prefix || open && strings.HasPrefix(name, prefix)
		}
		return !slices.ContainsFunc(allowed, matches)
	})
}

// Command prepares a program with no standard input. When ctx ends, so does
// everything that the program started.
func Command(ctx context.Context, allowed []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env, cmd.WaitDelay = Environment(allowed...), time.Second
	cmd.Cancel = func() error { return Kill(cmd) }
	isolate(cmd)
	return cmd
}

// LastLine is the end of a program's output, for a message.
func LastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.ToValidUTF8(line[:min(len(line), 300)], "")
}

// Output keeps what a program writes, up to a limit.
type Output struct {
	Limit    int
	Overflow func() // called, if set, on each write past the limit

	mu       sync.Mutex
	data     []byte
	exceeded bool
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	room := min(len(p), o.Limit-len(o.data))
	if o.data, o.exceeded = append(o.data, p[:room]...), o.exceeded || room < len(p); o.exceeded && o.Overflow != nil {
		o.Overflow()
	}
	return len(p), nil
}

// Bytes is what was kept.
func (o *Output) Bytes() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data
}

// Exceeded reports whether anything was dropped.
func (o *Output) Exceeded() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.exceeded
}
