package report

import "evidence/internal/ledger"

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
	Bumps   []Bump      `json:"bumps,omitempty"`
	Text    string      `json:"diff,omitempty"` // the unified diff, if it was asked for
}

// PinChange is a pin that a branch has added, changed or removed.
type PinChange struct {
	Before *ledger.Pin // nil if it is new
	After  *ledger.Pin // nil if it is removed
}

// Layout lists the pins that changed, and counts the changes of each.
func (r *BaseDiff) Layout() Layout {
	l := Layout{Title: "Pins changed since " + r.Base, Diff: r.Text}
	for _, change := range r.Changes {
		switch {
		case change.After == nil:
			l.addLine("%s is removed", change.Before.Name)
		case change.Before == nil:
			l.addLine("%s is new: %s at %s", change.After.Name, change.After.Source(), change.After.Short())
		default:
			l.addLine("%s goes from %s to %s", change.After.Name, change.Before.Short(), change.After.Short())
		}
	}
	l.addBumps(r.Bumps)
	if len(r.Changes) == 0 {
		l.addClosing("no pin has changed")
	}
	return l
}
