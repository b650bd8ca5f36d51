package code

import (
	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Field is a field of one of the user's types, at one place on the wire.
type Field struct {
	Side     *mapgen.Side
	Path     eventmap.Path
	Variants []string // the tags of the variants on the way, such as "item.type=call"
	At       finding.Place

	Grade     eventmap.Grade    // [mapgen.Failed] if nothing backs it
	Upstream  []shape.Place     // where each variant declares it, or the witness
	Witnessed *mapgen.Witnessed // the exception that it rests on, if any
	Faults    finding.List      // what is wrong with that exception's witness

	// These are set if upstream declares it.
	Own      *shape.Shape // what the user's type reads or writes there
	Declared []Declared
}

// Declared is a field of upstream's, with the variant that has it.
type Declared struct {
	shape.Field
	Holder *shape.Alt
}

// Writer is an object of the user's that is written, with the variants of upstream's that it comes closest to.
type Writer struct {
	Side     *mapgen.Side
	At       finding.Place
	Object   *shape.Alt
	Variants []*shape.Alt
}

// record lists one of the user's fields in the result. With no declarations, nothing backs it.
func (w *walker) record(o *objects, field shape.Field, declarations []Declared) {
	recorded := Field{
		Side:     w.side,
		Path:     o.path.Child(field.Name),
		Variants: o.position.variants,
		At:       o.placeOf(field.At),
		Own:      field.Shape,
		Declared: declarations,
	}
	for _, declared := range declarations {
		recorded.Upstream = append(recorded.Upstream, declared.At)
	}

	switch {
	case declarations == nil:
		recorded.Grade = mapgen.Failed
	case w.side.IsBorrowed() && declarations[0].At.Pin != w.Surface.Pin:
		recorded.Grade = eventmap.Borrowed
	default:
		recorded.Grade = eventmap.Declared
	}
	w.Fields = append(w.Fields, recorded)
}

// recordClaim lists a field or a constant that upstream's schema lacks, and an extension or an exception backs.
func (s *sideCheck) recordClaim(here position, at finding.Place, claim *mapgen.Claim) {
	field := Field{Side: s.side, Path: here.path, Variants: here.variants, At: at}
	field.Grade = claim.Grade
	field.Faults = claim.Faults
	if claim.Witnesses != nil {
		field.Witnessed = claim.Witnesses[0]
	}
	if claim.Upstream.File != "" {
		field.Upstream = []shape.Place{claim.Upstream}
	}
	s.Fields = append(s.Fields, field)
}
