package code

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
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
	return f.Rule == finding.CodeTooStrict && max(f.Count, 1) > max(old.Count, 1)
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

// worstFirst ranks the rules. What stops the check comes first, then what stops the program, then what it loses.
var worstFirst = []finding.Rule{
	finding.CodeTooStrict,
	finding.RequiredUnsent,
	finding.TypeMismatch,
	finding.ValueAbsent,
	finding.EventAbsent,
	finding.FieldAbsent,
	finding.CodeLossy,
	finding.CheckPartial,
}

func compareGravity(a, b finding.Finding) int {
	rank := func(f finding.Finding) int { return slices.Index(worstFirst, cmp.Or(f.Cause, f.Rule)) }
	return cmp.Or(
		finding.CompareSeverities(a.Severity, b.Severity),
		cmp.Compare(rank(a), rank(b)),
		cmp.Compare(a.At.File, b.At.File),
		cmp.Compare(a.At.Line, b.At.Line),
	)
}

// withoutRepeats sorts faults from the worst, and makes one, with a count, of those that differ only in their variants.
func withoutRepeats(faults []*Fault) []*Fault {
	slices.SortStableFunc(faults, func(a, b *Fault) int { return compareGravity(a.Finding, b.Finding) })

	type repeat struct {
		ID
		message string
		excused bool
	}
	first := map[repeat]*Fault{}
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		key := repeat{ID: f.ID(), excused: f.Excused}
		if f.Subject == "" {
			key.message = f.Message
		}
		earlier, isRepeat := first[key]
		if !isRepeat {
			first[key] = f
		} else if f.Subject != "" {
			earlier.Count = max(earlier.Count, 1) + max(f.Count, 1)
		}
		return isRepeat
	})
}

// Findings has a finding for each fault that is not excused. Each has a subject, by which a
// baseline can accept it, unless it is about the definition or about a file that cannot be read.
func (r *Result) Findings() finding.List {
	var findings finding.List
	for _, fault := range r.Faults {
		if !fault.Excused {
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}

// maxListedItems is how many more items a folded finding names.
const maxListedItems = 8

// Fold makes one finding, with a count, of those that have one cause, and puts the worst first. It takes some of
// the results' own findings, which may have been given another rule or severity since. Notes are not folded.
func Fold(findings finding.List, results ...*Result) finding.List {
	type origin struct {
		surface, subject string
		at               finding.Place
	}
	originOf := func(f finding.Finding) origin { return origin{surface: f.Surface, subject: f.Subject, at: f.At} }
	faults := map[origin]*Fault{}
	for _, result := range results {
		for _, fault := range result.Faults {
			faults[originOf(fault.Finding)] = fault
		}
	}

	type group struct {
		cause    cause
		rule     finding.Rule
		severity finding.Severity
	}
	var folded finding.List
	positions := map[group]int{}
	items := map[int][]string{}
	for _, f := range findings {
		fault := faults[originOf(f)]
		if f.Subject == "" || fault == nil || f.Severity == finding.Note {
			folded = append(folded, f)
			continue
		}

		key := group{cause: fault.cause, rule: f.Rule, severity: f.Severity}
		i, isKnown := positions[key]
		if !isKnown {
			i = len(folded)
			positions[key] = i
			folded = append(folded, f)
		} else {
			folded[i].Count = max(folded[i].Count, 1) + max(f.Count, 1)
		}
		item := cmp.Or(fault.item, f.At.String())
		if !slices.Contains(items[i], item) {
			items[i] = append(items[i], item)
		}
	}

	for i, all := range items {
		if len(all) > 1 {
			folded[i].Message += "; likewise " + phrase.List(all[1:], maxListedItems)
		}
	}
	slices.SortStableFunc(folded, compareGravity)
	return folded
}
