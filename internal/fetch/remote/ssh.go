package remote

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"

	"evidence/internal/fetch/address"
	"evidence/internal/fetch/web"
	"evidence/internal/finding/phrase"
	"evidence/internal/subprocess"
)

// sshTransport runs the user's own ssh, so that their agent, known hosts and
// configuration apply. It never accepts a host that is not known yet. Each
// exchange has a connection of its own.
type sshTransport struct {
	address address.Address
	command string // the user's GIT_SSH_COMMAND or core.sshCommand, if they have one
}

func (t sshTransport) advertise(ctx context.Context) (*packp.AdvRefs, string, error) {
	conn, advertised, err := t.connect(ctx)
	if err != nil {
		return nil, "", err
	}
	_, _ = io.WriteString(conn.stdin, flushLine) // a polite end; the refs are already read
	return advertised, "", conn.Close()
}

func (t sshTransport) exchange(ctx context.Context, request []byte) (io.ReadCloser, error) {
	conn, _, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = conn.stdin.Write(request) }() // a host that hangs up early says why in its reply
	return conn, nil
}

// connect starts git-upload-pack on the host, and reads the advertisement with which that always begins.
func (t sshTransport) connect(ctx context.Context) (*sshConnection, *packp.AdvRefs, error) {
	ctx, watchdog := web.Watch(ctx, t.address.Host)
	program, args := t.commandLine()
	allowedVariables := slices.Concat(subprocess.Home, []string{"SSH_AUTH_SOCK"})
	conn := &sshConnection{
		cmd:      subprocess.Command(ctx, allowedVariables, program, args...),
		watchdog: watchdog,
	}
	if err := conn.start(); err != nil {
		watchdog.Stop()
		return nil, nil, err
	}

	advertised, err := decodeAdvertisement(conn)
	if err != nil {
		return nil, nil, conn.closeAfter(err)
	}
	return conn, advertised, nil
}

// commandLine returns the program to run and its arguments.
func (t sshTransport) commandLine() (program string, args []string) {
	args = []string{
		"-o", "BatchMode=yes",
		"-o", "StrictHostKeyChecking=yes",
		"-o", "ForwardAgent=no",
		"-o", "ClearAllForwardings=yes",
	}
	if port := (&url.URL{Host: t.address.Host}).Port(); port != "" {
		args = append(args, "-p", port)
	}
	if t.address.User != "" {
		args = append(args, "-l", t.address.User)
	}

	// As in git, ssh://host/~user/repo is below that user's home.
	path := t.address.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	// address.Parse lets no quote through, and git-shell wants the path in quotes.
	args = append(args, "--", t.address.Hostname(), "git-upload-pack '"+path+"'")
	if t.command == "" {
		return "ssh", args
	}

	// The user's command is shell text. Our arguments reach it as "$@", so the shell never parses them.
	scriptName := phrase.ShellWord(t.command)
	return "sh", append([]string{"-c", t.command + ` "$@"`, scriptName}, args...)
}

// sshConnection is one run of ssh. Reading from it gives what the host sends.
type sshConnection struct {
	cmd      *exec.Cmd
	watchdog *web.Watchdog
	stdin    io.Writer
	stdout   io.Reader
	stderr   bytes.Buffer
}

func (c *sshConnection) start() error {
	c.cmd.Stderr = &c.stderr
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	stdin, err := c.cmd.StdinPipe()
	if err != nil {
		return err
	}
	c.stdin = stdin
	c.stdout = bufio.NewReader(c.watchdog.Guard(stdout))
	return c.cmd.Start()
}

func (c *sshConnection) Read(p []byte) (int, error) {
	return c.stdout.Read(p)
}

// Close ends ssh by ending its context.
func (c *sshConnection) Close() error {
	c.watchdog.Stop()
	_ = c.cmd.Wait() // its status only says that it was ended
	return nil
}

// closeAfter closes a connection that failed, and returns the best account of why.
func (c *sshConnection) closeAfter(failure error) error {
	failure = c.watchdog.Explain(failure) // after Close, the reason would always be "canceled"
	_ = c.Close()
	if said := subprocess.LastLine(c.stderr.Bytes()); said != "" {
		return fmt.Errorf("ssh: %s", said)
	}
	return failure
}
