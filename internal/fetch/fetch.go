// Package fetch is every source of pinned bytes: git hosts, npm, the cache and
// vendored copies. It trusts none of them, and hands on only bytes that it has
// checked.
//
// fetch.go has the [Upstream] interface, and checks bytes against the ledger.
// There are two kinds of upstream:
//
//   - A git repository. repository.go connects to it, refs.go resolves names,
//     commit.go reads files with their proof, and origin.go asks whether a commit
//     is upstream's own. signed.go says who signed it. Package remote does the talking.
//   - An npm package. npm.go resolves and downloads it, through the program that
//     npmcli.go runs, and tarball.go checks and reads the download. npmrc.go
//     decides which registry is asked, by the settings that npmsettings.go reads.
//
// Both kinds select files with choose.go, which walks folders with explore.go,
// and both keep what they get in cache.go. vendored.go reads the copies that a
// project has committed, and needs no upstream at all.
package fetch

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"evidence/internal/digest"
	"evidence/internal/fetch/remote"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// Fetcher holds the settings of a run. It is safe for concurrent use.
type Fetcher struct {
	Root     string       // what a local repository's path is relative to
	Offline  bool         // use nothing but the cache
	Progress func(string) // called with a line for the user when an upstream is first contacted

	cache  cache
	mirror string // a folder or a URL that answers for every git host, if it is set

	loadConfig sync.Once
	config     *remote.Config
}

// New returns a fetcher that follows EVIDENCE_CACHE and EVIDENCE_MIRROR.
func New(root string) *Fetcher {
	return &Fetcher{
		Root:     root,
		Progress: func(string) {},
		cache:    userCache(),
		mirror:   os.Getenv("EVIDENCE_MIRROR"),
	}
}

// AddressFrom says who chose a pin's address, which decides how far it is trusted.
type AddressFrom int

const (
	// FromLedger is an address that a stranger may have written.
	FromLedger AddressFrom = iota
	// FromUser is an address as the user typed it. It may hold a login.
	FromUser
)

// Open prepares to reach a pin's upstream.
func (f *Fetcher) Open(pin *ledger.Pin, from AddressFrom) Upstream {
	if pin.NPM != "" {
		return newNPMPackage(f, pin)
	}
	typed := from == FromUser
	return newRepository(f, pin, typed)
}

// gitConfig returns the user's git configuration. Reading it starts a program,
// so that is done only once, and only when a host must be reached.
func (f *Fetcher) gitConfig(ctx context.Context) *remote.Config {
	f.loadConfig.Do(func() { f.config = remote.LoadConfig(ctx) })
	return f.config
}

// Upstream is where one pin comes from. Its errors are findings.
type Upstream interface {
	// Resolve returns the pin, without files, at a ref. An empty ref is the
	// default branch or the latest version.
	Resolve(ctx context.Context, ref string) (*ledger.Pin, error)

	// Read returns the wanted files of a revision. It checks that they are that
	// revision's, and [Load] also checks them against the ledger.
	Read(ctx context.Context, at *ledger.Pin, want Want) (*Content, error)

	// Confirm asks the host whether the pin's revision is upstream's own.
	Confirm(ctx context.Context, pin *ledger.Pin) finding.List

	// Releases lists the tags and branches, or the published versions and dist-tags.
	Releases(ctx context.Context) ([]Release, error)

	// Tags gives the raw annotated tags that could vouch for the pin's commit.
	Tags(ctx context.Context, pin *ledger.Pin) ([][]byte, error)

	// Close removes the temporary files.
	Close()
}

// Want selects files.
type Want struct {
	Files  []string // exact paths
	Specs  []string // paths, folders or globs
	Moving bool     // the files were there at another revision, so one that is absent may have moved
}

// Release is a named revision.
type Release struct {
	Name     string
	Revision string
	Branch   bool // the name is meant to move: it is a branch or a dist-tag
}

// Content is the checked files of one revision.
type Content struct {
	Files    map[string][]byte
	Proof    *digest.Proof // nil for npm
	Patterns []string      // those of the wanted specs that were folders or globs
	Vendored bool

	Signature string // what [WhoSigned] has said, once it has been asked
}

// Describe lists the content as the ledger does.
func (c *Content) Describe() []ledger.File {
	files := []ledger.File{}
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		data := c.Files[path]
		size := len(data)
		files = append(files, ledger.File{Path: path, SHA256: digest.SHA256(data), Size: &size})
	}
	return files
}

// Load gets a pin's files from the cache or upstream, and checks them against the ledger.
func Load(ctx context.Context, upstream Upstream, pin *ledger.Pin) (*Content, error) {
	content, err := upstream.Read(ctx, pin, Want{Files: pin.Paths()})
	if err != nil {
		return nil, err
	}
	return content, compareAll(pin, content).Err()
}

// compareAll checks each file that upstream gave against the ledger.
func compareAll(pin *ledger.Pin, content *Content) finding.List {
	var mismatches finding.List
	for _, file := range pin.Files {
		mismatch, differs := compare(pin, file, content.Files[file.Path], "upstream's file at "+pin.Short())
		if differs {
			mismatches = append(mismatches, mismatch)
		}
	}
	return mismatches
}

// compare checks one file's bytes against the ledger. A mismatch gives both
// values, and uses source to say where the bytes came from.
func compare(pin *ledger.Pin, file ledger.File, data []byte, source string) (mismatch finding.Finding, differs bool) {
	sum := digest.SHA256(data)
	switch {
	case sum != file.SHA256:
		mismatch = finding.New(finding.DigestMismatch,
			"%s: the ledger has sha256 %s, and %s has %s", file.Path, file.SHA256, source, sum)
	case file.Size != nil && *file.Size != len(data):
		mismatch = finding.New(finding.DigestMismatch,
			"%s: the ledger has size %d, and %s has %d", file.Path, *file.Size, source, len(data))
	default:
		return finding.Finding{}, false
	}

	mismatch.Pin = pin.Name
	mismatch.At = file.At
	mismatch.Upstream = finding.Place{Pin: pin.Name, File: file.Path}
	return mismatch.Fix("find out who changed it; `evidence pin %s --ref %s` records upstream's bytes again",
		pin.Name, pin.Revision()), true
}

// pinFinding makes a finding that is about a pin, and points at it in the ledger.
func pinFinding(pin *ledger.Pin, rule finding.Rule, format string, args ...any) finding.Finding {
	f := finding.New(rule, format, args...)
	f.Pin = pin.Name
	f.At = pin.At
	return f
}

// isFinding reports whether an error is already worded for the user.
func isFinding(err error) bool {
	_, ok := errors.AsType[finding.Finding](err)
	return ok
}

var errOffline = errors.New("it is neither vendored nor in the cache, and --offline asks no one")

// incomplete makes the finding for a source that could not answer.
func incomplete(ctx context.Context, pin *ledger.Pin, source string, err error) finding.Finding {
	switch {
	case ctx.Err() != nil:
		return pinFinding(pin, finding.CheckIncomplete, "could not check %s: interrupted", pin.Name)
	case errors.Is(err, errOffline):
		return pinFinding(pin, finding.CheckIncomplete, "could not check %s: %v", pin.Name, err).
			Fix("run `evidence vendor` with a connection, and commit research/sources")
	default:
		return pinFinding(pin, finding.CheckIncomplete, "could not check %s: %s: %v", pin.Name, source, err)
	}
}

// A Git LFS pointer is a small file that a commit holds in place of the real one:
//
//	version https://git-lfs.github.com/spec/v1
//	oid sha256:4d7a...
//	size 12345
const (
	lfsPointerPrefix  = "version https://git-lfs.github.com/spec/"
	maxLFSPointerSize = 1024
)

// lfsTarget reports whether a file is a Git LFS pointer, and returns the oid that it stands for.
func lfsTarget(data []byte) (target string, isPointer bool) {
	if len(data) > maxLFSPointerSize || !bytes.HasPrefix(data, []byte(lfsPointerPrefix)) {
		return "", false
	}
	_, rest, _ := bytes.Cut(data, []byte("\noid "))
	oid, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(oid), len(oid) > 0
}
