// Package digest hashes bytes and proves that they belong to a commit. It does no I/O.
//
// digest.go has the hashes, and reads git's raw commits and trees. proof.go
// chains those objects into a [Proof].
package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
)

// SHA256 returns the digest that the ledger records, in lower-case hex.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ID is a git object's id.
type ID = plumbing.Hash

// idSize is the number of bytes in an id.
const idSize = len(ID{})

// Kind is a git object's type.
type Kind = plumbing.ObjectType

// The kinds of object that lead from a commit to a file.
const (
	Commit = plumbing.CommitObject
	Tree   = plumbing.TreeObject
	Blob   = plumbing.BlobObject
	Tag    = plumbing.TagObject
)

// Hash returns the id of an object. It uses SHA-1 with collision detection, as git does.
func Hash(kind Kind, data []byte) ID {
	return plumbing.ComputeHash(kind, data)
}

// ParseID reads an id, and reports whether the text is the 40 hex digits of one.
func ParseID(text string) (ID, bool) {
	return plumbing.NewHash(text), plumbing.IsHash(text)
}

// The modes of those entries of a tree that are not plain files.
const (
	ModeTree      = 0o040000
	ModeSymlink   = 0o120000
	ModeSubmodule = 0o160000
)

// A plain file's mode also holds its permissions, so only its type bits are compared.
const (
	modeTypeBits = 0o170000
	modeFile     = 0o100000
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode uint32
	ID   ID
}

// IsFile reports whether the entry is a plain file, executable or not.
func (e Entry) IsFile() bool {
	return e.Mode&modeTypeBits == modeFile
}

// RootTree returns the id of the tree that a raw commit names on its first line.
func RootTree(commit []byte) (ID, error) {
	firstLine, _, _ := bytes.Cut(commit, []byte("\n"))
	text, namesTree := bytes.CutPrefix(firstLine, []byte("tree "))
	id, isID := ParseID(string(text))
	if !namesTree || !isID {
		return id, errors.New("the commit names no tree")
	}
	return id, nil
}

// Entries reads a raw tree. Git writes each entry as a mode in octal, a space,
// a name, a zero byte and the 20 bytes of an id, with nothing between entries:
//
//	100644 README.md\x00<id>40000 docs\x00<id>
//
// It refuses a tree that holds a name twice, since two programs could then
// disagree on which file a path is.
func Entries(tree []byte) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	for len(tree) > 0 {
		header, rest, _ := bytes.Cut(tree, []byte{0})
		modeText, name, _ := bytes.Cut(header, []byte(" "))
		mode, err := strconv.ParseUint(string(modeText), 8, 32)
		isOneStep := len(name) > 0 && !bytes.Contains(name, []byte("/"))
		if err != nil || !isOneStep || len(rest) < idSize {
			return nil, errors.New("a tree is malformed")
		}

		if seen[string(name)] {
			return nil, fmt.Errorf("a tree holds %q twice", name)
		}
		seen[string(name)] = true

		entries = append(entries, Entry{Name: string(name), Mode: uint32(mode), ID: ID(rest[:idSize])})
		tree = rest[idSize:]
	}
	return entries, nil
}
