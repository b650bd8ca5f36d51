package remote

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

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

func (t sshTransport) greet(ctx context.Context) (dialect, string, error) {
	conn, spoken, err := t.connect(ctx)
	if err != nil {
		return nil, "", err
	}
	_, _ = io.WriteString(conn.stdin, flushLine) // a polite end; the greeting is read
	return spoken, "", conn.Close()
}

func (t sshTransport) exchange(ctx context.Context, request []byte) (io.ReadCloser, error) {
	conn, _, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = conn.stdin.Write(request) }() // a host that hangs up early says why in its reply
	return conn, nil
}

// connect starts git-upload-pack on the host, and reads the greeting with which that always begins.
func (t sshTransport) connect(ctx context.Context) (*sshConnection, dialect, error) {
	ctx, watchdog := web.Watch(ctx, t.address.Host)
	program, args := t.commandLine()
	// On Windows, ssh does not start without ProgramData.
	allowedVariables := slices.Concat(subprocess.Home, []string{"SSH_AUTH_SOCK", "PROGRAMDATA"})
	conn := &sshConnection{
		cmd:      subprocess.Command(ctx, allowedVariables, program, args...),
		watchdog: watchdog,
	}
	conn.cmd.Env = append(conn.cmd.Env, "GIT_PROTOCOL="+askForVersion2)
	if err := conn.start(); err != nil {
		watchdog.Stop()
		return nil, nil, err
	}

	spoken, err := readGreeting(conn)
	if err != nil {
		return nil, nil, conn.closeAfter(err)
	}
	return conn, spoken, nil
}

// commandLine returns the program to run and its arguments.
func (t sshTransport) commandLine() (program string, args []string) {
	args = []string{
		"-o", "BatchMode=yes",
		"-o", "StrictHostKeyChecking=yes",
		"-o", "SendEnv=GIT_PROTOCOL",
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

	// Windows has no sh as a rule, so there the command is a program with its arguments.
	if _, err := exec.LookPath("sh"); err != nil && runtime.GOOS == "windows" {
		if words := commandWords(t.command); words != nil {
			return words[0], append(words[1:], args...)
		}
	}

	// The user's command is shell text. Our arguments reach it as "$@", so the shell never parses them.
	scriptName := phrase.ShellWord(t.command)
	return "sh", append([]string{"-c", t.command + ` "$@"`, scriptName}, args...)
}

var commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)

// commandWords splits a command at the blanks outside quotes. A backslash stays, as part of a path.
func commandWords(command string) []string {
	words := commandWord.FindAllString(command, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`"`, "", "'", "").Replace(word)
	}
	return words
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
	// What the host says on standard error may come after the end of its output.
	grace := time.AfterFunc(time.Second, c.watchdog.Stop)
	defer grace.Stop()
	_ = c.cmd.Wait()
	c.watchdog.Stop()

	if said := lastWords(c.stderr.String()); said != "" && !isRefusal(failure) {
		return fmt.Errorf("ssh: %s", said)
	}
	return failure
}

// decoration matches a line with no words of its own, such as hosts put around their message.
var decoration = regexp.MustCompile(`^\s*(\w+:)?[\s=*-]*$`)

// lastWords is the last line of ssh's errors that says something.
func lastWords(stderr string) string {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), decoration.MatchString)
	return subprocess.LastLine([]byte(strings.Join(lines, "\n")))
}
