package shape

import "slices"

// This file derives shapes that keep nothing but types, at every depth. With them the judge
// compares a list of strings with a list of objects, and is not troubled by a limit, an enum,
// a null or a required field.

// TakenTypes is every value that has the types which s declares. It makes
// {tags?: [string]} of {tags: ["a" | "b"]}.
func TakenTypes(s *Shape) *Shape {
	return typeFilter{results: map[Identity]*Shape{}}.of(s)
}

// GivenTypes is [TakenTypes] without the parts of which s says nothing, so that those
// fit anything. A number counts as an integer, since many languages have no other type for one.
func GivenTypes(s *Shape) *Shape {
	return typeFilter{results: map[Identity]*Shape{}, onlyDeclared: true}.of(s)
}

// FilledTypes is the values of [TakenTypes] that have all their fields, and an element in each array.
// Two lists of different types have the empty list in common, but no filled one.
func FilledTypes(s *Shape) *Shape {
	return typeFilter{results: map[Identity]*Shape{}, filled: true}.of(s)
}

type typeFilter struct {
	onlyDeclared bool
	filled       bool
	results      map[Identity]*Shape
}

// of is as lazy as the shape, and so ends on a recursive one.
func (f typeFilter) of(s *Shape) *Shape {
	identity := s.Identity()
	if f.results[identity] == nil {
		f.results[identity] = Ref("", s.At(), func() *Shape { return f.load(s) })
	}
	return f.results[identity]
}

func (f typeFilter) load(s *Shape) *Shape {
	saysNothing := s.Empty() || slices.ContainsFunc(s.KnownAlts(), func(alt *Alt) bool { return alt.Type == Any })
	switch {
	case saysNothing && !s.Empty() && s.hidesDemands():
		return Unresolved(s.At(), "its type is left to a constraint, or to a keyword that cannot be read")
	case saysNothing && f.onlyDeclared:
		return Of()
	case saysNothing:
		return Plain(Any, s.At())
	}

	var alts []*Alt
	for _, alt := range s.KnownAlts() {
		// Null stands for no value, unless there is nothing else.
		if alt.Type != Null || s.TypeName() == string(Null) {
			alts = append(alts, f.alt(withUnevaluatedItems(alt, s)))
		}
	}
	return Of(simplify(alts)...)
}

// hidesDemands reports whether all values of the shape must meet something that its alternatives do not show.
func (s *Shape) hidesDemands() bool {
	return slices.ContainsFunc(s.parts(), func(part *Shape) bool {
		return part.kind == kindConstraint || part.kind == kindOutlined
	})
}

// withUnevaluatedItems gives an array that says nothing of its items those that its shape's constraint asks for.
func withUnevaluatedItems(array *Alt, s *Shape) *Alt {
	if array.Type != Array || array.Items != nil {
		return array
	}
	for _, c := range s.Constraints() {
		if c.Keyword == UnevaluatedItems {
			array = array.Copy()
			array.Items = c.Then
		}
	}
	return array
}

func (f typeFilter) alt(declared *Alt) *Alt {
	alt := &Alt{Type: declared.Type, At: declared.At, Why: declared.Why}
	switch {
	case alt.Type == Number && f.onlyDeclared:
		alt.Type = Integer

	case alt.Type == Array:
		alt.Items = f.of(declared.Items)
		for name, slot := range declared.Slots {
			alt = alt.withChild(Field{Name: name, Shape: f.of(slot)})
		}
		if f.filled {
			alt.Limits.MinItems = "1"
		}

	case alt.Type == Object:
		alt.Extra = f.of(declared.Extra)
		for _, pattern := range declared.Patterns {
			pattern.Shape = f.of(pattern.Shape)
			alt.Patterns = append(alt.Patterns, pattern)
		}
		for _, field := range declared.Fields {
			typed := Field{Name: field.Name, Shape: f.of(field.Shape), Required: f.filled, At: field.At}
			alt.Fields = append(alt.Fields, typed)
		}
	}
	return alt
}
