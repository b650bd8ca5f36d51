package shape

import (
	"slices"

	"evidence/eventmap"
)

// Narrow is the part of s in which the value at path passes a test. An absent
// value is tested as null. For example, of
//
//	{type: "text" | "note", text?: string} | {type: "end"} | {type: string}
//
// these tests leave:
//
//	type is "text"     {type: "text", text?: string}
//	type is "ping"     {type: "ping"}
//	type is not "end"  {type: "text" | "note", text?: string} | {type: string}
//	text is not null   {type: "text" | "note", text: string}
//
// The last variant is a catch-all that would allow "text" too. But a constant
// that some variant names selects those variants alone. Otherwise the catch-all
// would come along with every tag, and no field would be in all that is selected.
func Narrow(s *Shape, path eventmap.Path, match eventmap.Match) *Shape {
	n := narrower{
		match:        match,
		absentPasses: match.Holds(nil),
		unnamed:      unnamedConstants(s, path, match.Is),
		results:      map[narrowKey]*Shape{},
	}
	return n.narrow(s, path)
}

// unnamedConstants picks the values that s allows at path, but no variant names.
func unnamedConstants(s *Shape, path eventmap.Path, values []any) []any {
	found := Lookup(s, path)
	if !found.Declared() {
		return nil
	}
	var unnamed []any
	for _, v := range values {
		if support, _ := found.Shape.SupportFor(v); support == Possible {
			unnamed = append(unnamed, v)
		}
	}
	return unnamed
}

// narrower is one call of [Narrow].
type narrower struct {
	match        eventmap.Match
	absentPasses bool
	unnamed      []any // the constants of the test that may select a catch-all

	// results keeps the work linear in the length of the path. Recursive variants
	// lead to the same shape many times at each step.
	results map[narrowKey]*Shape
}

type narrowKey struct {
	shape     Identity
	stepsLeft int
}

// narrow applies the test to the value that the rest of the path leads to from s.
func (n narrower) narrow(s *Shape, path eventmap.Path) *Shape {
	key := narrowKey{shape: s.Identity(), stepsLeft: len(path)}
	if known, ok := n.results[key]; ok {
		return known
	}

	var kept []*Alt
	for _, alt := range s.Alts() {
		if len(path) == 0 {
			kept = append(kept, n.narrowValue(alt)...)
		} else if narrowed, ok := n.narrowParent(alt, path); ok {
			kept = append(kept, narrowed)
		}
	}

	result := Of(kept...)
	n.results[key] = result
	return result
}

// narrowParent narrows an alternative that is on the way to the tested value. It
// reports false if nothing of the alternative passes.
func (n narrower) narrowParent(alt *Alt, path eventmap.Path) (*Alt, bool) {
	child, ok := alt.Child(path[0].Name())
	if !ok {
		return alt, n.absentPasses
	}

	child.Shape = n.narrow(child.Shape, path[1:])
	mayBeAbsent := !child.Required || alt.Type == Array
	passesWithoutChild := n.absentPasses && mayBeAbsent
	if child.Shape.Empty() && !passesWithoutChild {
		return nil, false
	}

	if !n.absentPasses {
		child.Required = true // whatever passes the test has it
	}
	return alt.withChild(child).withoutDeadBranches(), true
}

// narrowValue is what passes the test of one alternative of the tested value.
func (n narrower) narrowValue(alt *Alt) []*Alt {
	switch {
	case alt.Type == Null:
		if !n.absentPasses {
			return nil
		}
		return []*Alt{alt}

	case alt.Values != nil:
		fails := func(value Value) bool { return !n.match.Holds(value.V) }
		enum := alt.Copy()
		enum.Values = slices.DeleteFunc(slices.Clone(alt.Values), fails)
		if len(enum.Values) == 0 {
			return nil
		}
		return []*Alt{enum}

	case n.match.Types != nil:
		return ofTypes(alt, n.match.Types)

	case n.match.Is == nil:
		// The test only rules a few constants out, which leaves the type as it is.
		return []*Alt{alt}
	}

	var values []Value
	for _, v := range n.match.Is {
		if n.selects(v, alt) {
			values = append(values, Value{V: v, At: alt.At})
		}
	}
	return Enum(values...).Alts()
}

// ofTypes is the part of an alternative that has one of the named types.
func ofTypes(alt *Alt, names []string) []*Alt {
	var kept []*Alt
	for _, name := range names {
		wanted := Type(name)
		switch {
		case wanted == Null:
		case alt.Type == wanted, alt.Type == Integer && wanted == Number:
			return []*Alt{alt}
		case alt.Untyped():
			kept = append(kept, Plain(wanted, alt.At).Alts()...)
		case alt.Type == Number && wanted == Integer:
			whole := alt.Copy()
			whole.Type = Integer
			kept = append(kept, whole)
		}
	}
	return kept
}

// selects reports whether a constant of the test selects an alternative that
// lists no constants itself.
func (n narrower) selects(v any, alt *Alt) bool {
	support := alt.supportFor(v)
	if support == Possible {
		return eventmap.Contains(n.unnamed, v)
	}
	return support == Named
}
