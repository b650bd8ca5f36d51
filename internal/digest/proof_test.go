package digest_test

import (
	"bytes"
	"testing"

	"evidence/internal/digest"
	kit "evidence/internal/testkit"
)

// The file that realProof proves.
const (
	path    = "a/b/spec.yaml"
	content = "openapi: 3.1.0\n"
)

// realProof has git make the objects, and returns the commit and the encoded proof.
func realProof(t testing.TB) (digest.ID, []byte) {
	repo := kit.NewRepo(t, t.TempDir())
	commit, _ := digest.ParseID(repo.Commit(kit.Files{path: content, "a/other": "x"}))
	objects := map[string]digest.Kind{
		"HEAD":     digest.Commit,
		"HEAD:":    digest.Tree,
		"HEAD:a":   digest.Tree,
		"HEAD:a/b": digest.Tree,
	}
	proof := digest.NewProof()
	for revision, kind := range objects {
		raw, err := repo.Raw("", "cat-file", kind.String(), revision)
		kit.Check(t, err)
		proof.Add(kind, []byte(raw))
	}
	return commit, proof.Encode()
}

func proves(encoded []byte, commit digest.ID, path string, data []byte) bool {
	proof, err := digest.DecodeProof(encoded)
	return err == nil && proof.Check(commit, path, data) == nil
}

func flip(data []byte, bit int) {
	data[bit/8] ^= 1 << (bit % 8)
}

// The inputs are small, so every bit is tried and not a sample.
func TestAnyFlippedBitIsCaught(t *testing.T) {
	commit, proof := realProof(t)
	file := []byte(content)
	inputs := map[string][]byte{"proof": proof, "file": file, "commit id": commit[:]}
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			for bit := range 8 * len(input) {
				if !proves(proof, commit, path, file) {
					t.Fatal("the sound proof fails")
				}
				flip(input, bit)
				unnoticed := proves(proof, commit, path, file)
				flip(input, bit)
				if unnoticed {
					t.Fatalf("bit %d went unnoticed", bit)
				}
			}
		})
	}
}

func TestAProofIsForOnePath(t *testing.T) {
	commit, proof := realProof(t)
	for _, test := range []struct{ name, path string }{
		{"another file", "a/other"},
		{"the file's folder", "a/b"},
		{"a path below the file", "a/b/spec.yaml/x"},
		{"the same name at the top", "spec.yaml"},
		{"no path", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if proves(proof, commit, test.path, []byte(content)) {
				t.Errorf("it proves %q", test.path)
			}
		})
	}
}

func TestForKeepsOnlyWhatThePathsNeed(t *testing.T) {
	commit, encoded := realProof(t)
	whole, err := digest.DecodeProof(encoded)
	kit.Check(t, err)
	kit.Equal(t, whole.For(commit, []string{path}).Encode(), encoded)

	part := whole.For(commit, []string{"a/other"})
	kit.Check(t, part.Check(commit, "a/other", []byte("x")))
	if part.Check(commit, path, []byte(content)) == nil {
		t.Error("it kept the tree of a/b")
	}
}

func TestATreeMayNotHoldANameTwice(t *testing.T) {
	var anyID digest.ID
	entry := append([]byte("100644 a\x00"), anyID[:]...)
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

	err := proof.Check(digest.Hash(digest.Commit, commit), "link", []byte("target"))
	if err == nil {
		t.Fatal("the link was proven")
	}
	kit.Contains(t, err.Error(), "no plain file")
}

func TestAProofHasOneSpelling(t *testing.T) {
	_, proof := realProof(t)
	withLeadingZero := bytes.Replace(proof, []byte("commit "), []byte("commit 0"), 1)
	if _, err := digest.DecodeProof(withLeadingZero); err == nil {
		t.Error("another spelling was read")
	}
}

func FuzzProof(f *testing.F) {
	commit, sound := realProof(f)
	f.Add(sound, []byte(content))
	f.Fuzz(func(t *testing.T, proof, data []byte) {
		_, _ = digest.Entries(proof) // any answer will do, short of a panic
		if proves(proof, commit, path, data) && string(data) != content {
			t.Errorf("%q was proven", data)
		}
	})
}
