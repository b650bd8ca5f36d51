package shape

import (
	"iter"
	"slices"

	"evidence/eventmap"
)

func (p *prover) hasOnlyFields(object *Alt) bool {
	return object.Patterns == nil && p.otherValues(object).admits().possible == 0
}

// otherValues is what the first shape's object may hold under a key that it does not name.
func (p *prover) otherValues(object *Alt) *Shape {
	others := object.otherValues()
	if p.Described && others == nil && len(object.Fields) > 0 {
		return Of()
	}
	return others
}

// valueOf is [Alt.ValueOf] for an object of the first shape.
func (p *prover) valueOf(object *Alt, key string) *Shape {
	field, isField := object.Field(key)
	switch {
	case p.Described && p.NeverHas(field):
		return Of()
	case isField || object.describesKey(key):
		return object.ValueOf(key)
	}
	return p.otherValues(object)
}

func (p *prover) proveObject(from, to *Alt) []obstacle {
	var obstacles []obstacle
	for _, field := range to.Fields {
		if own, _ := from.Field(field.Name); p.Requires(field) && !p.Requires(own) {
			obstacles = append(obstacles, obstacle{
				path: eventmap.Keys(field.Name),
				at:   field.At,
				why:  "it is required",
				vary: func(object any) iter.Seq[any] { return only(WithoutKey(object, field.Name)) },
			})
		}
	}

	for _, name := range fieldNames(from, to) {
		put := func(object, value any) any { return WithKey(object, name, value) }
		obstacles = append(obstacles, p.below(name, p.valueOf(from, name), to.ValueOf(name), put)...)
	}
	return append(obstacles, p.proveOtherKeys(from, to)...)
}

// fieldNames lists the names of the fields of two objects, each once.
func fieldNames(a, b *Alt) []string {
	var names []string
	for _, field := range a.Fields {
		names = append(names, field.Name)
	}
	for _, field := range b.Fields {
		if _, shared := a.Field(field.Name); !shared {
			names = append(names, field.Name)
		}
	}
	return names
}

// AnyKey is the step of a path that stands for the keys which an object does not declare.
const AnyKey = "{key}"

// proveOtherKeys compares what two objects say of the keys that are a field of neither. Whether
// two patterns overlap is not worked out, so a key of one is taken to match any other.
func (p *prover) proveOtherKeys(from, to *Alt) []obstacle {
	var obstacles []obstacle
	compare := func(a, b *Shape, patterns ...string) {
		put := func(object, value any) any { return WithKey(object, freshKey(object, patterns, from, to), value) }
		obstacles = append(obstacles, p.below(AnyKey, a, b, put)...)
	}

	compare(p.otherValues(from), to.otherValues())
	for _, own := range from.Patterns {
		if to.patternLike(own) == nil {
			compare(own.Shape, to.otherValues(), own.Pattern)
		}
	}
	for _, wanted := range to.Patterns {
		if own := from.patternLike(wanted); own != nil {
			compare(own.Shape, wanted.Shape, wanted.Pattern)
			continue
		}
		compare(p.otherValues(from), wanted.Shape, wanted.Pattern)
		for _, own := range from.Patterns {
			compare(own.Shape, wanted.Shape, wanted.Pattern, own.Pattern)
		}
	}
	return obstacles
}

func (a *Alt) patternLike(other KeyPattern) *KeyPattern {
	i := slices.IndexFunc(a.Patterns, func(own KeyPattern) bool { return own.Pattern == other.Pattern })
	if i < 0 {
		return nil
	}
	return &a.Patterns[i]
}

// OtherKeys makes up a key for each kind that an object says it may have beside its
// fields: one for each pattern, and one for the rest. None is a field of the other object.
func (a *Alt) OtherKeys(other *Alt) []string {
	var keys []string
	for _, pattern := range a.Patterns {
		keys = append(keys, freshKey(nil, []string{pattern.Pattern}, a, other))
	}
	if a.InvitesOtherKeys() {
		keys = append(keys, freshKey(nil, nil, a, other))
	}
	return keys
}

// freshKey makes up a key that an object does not have, and that is no field of the given alternatives.
// It is likely to match the patterns.
func freshKey(object any, patterns []string, alts ...*Alt) string {
	key := ""
	for _, pattern := range patterns {
		key += textMatching(pattern)
	}
	if key == "" {
		key = "other"
	}

	present, _ := object.(map[string]any)
	isField := func(alt *Alt) bool {
		_, ok := alt.Field(key)
		return ok
	}
	for {
		if _, taken := present[key]; !taken && !slices.ContainsFunc(alts, isField) {
			return key
		}
		key += "x"
	}
}
