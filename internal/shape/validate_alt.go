package shape

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
)

// applyAlt holds a value to a shape with one alternative, which admits the value's type.
func (v *validator) applyAlt(s *Shape, value any, here position) outcome {
	alt := s.alts[0]
	if alt.StandsFor != nil {
		return v.apply(alt.StandsFor, value, here)
	}
	if alt.Type == Unknown {
		return outcome{departures: Departures{here.unchecked(value, alt.At, alt.Why)}, incomplete: true}
	}
	if _, listed := alt.FindValue(value); alt.Values != nil && !listed {
		return departing(notListed(s, alt.Values, value, here))
	}

	var found outcome
	violation := cmp.Or(alt.Violation(value), v.formatViolation(alt.Limits.Format, value))
	if violation != "" {
		d := here.departure(Disallowed, value, violation)
		d.wanted = s
		found.departures = append(found.departures, d)
	} else if why := alt.Limits.unjudged(value); why != "" {
		found.departures = append(found.departures, here.unchecked(value, alt.At, why))
	}

	switch {
	case !alt.Takes(typeOf(value)):
		found.offType = true
	case alt.Values != nil:
		// A constant is all that there is to it.
	case alt.Type == Array:
		found.applied = s.alts
		found.departures = v.checkElements(found.departures, alt, value.([]any), here)
	case alt.Type == Object:
		if !alt.Literal {
			found.applied = s.alts
		}
		found.incomplete = alt.Open
		found.departures = v.checkFields(found.departures, alt, value.(map[string]any), here)
		found.departures = v.checkOtherKeys(found.departures, alt, value.(map[string]any), here)
	}
	return found
}

// maxListedValues is how many of an enum's constants a message spells out.
const maxListedValues = 6

func notListed(s *Shape, constants []Value, value any, here position) Departure {
	allowed := make([]string, len(constants)) // of the rest, only their number is shown
	for i, constant := range constants[:min(len(constants), maxListedValues+1)] {
		allowed[i] = doc.Spell(constant.V)
	}
	says := "is " + Excerpt(value) + ", and upstream allows only " + phrase.List(allowed, maxListedValues)
	d := here.departure(Disallowed, value, says)
	d.wanted = s
	return d
}

// checkElements appends the departures of an array's elements to found.
func (v *validator) checkElements(found Departures, alt *Alt, list []any, here position) Departures {
	for i, element := range list {
		if s := alt.elementAt(i); s != nil {
			found = append(found, v.check(s, element, here.path.Child(strconv.Itoa(i)), here.at)...)
		}
	}
	return found
}

// checkFields appends the departures of the fields that an object's shape declares to found.
func (v *validator) checkFields(found Departures, alt *Alt, object map[string]any, here position) Departures {
	for _, field := range alt.Fields {
		key := alt.keyFor(field, object)
		value, present := object[key]
		switch {
		case present && field.Tentative:
		case present:
			found = append(found, v.check(field.Shape, value, here.path.Child(key), field.At)...)
		case v.Requires(field):
			found = append(found, Departure{
				Kind:     Missing,
				Path:     here.path.Child(field.Name),
				Says:     "is missing, and upstream requires it",
				Upstream: field.At,
				wanted:   field.Shape,
			})
		}
	}
	return found
}

// keyFor is the key of an object that a field takes its value from.
func (a *Alt) keyFor(field Field, object map[string]any) string {
	if !a.FoldsCase && field.OtherName == "" {
		return field.Name
	}
	if _, present := object[field.Name]; present {
		return field.Name
	}
	if field.OtherName != "" {
		return otherNameIn(object, field)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if strings.EqualFold(key, field.Name) && a.AnswersTo(field.Name, key) {
			return key
		}
	}
	return field.Name
}

func otherNameIn(object map[string]any, field Field) string {
	if _, present := object[field.OtherName]; present {
		return field.OtherName
	}
	return field.Name
}

// checkOtherKeys appends to found the departures from what an object's shape says of keys beside its fields.
func (v *validator) checkOtherKeys(found Departures, alt *Alt, object map[string]any, here position) Departures {
	if alt.Open {
		// Any key may be one of the fields that are not known, and one of those may be required.
		return append(found, here.unchecked(object, alt.At, "not all its fields are known, since "+alt.Why))
	}
	if alt.Patterns == nil && alt.Extra == nil && !alt.Closed {
		return found
	}

	for _, key := range slices.Sorted(maps.Keys(object)) {
		entry := position{path: here.path.Child(key), at: alt.At}
		for _, pattern := range alt.Patterns {
			switch matchPattern(pattern.Pattern, key) {
			case Yes:
				found = append(found, v.check(pattern.Shape, object[key], entry.path, pattern.At)...)
			case CannotTell:
				found = append(found, entry.unchecked(object[key], pattern.At, unreadablePattern(pattern.Pattern)))
			}
		}

		switch {
		case alt.describesKey(key):
		case alt.Extra != nil:
			found = append(found, v.check(alt.Extra, object[key], entry.path, alt.At)...)
		case alt.Closed:
			found = append(found, entry.departure(Forbidden, object[key], noOtherKeys))
		}
	}
	if alt.Patterns != nil {
		return found.withoutRepeats()
	}
	return found
}

const noOtherKeys = "is there, and upstream allows no other keys"

// undeclaredKeys lists, in order, the keys of an object that are let through and that
// nothing declares. An object of which no field at all is declared is free-form, and has none.
func undeclaredKeys(found outcome, object map[string]any, listsExtra bool) []string {
	judgesOtherKeys := func(alt *Alt) bool { return alt.Closed || alt.Extra != nil && !listsExtra }
	isFreeForm := !slices.ContainsFunc(found.applied, (*Alt).hasFields)
	if isFreeForm || found.incomplete || slices.ContainsFunc(found.applied, judgesOtherKeys) {
		return nil
	}

	applied := found.applied
	if len(applied) > fewAlts {
		applied = []*Alt{allKeysOf(applied)} // or each key would be looked up in each of them
	}

	var keys []string
	for key := range object {
		declares := func(alt *Alt) bool {
			_, isField := alt.Field(key)
			isOtherName := func(field Field) bool { return key != "" && field.OtherName == key }
			return isField || alt.describesKey(key) || slices.ContainsFunc(alt.Fields, isOtherName)
		}
		if !slices.ContainsFunc(applied, declares) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// allKeysOf is one object with the fields and the patterns of many.
func allKeysOf(objects []*Alt) *Alt {
	all := &Alt{Type: Object}
	for _, object := range objects {
		all.Fields = append(all.Fields, object.Fields...)
		all.Patterns = append(all.Patterns, object.Patterns...)
	}
	return all
}
