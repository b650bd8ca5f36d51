package code

import (
	"cmp"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// change is a refusal inside an object or an array, with the way to bring it about in a sample of one.
type change struct {
	refusal
	apply func(container any) any
}

// inside lists the changes to a value of upstream's alternative that one of the user's would refuse.
func (s *search) inside(alt, own *shape.Alt) []change {
	var changes []change
	if alt.Type == shape.Array {
		changes = s.insideArray(alt, own)
	} else {
		changes = s.insideObject(alt, own)
	}
	if own.Limits == (shape.Limits{}) {
		return changes
	}

	// The limits are asked about apart from what is inside, so that neither hides the other.
	limited := shape.Of(&shape.Alt{Type: own.Type, Limits: own.Limits, At: own.At})
	if fit := s.judge.Fits(shape.Of(alt), limited); fit.Verdict == shape.No {
		size := refusal{kind: refusedRange, item: string(own.Type), says: shape.Excerpt(fit.Example)}
		size.limits = own.Limits
		changes = append(changes, change{refusal: size, apply: func(any) any { return fit.Example }})
	}
	return changes
}

func (s *search) insideArray(array, own *shape.Alt) []change {
	// The index past both tuples stands for all the rest.
	rest := max(len(array.Slots), len(own.Slots))

	var changes []change
	for i := range rest + 1 {
		element := elementOf(array, i)
		if i == rest {
			element.Name = eventmap.Each
		}
		put := func(list, value any) any { return s.judge.Sampler().WithElement(array, list, i, value) }
		changes = append(changes, s.below(element, elementOf(own, i), put)...)
	}
	return changes
}

// elementOf describes an element as a field with no place, so that a finding points at the field that holds the array.
func elementOf(array *shape.Alt, index int) shape.Field {
	element, _ := array.Child(strconv.Itoa(index))
	return shape.Field{Name: element.Name, Shape: element.Shape}
}

func (s *search) insideObject(variant, own *shape.Alt) []change {
	var changes []change
	for _, field := range own.Fields {
		declared, isDeclared := fieldFor(variant, own, field.Name)
		isSure := s.judge.Requires(declared) || !isDeclared && variant.Open
		if field.Required && !isSure {
			absent := refusal{path: eventmap.Keys(field.Name), kind: refusedAbsence, at: ownPlace(field.At)}
			absent.upstream = cmp.Or(declared.At, variant.At)
			remove := func(object any) any { return shape.WithoutKey(object, field.Name) }
			changes = append(changes, change{refusal: absent, apply: remove})
		}
		if !isDeclared && describesKey(variant, field.Name) {
			changes = append(changes, s.belowKey(field.Name, field.Name, variant, own)...)
		}
	}

	for _, field := range variant.Fields {
		if !s.judge.NeverHas(field) && !shape.IsParameter(field.Name) {
			changes = append(changes, s.belowKey(field.Name, field.Name, variant, own)...)
		}
	}
	for _, key := range variant.OtherKeys(own) {
		changes = append(changes, s.belowKey(shape.AnyKey, key, variant, own)...)
	}
	return changes
}

// belowKey lists the changes to the value of one key. The name is the key as a path has it.
func (s *search) belowKey(name, key string, variant, own *shape.Alt) []change {
	declared, _ := variant.Field(key)
	values := variant.ValueOf(key)
	if declared.Tentative {
		values = declared.Shape
	}
	put := func(object, value any) any { return shape.WithKey(object, key, value) }

	if !own.Forbids(key) {
		field, _ := own.Field(key)
		field.Shape = own.ValueOf(key)
		return s.below(shape.Field{Name: name, Shape: values, At: declared.At}, field, put)
	}
	if values.Empty() {
		return nil
	}
	forbidden := refusal{path: eventmap.Keys(name), kind: refusedKey, item: name, at: ownPlace(own.At)}
	forbidden.upstream = cmp.Or(declared.At, variant.At)
	value := s.judge.Sampler().Complete(values, nil)
	return []change{{refusal: forbidden, apply: func(object any) any { return put(object, value) }}}
}

// below makes changes of the refusals one step down. One that has no places yet gets those of that step.
func (s *search) below(upstream, own shape.Field, put func(container, value any) any) []change {
	step := eventmap.Keys(upstream.Name)
	var changes []change
	for _, r := range s.between(upstream.Shape, own.Shape) {
		r.path = slices.Concat(step, r.path)
		r.at = cmp.Or(r.at, ownPlace(own.At))
		r.upstream = cmp.Or(r.upstream, upstream.At)
		r.tags = slices.Clone(r.tags)
		for i := range r.tags {
			r.tags[i].Path = slices.Concat(step, r.tags[i].Path)
		}
		changes = append(changes, change{refusal: r, apply: func(container any) any { return put(container, r.value) }})
	}
	return changes
}

// ownPlace is a place if it is in the user's own files, and not in a pinned package that they import.
func ownPlace(at shape.Place) shape.Place {
	if at.Pin != "" {
		return shape.Place{}
	}
	return at
}

// confirmed applies each change to a sample of upstream's alternative, and keeps those that
// upstream's whole shape allows and the user's whole type refuses.
func (s *search) confirmed(alt, closest *shape.Alt, upstream, own *shape.Shape, changes []change) []refusal {
	hasConstraint := s.hasConstraint(own)
	if changes == nil && !hasConstraint {
		return nil
	}
	samples := s.samplesOf(alt, closest)
	catchAll, hasCatchAll := s.guardedCatchAll(upstream, own)

	var found []refusal
	isSettled := !hasConstraint
	for _, c := range changes {
		// Such a catch-all is there to take the variants that the type does not know.
		if hasCatchAll && c.kind == refusedVariant {
			continue
		}
		if c.kind == undecided {
			found = append(found, c.refusal)
			continue
		}

		example, ok := s.example(c, samples, upstream, own)
		if !ok {
			isSettled = false
			continue
		}
		c.value = example
		c.catchAll = cmp.Or(c.catchAll, catchAll)
		found = append(found, c.refusal)
	}

	if isSettled || found != nil {
		return found
	}

	// No single change has settled the matter. Several members of a union may each take a
	// part of the values, or a constraint may rule a change out.
	return s.ofType(alt, upstream, own)
}

// hasConstraint reports whether a type has a demand that its alternatives do not show, other than a function's.
func (s *search) hasConstraint(own *shape.Shape) bool {
	has, isKnown := s.constrained[own]
	if !isKnown {
		has = len(own.Constraints()) > len(guardsOf(own))
		s.constrained[own] = has
	}
	return has
}

// samplesOf gives values of upstream's alternative to apply a change to. The first suits the
// user's too, if there is such a value, so that an example has just one thing wrong with it.
func (s *search) samplesOf(alt, own *shape.Alt) []any {
	const enough = 8
	sampler := s.judge.Sampler()

	var samples []any
	if own != nil {
		both := sampler.Complete(shape.Intersection(shape.Of(alt), shape.Of(own)), nil)
		if both != nil && s.judge.Allows(shape.Of(alt), both) {
			samples = append(samples, both)
		}
	}
	for sample := range sampler.Samples(shape.Of(alt)) {
		samples = append(samples, sample)
		if len(samples) == enough {
			break
		}
	}
	return samples
}

// example applies a change to the first sample with which it shows a refusal. It prefers a
// value that fits just one branch of each oneOf, since any validator agrees that upstream allows that.
func (s *search) example(c change, samples []any, upstream, own *shape.Shape) (example any, ok bool) {
	byTheLetter := s.judge
	byTheLetter.Exclusive = nil

	for _, sample := range samples {
		value := c.apply(sample)
		departures := byTheLetter.Validate(upstream, value)
		if len(departures.Faults()) > 0 || !s.refuses(own, value) {
			continue
		}
		if len(departures.OfKind(shape.Overlapping)) == 0 {
			return value, true
		}
		if !ok {
			example = value
			ok = true
		}
	}
	return example, ok
}

func (s *search) refuses(own *shape.Shape, value any) bool {
	return s.judge.Validate(own, value).Verdict() == shape.No
}

// guardedCatchAll finds the function that decides which unknown variants a union lets through, if it has one.
func (s *search) guardedCatchAll(upstream, own *shape.Shape) (shape.Place, bool) {
	key := s.tagKey(upstream, own)
	if key == "" || len(own.Objects()) < 2 {
		return shape.Place{}, false
	}
	unheardOf := s.judge.Validate(own, map[string]any{key: "\x00"})
	doubts := unheardOf.OfKind(shape.Unchecked)
	if unheardOf.Verdict() != shape.CannotTell {
		return shape.Place{}, false
	}
	return doubts[0].Upstream, true
}

func (s *search) tagKey(upstream, own *shape.Shape) string {
	return tagKey(s.unions.of(upstream), s.unions.of(own), false)
}
