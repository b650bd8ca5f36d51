// Package subprocess starts other programs. A program gets only the variables on an
// allow-list, so that a token in the user's environment reaches nothing that has no
// need of it. When it is stopped, so is everything that it started.
//
// subprocess.go prepares a program and its variables, shell.go a user's command line, and output.go keeps what it
// prints. The group files start a shell, and end a program, on each operating system. npm.go finds npm's settings.
package subprocess

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// The allow-lists that callers share. A name that ends in * stands for every name that
// starts so. Letter case does not count, since https_proxy is as common as HTTPS_PROXY.
var (
	// Home is for the user's own tools, which must find their configuration.
	Home = []string{
		"HOME", "USER", "LOGNAME", "XDG_*",
		"USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA",
	}
	// Network is for programs that download.
	Network = []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	}
	// Git is for git and its credential helpers.
	Git = slices.Concat(Home, []string{
		"GIT_CONFIG_*", "GIT_EXEC_PATH", "DBUS_SESSION_BUS_ADDRESS", "GNUPGHOME", "GH_CONFIG_DIR",
	})
	// NPM is for npm, with the user's registry and login.
	NPM = slices.Concat(Home, Network, []string{"NPM_CONFIG_*", "NPM_TOKEN", "NODE_AUTH_TOKEN"})
)

// alwaysAllowed is the variables that any program needs in order to run.
var alwaysAllowed = []string{"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TMPDIR", "TEMP", "TMP", "LANG"}

// Environment returns those of this process's variables that are allowed, or that any
// program needs. It is never nil, which to [exec.Cmd] would mean all of them.
func Environment(allowed ...string) []string {
	allowed = slices.Concat(alwaysAllowed, allowed)
	env := []string{}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		matches := func(pattern string) bool { return matchesName(pattern, name) }
		if !slices.ContainsFunc(allowed, matches) {
			continue
		}
		env = append(env, variable)
	}
	return env
}

// matchesName reports whether an entry of an allow-list stands for a variable's name.
func matchesName(pattern, name string) bool {
	pattern = strings.ToUpper(pattern)
	name = strings.ToUpper(name)
	if prefix, isPrefix := strings.CutSuffix(pattern, "*"); isPrefix {
		return strings.HasPrefix(name, prefix)
	}
	return name == pattern
}

// pipeGrace is how long Wait waits for a program's output to close after the program
// has ended. A child that it left behind may hold that open for ever.
const pipeGrace = time.Second

// Command prepares a program with no standard input, and with the [Environment] that an
// allow-list gives. When ctx ends, so do the program and everything that it started.
func Command(ctx context.Context, allowed []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = Environment(allowed...)
	cmd.WaitDelay = pipeGrace
	cmd.Cancel = func() error { return Kill(cmd) }
	isolate(cmd)
	return cmd
}
