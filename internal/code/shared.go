package code

import (
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// This file is for types that serve in several places. One Message often serves a request and a
// reply, and one enum several fields. Its tool_call_id is then not invented, though no reply has it.

// declaration is a field or a constant in the user's source. Several may share a line.
type declaration struct {
	at    finding.Place
	owner string // the name of the field's type, if at is only a file
	name  string
}

// sighting is a declaration as it is met in one object.
type sighting struct {
	declaration

	// Two objects may be on one line, and each have a field of one name. So a field on the
	// line where its object starts comes with the names of all that object's fields.
	among string
}

// declarationsOfField gives the ways to know a field again: by its line, and in Go by its type's name. The first holds
// for a struct that several others embed, and the second for a type whose marshallers each spell its fields out.
func declarationsOfField(o *objects, field shape.Field) []sighting {
	at := o.placeOf(field.At)
	name := strings.ToLower(field.Name)
	byLine := sighting{declaration: declaration{at: at, name: name}}
	if at == o.object.At {
		for _, sibling := range o.object.Fields {
			byLine.among += sibling.Name + " "
		}
	}
	if o.object.Name == "" || path.Ext(at.File) != ".go" {
		return []sighting{byLine}
	}
	byName := declaration{at: finding.Place{File: at.File}, owner: o.object.Name, name: name}
	return []sighting{byLine, {declaration: byName}}
}

// backing records on which sides upstream has each of the user's declarations.
type backing map[declaration][]backer

type backer struct {
	side  *mapgen.Side
	among string
}

func (b backing) add(side *mapgen.Side, sightings ...sighting) {
	for _, s := range sightings {
		next := backer{side: side, among: s.among}
		if !slices.Contains(b[s.declaration], next) {
			b[s.declaration] = append(b[s.declaration], next)
		}
	}
}

// sidesOf lists the sides on which upstream has a declaration.
func (b backing) sidesOf(sightings []sighting) []*mapgen.Side {
	var sides []*mapgen.Side
	for _, s := range sightings {
		for _, other := range b[s.declaration] {
			if s.among == other.among || s.among == "" || other.among == "" {
				sides = append(sides, other.side)
			}
		}
	}
	return sides
}

// absence is a declaration that upstream lacks at one place, and that the program need not use there.
type absence struct {
	declarations []sighting
	isConstant   bool
	field        finding.Place // for a constant, the field that it may be put in
}

// settleAbsences lets off the declarations that upstream has at some other place. A field that is
// only backed on another side still gets a warning, since the program may count on it here.
func (c *surfaceCheck) settleAbsences() {
	for _, fault := range c.Faults {
		if fault.absence == nil {
			continue
		}
		sides := c.backed.sidesOf(fault.absence.declarations)
		switch {
		case sides == nil:
			c.settleConstant(fault)
		case fault.absence.isConstant || slices.Contains(sides, fault.Side):
			fault.Excused = true
		default:
			fault.Severity = finding.Warning
			fault.Hint = "the type also serves " + sides[0].Label + ", which do have it"
		}
	}
}

// settleConstant makes a warning of a constant that upstream has under the same key elsewhere in its pin.
// The enum may well serve a route that the definition leaves out. That is no excuse for the
// name of an event, where taking one from another route is the usual mistake.
func (c *surfaceCheck) settleConstant(fault *Fault) {
	namesEvent := !fault.Side.Request && len(fault.Path) == 1 && fault.Rule == finding.EventAbsent
	if !fault.absence.isConstant || namesEvent {
		return
	}
	if c.catalogue.has(c.Surface.Pin, fault.field(), fault.item) {
		fault.Severity = finding.Warning
		fault.Hint = "upstream has it elsewhere, so the constant may be for another route"
		fault.cause.at = fault.absence.field
	}
}

// catalogue knows the constants that a pin has anywhere. It reads a pin when it is first asked about it.
type catalogue struct {
	upstream  Upstream
	constants map[string]map[keyedConstant]bool // by pin
}

type keyedConstant struct{ key, value string }

func (c *catalogue) has(pin, key, value string) bool {
	if c.constants[pin] == nil {
		c.constants[pin] = constantsIn(c.upstream.Shapes(pin))
	}
	return c.constants[pin][keyedConstant{key: key, value: value}]
}

func constantsIn(shapes []*shape.Shape) map[keyedConstant]bool {
	found := map[keyedConstant]bool{}
	shape.Walk(shape.Union(shapes...), func(wire eventmap.Path, field shape.Field) bool {
		values, _ := field.Shape.Constants()
		for _, value := range values {
			found[keyedConstant{key: lastKey(wire), value: doc.Compact(value.V)}] = true
		}
		return true
	})
	return found
}
