package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto"
	"encoding/base64"
	"io"
	"io/fs"
	"path/filepath"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// These tests call readTarball itself, since npm would not pass on every one of their tarballs.

// member is one entry of a test's tarball.
type member struct {
	header tar.Header
	body   string
}

func plainFile(name, body string) member {
	return member{header: tar.Header{Name: name, Typeflag: tar.TypeReg, Size: int64(len(body))}, body: body}
}

func link(kind byte, name, target string) member {
	return member{header: tar.Header{Name: name, Typeflag: kind, Linkname: target}}
}

// gzippedTar packs the members. The last one may claim a size that its body does not have.
func gzippedTar(t testing.TB, members ...member) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, m := range members {
		kit.Check(t, archive.WriteHeader(&m.header))
		_, err := archive.Write([]byte(m.body))
		kit.Check(t, err)
	}
	_ = archive.Close() // it objects to a body that is too short
	kit.Check(t, zipped.Close())
	return packed.Bytes()
}

func integrityOf(algorithm string, hash crypto.Hash, data []byte) string {
	sum := hash.New()
	sum.Write(data)
	return algorithm + "-" + base64.StdEncoding.EncodeToString(sum.Sum(nil))
}

// readPacked reads what a spec matches from a tarball that is pinned with an integrity.
func readPacked(t *testing.T, packed []byte, integrity, spec string) (kit.Files, error) {
	dir := t.TempDir()
	kit.Write(t, dir, kit.Files{"package.tgz": string(packed)})
	pin := &ledger.Pin{Name: "parrot", NPM: "parrot", Version: "1.0.0", Integrity: integrity}
	content, err := readTarball(filepath.Join(dir, "package.tgz"), pin, Want{Specs: []string{spec}})
	if err != nil {
		return nil, err
	}
	files := kit.Files{}
	for name, data := range content.Files {
		files[name] = string(data)
	}
	return files, nil
}

func TestEachKindOfIntegrityIsChecked(t *testing.T) {
	packed := gzippedTar(t, plainFile("package/a", "text"))
	hashes := map[string]crypto.Hash{
		"sha1":   crypto.SHA1,
		"sha256": crypto.SHA256,
		"sha384": crypto.SHA384,
		"sha512": crypto.SHA512,
	}
	for algorithm, hash := range hashes {
		t.Run(algorithm, func(t *testing.T) {
			integrity := integrityOf(algorithm, hash, packed)
			_, err := readPacked(t, packed, integrity, "a")
			kit.Check(t, err)

			// These bytes are no archive, so this also shows that nothing parses them first.
			_, err = readPacked(t, []byte("other bytes"), integrity, "a")
			if !finding.Is(err, finding.DigestMismatch) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPathsInATarball(t *testing.T) {
	packed := gzippedTar(t,
		member{header: tar.Header{Name: "package/lib/", Typeflag: tar.TypeDir}},
		plainFile("package/lib/deep/a.js", "a"),
		plainFile("./package/lib/b.js", "with a leading dot"),
		plainFile("other/c.js", "below another top folder"),
		plainFile("../../package/d.js", "from above the top"),
		plainFile("loose.js", "below no folder"),
		plainFile("package/twice.js", "the earlier"),
		plainFile("package/twice.js", "the later"),
	)
	files, err := readPacked(t, packed, integrityOf("sha512", crypto.SHA512, packed), ".")
	kit.Check(t, err)
	kit.Equal(t, files, kit.Files{
		"lib/deep/a.js": "a",
		"lib/b.js":      "with a leading dot",
		"c.js":          "below another top folder",
		"d.js":          "from above the top",
		"twice.js":      "the later",
	})
}

func TestWhatATarballMayNotGive(t *testing.T) {
	huge := member{header: tar.Header{Name: "package/a", Typeflag: tar.TypeReg, Size: MaxUnpacked}}
	for _, test := range []struct {
		name    string
		member  member
		rule    finding.Rule
		message string
	}{
		{"a symlink", link(tar.TypeSymlink, "package/a", "b"), finding.PathRefused, "a is a symlink to b"},
		{"a hard link", link(tar.TypeLink, "package/a", "b"), finding.PathRefused, "a is a symlink to b"},
		{"an absent path", plainFile("package/b", ""), finding.PathAbsent, "npm:parrot has no a at 1.0.0"},
		{"too much", huge, finding.LimitExceeded, "past the limit of 512 MiB unpacked"},
	} {
		t.Run(test.name, func(t *testing.T) {
			packed := gzippedTar(t, test.member)
			_, err := readPacked(t, packed, integrityOf("sha512", crypto.SHA512, packed), "a")
			if !finding.Is(err, test.rule) {
				t.Fatalf("got %v", err)
			}
			kit.Contains(t, err.Error(), test.message)
		})
	}
}

// The fuzzer changes the archive inside the compression, which would otherwise refuse nearly all that it tries.
func FuzzTarball(f *testing.F) {
	seed, err := gzip.NewReader(bytes.NewReader(gzippedTar(f,
		plainFile("package/lib/a.js", "a"),
		plainFile("../package/lib", "a file where a folder is"),
		link(tar.TypeSymlink, "package/b.js", "lib/a.js"),
	)))
	kit.Check(f, err)
	archive, err := io.ReadAll(seed)
	kit.Check(f, err)
	for _, spec := range []string{".", "lib/*.js", "b.js", "absent"} {
		f.Add(archive, spec)
	}

	f.Fuzz(func(t *testing.T, archive []byte, spec string) {
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		_, _ = zipped.Write(archive) // a buffer takes all
		kit.Check(t, zipped.Close())

		files, _ := readPacked(t, packed.Bytes(), integrityOf("sha1", crypto.SHA1, packed.Bytes()), spec)
		for name := range files {
			if !fs.ValidPath(name) {
				t.Errorf("%q is no path inside a package", name)
			}
		}
	})
}
