package report

import (
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
)

// Pin is the result of `evidence pin`.
type Pin struct {
	Outcome
	Writes
	Pin       *ledger.Pin `json:"pin,omitempty"`   // nil unless it is recorded
	Bumps     []Bump      `json:"bumps,omitempty"` // one, if the pin moved
	Unchanged bool        `json:"-"`               // the ledger already said the same
	Broken    []string    `json:"-"`               // the adapters that keep their old maps
}

// maxListedFiles keeps a pinned folder from filling the screen.
const maxListedFiles = 20

// Layout shows the pin with its digests, and what it did to the adapters.
func (r *Pin) Layout() Layout {
	var l Layout
	if r.State == NotAttempted {
		l.addClosing("nothing was recorded")
		return l
	}
	if r.Pin != nil {
		r.describe(&l)
	}
	l.addWrites(r.Writes)
	l.addBumps(r.Bumps)
	switch {
	case r.State == Unfinished && !r.Unchanged:
		l.addClosing("the pin was not recorded") // the ledger is written last
	case len(r.Broken) > 0:
		l.addClosing("the pin is recorded, and %s got no new map: mend what breaks, then run `evidence generate`",
			phrase.List(r.Broken, 5))
	}
	return l
}

func (r *Pin) describe(l *Layout) {
	pin := r.Pin
	if r.Unchanged {
		l.addLine("unchanged: %s is %s at %s", pin.Name, pin.Source(), pin.Short())
	} else {
		l.addLine("pinned %s: %s at %s", pin.Name, pin.Source(), pin.Short())
	}
	listed := pin.Files[:min(len(pin.Files), maxListedFiles)]
	for _, file := range listed {
		l.addLine("  %s  %s", file.SHA256, file.Path)
	}
	if more := len(pin.Files) - len(listed); more > 0 {
		l.addLine("  and %s", phrase.Count(more, "more file"))
	}
}

// Unpin is the result of `evidence pin --remove`.
type Unpin struct {
	Outcome
	Writes
	Name string `json:"-"`
}

// Layout names the files that changed.
func (r *Unpin) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	if r.State == Finished {
		l.addClosing("removed the pin %s", r.Name)
	}
	return l
}
