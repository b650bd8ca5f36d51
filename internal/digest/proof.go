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

// Proof is a commit and the trees on the paths of some files. Each object is
// kept under its own hash, so an altered one is simply not found.
type Proof struct {
	objects map[ID]object
	trees   map[ID]map[string]Entry
}

type object struct {
	kind Kind
	data []byte
}

// NewProof returns an empty proof.
func NewProof() *Proof { return &Proof{map[ID]object{}, map[ID]map[string]Entry{}} }

// Add puts a raw commit or tree in the proof.
func (p *Proof) Add(kind Kind, data []byte) { p.objects[Hash(kind, data)] = object{kind, data} }

// Check proves that data is the plain file at path in the commit.
func (p *Proof) Check(commit ID, path string, data []byte) error {
	e, err := p.walk(commit, path, nil)
	switch id := Hash(Blob, data); {
	case err != nil:
		return err
	case !e.IsFile():
		return errors.New("the commit has no plain file there")
	case id != e.ID:
		return fmt.Errorf("the commit has the blob %s there, and these bytes are %s", e.ID, id)
	}
	return nil
}

// walk follows a path from the commit, and copies what it passes into used, if that is not nil.
func (p *Proof) walk(commit ID, path string, used *Proof) (Entry, error) {
	get := func(kind Kind, id ID) ([]byte, error) {
		o, ok := p.objects[id]
		if !ok || o.kind != kind {
			return nil, fmt.Errorf("nothing in the proof hashes to the %s %s", kind, id)
		}
		if used != nil {
			used.objects[id] = o
		}
		return o.data, nil
	}
	raw, err := get(Commit, commit)
	if err != nil {
		return Entry{}, err
	}
	e := Entry{Mode: ModeTree}
	if e.ID, err = RootTree(raw); err != nil {
		return e, err
	}
	for name := range strings.SplitSeq(path, "/") {
		if e.Mode != ModeTree {
			return e, ErrNoPath
		}
		if raw, err = get(Tree, e.ID); err != nil {
			return e, err
		}
		if p.trees[e.ID] == nil {
			entries, err := Entries(raw)
			if err != nil {
				return e, err
			}
			p.trees[e.ID] = make(map[string]Entry, len(entries))
			for _, entry := range entries {
				p.trees[e.ID][entry.Name] = entry
			}
		}
		var ok bool
		if e, ok = p.trees[e.ID][name]; !ok {
			return e, ErrNoPath
		}
	}
	return e, nil
}

// For is the part of the proof that some paths need.
func (p *Proof) For(commit ID, paths []string) *Proof {
	used := NewProof()
	for _, path := range paths {
		_, _ = p.walk(commit, path, used) // Check is what reports a path that fails
	}
	return used
}

// Each calls f with every object, in the order of their ids.
func (p *Proof) Each(f func(kind Kind, id ID, data []byte)) {
	for _, id := range slices.SortedFunc(maps.Keys(p.objects), func(a, b ID) int { return bytes.Compare(a[:], b[:]) }) {
		f(p.objects[id].kind, id, p.objects[id].data)
	}
}

// Encode writes the objects one after another, each as git hashes it: its
// kind, a space, its length, a zero byte and its content.
func (p *Proof) Encode() []byte {
	var out []byte
	p.Each(func(kind Kind, _ ID, data []byte) {
		out = append(fmt.Appendf(out, "%s %d\x00", kind, len(data)), data...)
	})
	return out
}

// DecodeProof is the reverse of Encode, and takes no other spelling.
func DecodeProof(data []byte) (*Proof, error) {
	p := NewProof()
	kinds := map[string]Kind{"commit": Commit, "tree": Tree}
	for rest := data; len(rest) > 0; {
		head, body, _ := bytes.Cut(rest, []byte{0})
		kindText, sizeText, _ := strings.Cut(string(head), " ")
		size, err := strconv.Atoi(sizeText)
		kind, known := kinds[kindText]
		if err != nil || !known || size < 0 || size > len(body) {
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
