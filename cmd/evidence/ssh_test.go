package main

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func listen(t *testing.T, network, address string, serve func(net.Conn)) string {
	l, err := net.Listen(network, address)
	kit.Check(t, err)
	t.Cleanup(func() { _ = l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				serve(conn)
				_ = conn.Close()
			}()
		}
	}()
	return l.Addr().String()
}

// serveUploadPack answers one SSH connection with the real git upload-pack.
func serveUploadPack(conn net.Conn, config *ssh.ServerConfig) {
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offered := range channels {
		channel, requests, _ := offered.Accept()
		for req := range requests {
			var payload struct{ Command string }
			_ = req.Reply(req.Type == "exec", nil)
			if req.Type != "exec" || ssh.Unmarshal(req.Payload, &payload) != nil {
				continue
			}
			cmd := exec.Command("git", "upload-pack", strings.Split(payload.Command, "'")[1])
			cmd.Stdout = channel
			cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
			input, _ := cmd.StdinPipe()
			go func() {
				_, _ = io.Copy(input, channel)
				_ = input.Close()
			}()
			_ = cmd.Run()
			_ = channel.Close()
		}
	}
}

func TestSSHWithTheAgentAndKnownHosts(t *testing.T) {
	kit.Program(t, "ssh")
	w := newWorld(t)
	w.allow(nil) // over SSH, a stock host takes no wants by id at all
	older := w.upstream.Commit(kit.Files{"a": "1"})
	w.upstream.Commit(kit.Files{"a": "2"})

	_, key, err := ed25519.GenerateKey(nil)
	kit.Check(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	kit.Check(t, err)
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(offered.Marshal(), signer.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return nil, nil
	}}
	config.AddHostKey(signer)
	host := listen(t, "tcp", "127.0.0.1:0", func(conn net.Conn) { serveUploadPack(conn, config) })
	keys := agent.NewKeyring()
	kit.Check(t, keys.Add(agent.AddedKey{PrivateKey: key}))
	short, err := os.MkdirTemp("", "agent") // a socket's path has a low limit
	kit.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(short) })
	socket := listen(t, "unix", filepath.Join(short, "s"), func(conn net.Conn) { _ = agent.ServeAgent(keys, conn) })

	source := "ssh://git@" + host + w.upstream.Dir
	w.Env = []string{"GIT_SSH_COMMAND=ssh -F none -o IdentityFile=none -o UserKnownHostsFile=" + filepath.Join(short, "known")}
	kit.Contains(t, w.Fails(finding.CheckIncomplete, "pin", "p", source, "a").Message, "Host key verification failed")
	kit.Write(t, short, kit.Files{"known": knownhosts.Line([]string{host}, signer.PublicKey()) + "\n"})
	kit.Contains(t, w.Fails(finding.CheckIncomplete, "pin", "p", source, "a").Message, "Permission denied")
	w.Env = append(w.Env, "SSH_AUTH_SOCK="+socket)
	w.Run(0, "pin", "p", source, "a", "--ref", "main")
	w.Run(0, "pin", "p", "--ref", older)
	kit.Equal(t, recorded(w.Project, "p").Files[0].SHA256, sha256Of("1"))
	w.Fails(finding.CommitUnreachable, "pin", "q", source, "openapi.yaml", "--ref", w.pullRequest())
}
