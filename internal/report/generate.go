package report

import "evidence/internal/finding/phrase"

// Generate is the result of `evidence generate`.
type Generate struct {
	Outcome
	Writes
	Adapters int `json:"-"` // how many were asked for
	Holding  int `json:"-"` // how many of those have a map that is up to date
}

// Layout names the files that changed, and counts the maps.
func (r *Generate) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	switch {
	case r.Adapters == 0:
		l.addClosing("no adapters yet; start one with `evidence draft NAME --pin PIN ROOT`")
	case r.Holding < r.Adapters:
		l.addClosing("%s got no new map", phrase.Count(r.Adapters-r.Holding, "adapter"))
	case r.Findings.Holds():
		l.addClosing("%s up to date", phrase.Count(r.Holding, "map"))
	}
	return l
}
