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

// tarHeaderSize is counted for each entry, so that empty ones reach the limit too.
const tarHeaderSize = 512

// modePlainFile is git's mode for a file that is not executable.
const modePlainFile = 0o100644

var integrityHashes = map[string]crypto.Hash{
	"sha1":   crypto.SHA1,
	"sha256": crypto.SHA256,
	"sha384": crypto.SHA384,
	"sha512": crypto.SHA512,
}

// readTarball takes the wanted files from a package. Nothing is unpacked to
// disk. It reads the file three times: to check its integrity before anything
// parses it, to learn which paths it has, and to take those that were chosen.
func readTarball(name string, pin *ledger.Pin, want Want) (*Content, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	archive := tarball{file: file, pin: pin}

	if err := archive.checkIntegrity(); err != nil {
		return nil, err
	}
	index, err := archive.index()
	if err != nil {
		return nil, err
	}

	// The listings are in memory, so a search for similar paths may have them all.
	chooser := &chooser{pin: pin, tree: index, hintBudget: len(index.folders) + 1}
	chosen, patterns, err := chooser.choose(want)
	if err != nil {
		return nil, err
	}
	files, err := archive.extract(chosen)
	if err != nil {
		return nil, err
	}
	return &Content{Files: files, Patterns: patterns}, nil
}

// tarball is the download of a pinned npm version.
type tarball struct {
	file *os.File
	pin  *ledger.Pin
}

func (t tarball) checkIntegrity() error {
	pin := t.pin
	algorithm, _, _ := strings.Cut(pin.Integrity, "-")
	hash := integrityHashes[algorithm].New()
	if _, err := io.Copy(hash, t.file); err != nil {
		return err
	}

	got := algorithm + "-" + base64.StdEncoding.EncodeToString(hash.Sum(nil))
	if got != pin.Integrity {
		return pinFinding(pin, finding.DigestMismatch,
			"the ledger has integrity %s for %s, and the registry's tarball has %s", pin.Integrity, pin.Version, got)
	}
	return nil
}

func (t tarball) index() (*tarballIndex, error) {
	index := &tarballIndex{headers: map[string]*tar.Header{}, folders: map[string][]digest.Entry{}}
	var names []string // each path once, in the tarball's order
	err := t.eachEntry(func(name string, header *tar.Header, _ io.Reader) error {
		earlier := index.headers[name]
		if earlier == nil {
			names = append(names, name)
		}
		if earlier == nil || isPlainFile(header) {
			index.headers[name] = header
		}
		return nil
	})

	for _, name := range names {
		index.add(name)
	}
	return index, err
}

// extract returns the content of the chosen files. As in npm, of two files with one
// path the later counts, and a link never replaces a file.
func (t tarball) extract(chosen []node) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, file := range chosen {
		files[file.path] = nil
	}
	err := t.eachEntry(func(name string, header *tar.Header, body io.Reader) error {
		if _, isChosen := files[name]; !isChosen || !isPlainFile(header) {
			return nil
		}
		if header.Size > ledger.MaxFileSize {
			return fileTooLarge(t.pin, name)
		}
		files[name] = make([]byte, header.Size)
		_, err := io.ReadFull(body, files[name])
		return err
	})
	return files, err
}

func isPlainFile(header *tar.Header) bool { return header.Typeflag == tar.TypeReg }

// eachEntry visits what is not a folder, by its path in the package.
func (t tarball) eachEntry(visit func(name string, header *tar.Header, body io.Reader) error) error {
	if _, err := t.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	unzipped, err := gzip.NewReader(t.file)
	if err != nil {
		return err
	}

	entries := tar.NewReader(unzipped)
	var unpacked int64
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}

		unpacked += min(header.Size, MaxUnpacked) + tarHeaderSize // min keeps a forged size from overflowing
		if unpacked > MaxUnpacked {
			return pinFinding(t.pin, finding.LimitExceeded,
				"the tarball is past the limit of %d MiB unpacked", MaxUnpacked>>20)
		}

		name, inPackage := pathInPackage(header.Name)
		if !inPackage || header.Typeflag == tar.TypeDir {
			continue
		}
		if err := visit(name, header, entries); err != nil {
			return err
		}
	}
}

// pathInPackage drops the tarball's one top folder, whatever its name is:
// package/lib/a.js is lib/a.js. No ".." can lead out of the tarball.
func pathInPackage(entryName string) (string, bool) {
	clean := strings.TrimPrefix(path.Clean("/"+entryName), "/")
	_, name, ok := strings.Cut(clean, "/")
	return name, ok
}

// tarballIndex presents a tarball's flat list of paths as folders, as git has them.
type tarballIndex struct {
	headers map[string]*tar.Header    // by path
	folders map[string][]digest.Entry // by path; the top folder's is empty
}

// add lists an entry in its folder, and each folder that is new in the one above.
// In an empty index, a/b/c.js puts c.js in a/b, then b in a, then a at the top.
// After that, a/d.js only puts d.js in a.
func (x *tarballIndex) add(name string) {
	var mode uint32 = modePlainFile
	if !isPlainFile(x.headers[name]) {
		mode = digest.ModeSymlink // so hard links and devices are refused as well
	}
	for name != "" {
		dir, base := path.Split(name)
		folder := strings.TrimSuffix(dir, "/")
		_, folderIsListed := x.folders[folder]
		x.folders[folder] = append(x.folders[folder], digest.Entry{Name: base, Mode: mode})
		if folderIsListed {
			return
		}
		name = folder
		mode = digest.ModeTree
	}
}

func (x *tarballIndex) list(folders []node) ([][]digest.Entry, error) {
	listings := make([][]digest.Entry, len(folders))
	for i, folder := range folders {
		listings[i] = x.folders[folder.path]
	}
	return listings, nil
}

func (x *tarballIndex) linkTarget(link node) string {
	return x.headers[link.path].Linkname
}
