package conform

import (
	"maps"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// borrowedDepartures gathers how frames depart from another upstream's shapes, where the adapter does
// not use them. A compatible service never promised those parts, so one line says enough.
type borrowedDepartures struct {
	paths map[string]bool
	first shape.Departure
	line  int
}

// isBorrowed reports whether a fault is against a declaration in a pin that is not the adapter's own.
func (c *Checker) isBorrowed(side *mapgen.Side, d shape.Departure) bool {
	isOthers := d.Upstream.Pin != "" && !c.definition.Owns(d.Upstream.Pin)
	return d.IsFault() && side.IsBorrowed() && isOthers
}

func (b *borrowedDepartures) add(d shape.Departure, line int) {
	if b.paths == nil {
		*b = borrowedDepartures{paths: map[string]bool{}, first: d, line: line}
	}
	if len(b.paths) < maxGroups {
		b.paths[shape.WithoutIndexes(d.Path).String()] = true
	}
}

func (s *stream) noteBorrowed() {
	b := s.borrowed
	if b.paths == nil {
		return
	}
	pin := b.first.Upstream.Pin
	f := finding.New(finding.FrameInvalid,
		"frames depart from the shapes borrowed from %s, in %s that the adapter does not use: %s",
		pin, phrase.Count(len(b.paths), "place"), phrase.List(slices.Sorted(maps.Keys(b.paths)), maxListedFields))
	f.Subject = "unused parts depart from the shapes of " + pin
	if s.surface.AcceptsBorrowed(pin) {
		f = f.Rated(finding.Note)
	} else {
		f = f.Rated(finding.Warning).
			Fix("to accept that, add an exception {borrowed: %s} with a why and a capture", pin)
	}
	s.add(f, b.line, b.first.Upstream)
}
