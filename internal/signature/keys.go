package signature

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"golang.org/x/crypto/ssh"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// Key is one public key, of OpenPGP or of SSH.
type Key struct {
	pgp     *openpgp.Entity
	ssh     ssh.PublicKey
	comment string
}

const keyHint = "give public keys: the output of `gpg --export --armor`, an SSH .pub file, or an allowed_signers file"

var (
	pgpBlock = regexp.MustCompile(`(?s)-----BEGIN PGP PUBLIC KEY BLOCK-----.*?-----END PGP PUBLIC KEY BLOCK-----`)

	// sshKeyStart finds the key in a line, after whatever names and options the line has.
	sshKeyStart = regexp.MustCompile(`(^|\s)(ssh-|ecdsa-|sk-)\S+\s+AAAA`)

	errPrivate = errors.New("it holds a private key")
)

// ReadKeys reads the public keys in a file. A message about it never repeats the file's text.
func ReadKeys(file string, data []byte) ([]Key, error) {
	keys, line, err := readKeys(data)
	if err == nil && keys == nil {
		err = errors.New("it holds no public key")
	}
	if err != nil {
		return nil, finding.New(finding.InputInvalid, "%v", err).In(finding.Place{File: file, Line: line}).Fix(keyHint)
	}
	return keys, nil
}

func readKeys(data []byte) (keys []Key, faultyLine int, err error) {
	if entities, err := openpgp.ReadKeyRing(bytes.NewReader(data)); err == nil && len(entities) > 0 {
		keys, err = pgpKeys(entities)
		return keys, 0, err
	}
	text, fault := doc.Text(data)
	if fault != nil {
		return nil, fault.Line, errors.New("it is neither text nor an OpenPGP key ring")
	}
	if at := bytes.Index(text, []byte("PRIVATE KEY")); at >= 0 {
		return nil, doc.LineAt(text, at), errPrivate
	}

	text = doc.WithLF(text)
	keys, faultyLine, err = readPGPBlocks(text)
	if err != nil {
		return nil, faultyLine, err
	}
	if keys != nil && !sshKeyStart.Match(text) {
		return keys, 0, nil // a project's KEYS file has prose between its blocks
	}
	ofSSH, faultyLine, err := readSSHLines(text)
	return append(keys, ofSSH...), faultyLine, err
}

func readPGPBlocks(text []byte) (keys []Key, faultyLine int, err error) {
	for _, block := range pgpBlock.FindAllIndex(text, -1) {
		entities, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(text[block[0]:block[1]]))
		if err != nil {
			return nil, doc.LineAt(text, block[0]), fmt.Errorf("this OpenPGP key cannot be read: %w", err)
		}
		found, err := pgpKeys(entities)
		if err != nil {
			return nil, doc.LineAt(text, block[0]), err
		}
		keys = append(keys, found...)
	}
	return keys, 0, nil
}

// readSSHLines reads a key from each line that is outside the OpenPGP blocks, and is neither blank nor a comment.
func readSSHLines(text []byte) (keys []Key, faultyLine int, err error) {
	keepLineEnds := func(block []byte) []byte { return bytes.Repeat([]byte("\n"), bytes.Count(block, []byte("\n"))) }
	for i, line := range strings.Split(string(pgpBlock.ReplaceAllFunc(text, keepLineEnds)), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		key, err := sshKey(line)
		if err != nil {
			return nil, i + 1, err
		}
		keys = append(keys, key)
	}
	return keys, 0, nil
}

func pgpKeys(entities openpgp.EntityList) ([]Key, error) {
	var keys []Key
	for _, entity := range entities {
		if entity.PrivateKey != nil {
			return nil, errPrivate
		}
		keys = append(keys, Key{pgp: entity})
	}
	return keys, nil
}

// limitingOption matches the options of an allowed_signers line that would narrow or widen what its key may sign.
var limitingOption = regexp.MustCompile(`(?i)cert-authority|valid-after|valid-before|namespaces="[^"]*"`)

func sshKey(line string) (Key, error) {
	start := sshKeyStart.FindStringIndex(line)
	if start == nil {
		return Key{}, errors.New("this line is no public key")
	}
	before := line[:start[0]]
	for _, option := range limitingOption.FindAllString(before, -1) {
		_, namespaces, _ := strings.Cut(option, "=")
		if !slices.Contains(strings.Split(strings.Trim(namespaces, `"`), ","), gitNamespace) {
			return Key{}, errors.New("this key has an option that cannot be kept; list the key alone")
		}
	}

	public, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(line[start[0]:]))
	if _, isCertificate := public.(*ssh.Certificate); err != nil || isCertificate {
		return Key{}, errors.New("this SSH key cannot be read")
	}
	if principals := strings.Fields(before); comment == "" && len(principals) > 0 {
		comment = principals[0]
	}
	return Key{ssh: public, comment: comment}, nil
}

// Encode is the key as a ledger holds it.
func (k Key) Encode() string {
	if k.ssh != nil {
		return strings.TrimSpace(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.ssh))) + " " + k.comment)
	}
	// A key that was read can be written, and a builder never fails.
	var text strings.Builder
	armored, _ := armor.Encode(&text, openpgp.PublicKeyType, nil)
	_ = k.pgp.Serialize(armored)
	_ = armored.Close()
	return text.String()
}

// Fingerprint is as gpg or ssh-keygen shows it.
func (k Key) Fingerprint() string {
	if k.ssh != nil {
		return ssh.FingerprintSHA256(k.ssh)
	}
	return fmt.Sprintf("%X", k.pgp.PrimaryKey.Fingerprint)
}

// String has the name that the key gives itself, which anyone can choose, after its fingerprint.
func (k Key) String() string {
	kind := "SSH"
	name := k.comment
	if k.pgp != nil {
		kind = "OpenPGP"
		if identity := k.pgp.PrimaryIdentity(); identity != nil {
			name = identity.Name
		}
	}
	text := "the " + kind + " key " + k.Fingerprint()
	if name != "" {
		text += " (" + name + ")"
	}
	return text
}

// DecodeKeys is the reverse of [Key.Encode].
func DecodeKeys(texts []string) ([]Key, error) {
	var keys []Key
	for _, text := range texts {
		found, _, err := readKeys([]byte(text))
		if err != nil || len(found) != 1 {
			return nil, errors.New("a signer is not one public key")
		}
		keys = append(keys, found[0])
	}
	return keys, nil
}
