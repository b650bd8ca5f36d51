package code

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Fault is one way in which a type disagrees with upstream.
type Fault struct {
	finding.Finding

	// Where on the wire it is. Side is nil for a fault that is not about the wire.
	Side *mapgen.Side
	Path eventmap.Path

	// Excused marks a field or a constant that upstream lacks here, and has at another place where the
	// same type is used. That is no finding, but a bump which brings it about has taken something away.
	Excused bool

	// Faults with one cause are mended by one edit, and are shown as one. The item tells them
	// apart: the cause may be an enum's line, and each item a value that it lacks.
	cause cause
	item  string

	stopsCheck bool
	absence    *absence // set until [surfaceCheck.settleAbsences] has seen to it
}

type cause struct {
	declaration
	kind string
}

// ID is the same for one fault at every revision of upstream, as long as the user's source is the same.
type ID struct {
	rule      finding.Rule
	at        finding.Place
	kind      string
	item      string
	field     string
	isRequest bool
}

// ID identifies the fault.
func (f *Fault) ID() ID {
	if f.Side == nil {
		return ID{rule: f.Rule, at: f.At, item: f.Wire}
	}
	id := ID{rule: f.Rule, at: f.At, kind: f.cause.kind, item: f.item, isRequest: f.Side.Request}
	if f.Rule != finding.CheckPartial {
		id.field = f.field()
	}
	return id
}

func (f *Fault) field() string { return lastKey(f.Path) }

// StopsCheck reports whether the fault is that some source could not be read.
func (f *Fault) StopsCheck() bool { return f.stopsCheck }

// IsWorseThan reports whether the fault is graver than the same one was at another revision.
func (f *Fault) IsWorseThan(old *Fault) bool {
	if f.Excused || old.Excused {
		return !f.Excused
	}
	return finding.CompareSeverities(f.Severity, old.Severity) < 0 || f.HasSpreadSince(old)
}

// HasSpreadSince reports whether a decoder refuses the same thing at more places on the wire than it did.
func (f *Fault) HasSpreadSince(old *Fault) bool {
	return f.Rule == finding.CodeTooStrict && f.Times() > old.Times()
}

// The sides, as a subject names them. They are the keys under code.
const (
	requestSide = "request"
	eventsSide  = "events"
)

// position is a place on the wire.
type position struct {
	path eventmap.Path

	// variants is the tags of the variants on the way, such as "item.type=call". Those that the user's type
	// has too are in ownVariants, which therefore stay the same when upstream gains a variant.
	variants, ownVariants []string
}

func (p position) child(name string) position {
	p.path = p.path.Child(name)
	return p
}

// name is how a message speaks of the value at the position.
func (p position) name() string {
	if len(p.path) == 0 {
		return "the message"
	}
	return p.path.String()
}

// draft is a fault that is yet to be given its place on a side.
type draft struct {
	finding.Finding // its message follows the name of the side
	position
	kind, item string
	detail     string // more for the subject, by which a baseline tells a graver fault from an accepted one

	sharedCause declaration // set where other lines than the finding's own have the same cause
	absence     *absence
}

// fault finishes a draft.
func (s *sideCheck) fault(d draft) *Fault {
	f := d.Finding
	f.Adapter = s.adapter
	f.Surface = s.Surface.Name
	f.Wire = d.path.String()
	f.Message = withVariants(s.side.Label, d.variants) + ": " + f.Message

	side := eventsSide
	if s.side.Request {
		side = requestSide
	}
	words := []string{withVariants(side, d.ownVariants) + ":", f.Wire, d.kind}
	if d.item != "" && d.item != f.Wire {
		words = append(words, d.item)
	}
	words = append(words, d.detail)
	f.Subject = strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
	return &Fault{
		Finding: f,
		Side:    s.side,
		Path:    d.path,
		cause:   cause{declaration: cmp.Or(d.sharedCause, declaration{at: f.At}), kind: d.kind},
		item:    d.item,
		absence: d.absence,
	}
}

func (s *sideCheck) add(d draft) { s.Faults = append(s.Faults, s.fault(d)) }

func withVariants(label string, variants []string) string {
	if len(variants) == 0 {
		return label
	}
	return label + " (" + strings.Join(variants, ", ") + ")"
}
