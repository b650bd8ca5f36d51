package fetch

import (
	"os"
	"path/filepath"

	"evidence/internal/digest"
	"evidence/internal/ledger"
)

// cache is a folder of entries that are checked on every read. A damaged entry
// is a miss, and a cache that cannot be written only costs time.
type cache string

func (c cache) path(area, key string) string { return filepath.Join(string(c), area, key[:2], key[2:]) }

func (c cache) read(area, key string) ([]byte, bool) {
	if info, err := os.Stat(c.path(area, key)); c == "" || err != nil || info.Size() > 2*ledger.MaxFileSize {
		return nil, false
	}
	data, err := os.ReadFile(c.path(area, key))
	return data, err == nil
}

func (c cache) write(area, key string, data []byte) {
	path := c.path(area, key)
	if c == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tmp-")
	if err != nil {
		return
	}
	_, err = temp.Write(data)
	if temp.Close() != nil || err != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name())
	}
}

// object is a git object, kept under its id.
func (c cache) object(kind digest.Kind, id digest.ID) ([]byte, bool) {
	data, ok := c.read("objects", id.String())
	if !ok || digest.Hash(kind, data) != id {
		return nil, false
	}
	return data, true
}

func (c cache) putObject(id digest.ID, data []byte) { c.write("objects", id.String(), data) }

func packageKey(integrity, path string) string { return digest.SHA256([]byte(integrity + " " + path)) }

// packageFile is a file of an npm tarball. The entry starts with its own
// digest, which tells damage from a ledger that disagrees.
func (c cache) packageFile(integrity, path string) ([]byte, bool) {
	const prefix = 64
	data, ok := c.read("npm", packageKey(integrity, path))
	if !ok || len(data) < prefix || digest.SHA256(data[prefix:]) != string(data[:prefix]) {
		return nil, false
	}
	return data[prefix:], true
}

func (c cache) putPackageFile(integrity, path string, data []byte) {
	c.write("npm", packageKey(integrity, path), append([]byte(digest.SHA256(data)), data...))
}
