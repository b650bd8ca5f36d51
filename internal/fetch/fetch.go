// Package fetch is every source of pinned bytes: git hosts, npm, the cache and
// vendored copies. It trusts none of them, and hands on only bytes that it has
// checked.
package fetch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"evidence/internal/digest"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// Fetcher holds the settings of a run. It is safe for concurrent use.
type Fetcher struct {
	Root     string // what a local repository's path is relative to
	Offline  bool   // use nothing but the cache
	Progress func(string)

	cache     cache
	mirror    string
	configure sync.Once
	config    *remote.Config
}

// New returns a fetcher that follows EVIDENCE_CACHE and EVIDENCE_MIRROR.
func New(root string) *Fetcher {
	f := &Fetcher{Root: root, Progress: func(string) {}, cache: cache(os.Getenv("EVIDENCE_CACHE")), mirror: os.Getenv("EVIDENCE_MIRROR")}
	if dir, err := os.UserCacheDir(); f.cache == "" && err == nil {
		f.cache = cache(filepath.Join(dir, "evidence"))
	}
	return f
}

// Content is the checked files of one revision.
type Content struct {
	Files    map[string][]byte
	Proof    *digest.Proof // nil for npm
	Patterns []string      // those of the wanted specs that were folders or globs
	Vendored bool
}

// Want selects files.
type Want struct {
	Files  []string // exact paths
	Specs  []string // paths, folders or globs
	Moving bool     // the files were there at another revision
}

// Upstream is where one pin comes from. Its errors are findings.
type Upstream interface {
	// Resolve returns the pin, without files, at a ref. An empty ref is the
	// default branch or the latest version.
	Resolve(ctx context.Context, ref string) (*ledger.Pin, error)
	Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error)
	// Confirm asks the host whether the pin's revision is upstream's own.
	Confirm(ctx context.Context, pin *ledger.Pin) finding.List
	// Releases lists the tags or the published versions.
	Releases(ctx context.Context) ([]Release, error)
	Close()
}

// Release is a named revision.
type Release struct {
	Name, Revision string
	Branch         bool
}

// Open prepares to reach a pin's upstream. With typed, pin.Git is as the user
// typed it, and may hold a login.
func (f *Fetcher) Open(pin *ledger.Pin, typed bool) Upstream {
	if pin.NPM != "" {
		return &npm{Fetcher: f, pin: pin}
	}
	return newRepository(f, pin, typed)
}

// Load gets a pin's files from the cache or upstream, and checks them against the ledger.
func Load(ctx context.Context, u Upstream, pin *ledger.Pin) (*Content, error) {
	content, err := u.Read(ctx, pin, Want{Files: pin.Paths()})
	if err != nil {
		return nil, err
	}
	var faults finding.List
	for _, file := range pin.Files {
		faults = append(faults, compare(pin, file, content.Files[file.Path], "upstream's file at "+pin.Short())...)
	}
	return content, faults.Err()
}

// compare checks bytes against the ledger. A mismatch gives both values, and where each came from.
func compare(pin *ledger.Pin, file ledger.File, data []byte, from string) finding.List {
	var f finding.Finding
	switch sum := digest.SHA256(data); {
	case sum != file.SHA256:
		f = finding.New(finding.DigestMismatch, "%s: the ledger has sha256 %s, and %s has %s", file.Path, file.SHA256, from, sum)
	case file.Size != nil && *file.Size != len(data):
		f = finding.New(finding.DigestMismatch, "%s: the ledger has size %d, and %s has %d", file.Path, *file.Size, from, len(data))
	default:
		return nil
	}
	f.Pin, f.At, f.Upstream = pin.Name, file.At, finding.Place{Pin: pin.Name, File: file.Path}
	return finding.List{f.Fix("find out who changed it; `evidence pin %s --ref %s` records upstream's bytes again", pin.Name, pin.Revision())}
}

// Describe lists the content as the ledger does.
func (c *Content) Describe() []ledger.File {
	files := []ledger.File{}
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		size := len(c.Files[path])
		files = append(files, ledger.File{Path: path, SHA256: digest.SHA256(c.Files[path]), Size: &size})
	}
	return files
}

// about ties a finding to a pin.
func about(pin *ledger.Pin, f finding.Finding) finding.Finding {
	f.Pin, f.At = pin.Name, pin.At
	return f
}

var errOffline = errors.New("it is neither vendored nor in the cache, and --offline asks no one")

// incomplete is the finding for an upstream that could not answer.
func incomplete(ctx context.Context, pin *ledger.Pin, where string, err error) finding.Finding {
	f := finding.New(finding.CheckIncomplete, "could not check %s: %s: %v", pin.Name, where, err)
	switch {
	case ctx.Err() != nil:
		f.Message = "could not check " + pin.Name + ": interrupted"
	case errors.Is(err, errOffline):
		f = finding.New(finding.CheckIncomplete, "could not check %s: %v", pin.Name, err).Fix("run `evidence vendor` with a connection, and commit research/sources")
	}
	return about(pin, f)
}

// lfsTarget is what a Git LFS pointer stands for, or "" for any other file.
func lfsTarget(data []byte) string {
	if len(data) > 1024 || !bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return ""
	}
	_, oid, _ := bytes.Cut(data, []byte("\noid "))
	oid, _, _ = bytes.Cut(oid, []byte("\n"))
	return string(oid)
}
