// Package signature checks who signed a git commit or an annotated tag. It runs no program, and
// asks no key server. keys.go reads and writes the public keys.
package signature

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/hiddeco/sshsig"

	"evidence/internal/digest"
)

// gitNamespace keeps what a key has signed for another purpose from passing as a commit.
const gitNamespace = "git"

const (
	pgpStart = "-----BEGIN PGP SIGNATURE-----"
	sshStart = "-----BEGIN SSH SIGNATURE-----"
)

var (
	errUnsigned = errors.New("is not signed")
	errChanged  = errors.New("does not match its signature")
)

// OfCommit is the key that signed a raw commit. An error reads on from "the commit".
// The signature is a header, and what it signs is the commit without that header:
//
//	tree 1111...
//	committer Ann <ann@example.com> 1700000000 +0000
//	gpgsig -----BEGIN SSH SIGNATURE-----
//	 U1NIU0lH...
//	 -----END SSH SIGNATURE-----
//
//	Fix a typo
func OfCommit(raw []byte, keys []Key) (Key, error) {
	head, message, hasMessage := bytes.Cut(raw, []byte("\n\n"))
	var signed, signature []string
	var header string // the one that a line belongs to; a line that goes on with it starts with a space
	for line := range strings.SplitSeq(string(head), "\n") {
		name, value, _ := strings.Cut(line, " ")
		if name != "" {
			header = name
		}
		switch header {
		case "gpgsig":
			signature = append(signature, value)
		case "gpgsig-sha256": // it is for the commit's other form, and neither signature covers it
		default:
			signed = append(signed, line)
		}
	}

	payload := strings.Join(signed, "\n")
	if hasMessage {
		payload += "\n\n" + string(message)
	}
	return verify([]byte(payload), []byte(strings.Join(signature, "\n")), keys)
}

// OfTag is the key that signed a raw annotated tag of a commit. An error reads on from "the tag".
// The signature follows the message, and signs all that comes before it.
func OfTag(raw []byte, commit digest.ID, keys []Key) (Key, error) {
	if !bytes.HasPrefix(raw, []byte("object "+commit.String()+"\ntype commit\n")) {
		return Key{}, errors.New("is not of this commit")
	}
	start := 1 + max(bytes.LastIndex(raw, []byte("\n"+pgpStart)), bytes.LastIndex(raw, []byte("\n"+sshStart)))
	if start == 0 {
		return Key{}, errUnsigned
	}
	return verify(raw[:start], raw[start:], keys)
}

// TagName is the name that a raw tag gives itself.
func TagName(raw []byte) string {
	_, rest, _ := bytes.Cut(raw, []byte("\ntag "))
	name, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(name)
}

func verify(payload, signature []byte, keys []Key) (Key, error) {
	switch {
	case len(signature) == 0:
		return Key{}, errUnsigned
	case bytes.HasPrefix(signature, []byte(sshStart)):
		return verifySSH(payload, signature, keys)
	case bytes.HasPrefix(signature, []byte(pgpStart)):
		return verifyPGP(payload, signature, keys)
	}
	return Key{}, errors.New("has a signature that is neither OpenPGP nor SSH")
}

func byStranger(key string) error {
	return fmt.Errorf("is signed by %s, which is none of the signers", key)
}

func verifySSH(payload, armored []byte, keys []Key) (Key, error) {
	signature, err := sshsig.Unarmor(armored)
	if err != nil {
		return Key{}, errChanged
	}
	used := Key{ssh: signature.PublicKey}
	i := slices.IndexFunc(keys, func(key Key) bool { return key.Fingerprint() == used.Fingerprint() })
	if i < 0 {
		return Key{}, byStranger(used.String())
	}
	if sshsig.Verify(bytes.NewReader(payload), signature, keys[i].ssh, signature.HashAlgorithm, gitNamespace) != nil {
		return Key{}, errChanged
	}
	return keys[i], nil
}

// verifyPGP asks whether the key had expired when it signed, and not now, so that a pin does not rot.
// A key that its own record revokes signs nothing, since a thief can choose the time.
// Of several signatures in one block, the first that is by one of the keys decides.
func verifyPGP(payload, armored []byte, keys []Key) (Key, error) {
	packets, first, err := unarmorPGP(armored)
	if err != nil {
		return Key{}, errChanged
	}
	var ring openpgp.EntityList
	for _, key := range keys {
		if key.pgp != nil {
			ring = append(ring, key.pgp)
		}
	}

	// The library checks the signature and revocation, then the key's expiry, and last the signature's own.
	made, signer, err := openpgp.VerifyDetachedSignature(ring, bytes.NewReader(payload), bytes.NewReader(packets), nil)
	signedInTime := errors.Is(err, pgperrors.ErrKeyExpired) && !hadExpired(ring, made)
	switch {
	case err == nil, signedInTime && !made.SigExpired(time.Now()):
		return Key{pgp: signer}, nil
	case errors.Is(err, pgperrors.ErrUnknownIssuer) && first.IssuerKeyId != nil:
		return Key{}, byStranger(fmt.Sprintf("the OpenPGP key %016X", *first.IssuerKeyId))
	case errors.Is(err, pgperrors.ErrKeyRevoked):
		return Key{}, errors.New("is signed by a key that is revoked")
	case errors.Is(err, pgperrors.ErrKeyExpired), errors.Is(err, pgperrors.ErrSignatureExpired):
		return Key{}, errors.New("has a signature or a key that had expired")
	}
	return Key{}, errChanged
}

// hadExpired reports whether the key that made a signature, or the one above it, had expired by then.
func hadExpired(ring openpgp.EntityList, made *packet.Signature) bool {
	return slices.ContainsFunc(ring.KeysById(*made.IssuerKeyId), func(key openpgp.Key) bool {
		ofPrimary, _ := key.Entity.PrimarySelfSignature()
		return key.PublicKey.KeyExpired(key.SelfSignature, made.CreationTime) ||
			key.Entity.PrimaryKey.KeyExpired(ofPrimary, made.CreationTime)
	})
}

// unarmorPGP returns the packets of a block of signatures, and the first signature among them.
func unarmorPGP(armored []byte) (packets []byte, first *packet.Signature, err error) {
	block, err := armor.Decode(bytes.NewReader(armored))
	if err != nil || block.Type != openpgp.SignatureType {
		return nil, nil, errChanged
	}
	packets, err = io.ReadAll(block.Body)
	if err != nil {
		return nil, nil, err
	}
	read, err := packet.Read(bytes.NewReader(packets))
	first, isSignature := read.(*packet.Signature)
	if err != nil || !isSignature {
		return nil, nil, errChanged
	}
	return packets, first, nil
}
