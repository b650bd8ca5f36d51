package shape

import (
	"fmt"
	"slices"

	"evidence/eventmap"
)

// Validate lists how a value departs from a shape. The value is in the form that
// [eventmap.ParseJSON] gives. Where a union leaves a choice, the departures are from
// the one member that suits the value best.
//
// It follows the shape's expression, and not its alternatives. So to check
// {"id": 1} against Base & (Text | Image), it checks the value against Base, and then
// against whichever of the other two its tag selects. Each alternative that it comes
// to on the way checks the value's fields in turn (validate_alt.go).
func (j Judge) Validate(s *Shape, value any) Departures {
	v := validator{Judge: j}
	return v.check(s, value, nil, s.At())
}

// Allows reports whether [Judge.Validate] finds no fault with a value. That does not show that
// it fits, since a part of it may be [Unchecked].
func (j Judge) Allows(s *Shape, value any) bool { return !j.Validate(s, value).hasFault() }

// validator is one call of [Judge.Validate].
type validator struct {
	Judge

	// entered is the shapes that are being applied, from the outermost value down.
	entered []*Shape

	steps    int
	outcomes map[application]outcome
}

// position is a place in the value that is being checked.
type position struct {
	path eventmap.Path
	at   Place // where upstream declares it

	firstEntered int  // the shapes in validator.entered from this index on apply to this very value
	collecting   bool // a constraint needs every alternative that fits, and not just the best
}

func (p position) departure(kind DepartureKind, value any, says string) Departure {
	return Departure{Kind: kind, Path: p.path, Says: says, Value: value, Upstream: p.at}
}

// unchecked is the departure of a value that cannot be judged against what is declared at a place.
func (p position) unchecked(value any, at Place, why string) Departure {
	p.at = at
	return p.departure(Unchecked, value, "cannot be checked: "+why)
}

// outcome is what applying one shape to one value has found. Its lists may be shared.
type outcome struct {
	departures Departures

	// applied is the alternatives that have spoken of an object's keys or an array's
	// elements. Between them, they say which keys are declared.
	applied []*Alt

	incomplete bool // more alternatives may apply, of which nothing is known
	offType    bool // the value has passed an alternative only because that one's type is implied
}

func departing(departures ...Departure) outcome { return outcome{departures: departures} }

// add joins another outcome for the same value to o, which must not be shared yet.
func (o *outcome) add(other outcome) {
	o.departures = append(o.departures, other.departures...)
	o.applied = append(o.applied, other.applied...)
	o.incomplete = o.incomplete || other.incomplete
	o.offType = o.offType || other.offType
}

// check holds the value at a path to a shape, which upstream declares at the given place.
func (v *validator) check(s *Shape, value any, path eventmap.Path, at Place) Departures {
	here := position{path: path, at: at, firstEntered: len(v.entered)}
	found := v.apply(s, value, here)
	departures := slices.Clip(found.departures)

	if found.offType && !s.Takes(typeOf(value)) && !departures.hasFault() {
		says := fmt.Sprintf("is %s, where upstream describes only %s, and does not rule out other types",
			typeOf(value), s.TypeName())
		departures = append(departures, here.departure(Unexpected, value, says))
	}
	if object, isObject := value.(map[string]any); isObject {
		for _, key := range undeclaredKeys(found, object, v.ListsExtra) {
			entry := position{path: path.Child(key), at: found.applied[0].At}
			d := entry.departure(Undeclared, object[key], "is not declared")
			d.Invited = slices.ContainsFunc(found.applied, (*Alt).InvitesOtherKeys)
			departures = append(departures, d)
		}
	}
	return departures
}

// application is one shape, applied to the value at one path.
type application struct {
	shape      *Shape
	path       string
	collecting bool
	asWritten  bool
}

// stepsBeforeRemembering is how long a check runs before it starts to remember its
// outcomes. Most frames are done sooner. A value that goes down through unions in
// unions would otherwise be checked once for each combination of the members above it.
const stepsBeforeRemembering = 500

// apply holds a value to a shape, or to a part of the shape that it is being checked against.
func (v *validator) apply(s *Shape, value any, here position) outcome {
	declared := s
	s = s.target()
	if s == nil {
		return outcome{}
	}
	if value == (Placeholder{}) {
		return departing(here.unchecked(value, here.at, "its value is not known"))
	}
	if !s.admits().possible.has(typeOf(value)) {
		return departing(mistyped(declared, value, here))
	}
	// With patterns, one key may be checked several times, so that outcome is worth remembering too.
	if s.isOneAlt() && s.alts[0].Patterns == nil {
		return v.applyAlt(s, value, here)
	}

	if slices.Contains(v.entered[here.firstEntered:], s) {
		return departing(circular(s, value, here))
	}
	v.entered = append(v.entered, s)
	found := v.remembering(s, value, here)
	v.entered = v.entered[:len(v.entered)-1]
	return found
}

func mistyped(s *Shape, value any, here position) Departure {
	d := here.departure(Mistyped, value, fmt.Sprintf("is %s, and upstream says %s", typeOf(value), s.TypeName()))
	if s.Empty() {
		d.Says = "is there, and upstream allows no value in its place"
	}
	d.wanted = s
	return d
}

// circular is the departure from a shape that has led back to itself, with no step into
// the value. That branch allows nothing, so A = string | A is just a string.
func circular(s *Shape, value any, here position) Departure {
	if fault := s.Fault(); fault != nil {
		return here.unchecked(value, fault.Upstream, fault.Message)
	}
	if slices.Contains(s.Types(), Any) {
		return here.unchecked(value, s.At(), "it is defined in terms of itself")
	}
	return mistyped(s, value, here)
}

// remembering is [validator.applyExpression], done once for each shape and path.
func (v *validator) remembering(s *Shape, value any, here position) outcome {
	v.steps++
	if v.steps < stepsBeforeRemembering {
		return v.applyExpression(s, value, here)
	}

	key := application{shape: s, path: here.path.String(), collecting: here.collecting, asWritten: v.asWritten}
	if found, ok := v.outcomes[key]; ok {
		return found
	}
	found := v.applyExpression(s, value, here)
	if v.outcomes == nil {
		v.outcomes = map[application]outcome{}
	}
	v.outcomes[key] = found
	return found
}

func (v *validator) applyExpression(s *Shape, value any, here position) outcome {
	switch s.kind {
	case kindIntersection:
		return v.applyAll(s.conjuncts(), value, here)
	case kindConstraint:
		return v.applyConstraint(s.constraint, value, here)
	case kindOutlined:
		return v.apply(s.members[0], value, here)
	}
	if s.isOneAlt() {
		return v.applyAlt(s, value, here)
	}
	return v.applyUnion(s, value, here)
}

// applyAll holds a value to every member of an intersection.
func (v *validator) applyAll(members []*Shape, value any, here position) outcome {
	var all outcome
	for _, member := range members {
		all.add(v.apply(member, value, here))
	}
	all.applied = distinct(all.applied)

	// What one member says of a field holds for the others too.
	var departures Departures
	for _, d := range all.departures.withoutRepeats() {
		if d, stands := v.reconcile(d, all.applied, len(here.path)); stands {
			departures = append(departures, d)
		}
	}
	all.departures = departures
	return all
}

// reconcile looks at a departure from one member of an intersection, in the light of all
// the alternatives that were applied at the given depth. It reports whether it stands.
func (v *validator) reconcile(d Departure, applied []*Alt, depth int) (Departure, bool) {
	if d.Kind != Missing && d.Kind != Undeclared {
		return d, true
	}
	key := d.Path[depth].Name()
	below := d.Path[depth+1:]

	declarations := 0
	declaresRest := false
	for _, alt := range applied {
		field, ok := alt.Child(key)
		if !ok || field.NameOnly {
			continue
		}
		if d.Kind == Missing && len(below) == 0 {
			// One member may require a field that another declares.
			d.Upstream = field.At
			d.wanted = Intersection(field.Shape, d.wanted)
			return d, !v.NeverHas(field)
		}
		declarations++
		declaresRest = declaresRest || Lookup(field.Shape, below).Declared()
	}

	declaredByAnother := d.Kind == Undeclared && declarations > 1 && declaresRest
	return d, !declaredByAnother
}

// fewAlts is the number of alternatives up to which repeats among them do no harm.
const fewAlts = 32

// distinct drops repeats from a long list. They would double at each level of a schema
// whose members share their own members.
func distinct(alts []*Alt) []*Alt {
	if len(alts) <= fewAlts {
		return alts
	}
	seen := map[*Alt]bool{}
	return slices.DeleteFunc(alts, func(alt *Alt) bool {
		isRepeat := seen[alt]
		seen[alt] = true
		return isRepeat
	})
}
