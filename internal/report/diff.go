package report

import (
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
)

// Diff is the result of `evidence diff PIN`.
type Diff struct {
	Outcome
	Pin          string `json:"-"`
	Bumps        []Bump `json:"bumps"`          // always one
	Text         string `json:"diff,omitempty"` // the unified diff, if it was asked for
	AlreadyThere bool   `json:"-"`              // the ref leads to the pinned revision
}

// Layout counts the changes.
func (r *Diff) Layout() Layout {
	l := Layout{Title: "Moving " + r.Pin, Diff: r.Text}
	l.addBumps(r.Bumps)
	if r.AlreadyThere {
		l.addClosing("the pin is there already; `evidence outdated` looks for newer refs")
	}
	return l
}

// BaseDiff is the result of `evidence diff --base`.
type BaseDiff struct {
	Outcome
	Base    string      `json:"-"`
	Changes []PinChange `json:"-"`
	Record  ChangeCount `json:"-"`
	Bumps   []Bump      `json:"bumps,omitempty"`
	Text    string      `json:"diff,omitempty"` // the unified diff, if it was asked for
}

// PinChange is a pin that a branch has added, changed or removed.
type PinChange struct {
	Before *ledger.Pin // nil if it is new
	After  *ledger.Pin // nil if it is removed
}

// IsReal reports whether the two differ.
func (c PinChange) IsReal() bool { return doc.Compact(c.Before) != doc.Compact(c.After) }

// ChangeCount counts the changes to the record besides its pins.
type ChangeCount struct {
	warnings, notes int
	partial         int // the parts that could not be compared
}

// CountChanges counts the findings that are such changes.
func CountChanges(findings finding.List) ChangeCount {
	var count ChangeCount
	for _, f := range findings.Sorted() {
		switch {
		case f.Rule == finding.CheckPartial:
			count.partial++
		case f.Severity == finding.Note:
			count.notes++
		default:
			count.warnings++
		}
	}
	return count
}

func (c ChangeCount) String() string {
	text := phrase.Count(c.warnings, "warning") + " and " + phrase.Count(c.notes, "note")
	if c.partial > 0 {
		text += "; " + phrase.Count(c.partial, "part") + " could not be compared"
	}
	return text
}

// Layout lists the pins that changed, and counts the changes of each, and those of the rest of the record.
func (r *BaseDiff) Layout() Layout {
	l := Layout{Title: "Pins changed since " + r.Base, Diff: r.Text}
	for _, change := range r.Changes {
		switch {
		case change.After == nil:
			l.addLine("%s is removed", change.Before.Name)
		case change.Before == nil:
			l.addLine("%s is new: %s at %s", change.After.Name, change.After.Source(), change.After.Short())
		case change.Before.Short() == change.After.Short():
			l.addLine("%s stays at %s, with other files or settings", change.After.Name, change.After.Short())
		default:
			l.addLine("%s goes from %s to %s", change.After.Name, change.Before.Short(), change.After.Short())
		}
	}
	l.addBumps(r.Bumps)

	switch {
	case r.Record != ChangeCount{}:
		l.Title = "Changes since " + r.Base
		l.addClosing("besides the pins: %s", r.Record)
	case len(r.Changes) == 0:
		l.addClosing("no pin has changed, and neither has the rest of the record")
	}
	return l
}
