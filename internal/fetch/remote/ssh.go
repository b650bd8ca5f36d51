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
// configuration apply. It never accepts a host that is not known yet.
type sshTransport struct {
	address address.Address
	command string // the user's GIT_SSH_COMMAND or core.sshCommand
}

type sshSession struct {
	io.Reader
	input  io.WriteCloser
	cmd    *exec.Cmd
	stderr bytes.Buffer
	dog    *web.Watchdog
}

func (s *sshSession) Close() error {
	s.dog.Stop()
	_ = s.cmd.Wait() // it has just been ended
	return nil
}

func (t sshTransport) start(ctx context.Context) (*sshSession, *packp.AdvRefs, error) {
	args := []string{"-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=yes", "-o", "ForwardAgent=no", "-o", "ClearAllForwardings=yes"}
	if port := (&url.URL{Host: t.address.Host}).Port(); port != "" {
		args = append(args, "-p", port)
	}
	if t.address.User != "" {
		args = append(args, "-l", t.address.User)
	}
	path := t.address.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	// address.Parse lets no quote through, and git-shell wants the path in quotes.
	args = append(args, "--", t.address.Hostname(), "git-upload-pack '"+path+"'")
	program := "ssh"
	if t.command != "" {
		program, args = "sh", append([]string{"-c", t.command + ` "$@"`, phrase.ShellWord(t.command)}, args...)
	}
	ctx, dog := web.Watch(ctx, t.address.Host)
	s := &sshSession{dog: dog, cmd: subprocess.Command(ctx, slices.Concat(subprocess.Home, []string{"SSH_AUTH_SOCK"}), program, args...)}
	s.cmd.Stderr = &s.stderr
	output, err := s.cmd.StdoutPipe()
	if err == nil {
		s.input, err = s.cmd.StdinPipe()
	}
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		dog.Stop()
		return nil, nil, err
	}
	s.Reader = bufio.NewReader(dog.Guard(output))
	adv, err := decodeAdvertisement(s)
	if err = dog.Explain(err); err != nil {
		_ = s.Close()
		if said := subprocess.LastLine(s.stderr.Bytes()); said != "" {
			err = fmt.Errorf("ssh: %s", said)
		}
		return nil, nil, err
	}
	return s, adv, nil
}

func (t sshTransport) advertise(ctx context.Context) (*packp.AdvRefs, string, error) {
	s, adv, err := t.start(ctx)
	if err != nil {
		return nil, "", err
	}
	_, _ = io.WriteString(s.input, "0000") // a polite end; the refs are already read
	return adv, "", s.Close()
}

func (t sshTransport) exchange(ctx context.Context, request []byte) (io.ReadCloser, error) {
	s, _, err := t.start(ctx)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = s.input.Write(request) }() // a host that hangs up early says why in its reply
	return s, nil
}
