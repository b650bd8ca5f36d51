package python

import (
	"evidence/internal/shape"
)

// evaluateDict returns the object that some entries make. They are the pairs of
// a literal, the arguments of dict(…) or update(…), or the operands of |.
func (r *reader) evaluateDict(n *node, entries []*node) []*shape.Alt {
	object := newObject(r.at(n))
	for _, entry := range entries {
		key, hasKey := r.entryKey(entry)
		switch {
		case hasKey:
			value := r.lazyValue(entry.Get("value"))
			object.setField(shape.Field{Name: key, Shape: value, Required: true, At: r.at(entry)})
		case entry.Is("pair"):
			object.markOpen("it has the key " + excerpt(entry.Get("key")) + ", which is not a constant")
		case entry.Is("dictionary_splat") && len(entry.Parts()) == 1:
			other := entry.Parts()[0]
			merge(object, r.valueOf(other), other, surelyHappens)
		default:
			merge(object, r.valueOf(entry), entry, surelyHappens)
		}
	}
	return []*shape.Alt{object.Alt}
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
func merge(object *builder, candidates []*shape.Alt, from *node, when certainty) {
	layer := newObject(object.At)
	for _, candidate := range candidates {
		switch {
		case candidate.Type != shape.Object:
			object.markOpen("it merges " + excerpt(from) + ", whose keys cannot be known")
		case candidate.Open:
			object.markOpen(candidate.Why)
		}

		for _, field := range candidate.Fields {
			field.Required = when == surelyHappens && allRequire(candidates, field.Name)
			layer.widenField(field)
		}
	}

	for _, field := range layer.Fields {
		if field.Required {
			object.setField(field)
		} else {
			object.widenField(field)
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
