package digest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// ErrNoPath means that a sound proof shows the commit to have no such file.
var ErrNoPath = errors.New("the commit has no such file")

// Proof shows, without the repository, that some files belong to a commit.
//
// It holds the commit and the trees on the files' paths. For docs/api.yaml that
// is three objects, each of which names the next by its hash:
//
//	the commit    says  tree 1111...
//	tree 1111...  says  docs is the tree 2222...
//	tree 2222...  says  api.yaml is the blob 3333...
//
// Bytes that hash to 3333... are therefore that file. Each object is kept under
// the hash of its own bytes, so one that was altered is simply not found.
type Proof struct {
	objects  map[ID]object
	listings map[ID]map[string]Entry // the trees that have been read so far, each by its entries' names
}

// object is a raw commit or tree.
type object struct {
	kind Kind
	data []byte
}

// NewProof returns an empty proof.
func NewProof() *Proof {
	return &Proof{
		objects:  map[ID]object{},
		listings: map[ID]map[string]Entry{},
	}
}

// Add puts a raw commit or tree in the proof.
func (p *Proof) Add(kind Kind, data []byte) {
	p.objects[Hash(kind, data)] = object{kind: kind, data: data}
}

// Check proves that data is the plain file at path in the commit.
func (p *Proof) Check(commit ID, path string, data []byte) error {
	e, _, err := p.walk(commit, path)
	if err != nil {
		return err
	}
	if !e.IsFile() {
		return errors.New("the commit has no plain file there")
	}
	if id := Hash(Blob, data); id != e.ID {
		return fmt.Errorf("the commit has the blob %s there, and these bytes are %s", e.ID, id)
	}
	return nil
}

// Commit returns the raw commit that has an id, or nil.
func (p *Proof) Commit(id ID) []byte {
	raw, _ := p.find(Commit, id)
	return raw
}

// For returns the part of the proof that some paths need.
func (p *Proof) For(commit ID, paths []string) *Proof {
	needed := NewProof()
	for _, path := range paths {
		_, visited, _ := p.walk(commit, path) // Check is what reports a path that fails
		for _, id := range visited {
			needed.objects[id] = p.objects[id]
		}
	}
	return needed
}

// walk follows a path from the commit to its entry. It also returns the objects
// that it read on the way, even when it fails.
func (p *Proof) walk(commit ID, path string) (entry Entry, visited []ID, err error) {
	rawCommit, err := p.find(Commit, commit)
	if err != nil {
		return Entry{}, nil, err
	}
	visited = append(visited, commit)
	root, err := RootTree(rawCommit)
	if err != nil {
		return Entry{}, visited, err
	}

	entry = Entry{Mode: ModeTree, ID: root}
	for name := range strings.SplitSeq(path, "/") {
		if entry.Mode != ModeTree {
			return Entry{}, visited, ErrNoPath
		}
		rawTree, err := p.find(Tree, entry.ID)
		if err != nil {
			return Entry{}, visited, err
		}
		visited = append(visited, entry.ID)

		listing, err := p.listing(entry.ID, rawTree)
		if err != nil {
			return Entry{}, visited, err
		}
		child, ok := listing[name]
		if !ok {
			return Entry{}, visited, ErrNoPath
		}
		entry = child
	}
	return entry, visited, nil
}

// find returns the raw object that has an id, which must be of the given kind.
func (p *Proof) find(kind Kind, id ID) ([]byte, error) {
	found, ok := p.objects[id]
	if !ok || found.kind != kind {
		return nil, fmt.Errorf("nothing in the proof hashes to the %s %s", kind, id)
	}
	return found.data, nil
}

// listing returns a tree's entries by name. It reads each tree only once, since
// thousands of files may share a folder.
func (p *Proof) listing(id ID, rawTree []byte) (map[string]Entry, error) {
	if listing, ok := p.listings[id]; ok {
		return listing, nil
	}
	entries, err := Entries(rawTree)
	if err != nil {
		return nil, err
	}
	listing := make(map[string]Entry, len(entries))
	for _, entry := range entries {
		listing[entry.Name] = entry
	}
	p.listings[id] = listing
	return listing, nil
}

// Each calls visit with every object, in the order of their ids.
func (p *Proof) Each(visit func(kind Kind, id ID, data []byte)) {
	byBytes := func(a, b ID) int { return bytes.Compare(a[:], b[:]) }
	for _, id := range slices.SortedFunc(maps.Keys(p.objects), byBytes) {
		visit(p.objects[id].kind, id, p.objects[id].data)
	}
}

// Encode writes the objects one after another, each as git hashes it: its
// kind, a space, its length, a zero byte and its content.
func (p *Proof) Encode() []byte {
	var encoded []byte
	p.Each(func(kind Kind, _ ID, data []byte) {
		encoded = fmt.Appendf(encoded, "%s %d\x00", kind, len(data))
		encoded = append(encoded, data...)
	})
	return encoded
}

// kindsInProof is the kinds that an encoded proof may hold, by the name that git gives them.
var kindsInProof = map[string]Kind{"commit": Commit, "tree": Tree}

// DecodeProof is the reverse of [Proof.Encode]. It takes no other spelling of
// the same objects, so no byte of a stored proof can change unnoticed.
func DecodeProof(data []byte) (*Proof, error) {
	p := NewProof()
	for rest := data; len(rest) > 0; {
		header, body, _ := bytes.Cut(rest, []byte{0})
		kindText, sizeText, _ := strings.Cut(string(header), " ")
		kind, isKnownKind := kindsInProof[kindText]
		size, err := strconv.Atoi(sizeText)
		sizeFits := err == nil && 0 <= size && size <= len(body)
		if !isKnownKind || !sizeFits {
			return nil, errors.New("the proof is not a run of git objects")
		}
		p.Add(kind, body[:size])
		rest = body[size:]
	}

	if !bytes.Equal(p.Encode(), data) {
		return nil, errors.New("the proof is not as it was written")
	}
	return p, nil
}
