package digest_test

import (
	"bytes"
	"testing"

	"evidence/internal/digest"
	kit "evidence/internal/testkit"
)

const path, content = "a/b/spec.yaml", "openapi: 3.1.0\n"

// realProof has git make the objects.
func realProof(t testing.TB) (digest.ID, []byte) {
	repo := kit.NewRepo(t, t.TempDir())
	commit, _ := digest.ParseID(repo.Commit(kit.Files{path: content, "a/other": "x"}))
	proof := digest.NewProof()
	for rev, kind := range map[string]digest.Kind{"HEAD": digest.Commit, "HEAD:": digest.Tree, "HEAD:a": digest.Tree, "HEAD:a/b": digest.Tree} {
		raw, err := repo.Raw("", "cat-file", kind.String(), rev)
		kit.Check(t, err)
		proof.Add(kind, []byte(raw))
	}
	return commit, proof.Encode()
}

func proves(encoded []byte, commit digest.ID, path string, data []byte) bool {
	proof, err := digest.DecodeProof(encoded)
	return err == nil && proof.Check(commit, path, data) == nil
}

// The inputs are small, so every bit is tried and not a sample.
func TestAnyFlippedBitIsCaught(t *testing.T) {
	commit, proof := realProof(t)
	file := []byte(content)
	for name, data := range map[string][]byte{"proof": proof, "file": file, "commit id": commit[:]} {
		for bit := range 8 * len(data) {
			if !proves(proof, commit, path, file) {
				t.Fatal("the sound proof fails")
			}
			data[bit/8] ^= 1 << (bit % 8)
			if proves(proof, commit, path, file) {
				t.Fatalf("bit %d of the %s went unnoticed", bit, name)
			}
			data[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func TestAProofIsForOnePath(t *testing.T) {
	commit, proof := realProof(t)
	for _, other := range []string{"a/other", "a/b", "a/b/spec.yaml/x", "spec.yaml", ""} {
		if proves(proof, commit, other, []byte(content)) {
			t.Errorf("it proves %q", other)
		}
	}
}

func TestATreeMayNotHoldANameTwice(t *testing.T) {
	entry := append([]byte("100644 a\x00"), make([]byte, 20)...)
	if _, err := digest.Entries(bytes.Repeat(entry, 2)); err == nil {
		t.Error("it was read")
	}
}

func TestALinkIsNotAFile(t *testing.T) {
	blob := digest.Hash(digest.Blob, []byte("target"))
	tree := append([]byte("120000 link\x00"), blob[:]...)
	commit := []byte("tree " + digest.Hash(digest.Tree, tree).String() + "\n")
	proof := digest.NewProof()
	proof.Add(digest.Tree, tree)
	proof.Add(digest.Commit, commit)
	kit.Contains(t, proof.Check(digest.Hash(digest.Commit, commit), "link", []byte("target")).Error(), "no plain file")
}

func TestAProofHasOneSpelling(t *testing.T) {
	_, proof := realProof(t)
	if _, err := digest.DecodeProof(bytes.Replace(proof, []byte("commit "), []byte("commit 0"), 1)); err == nil {
		t.Error("another spelling was read")
	}
}

func FuzzProof(f *testing.F) {
	commit, sound := realProof(f)
	f.Add(sound, []byte(content))
	f.Fuzz(func(t *testing.T, proof, data []byte) {
		if _, _ = digest.Entries(proof); proves(proof, commit, path, data) && string(data) != content {
			t.Errorf("%q was proven", data)
		}
	})
}
