// Package digest hashes bytes and proves that they belong to a commit. It does no I/O.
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

// SHA256 is the digest that the ledger records, in lower-case hex.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// ID is a git object's id.
type ID = plumbing.Hash

// Kind is a git object's type.
type Kind = plumbing.ObjectType

// The kinds of object in a proof.
const (
	Commit = plumbing.CommitObject
	Tree   = plumbing.TreeObject
	Blob   = plumbing.BlobObject
)

// Hash is the id of an object. It uses SHA-1 with collision detection, as git does.
func Hash(kind Kind, data []byte) ID { return plumbing.ComputeHash(kind, data) }

// ParseID reads 40 hex digits.
func ParseID(text string) (ID, bool) { return plumbing.NewHash(text), plumbing.IsHash(text) }

// The modes of a tree's entries, besides those of plain files.
const (
	ModeTree      = 0o040000
	ModeSymlink   = 0o120000
	ModeSubmodule = 0o160000
	modeFile      = 0o100000
	modeKind      = 0o170000
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode uint32
	ID   ID
}

// IsFile reports whether the entry is a plain file.
func (e Entry) IsFile() bool { return e.Mode&modeKind == modeFile }

// RootTree is the tree that a raw commit names.
func RootTree(commit []byte) (ID, error) {
	line, _, _ := bytes.Cut(commit, []byte("\n"))
	text, named := bytes.CutPrefix(line, []byte("tree "))
	id, ok := ParseID(string(text))
	if !named || !ok {
		return id, errors.New("the commit names no tree")
	}
	return id, nil
}

// Entries reads a raw tree. It refuses one that holds a name twice, since two
// programs could then disagree on which file a path is.
func Entries(tree []byte) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	for len(tree) > 0 {
		head, rest, _ := bytes.Cut(tree, []byte{0})
		modeText, name, _ := bytes.Cut(head, []byte(" "))
		mode, err := strconv.ParseUint(string(modeText), 8, 32)
		if err != nil || len(name) == 0 || bytes.Contains(name, []byte("/")) || len(rest) < len(ID{}) {
			return nil, errors.New("a tree is malformed")
		}
		if seen[string(name)] {
			return nil, fmt.Errorf("a tree holds %q twice", name)
		}
		seen[string(name)] = true
		entries = append(entries, Entry{string(name), uint32(mode), ID(rest)})
		tree = rest[len(ID{}):]
	}
	return entries, nil
}
