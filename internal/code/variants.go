package code

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file pairs the user's objects with upstream's. Where both have tags, that is exact.
// Where they have none, it goes by the names of their fields.

// constantsOf is the values that a field is fixed to, leaving null aside. It is nil if it allows any others.
func constantsOf(field shape.Field) []shape.Value {
	values, closed := field.Shape.Constants()
	if !closed || shape.Type(eventmap.TypeOf(values[0].V)).IsContainer() {
		return nil
	}
	return values
}

// union is the objects that a shape allows, with what has been worked out about them.
type union struct {
	objects []*shape.Alt
	tag     string // the key that tells them apart, if there are several
	byKey   map[string]*shape.TagIndex[*shape.Alt]
}

// unions gives the same [union] for all shapes that have the same objects.
type unions struct {
	byShape   map[shape.Identity]*union
	byObjects map[string]*union
}

func newUnions() unions {
	return unions{byShape: map[shape.Identity]*union{}, byObjects: map[string]*union{}}
}

func (known unions) of(s *shape.Shape) *union {
	if u := known.byShape[s.Identity()]; u != nil {
		return u
	}
	objects := ofType(s, shape.Object)
	key := addresses(objects)
	u := known.byObjects[key]
	if u == nil {
		u = &union{objects: objects, byKey: map[string]*shape.TagIndex[*shape.Alt]{}}
		if len(objects) > 1 {
			u.tag = shape.TagOf(objects)
		}
		known.byObjects[key] = u
	}
	known.byShape[s.Identity()] = u
	return u
}

// addresses is a key that is the same for the same alternatives.
func addresses(alts []*shape.Alt) string {
	var key strings.Builder
	for _, alt := range alts {
		fmt.Fprintf(&key, "%p ", alt)
	}
	return key.String()
}

// selectedBy is the function [selectedBy], without a look at the variants that have other tags.
func (u *union) selectedBy(key string, tag shape.Value) []*shape.Alt {
	index := u.byKey[key]
	if index == nil {
		index = &shape.TagIndex[*shape.Alt]{Key: key}
		for _, object := range u.objects {
			index.Add(object, object)
		}
		u.byKey[key] = index
	}
	return selectedBy(slices.Concat(index.Select(tag.V), index.Untagged), key, tag)
}

// tagKey is the key that tells the variants of two shapes apart, or "" if there is none. A
// single object has one only if it is a whole frame, whose tag names its event.
func tagKey(upstream, own *union, isFrame bool) string {
	switch {
	case len(upstream.objects) > 1:
		return upstream.tag
	case len(own.objects) > 1:
		return own.tag
	case isFrame:
		return eventKey(upstream.objects)
	}
	return ""
}

// secondTag is the key that tells apart variants which share their first tag, or "" if there is none.
func secondTag(variants []*shape.Alt, first string) string {
	key := shape.TagOf(variants, first)
	seen := map[any]bool{}
	for _, variant := range variants {
		if values := variant.TagValues(key); len(values) == 1 {
			seen[values[0].V] = true
		}
	}
	if len(seen) < 2 {
		return ""
	}
	return key
}

// eventKey is the tag of a frame that is one object for all its events, as {type: "text" | "done"} is.
func eventKey(frames []*shape.Alt) string {
	for _, key := range []string{"type", "event", "kind"} {
		if slices.ContainsFunc(frames, func(frame *shape.Alt) bool { return frame.TagValues(key) != nil }) {
			return key
		}
	}
	return ""
}

// selectedBy picks the variants that may have a constant under a key. Those that name
// it are preferred to those that only let it through, or that lack the key.
func selectedBy(variants []*shape.Alt, key string, constant shape.Value) []*shape.Alt {
	bySupport := map[shape.Support][]*shape.Alt{}
	for _, variant := range variants {
		support := supportIn(variant, key, []shape.Value{constant})
		bySupport[support] = append(bySupport[support], variant)
	}
	if named := bySupport[shape.Named]; named != nil {
		return named
	}
	return bySupport[shape.Possible]
}

func supportIn(variant *shape.Alt, key string, constants []shape.Value) shape.Support {
	field, declared := variant.Field(key)
	if !declared {
		return shape.Possible
	}
	best := shape.Refused
	for _, constant := range constants {
		support, _ := field.Shape.SupportFor(constant.V)
		best = max(best, support)
	}
	return best
}

// narrowedBy keeps the variants that agree with the constants of an object, one key at a time.
// A key that would leave none is passed over: it is a wrong constant, and not another variant.
func narrowedBy(variants []*shape.Alt, object *shape.Alt) []*shape.Alt {
	for _, field := range object.Fields {
		if len(variants) < 2 {
			break
		}
		mayTellApart := constantsOf(field) != nil || holdsOneObject(field)
		if !mayTellApart {
			continue
		}
		agreeing := slices.DeleteFunc(slices.Clone(variants), func(variant *shape.Alt) bool {
			return contradicts(field, variant) || contradictsInside(field, variant)
		})
		if len(agreeing) > 0 {
			variants = agreeing
		}
	}
	return variants
}

// contradicts reports whether a field is fixed to constants of which a variant allows none.
func contradicts(field shape.Field, variant *shape.Alt) bool {
	constants := constantsOf(field)
	return constants != nil && supportIn(variant, field.Name, constants) == shape.Refused
}

// contradictsInside is [contradicts] for a tag one level down, such as delta.type.
func contradictsInside(field shape.Field, variant *shape.Alt) bool {
	declared, ok := variant.Field(field.Name)
	if !ok || !holdsOneObject(field) || len(declared.Shape.Objects()) == 0 {
		return false
	}
	return all(declared.Shape.Objects(), func(inner *shape.Alt) bool {
		return slices.ContainsFunc(field.Shape.Objects()[0].Fields, func(tag shape.Field) bool {
			return tag.Required && contradicts(tag, inner)
		})
	})
}

// holdsOneObject reports whether a field is always there, and has just one kind of object.
func holdsOneObject(field shape.Field) bool { return field.Required && len(field.Shape.Objects()) == 1 }

// overlap counts the fields of one of upstream's objects that one of the user's has too.
func overlap(own, upstream *shape.Alt) int {
	count := 0
	for _, field := range upstream.Fields {
		if _, shared := own.Field(field.Name); shared {
			count++
		}
	}
	return count
}

// best keeps the items with the highest score.
func best[T any](items []T, score func(T) int) []T {
	var kept []T
	highest := 0
	for _, item := range items {
		points := score(item)
		switch {
		case kept == nil || points > highest:
			kept = []T{item}
			highest = points
		case points == highest:
			kept = append(kept, item)
		}
	}
	return kept
}

// isFreeForm reports whether upstream says nothing of what an alternative holds.
func isFreeForm(alt *shape.Alt) bool {
	if alt.Type != shape.Object {
		return alt.Type == shape.Any
	}
	saysNothingOfKeys := alt.Patterns == nil && !alt.Closed && !alt.Open
	return len(alt.Fields) == 0 && saysNothingOfKeys && allowsAnything(alt.Extra)
}

func allowsAnything(s *shape.Shape) bool { return s.TypeName() == string(shape.Any) }

// ofType picks the alternatives of one type.
func ofType(s *shape.Shape, t shape.Type) []*shape.Alt {
	return slices.DeleteFunc(slices.Clone(s.KnownAlts()), func(alt *shape.Alt) bool { return alt.Type != t })
}

// tagLabel words a variant's tag, as in "item.type=call".
func tagLabel(object eventmap.Path, key string, value any) string {
	return shape.Tag{Path: object.Child(key), Value: value}.String()
}
