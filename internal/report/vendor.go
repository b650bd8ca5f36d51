package report

import (
	"evidence/internal/fetch"
	"evidence/internal/finding/phrase"
)

// Vendor is the result of `evidence vendor`.
type Vendor struct {
	Outcome
	Writes
	Pins  int `json:"-"`
	Files int `json:"-"`
}

// Layout names the files that changed, and counts all that are vendored.
func (r *Vendor) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	switch r.State {
	case NotAttempted:
		l.addClosing("nothing was written")
	case Finished:
		files := phrase.Count(r.Files, "file")
		l.addClosing("%s of %s vendored in %s", files, phrase.Count(r.Pins, "pin"), fetch.SourcesDir)
	}
	return l
}
