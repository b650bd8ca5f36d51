package conform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// Validator checks values against shapes. Where a union leaves a choice, it
// reports against the one variant that suits the value best.
//
// The zero value is ready to use. It indexes each union that it meets, so one
// validator should serve many values. It is not safe for concurrent use.
type Validator struct {
	// Request says that the values are requests, of which read-only fields are not required.
	Request bool

	unions  map[shape.Identity]*union
	choices map[choice][]Departure // the outcome of each choice so far in the current value
}

// Check lists how a value departs from a shape.
func (v *Validator) Check(s *shape.Shape, value any) []Departure {
	v.choices = nil
	return v.check(s, value, nil, s.At())
}

// Faults is Check without the keys that a shape merely does not declare.
func (v *Validator) Faults(s *shape.Shape, value any) []Departure {
	return slices.DeleteFunc(v.Check(s, value), func(d Departure) bool { return d.Kind == Undeclared })
}

// usualCandidates is room for the alternatives that one value may fit, in all but a rare union.
const usualCandidates = 4

// check holds the value at a path to a shape, which upstream declares at the given place.
func (v *Validator) check(s *shape.Shape, value any, path eventmap.Path, at shape.Place) []Departure {
	u := v.unionOf(s)
	valueType := shape.Type(eventmap.TypeOf(value))

	// This runs for every value of every frame, and a small list stays on the stack.
	candidates := make([]*shape.Alt, 0, usualCandidates)
	for _, alt := range u.nonObjects {
		if alt.Takes(valueType) {
			candidates = append(candidates, alt)
		}
	}
	if object, isObject := value.(map[string]any); isObject && len(u.objects) > 0 {
		tag := object[u.tagKey]
		candidates = u.withObjectsFor(tag, candidates)
		if len(candidates) == 0 {
			return []Departure{noVariant(tag, path.Child(u.tagKey), at)}
		}
	}

	switch len(candidates) {
	case 0:
		says := fmt.Sprintf("is %s, and upstream says %s", valueType, s.TypeName())
		return []Departure{{Kind: Mistyped, Path: path, Says: says, Value: value, Upstream: at}}
	case 1:
		return v.checkAlt(candidates[0], value, path, at)
	default:
		return v.checkBest(s, candidates, value, path, at)
	}
}

// noVariant is the departure of an object whose tag selects none of a union's variants.
func noVariant(tag any, path eventmap.Path, at shape.Place) Departure {
	if tag == nil {
		return Departure{Kind: Missing, Path: path, Says: "is missing, so no variant fits", Upstream: at}
	}
	says := "is " + doc.Spell(tag) + ", which no variant has"
	return Departure{Kind: Untagged, Path: path, Says: says, Value: tag, Upstream: at}
}

// checkAlt holds a value to one alternative, which takes values of its type.
func (v *Validator) checkAlt(alt *shape.Alt, value any, path eventmap.Path, at shape.Place) []Departure {
	if _, listed := alt.FindValue(value); alt.Values != nil && !listed {
		return []Departure{{Kind: Disallowed, Path: path, Says: notListed(alt, value), Value: value, Upstream: at}}
	}

	var found []Departure
	if violation := alt.Violation(value); violation != "" {
		found = append(found, Departure{Kind: Disallowed, Path: path, Says: violation, Value: value, Upstream: at})
	}

	switch {
	case alt.Type == shape.Array:
		list, _ := value.([]any)
		found = v.checkElements(found, alt, list, path, at)
	case alt.Type == shape.Object && alt.Values == nil:
		object, _ := value.(map[string]any)
		found = v.checkFields(found, alt, object, path)
		found = v.checkOtherKeys(found, alt, object, path)
	}
	return found
}

// maxListedValues is how many of an enum's constants a message spells out.
const maxListedValues = 6

func notListed(enum *shape.Alt, value any) string {
	var allowed []string
	for _, constant := range enum.Values {
		allowed = append(allowed, doc.Spell(constant.V))
	}
	return "is " + excerpt(value) + ", and upstream allows only " + phrase.List(allowed, maxListedValues)
}

// checkElements appends the departures of an array's elements to found.
func (v *Validator) checkElements(
	found []Departure, alt *shape.Alt, list []any, path eventmap.Path, at shape.Place,
) []Departure {
	for i, element := range list {
		index := strconv.Itoa(i)
		if elementShape := cmp.Or(alt.Slots[index], alt.Items); elementShape != nil {
			found = append(found, v.check(elementShape, element, path.Child(index), at)...)
		}
	}
	return found
}

// checkFields appends the departures of the fields that an object's shape declares to found.
func (v *Validator) checkFields(
	found []Departure, alt *shape.Alt, object map[string]any, path eventmap.Path,
) []Departure {
	for _, field := range alt.Fields {
		value, present := object[field.Name]
		switch {
		case present:
			found = append(found, v.check(field.Shape, value, path.Child(field.Name), field.At)...)
		case v.requires(field):
			found = append(found, Departure{
				Kind:     Missing,
				Path:     path.Child(field.Name),
				Says:     "is missing, and upstream requires it",
				Upstream: field.At,
			})
		}
	}
	return found
}

// requires reports whether the validator refuses an object that lacks the field.
func (v *Validator) requires(field shape.Field) bool {
	if v.Request && field.ReadOnly {
		return false
	}
	return field.Required
}

// checkOtherKeys appends the departures of the keys that an object's shape does not declare to found.
func (v *Validator) checkOtherKeys(
	found []Departure, alt *shape.Alt, object map[string]any, path eventmap.Path,
) []Departure {
	// The reader could not work out all of its fields, so any key may be one of them.
	if alt.Open {
		return found
	}

	for _, key := range slices.Sorted(maps.Keys(object)) {
		if _, declared := alt.Field(key); declared {
			continue
		}
		extraKey := func(kind Kind, says string) Departure {
			return Departure{Kind: kind, Path: path.Child(key), Says: says, Value: object[key], Upstream: alt.At}
		}

		switch {
		case alt.Extra != nil:
			found = append(found, v.check(alt.Extra, object[key], path.Child(key), alt.At)...)
		case alt.Closed:
			found = append(found, extraKey(Forbidden, "is there, and upstream allows no other keys"))
		case len(alt.Fields) > 0: // an object that declares no fields at all is free-form
			found = append(found, extraKey(Undeclared, "is not declared"))
		}
	}
	return found
}
