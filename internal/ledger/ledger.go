// Package ledger is the format of research/evidence.json, which records the
// revision of each upstream and the digest of each file taken from it.
//
// ledger.go has the types and writes them, and parse.go reads them. A ledger may
// come from a stranger's pull request, so names.go says which names and paths
// are safe to use. record.go reads a hand-kept record into the same types.
package ledger

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// Format is the version that this release writes, and the highest that it reads.
const Format = 1

// Limits on what a ledger may pin.
const (
	MaxFiles    = 10_000   // in all pins together
	MaxFileSize = 64 << 20 // in bytes
)

// shortCommitDigits is how much of a commit's id is shown to people.
const shortCommitDigits = 12

// Ledger is every pin of a project.
type Ledger struct {
	Schema string          `json:"$schema,omitempty"`
	Format int             `json:"format"`
	Notes  any             `json:"notes,omitempty"`
	Pins   map[string]*Pin `json:"pins"`
}

// Pin is one upstream at one revision: a git commit or an npm version.
type Pin struct {
	Name string        `json:"-"` // its key in the ledger
	At   finding.Place `json:"-"` // the line of that key

	// A git pin. Ref is the branch or tag that led to the commit; an npm pin
	// keeps its dist-tag there. AllowUnreachable accepts a commit that no branch
	// or tag of upstream's reaches.
	Git              string `json:"git,omitempty"`
	Ref              string `json:"ref,omitempty"`
	Commit           string `json:"commit,omitempty"`
	AllowUnreachable bool   `json:"allow_unreachable,omitempty"`

	// Signers has the public keys of which one must have signed the commit, or else SignedTag, which is a raw tag.
	Signers   []string `json:"signers,omitempty"`
	SignedTag []byte   `json:"signed_tag,omitempty"`

	// An npm pin. Integrity is the hash of the version's tarball.
	NPM       string `json:"npm,omitempty"`
	Version   string `json:"version,omitempty"`
	Integrity string `json:"integrity,omitempty"`

	ObservedAt string   `json:"observed_at,omitempty"`
	Notes      any      `json:"notes,omitempty"`
	Patterns   []string `json:"patterns,omitempty"` // folders and globs, expanded again when the pin moves
	Files      []File   `json:"files"`
}

// File is one pinned file.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`

	// Size is nil in a record that was imported without its bytes.
	Size *int `json:"size,omitempty"`

	// Was lists the file's paths before upstream moved it, which definitions may still use.
	Was []string `json:"was,omitempty"`

	// At is the line of the file's digest in the ledger.
	At finding.Place `json:"-"`
}

// New returns an empty ledger.
func New() *Ledger {
	return &Ledger{Format: Format, Pins: map[string]*Pin{}}
}

// Names lists the pins' names, sorted.
func (l *Ledger) Names() []string {
	return slices.Sorted(maps.Keys(l.Pins))
}

// FileCount returns the number of files in all pins.
func (l *Ledger) FileCount() int {
	count := 0
	for _, pin := range l.Pins {
		count += len(pin.Files)
	}
	return count
}

// Encode writes the ledger. It first sorts each pin's patterns and files in
// place, so that the same pins always give the same bytes.
func (l *Ledger) Encode() []byte {
	for _, pin := range l.Pins {
		slices.Sort(pin.Patterns)
		slices.SortFunc(pin.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	return doc.Indented(l)
}

// Paths lists the paths of the pin's files, in a new slice.
func (p *Pin) Paths() []string {
	paths := make([]string, len(p.Files))
	for i, file := range p.Files {
		paths[i] = file.Path
	}
	return paths
}

// Source returns where the pin comes from, as it is typed on the command line.
func (p *Pin) Source() string {
	if p.NPM != "" {
		return "npm:" + p.NPM
	}
	return p.Git
}

// Revision returns the commit or the version. A pin has only one of the two.
func (p *Pin) Revision() string {
	return p.Commit + p.Version
}

// Short names the revision for people, as in "v1.2 (0a1b2c3d4e5f)".
func (p *Pin) Short() string {
	if p.NPM != "" {
		return p.Version
	}
	commit := p.Commit[:shortCommitDigits]
	if p.Ref == "" {
		return commit
	}
	return p.Ref + " (" + commit + ")"
}
