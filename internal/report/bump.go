package report

import (
	"strings"

	"evidence/internal/finding/phrase"
)

// Bump counts what moving one pin does. The changes themselves are findings.
type Bump struct {
	Breaking          int    `json:"breaking"`
	FilesChanged      int    `json:"files_changed"`
	From              string `json:"from"` // a commit or a version
	Notable           int    `json:"notable"`
	OtherDeclarations int    `json:"other_declarations"` // changed, and on no surface
	OtherFiles        int    `json:"other_files"`        // changed, and with no declarations to count
	Partial           int    `json:"partial,omitempty"`  // the parts that could not be judged
	Pin               string `json:"pin"`
	To                string `json:"to"`

	FromLabel string `json:"-"` // From as people know it, with its ref
	ToLabel   string `json:"-"`
	Adapters  int    `json:"-"` // how many were compared
}

// addBumps closes with a line for each bump, such as
// "parrot v1 (0a1b2c3d4e5f) → v2 (f5e4d3c2b1a0): 1 breaking change and 0 notable changes".
func (l *Layout) addBumps(bumps []Bump) {
	for _, b := range bumps {
		l.addClosing("%s %s → %s: %s%s%s", b.Pin, b.FromLabel, b.ToLabel, b.effect(), b.doubt(), b.rest())
	}
}

func (b Bump) effect() string {
	switch {
	case b.FilesChanged == 0:
		return "the pinned files are the same"
	case b.Adapters == 0:
		return "no adapter was compared"
	}
	return phrase.Count(b.Breaking, "breaking change") + " and " + phrase.Count(b.Notable, "notable change")
}

// doubt is the clause that keeps "0 breaking changes" from reading as a pass when it is not known to be one.
func (b Bump) doubt() string {
	if b.Partial == 0 {
		return ""
	}
	return "; " + phrase.Count(b.Partial, "part") + " could not be judged"
}

// rest is the clause on what changed away from the surfaces, if anything did.
func (b Bump) rest() string {
	var counts []string
	if b.OtherDeclarations > 0 {
		counts = append(counts, phrase.Count(b.OtherDeclarations, "other declaration"))
	}
	if b.OtherFiles > 0 {
		counts = append(counts, phrase.Count(b.OtherFiles, "other file"))
	}
	if len(counts) == 0 {
		return ""
	}
	clause := "; " + strings.Join(counts, " and ") + " changed"
	if b.Partial > 0 {
		return clause // it may touch a part that was not judged
	}
	return clause + ", with no effect on the surfaces"
}
