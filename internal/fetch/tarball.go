package fetch

import (
	"archive/tar"
	"compress/gzip"
	"crypto"
	_ "crypto/sha1" // packages from before 2017 have no stronger integrity
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// MaxUnpacked is the limit on a tarball's unpacked size.
const MaxUnpacked = 512 << 20

var integrityHashes = map[string]crypto.Hash{"sha1": crypto.SHA1, "sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512}

// readTarball checks a package against its integrity, and takes the wanted
// files from it. Nothing is unpacked to disk.
func readTarball(name string, pin *ledger.Pin, want Want) (*Content, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	algorithm, _, _ := strings.Cut(pin.Integrity, "-")
	hash := integrityHashes[algorithm].New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, err
	}
	if got := algorithm + "-" + base64.StdEncoding.EncodeToString(hash.Sum(nil)); got != pin.Integrity {
		return nil, about(pin, finding.New(finding.DigestMismatch, "the ledger has integrity %s for %s, and the registry's tarball has %s", pin.Integrity, pin.Version, got))
	}

	headers, folders := map[string]*tar.Header{}, map[string][]digest.Entry{}
	err = eachEntry(file, pin, func(name string, h *tar.Header, _ io.Reader) error {
		mode := uint32(0o100644)
		if h.Typeflag != tar.TypeReg {
			mode = digest.ModeSymlink
		}
		for p, known := name, headers[name] != nil; !known && p != ""; mode = digest.ModeTree {
			dir, base := path.Split(p)
			p = strings.TrimSuffix(dir, "/")
			known, folders[p] = folders[p] != nil, append(folders[p], digest.Entry{Name: base, Mode: mode})
		}
		headers[name] = h // of two entries alike the later counts, as in npm
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &chooser{pin: pin, budget: len(folders) + 1, target: func(n node) string { return headers[n.path].Linkname }}
	c.list = func(dirs []node) ([][]digest.Entry, error) {
		listings := make([][]digest.Entry, len(dirs))
		for i, dir := range dirs {
			listings[i] = folders[dir.path]
		}
		return listings, nil
	}
	files, patterns, err := c.choose(want)
	if err != nil {
		return nil, err
	}
	content := &Content{Files: map[string][]byte{}, Patterns: patterns}
	for _, n := range files {
		content.Files[n.path] = nil
	}
	return content, eachEntry(file, pin, func(name string, h *tar.Header, r io.Reader) error {
		if _, wanted := content.Files[name]; !wanted {
			return nil
		}
		if h.Size > ledger.MaxFileSize {
			return c.tooLarge(name)
		}
		content.Files[name] = make([]byte, h.Size)
		_, err := io.ReadFull(r, content.Files[name])
		return err
	})
}

// eachEntry visits what is not a folder, by its path below the tarball's one top folder.
func eachEntry(file *os.File, pin *ledger.Pin, visit func(name string, h *tar.Header, r io.Reader) error) error {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	entries := tar.NewReader(unzipped)
	for total := int64(0); ; {
		h, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if total += min(h.Size, MaxUnpacked) + 512; total > MaxUnpacked {
			return about(pin, finding.New(finding.LimitExceeded, "the tarball is past the limit of %d MiB unpacked", MaxUnpacked>>20))
		}
		if _, name, ok := strings.Cut(strings.TrimPrefix(path.Clean("/"+h.Name), "/"), "/"); ok && h.Typeflag != tar.TypeDir {
			if err := visit(name, h, entries); err != nil {
				return err
			}
		}
	}
}
