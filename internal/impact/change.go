package impact

import (
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// kind is one way in which a shape can change, and whom that breaks.
type kind struct {
	name           string
	reader, writer bool
}

var (
	fieldRemoved   = kind{"field removed", true, true}
	fieldAdded     = kind{"field added", false, false}
	newlyRequired  = kind{"newly required", false, true}
	newlyOptional  = kind{"newly optional", true, false}
	newlyNullable  = kind{"newly nullable", true, false}
	nullRemoved    = kind{"null removed", false, true}
	retyped        = kind{"retyped", true, true}
	typeAdded      = kind{"type added", true, false}
	typeRemoved    = kind{"type removed", false, true}
	variantRemoved = kind{"variant removed", true, true}
	variantAdded   = kind{"variant added", false, false}
	valueRemoved   = kind{"value removed", true, true}
	valueAdded     = kind{"value added", false, false}
	narrowed       = kind{"narrowed", false, true}
	loosened       = kind{"loosened", false, false}
)

func (k kind) breaks(writes bool) bool { return writes && k.writer || !writes && k.reader }

// spot is a place in a message.
type spot struct {
	path     eventmap.Path
	variants []string // the tags of the variants on the way
	was, now shape.Place
	// sometimes is set below an optional field or one of several variants,
	// where a value that is passed through whole may never go.
	sometimes bool
}

func (s spot) field(name string, was, now shape.Place) spot {
	s.path, s.was, s.now = s.path.Child(name), was, now
	return s
}

func (s spot) wire() string { return s.path.String() }

// change is one difference on the wire.
type change struct {
	kind
	spot
	says string // what follows the path in a message
	hint string

	before, after *shape.Shape // for a change of type
	request       bool         // it is on the side of requests
	readOnly      bool
}

// identity is the same for one change to a shared schema, by whatever path it is met.
type identity struct {
	kind
	was, now shape.Place
	name     string
}

func (c change) identity() identity {
	id := identity{kind: c.kind, was: c.was, now: c.now}
	if c.kind == variantAdded || c.name == variantRemoved.name || c.kind == valueAdded || c.kind == valueRemoved {
		id.name = c.says[strings.LastIndex(c.says, "=")+1:]
	} else if len(c.path) > 0 {
		id.name = c.path[len(c.path)-1].Name() // a minified file has one line
	}
	return id
}

func (c change) sentence(label string) string {
	if len(c.variants) > 0 {
		label += " (" + strings.Join(c.variants, ", ") + ")"
	}
	return label + ": " + strings.TrimSpace(c.wire()+" "+c.says)
}
