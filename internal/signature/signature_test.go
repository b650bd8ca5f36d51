package signature_test

import (
	"bytes"
	"crypto/ed25519"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"evidence/internal/digest"
	"evidence/internal/signature"
	kit "evidence/internal/testkit"
)

// The keys here are the same in every process, so that each worker of a fuzz run knows the seeds' signers.

const (
	commitHeaders = "tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nauthor A <a@example.com> 1 +0000"
	commitMessage = "\n\nSigned\n"
	day           = 24 * time.Hour
)

var (
	tagged     = digest.Hash(digest.Commit, []byte(commitHeaders+commitMessage))
	tagPayload = "object " + tagged.String() + "\ntype commit\ntag v1\n\nRelease\n"
	keysMade   = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// pgpSigner makes a key that expires after its lifetime, or never if that is zero.
func pgpSigner(t testing.TB, seed byte, lifetime time.Duration) *openpgp.Entity {
	entity, err := openpgp.NewEntity("owner", "", "", &packet.Config{
		Algorithm:       packet.PubKeyAlgoEdDSA,
		Rand:            rand.NewChaCha8([32]byte{seed}),
		Time:            func() time.Time { return keysMade },
		KeyLifetimeSecs: uint32(lifetime.Seconds()),
	})
	kit.Check(t, err)
	return entity
}

func pgpPublic(t testing.TB, entity *openpgp.Entity) string {
	var text strings.Builder
	block, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	kit.Check(t, err)
	kit.Check(t, entity.Serialize(block))
	kit.Check(t, block.Close())
	return text.String()
}

// signing is one OpenPGP signature: who makes it, how long after the key was made, and for how long.
type signing struct {
	by              *openpgp.Entity
	after, lifetime time.Duration
}

// signPGP puts the signatures in one block, as gpg does when it is given several keys.
func signPGP(t testing.TB, payload string, signings ...signing) string {
	var text strings.Builder
	block, err := armor.Encode(&text, openpgp.SignatureType, nil)
	kit.Check(t, err)
	for _, s := range signings {
		made := &packet.Signature{
			Version:         s.by.PrimaryKey.Version,
			PubKeyAlgo:      s.by.PrimaryKey.PubKeyAlgo,
			Hash:            new(packet.Config).Hash(),
			CreationTime:    keysMade.Add(s.after),
			IssuerKeyId:     &s.by.PrimaryKey.KeyId,
			SigLifetimeSecs: new(uint32(s.lifetime.Seconds())),
		}
		hash := made.Hash.New()
		hash.Write([]byte(payload))
		kit.Check(t, made.Sign(hash, s.by.PrivateKey, nil))
		kit.Check(t, made.Serialize(block))
	}
	kit.Check(t, block.Close())
	return text.String() + "\n"
}

func sshSigner(t testing.TB) ssh.Signer {
	signer, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	kit.Check(t, err)
	return signer
}

func sshPublic(t testing.TB) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(sshSigner(t).PublicKey())))
}

func signSSH(t testing.TB, payload string) string {
	made, err := sshsig.Sign(strings.NewReader(payload), sshSigner(t), sshsig.HashSHA512, "git")
	kit.Check(t, err)
	return string(sshsig.Armor(made))
}

func mustDecode(t testing.TB, texts ...string) []signature.Key {
	keys, err := signature.DecodeKeys(texts)
	kit.Check(t, err)
	return keys
}

func TestWhenAnOpenPGPSignatureCounts(t *testing.T) {
	lasting := pgpSigner(t, 1, 0)
	expired := pgpSigner(t, 2, 10*day)
	stranger := pgpSigner(t, 3, 0)
	keys := mustDecode(t, pgpPublic(t, lasting), pgpPublic(t, expired))

	for _, c := range []struct {
		name     string
		signings []signing
		fault    string
	}{
		{"before its key expired", []signing{{by: expired, after: day}}, ""},
		{"after its key expired", []signing{{by: expired, after: 20 * day}}, "had expired"},
		{"a stranger's", []signing{{by: stranger}}, "none of the signers"},
		{"in time, behind a stranger's", []signing{{by: stranger}, {by: expired, after: day}}, ""},
		{"too late, behind a stranger's", []signing{{by: stranger}, {by: expired, after: 20 * day}}, "had expired"},
		{"it has expired itself", []signing{{by: lasting, lifetime: day}}, "had expired"},
		{"it has expired, and so has its key", []signing{{by: expired, lifetime: day}}, "had expired"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := signature.OfTag([]byte(tagPayload+signPGP(t, tagPayload, c.signings...)), tagged, keys)
			switch {
			case c.fault == "":
				kit.Check(t, err)
			case err == nil:
				t.Error("it counts")
			default:
				kit.Contains(t, err.Error(), c.fault)
			}
		})
	}
}

func FuzzSigned(f *testing.F) {
	owner := pgpSigner(f, 1, 10*day)
	keys := mustDecode(f, pgpPublic(f, owner), sshPublic(f))
	withPGP := func(t testing.TB, payload string) string { return signPGP(t, payload, signing{by: owner}) }
	for _, sign := range []func(testing.TB, string) string{withPGP, signSSH} {
		header := strings.ReplaceAll(strings.TrimSpace(sign(f, commitHeaders+commitMessage)), "\n", "\n ")
		commit := []byte(commitHeaders + "\ngpgsig " + header + commitMessage)
		_, err := signature.OfCommit(commit, keys)
		kit.Check(f, err)
		f.Add(commit)
		f.Add([]byte(tagPayload + sign(f, tagPayload)))
	}
	signedTree, _ := digest.RootTree([]byte(commitHeaders))

	f.Fuzz(func(t *testing.T, raw []byte) {
		if _, err := signature.OfCommit(raw, keys); err == nil {
			tree, err := digest.RootTree(raw)
			namesAnotherTree := err == nil && tree != signedTree
			if namesAnotherTree || !bytes.HasSuffix(raw, []byte(commitMessage)) {
				t.Error("another commit counts as signed")
			}
		}
		if _, err := signature.OfTag(raw, tagged, keys); err == nil && !bytes.HasPrefix(raw, []byte(tagPayload)) {
			t.Error("another tag counts as signed")
		}
	})
}

// Whatever key is read from a file must come back from the ledger as the same key.
func FuzzKeys(f *testing.F) {
	owner := pgpSigner(f, 1, 0)
	var binary bytes.Buffer
	kit.Check(f, owner.Serialize(&binary))
	armored := pgpPublic(f, owner)
	line := sshPublic(f)
	f.Add(binary.Bytes())
	f.Add([]byte("Our keys:\n" + armored + "\n"))
	f.Add([]byte("# Releases\r\na@example.com namespaces=\"git\" " + line + "\r\n" + armored))
	f.Add([]byte(line + " a comment"))

	f.Fuzz(func(t *testing.T, data []byte) {
		keys, _ := signature.ReadKeys("keys", data)
		for _, key := range keys {
			kit.Equal(t, mustDecode(t, key.Encode())[0].Fingerprint(), key.Fingerprint())
		}
	})
}
