// Package ledger is the format of research/evidence.json.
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
	MaxFiles    = 10_000
	MaxFileSize = 64 << 20
)

// Ledger is every pin of a project.
type Ledger struct {
	Schema string          `json:"$schema,omitempty"`
	Format int             `json:"format"`
	Notes  any             `json:"notes,omitempty"`
	Pins   map[string]*Pin `json:"pins"`
}

// Pin is one upstream at one revision: a git commit or an npm version.
type Pin struct {
	Name string        `json:"-"`
	At   finding.Place `json:"-"`

	Git              string `json:"git,omitempty"`
	Ref              string `json:"ref,omitempty"`
	Commit           string `json:"commit,omitempty"`
	AllowUnreachable bool   `json:"allow_unreachable,omitempty"`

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
	Path   string        `json:"path"`
	SHA256 string        `json:"sha256"`
	Size   *int          `json:"size,omitempty"` // absent in a record imported without its bytes
	Was    []string      `json:"was,omitempty"`  // its paths before upstream moved it, which definitions may still use
	At     finding.Place `json:"-"`
}

// New returns an empty ledger.
func New() *Ledger { return &Ledger{Format: Format, Pins: map[string]*Pin{}} }

// Names lists the pins, sorted.
func (l *Ledger) Names() []string { return slices.Sorted(maps.Keys(l.Pins)) }

// FileCount is the number of files in all pins.
func (l *Ledger) FileCount() int {
	n := 0
	for _, p := range l.Pins {
		n += len(p.Files)
	}
	return n
}

// Encode writes the ledger. The same pins always give the same bytes.
func (l *Ledger) Encode() []byte {
	for _, p := range l.Pins {
		slices.Sort(p.Patterns)
		slices.SortFunc(p.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
	return doc.Indented(l)
}

// Paths lists the pin's files.
func (p *Pin) Paths() []string {
	paths := make([]string, len(p.Files))
	for i, f := range p.Files {
		paths[i] = f.Path
	}
	return paths
}

// Source is where the pin comes from, as it is typed.
func (p *Pin) Source() string {
	if p.NPM != "" {
		return "npm:" + p.NPM
	}
	return p.Git
}

// Revision is the commit or the version.
func (p *Pin) Revision() string { return p.Commit + p.Version }

// Short names the revision for people: "v1.2 (0a1b2c3d4e5f)".
func (p *Pin) Short() string {
	switch {
	case p.NPM != "":
		return p.Version
	case p.Ref != "":
		return p.Ref + " (" + p.Commit[:12] + ")"
	}
	return p.Commit[:12]
}
