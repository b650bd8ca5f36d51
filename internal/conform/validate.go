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

// Kind is a way in which a value departs from a shape.
type Kind int

// The kinds.
const (
	Missing    Kind = iota // a required field is not there
	Mistyped               // a value of another type
	Disallowed             // a constant outside an enum, or a value past a limit
	Untagged               // a tag that no variant has
	Forbidden              // a key in an object that takes no others
	Undeclared             // a key that the object lets through and does not declare
)

// Departure is one difference between a value and its shape.
type Departure struct {
	Kind     Kind
	Path     eventmap.Path
	Says     string // what follows the path in a message
	Value    any
	Upstream shape.Place
}

func (d Departure) String() string {
	if len(d.Path) == 0 {
		return "it " + d.Says
	}
	return d.Path.String() + " " + d.Says
}

// Validator checks values against shapes. Where a union leaves a choice, it
// reports against the one variant that suits the value best.
type Validator struct {
	Request bool // read-only fields are not required

	unions map[shape.Identity]*union
	tried  map[attempt][]Departure
}

// union is a shape's objects, by their tag.
type union struct {
	tag      string
	byValue  map[any][]*shape.Alt
	untagged []*shape.Alt
	objects  []*shape.Alt
	others   []*shape.Alt
}

type attempt struct {
	shape.Identity
	path string
}

// Check lists how a value departs from a shape.
func (v *Validator) Check(s *shape.Shape, value any) []Departure {
	if v.tried = nil; v.unions == nil {
		v.unions = map[shape.Identity]*union{}
	}
	return v.check(s, value, nil, s.At())
}

// Faults is Check without the keys that a shape merely does not declare.
func (v *Validator) Faults(s *shape.Shape, value any) []Departure {
	return slices.DeleteFunc(v.Check(s, value), func(d Departure) bool { return d.Kind == Undeclared })
}

func (v *Validator) union(s *shape.Shape) *union {
	u := v.unions[s.Identity()]
	if u != nil {
		return u
	}
	u = &union{objects: s.Objects(), byValue: map[any][]*shape.Alt{}}
	if u.others = slices.DeleteFunc(slices.Clone(s.Alts()), func(a *shape.Alt) bool { return a.Type == shape.Object }); len(u.objects) > 1 {
		u.tag = shape.TagOf(u.objects)
	}
	for _, a := range u.objects {
		values := a.TagValues(u.tag)
		for _, value := range values {
			u.byValue[value.V] = append(u.byValue[value.V], a)
		}
		if len(values) == 0 {
			u.untagged = append(u.untagged, a)
		}
	}
	v.unions[s.Identity()] = u
	return u
}

func (v *Validator) check(s *shape.Shape, value any, path eventmap.Path, at shape.Place) []Departure {
	t, u := shape.Type(eventmap.TypeOf(value)), v.union(s)
	var candidates []*shape.Alt
	for _, a := range u.others {
		if a.Takes(t) {
			candidates = append(candidates, a)
		}
	}
	if object, isObject := value.(map[string]any); isObject && len(u.objects) > 0 {
		tag := object[u.tag]
		switch kind := eventmap.TypeOf(tag); {
		case u.tag == "":
			candidates = append(candidates, u.objects...)
		case kind != "object" && kind != "array" && u.byValue[tag] != nil:
			candidates = slices.Concat(u.byValue[tag], u.untagged, candidates)
		case tag == nil && u.untagged == nil:
			candidates = append(candidates, slices.DeleteFunc(slices.Clone(u.objects), func(a *shape.Alt) bool { f, _ := a.Field(u.tag); return f.Required })...)
		default:
			candidates = append(candidates, u.untagged...)
		}
		if candidates == nil {
			d := Departure{Untagged, path.Child(u.tag), "is " + doc.Spell(tag) + ", which no variant has", tag, at}
			if tag == nil {
				d.Kind, d.Says = Missing, "is missing, so no variant fits"
			}
			return []Departure{d}
		}
	}
	switch len(candidates) {
	case 0:
		return []Departure{{Mistyped, path, fmt.Sprintf("is %s, and upstream says %s", t, s.TypeName()), value, at}}
	case 1:
		return v.against(candidates[0], value, path, at)
	}
	key := attempt{s.Identity(), path.String()}
	best, done := v.tried[key]
	for i := 0; !done && i < len(candidates); i++ {
		if found := v.against(candidates[i], value, path, at); i == 0 || weight(found, len(path)) < weight(best, len(path)) {
			best, done = found, found == nil
		}
	}
	if v.tried == nil {
		v.tried = map[attempt][]Departure{}
	}
	v.tried[key] = best
	return best
}

// weight says how badly a variant fits. A wrong constant of its own counts the most, then its own keys.
func weight(found []Departure, depth int) int {
	total := 0
	for _, d := range found {
		switch own := len(d.Path) <= depth+1; {
		case d.Kind == Undeclared:
			total++
		case own && d.Kind == Disallowed:
			total += 1 << 24
		case own:
			total += 1 << 16
		default:
			total += 1 << 8
		}
	}
	return total
}

func (v *Validator) against(a *shape.Alt, value any, path eventmap.Path, at shape.Place) []Departure {
	if _, listed := a.Lists(value); a.Values != nil && !listed {
		var names []string
		for _, allowed := range a.Values {
			names = append(names, doc.Spell(allowed.V))
		}
		return []Departure{{Disallowed, path, "is " + excerpt(value) + ", and upstream allows only " + phrase.List(names, 6), value, at}}
	}
	var found []Departure
	if breach := a.Breach(value); breach != "" {
		found = append(found, Departure{Disallowed, path, breach, value, at})
	}
	if list, isList := value.([]any); isList && a.Type == shape.Array {
		for i, item := range list {
			if items := cmp.Or(a.Slots[strconv.Itoa(i)], a.Items); items != nil {
				found = append(found, v.check(items, item, path.Child(strconv.Itoa(i)), at)...)
			}
		}
	}
	object, _ := value.(map[string]any)
	if a.Type != shape.Object || a.Values != nil {
		return found
	}
	for _, f := range a.Fields {
		if inner, present := object[f.Name]; present {
			found = append(found, v.check(f.Shape, inner, path.Child(f.Name), f.At)...)
		} else if f.Required && (!v.Request || !f.ReadOnly) {
			found = append(found, Departure{Missing, path.Child(f.Name), "is missing, and upstream requires it", nil, f.At})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		switch _, declared := a.Field(name); {
		case declared || a.Open:
		case a.Extra != nil:
			found = append(found, v.check(a.Extra, object[name], path.Child(name), a.At)...)
		case a.Closed:
			found = append(found, Departure{Forbidden, path.Child(name), "is there, and upstream allows no other keys", object[name], a.At})
		case len(a.Fields) > 0:
			found = append(found, Departure{Undeclared, path.Child(name), "is not declared", object[name], a.At})
		}
	}
	return found
}

// excerpt is the start of a value, for a message.
func excerpt(v any) string { return phrase.Shorten(doc.Spell(v), 60) }
