package fetch

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"

	"evidence/internal/digest"
	"evidence/internal/ledger"
)

// cache is a folder of entries that are checked on every read. A damaged entry
// is a miss, and a cache that cannot be written only costs time.
type cache string

// noCache is for a user who has no cache folder. It keeps nothing.
const noCache cache = ""

// The cache's folders.
const (
	objectArea  = "objects"
	packageArea = "npm"
)

// maxEntrySize is more than any sound entry has. A larger file is not even read.
const maxEntrySize = 2 * ledger.MaxFileSize

// userCache returns the cache that EVIDENCE_CACHE names, or else the one in the user's cache folder.
func userCache() cache {
	if dir := os.Getenv("EVIDENCE_CACHE"); dir != "" {
		return cache(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return noCache
	}
	return cache(filepath.Join(dir, "evidence"))
}

// object returns a git object. It is kept under its id, and so needs no other checksum.
func (c cache) object(kind digest.Kind, id digest.ID) ([]byte, bool) {
	data, ok := c.read(objectArea, id.String())
	if !ok || digest.Hash(kind, data) != id {
		return nil, false
	}
	return data, true
}

func (c cache) putObject(id digest.ID, data []byte) {
	c.write(objectArea, id.String(), data)
}

// packageFile returns a file of an npm tarball. The entry starts with the
// file's digest, which tells damage from a ledger that disagrees.
func (c cache) packageFile(integrity, path string) ([]byte, bool) {
	const prefix = 2 * sha256.Size // the digest is in hex
	data, ok := c.read(packageArea, packageKey(integrity, path))
	if !ok || len(data) < prefix {
		return nil, false
	}
	if digest.SHA256(data[prefix:]) != string(data[:prefix]) {
		return nil, false
	}
	return data[prefix:], true
}

func (c cache) putPackageFile(integrity, path string, data []byte) {
	entry := append([]byte(digest.SHA256(data)), data...)
	c.write(packageArea, packageKey(integrity, path), entry)
}

func packageKey(integrity, path string) string {
	return digest.SHA256([]byte(integrity + " " + path))
}

// path spreads the entries over folders by the first two digits of their keys, as git does.
func (c cache) path(area, key string) string {
	return filepath.Join(string(c), area, key[:2], key[2:])
}

// read returns an entry that has not been checked yet.
func (c cache) read(area, key string) ([]byte, bool) {
	if c == noCache {
		return nil, false
	}
	path := c.path(area, key)
	if info, err := os.Stat(path); err != nil || info.Size() > maxEntrySize {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil
}

// write stores an entry by renaming a temporary file, so that another run never reads half of one.
func (c cache) write(area, key string, data []byte) {
	if c == noCache {
		return
	}
	path := c.path(area, key)
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return
	}
	temp, err := os.CreateTemp(dir, ".tmp-")
	if err != nil {
		return
	}

	_, writeErr := temp.Write(data)
	err = errors.Join(writeErr, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
}
