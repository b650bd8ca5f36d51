package code

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file pairs the user's objects with upstream's. Where both have tags, that is exact.
// Where they have none, it goes by the names of their fields.

// constantsOf is the values that a field is fixed to, leaving null aside. It is nil if it allows any others.
func constantsOf(field shape.Field) []shape.Value {
	values, closed := field.Shape.Constants()
	isScalar := func(value shape.Value) bool {
		kind := shape.Type(eventmap.TypeOf(value.V))
		return kind != shape.Array && kind != shape.Object
	}
	if !closed || !isScalar(values[0]) {
		return nil
	}
	return values
}

// tagKey is the key that tells the variants of two shapes apart, or "" if there is none. A
// single object has one only if it is a whole frame, whose tag names its event.
func tagKey(upstream, own []*shape.Alt, isFrame bool) string {
	switch {
	case len(upstream) > 1:
		return shape.TagOf(upstream)
	case len(own) > 1:
		return shape.TagOf(own)
	case isFrame:
		return eventKey(upstream)
	}
	return ""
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

// selectedBy picks the variants that may have some constants under a key. Those that name
// one are preferred to those that only let it through, or that lack the key.
func selectedBy(variants []*shape.Alt, key string, constants []shape.Value) []*shape.Alt {
	bySupport := map[shape.Support][]*shape.Alt{}
	for _, variant := range variants {
		support := supportIn(variant, key, constants)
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
		constants := constantsOf(field)
		if constants == nil {
			continue
		}
		agreeing := slices.DeleteFunc(slices.Clone(variants), func(variant *shape.Alt) bool {
			return supportIn(variant, field.Name, constants) == shape.Refused
		})
		if len(agreeing) > 0 {
			variants = agreeing
		}
	}
	return variants
}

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
		switch points := score(item); {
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
