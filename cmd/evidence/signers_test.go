package main

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const someSSHKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGiUO12JbVDcHs4Rii5wfMLwpi03FtQhkTFk1VfgiECN"

// signer has a key of its own, which real git signs with.
type signer struct {
	public, private string
	gitOptions      []string
	env             []string
}

func output(t *testing.T, env []string, program string, args ...string) string {
	cmd := exec.Command(kit.Program(t, program), args...)
	cmd.Env = append(kit.GitEnvironment(), env...)
	printed, err := cmd.Output()
	kit.Check(t, err)
	return string(printed)
}

func sshSigner(t *testing.T, name string) signer {
	dir := t.TempDir()
	output(t, nil, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", filepath.Join(dir, "key"))
	return signer{
		public:     kit.Read(t, dir, "key.pub"),
		private:    kit.Read(t, dir, "key"),
		gitOptions: []string{"-c", "gpg.format=ssh", "-c", "user.signingkey=" + filepath.Join(dir, "key")},
	}
}

func pgpSigner(t *testing.T, name string) signer { return pgpSignerWith(t, name, "", "never") }

func pgpSignerWith(t *testing.T, name, settings, expiry string) signer {
	home, err := os.MkdirTemp("", "gpg") // a short path, for the agent's socket
	kit.Check(t, err)
	kit.Write(t, home, kit.Files{"gpg.conf": settings})
	env := []string{"GNUPGHOME=" + home}
	t.Cleanup(func() {
		output(t, env, "gpgconf", "--kill", "gpg-agent")
		_ = os.RemoveAll(home)
	})
	output(t, env, "gpg", "--batch", "--passphrase", "", "--quick-generate-key", name, "ed25519", "sign", expiry)
	return signer{
		public:     output(t, env, "gpg", "--export", "--armor"),
		private:    output(t, env, "gpg", "--batch", "--export-secret-keys", "--armor"),
		gitOptions: []string{"-c", "user.signingkey=" + name},
		env:        env,
	}
}

func (s signer) git(w *world, args ...string) {
	w.upstream.Env = s.env
	w.upstream.Git(append(s.gitOptions, args...)...)
}

func (s signer) commit(w *world, branch string) {
	s.git(w, "commit", "-S", "--allow-empty", "-m", "Signed\n\nWith a body.")
	w.upstream.Git("branch", branch)
}

func eachKindOfKey(t *testing.T, test func(t *testing.T, w *world, owner, stranger signer)) {
	for name, newSigner := range map[string]func(*testing.T, string) signer{"SSH": sshSigner, "OpenPGP": pgpSigner} {
		t.Run(name, func(t *testing.T) {
			w := pinned(t)
			w.Remove(definitionFile) // which the later commits would break
			w.Remove("generated")
			owner, stranger := newSigner(t, "owner"), newSigner(t, "stranger")
			w.Write(kit.Files{"owner.pub": owner.public, "stranger.pub": stranger.public})
			test(t, w, owner, stranger)
		})
	}
}

func TestACommitMustBeSignedByASigner(t *testing.T) {
	eachKindOfKey(t, func(t *testing.T, w *world, owner, stranger signer) {
		stranger.commit(w, "by-stranger")
		owner.commit(w, "by-owner")

		// The same signature, on a commit with one byte changed.
		raw := w.upstream.Git("cat-file", "commit", "by-owner") + "\n"
		raw = kit.Replace(t, raw, "With a body.", "With a body!")
		forged, err := w.upstream.Raw(raw, "hash-object", "-t", "commit", "-w", "--stdin")
		kit.Check(t, err)
		w.upstream.Git("branch", "forged", strings.TrimSpace(forged))

		w.Run(0, "pin", "parrot", "--ref", "by-owner", "--signer", "owner.pub")
		for ref, why := range map[string]string{
			"v2":          "is not signed",
			"by-stranger": "none of the signers",
			"forged":      "does not match",
		} {
			w.Unchanged(func() {
				kit.Contains(t, w.Fails(finding.SignatureInvalid, "pin", "parrot", "--ref", ref).Message, why)
			})
		}

		w.Run(0, "vendor")
		w.Cold()
		w.Run(0, "verify", "--offline")
		kit.Contains(t, w.Run(0, "audit", "--offline"), "(owner) signed the commit")

		// A ledger that is edited to a commit with the same files.
		w.Remove("research/sources")
		w.Edit(ledgerFile, recorded(w.Project, "parrot").Commit, w.v2)
		w.Fails(finding.SignatureInvalid, "verify")
	})
}

func TestASignedTagVouchesForItsCommit(t *testing.T) {
	eachKindOfKey(t, func(t *testing.T, w *world, owner, stranger signer) {
		owner.git(w, "tag", "-s", "-m", "Release", "good", w.v1)
		stranger.git(w, "tag", "-s", "-m", "Release", "bad", w.v1)
		w.Fails(finding.SignatureInvalid, "pin", "parrot", "--ref", "bad", "--signer", "owner.pub")
		w.Fails(finding.SignatureInvalid, "pin", "parrot", "--ref", "v1", "--signer", "owner.pub")
		w.Run(0, "pin", "parrot", "--ref", w.v1, "--signer", "owner.pub")
		w.Run(0, "pin", "parrot", "--ref", "good")
		kit.Contains(t, w.Run(0, "audit", "--offline"), "signed the tag good")

		tag := string(recorded(w.Project, "parrot").SignedTag)
		inLedger := func(tag string) string { return base64.StdEncoding.EncodeToString([]byte(tag)) }
		changed := kit.Replace(t, tag, "Release", "Relapse")
		w.Edit(ledgerFile, inLedger(tag), inLedger(changed))
		kit.Contains(t, w.Fails(finding.SignatureInvalid, "verify", "--offline").Message, "does not match")

		owner.git(w, "tag", "-s", "-m", "Release", "other", w.v2)
		w.Edit(ledgerFile, inLedger(changed), inLedger(w.upstream.Git("cat-file", "tag", "other")+"\n"))
		kit.Contains(t, w.Fails(finding.SignatureInvalid, "verify", "--offline").Message, "is not of this commit")
	})
}

func TestAReviewerIsWarnedWhenTheSignersChange(t *testing.T) {
	eachKindOfKey(t, func(t *testing.T, w *world, owner, _ signer) {
		owner.git(w, "tag", "-s", "-m", "Release", "good", w.v1)
		w.Run(0, "pin", "parrot", "--ref", "good", "--signer", "owner.pub")
		kit.NewRepo(t, w.Dir).Commit(nil)

		w.Run(0, "pin", "parrot", "--signer", "owner.pub", "--signer", "stranger.pub")
		kit.Contains(t, w.Run(0, "diff", "--base", "HEAD"), "**Warnings (1)**", "it adds the ", "(stranger)")
		w.Run(0, "pin", "parrot", "--signer", "none")
		kit.Contains(t, w.Run(0, "diff", "--base", "HEAD"), "(owner), and requires no signature")
	})
}

func TestAFileOfSignersHoldsOnlyPublicKeys(t *testing.T) {
	eachKindOfKey(t, func(t *testing.T, w *world, owner, _ signer) {
		for text, why := range map[string]string{
			owner.private:                       "private key",
			"":                                  "no public key",
			someSSHKey + "\nnonsense\n":         "keys:2",
			"* cert-authority " + someSSHKey:    "an option that cannot be kept",
			`a namespaces="file" ` + someSSHKey: "an option that cannot be kept",
		} {
			w.Write(kit.Files{"keys": text})
			w.Unchanged(func() { kit.Contains(t, w.Run(1, "pin", "parrot", "--signer", "keys"), why) })
		}

		owner.commit(w, "signed")
		w.Write(kit.Files{"keys": "# Releases\r\n" + `old@example.com namespaces="git" ` + someSSHKey + "\r\n" + owner.public})
		w.Run(0, "pin", "parrot", "--ref", "signed", "--signer", "keys")
		kit.Equal(t, len(recorded(w.Project, "parrot").Signers), 2)
	})
}

func TestAKeyThatHasExpiredSinceStillVouches(t *testing.T) {
	w := pinned(t)
	owner := pgpSignerWith(t, "owner", "faked-system-time 20200101T000000\n", "1y")
	owner.git(w, "tag", "-s", "-m", "Release", "good", w.v1)
	w.Write(kit.Files{"owner.pub": owner.public})
	w.Run(0, "pin", "parrot", "--ref", "good", "--signer", "owner.pub")
}
