// Package baseline accepts the findings that a project already has, so that only new ones fail a run.
//
// A [File] (file.go) is a list of entries. Each names one finding of one [Scope],
// which is a kind of check (kind.go) on one surface or capture. A [Run] (run.go) is
// given the findings of each scope that was checked. It makes notes of those that have
// an entry, tells which entries are stale, and gives the entries that the file should
// have now (update.go). subject.go helps a check to name a finding.
//
// Only what is handed to [Run.Accept] can be accepted. So a finding on a definition's
// claim never is, even if a finding on code has the same rule.
package baseline

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// Scope is one check, which either ran or did not.
type Scope struct {
	Adapter string `json:"adapter"`
	Surface string `json:"surface"`
	Kind    Kind   `json:"check"`
	File    string `json:"file,omitempty"` // for a kind that checks each file by itself
}

// Target is ADAPTER/SURFACE.
func (s Scope) Target() string { return s.Adapter + "/" + s.Surface }

// Label names what is checked, as in "the code of parrot/say".
func (s Scope) Label() string { return cmp.Or(s.File, kinds[s.Kind].noun+" of "+s.Target()) }

// Key is all that a finding must share with an entry to be accepted.
type Key struct {
	Scope
	Rule     finding.Rule     `json:"rule"`
	Severity finding.Severity `json:"severity"` // without --strict
	Subject  string           `json:"subject"`
}

// Entry accepts a finding.
type Entry struct {
	Key
	Count int           `json:"count"` // how often it occurs
	At    finding.Place `json:"at,omitzero"`
}

func sorted(entries []Entry) []Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b Entry) int {
		return cmp.Or(
			strings.Compare(a.Adapter, b.Adapter),
			strings.Compare(a.Surface, b.Surface),
			cmp.Compare(a.Kind, b.Kind),
			strings.Compare(a.File, b.File),
			strings.Compare(a.Subject, b.Subject),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Severity, b.Severity),
		)
	})
}
