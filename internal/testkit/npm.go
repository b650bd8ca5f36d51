package testkit

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Registry is an npm registry on loopback.
type Registry struct {
	*Host
	t        testing.TB
	mu       sync.Mutex
	tarballs map[string]map[string][]byte // by package, then version
	latest   map[string]string
}

// NewRegistry starts an empty registry.
func NewRegistry(t testing.TB) *Registry {
	Program(t, "npm")
	r := &Registry{t: t, tarballs: map[string]map[string][]byte{}, latest: map[string]string{}}
	r.Host = NewHost(t, r)
	return r
}

// Publish adds or replaces a version. A content that starts with "-> " is a symlink.
func (r *Registry) Publish(name, version string, files Files) {
	files = maps.Clone(files)
	files["package.json"] = fmt.Sprintf(`{"name": %q, "version": %q%s}`, name, version, files["package.json"])
	var b bytes.Buffer
	zipped := gzip.NewWriter(&b)
	archive := tar.NewWriter(zipped)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := files[path]
		h := &tar.Header{Name: "package/" + path, Mode: 0o755, Size: int64(len(content))}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			h.Typeflag = tar.TypeSymlink
			h.Linkname = target
			h.Size = 0
			content = ""
		}
		Check(r.t, archive.WriteHeader(h))
		_, err := archive.Write([]byte(content))
		Check(r.t, err)
	}
	Check(r.t, archive.Close())
	Check(r.t, zipped.Close())
	r.PublishTarball(name, version, b.Bytes())
}

// PublishTarball adds or replaces a version with ready bytes.
func (r *Registry) PublishTarball(name, version string, tarball []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tarballs[name] == nil {
		r.tarballs[name] = map[string][]byte{}
	}
	r.tarballs[name][version] = tarball
	if isPrerelease := strings.Contains(version, "-"); !isPrerelease {
		r.latest[name] = version
	}
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, file, isTarball := strings.Cut(req.URL.Path[1:], "/-/")
	if isTarball {
		_, _ = w.Write(r.tarballs[name][strings.Split(file, "/")[0]])
		return
	}
	versions := object{}
	for version, tarball := range r.tarballs[name] {
		sum := sha512.Sum512(tarball)
		entry := manifest(tarball)
		entry["dist"] = object{
			"integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
			"tarball":   fmt.Sprintf("%s/%s/-/%s/%x.tgz", r.URL, name, version, sum[:4]),
		}
		versions[version] = entry
	}
	if len(versions) == 0 {
		Reply(w, http.StatusNotFound, object{"error": "Not found"})
		return
	}
	tags := object{}
	if r.latest[name] != "" {
		tags["latest"] = r.latest[name]
	}
	Reply(w, http.StatusOK, object{"name": name, "dist-tags": tags, "versions": versions})
}

// manifest is a tarball's package.json, which a registry repeats for each version.
func manifest(tarball []byte) object {
	unzipped, _ := gzip.NewReader(bytes.NewReader(tarball))
	archive := tar.NewReader(unzipped)
	for h, err := archive.Next(); err == nil; h, err = archive.Next() {
		if h.Name != "package/package.json" {
			continue
		}
		var fields object
		if err := json.NewDecoder(archive).Decode(&fields); err == nil {
			return fields
		}
	}
	return object{}
}
