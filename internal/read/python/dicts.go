package python

import (
	"cmp"
	"slices"

	"evidence/internal/shape"
)

// evaluateDict returns the object that some entries make. They are the pairs of
// a literal, the arguments of dict(…) or update(…), or the operands of |.
func (r *reader) evaluateDict(n *node, entries []*node) []*shape.Alt {
	object := &shape.Alt{Type: shape.Object, At: r.at(n)}
	for _, entry := range entries {
		key, hasKey := r.entryKey(entry)
		switch {
		case hasKey:
			value := r.lazyValue(entry.Get("value"))
			setField(object, shape.Field{Name: key, Shape: value, Required: true, At: r.at(entry)})
		case entry.Is("pair"):
			markOpen(object, "it has the key "+excerpt(entry.Get("key"))+", which is not a constant")
		case entry.Is("dictionary_splat") && len(entry.Parts()) == 1:
			other := entry.Parts()[0]
			merge(object, r.valueOf(other), other, surelyHappens)
		default:
			merge(object, r.valueOf(entry), entry, surelyHappens)
		}
	}
	return []*shape.Alt{object}
}

// entryKey returns the key of a pair or the name of a keyword argument, if it is a constant.
func (r *reader) entryKey(entry *node) (string, bool) {
	if entry.Is("keyword_argument") {
		return entry.Get("name").Str(), true
	}
	return r.constantString(entry.Get("key"))
}

// certainty says whether a merge takes place on every path through the code.
type certainty int

const (
	mayHappen certainty = iota
	surelyHappens
)

// merge lays another dict over an object. That dict is the expression from, and
// may be any one of the candidates. In
//
//	{"a": 0, "b": 0, **({"a": 1, "b": 1} if x else {"a": 2})}
//
// both candidates have a, so it replaces the old one, and is 1 or 2. Only one
// has b, so the old value may stay, and b is 0 or 1. A new key that only one
// had would be optional, as is every new key of a merge that may not happen.
func merge(object *shape.Alt, candidates []*shape.Alt, from *node, when certainty) {
	layer := &shape.Alt{}
	for _, candidate := range candidates {
		switch {
		case candidate.Type != shape.Object:
			markOpen(object, "it merges "+excerpt(from)+", whose keys cannot be known")
		case candidate.Open:
			markOpen(object, candidate.Why)
		}

		for _, field := range candidate.Fields {
			field.Required = when == surelyHappens && allRequire(candidates, field.Name)
			widenField(layer, field)
		}
	}

	for _, field := range layer.Fields {
		if field.Required {
			setField(object, field)
		} else {
			widenField(object, field)
		}
	}
}

// allRequire reports whether each of the alternatives has a required field of a name.
func allRequire(alts []*shape.Alt, name string) bool {
	for _, a := range alts {
		if field, _ := a.Field(name); !field.Required {
			return false
		}
	}
	return true
}

// The functions below change an object in place, so they are for one that no shape holds yet.

// setField adds a field, or replaces the one of its name.
func setField(object *shape.Alt, field shape.Field) {
	if i := fieldIndex(object, field.Name); i >= 0 {
		object.Fields[i] = field
	} else {
		object.Fields = append(object.Fields, field)
	}
}

// widenField adds a field, or lets the one of its name hold the new values as well.
func widenField(object *shape.Alt, field shape.Field) {
	if i := fieldIndex(object, field.Name); i >= 0 {
		object.Fields[i].Shape = shape.Union(object.Fields[i].Shape, field.Shape)
	} else {
		object.Fields = append(object.Fields, field)
	}
}

func fieldIndex(object *shape.Alt, name string) int {
	return slices.IndexFunc(object.Fields, func(field shape.Field) bool { return field.Name == name })
}

// markOpen says that an object has more fields than could be worked out. The
// first reason stands. Without a reason, it does nothing.
func markOpen(object *shape.Alt, why string) {
	if why == "" {
		return
	}
	object.Open = true
	object.Closed = false
	object.Why = cmp.Or(object.Why, why)
}
