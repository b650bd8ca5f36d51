package conform

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// union is a shape's alternatives, indexed so that a frame finds its variant by
// one look-up, however many there are.
type union struct {
	objects    []*shape.Alt
	nonObjects []*shape.Alt // among them those that take any value, an object too

	tagKey   string               // the key that tells the objects apart, if one does
	byTag    map[any][]*shape.Alt // the objects that allow each value for that key
	untagged []*shape.Alt         // the objects that have no constants for it
}

func (u *union) hasTag() bool { return u.tagKey != "" }

// unionOf returns the index of a shape, which is built when it is first needed.
func (v *Validator) unionOf(s *shape.Shape) *union {
	identity := s.Identity()
	if u, ok := v.unions[identity]; ok {
		return u
	}

	if v.unions == nil {
		v.unions = map[shape.Identity]*union{}
	}
	u := newUnion(s)
	v.unions[identity] = u
	return u
}

func newUnion(s *shape.Shape) *union {
	u := &union{objects: s.Objects(), byTag: map[any][]*shape.Alt{}}
	for _, alt := range s.Alts() {
		if alt.Type != shape.Object {
			u.nonObjects = append(u.nonObjects, alt)
		}
	}

	if len(u.objects) > 1 {
		u.tagKey = shape.TagOf(u.objects)
	}
	for _, object := range u.objects {
		tags := object.TagValues(u.tagKey)
		if len(tags) == 0 {
			u.untagged = append(u.untagged, object)
		}
		for _, tag := range tags {
			u.byTag[tag.V] = append(u.byTag[tag.V], object)
		}
	}
	return u
}

// withObjectsFor adds to some candidates the variants that an object with this
// tag may be. The tag is nil if the object has none. Order matters, because the
// first of several candidates wins a tie.
func (u *union) withObjectsFor(tag any, candidates []*shape.Alt) []*shape.Alt {
	if !u.hasTag() {
		return append(candidates, u.objects...)
	}
	if selected := u.selectedBy(tag); len(selected) > 0 {
		return slices.Concat(selected, u.untagged, candidates)
	}
	if tag != nil || len(u.untagged) > 0 {
		return append(candidates, u.untagged...)
	}

	// Every variant has the tag, but some may let it be left out.
	for _, object := range u.objects {
		if field, _ := object.Field(u.tagKey); !field.Required {
			candidates = append(candidates, object)
		}
	}
	return candidates
}

// selectedBy lists the variants that name a tag among their constants.
func (u *union) selectedBy(tag any) []*shape.Alt {
	switch tag.(type) {
	case map[string]any, []any:
		return nil // looking these up in a map would panic
	default:
		return u.byTag[tag]
	}
}

// choice is a union at one path of the value that is being checked.
type choice struct {
	union shape.Identity
	path  string
}

// checkBest holds a value to each of several candidates, and returns the
// departures from the one that it fits best. Take the union
//
//	{id: string, result: {ok: boolean}}  |  {id: string, error: string}
//
// The value {"id": "a", "result": {"ok": 1}} is wrong deep inside the first, and
// lacks a field of the second's own. The first costs less, so the answer is
// "result.ok is integer, and upstream says boolean".
//
// Each outcome is remembered. Otherwise unions inside unions would be tried once
// for every combination of the candidates above them.
func (v *Validator) checkBest(
	s *shape.Shape, candidates []*shape.Alt, value any, path eventmap.Path, at shape.Place,
) []Departure {
	key := choice{union: s.Identity(), path: path.String()}
	if best, ok := v.choices[key]; ok {
		return best
	}

	best := v.checkAlt(candidates[0], value, path, at)
	for _, candidate := range candidates[1:] {
		if len(best) == 0 {
			break
		}
		found := v.checkAlt(candidate, value, path, at)
		if cost(found, len(path)) < cost(best, len(path)) {
			best = found
		}
	}

	if v.choices == nil {
		v.choices = map[choice][]Departure{}
	}
	v.choices[key] = best
	return best
}

// What a departure counts against a variant. Each outweighs many of the next.
const (
	costOwnConstant = 1 << 24 // a wrong constant or limit in one of the variant's own fields
	costOwnField    = 1 << 16 // any other fault in one of those
	costNested      = 1 << 8  // a fault further down
	costUndeclared  = 1       // a key that is let through
)

// cost says how badly a variant fits, given its departures and the length of the path to it.
func cost(departures []Departure, depth int) int {
	total := 0
	for _, d := range departures {
		isOwn := len(d.Path) <= depth+1
		switch {
		case d.Kind == Undeclared:
			total += costUndeclared
		case isOwn && d.Kind == Disallowed:
			total += costOwnConstant
		case isOwn:
			total += costOwnField
		default:
			total += costNested
		}
	}
	return total
}
