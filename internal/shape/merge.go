package shape

import (
	"cmp"
	"fmt"
	"slices"

	"evidence/eventmap"
)

// intersectAlts is the values that fit both alternatives. It reports false if
// there are none.
func intersectAlts(a, b *Alt) (*Alt, bool) {
	if a == b {
		return a, true
	}
	// The result takes its type and its place from a, so put the one that says
	// more first.
	if b.outranks(a) {
		a, b = b, a
	}

	switch {
	case a.Fault != nil, b.allowsEverything():
		return a, true
	case a.Type == Object && b.Type == Unknown:
		// What the reader could not work out may well declare more fields.
		open := a.Copy()
		open.Open = true
		open.Why = b.Why
		return open, true
	case a.Takes(b.Type) || b.Takes(a.Type):
		return merge(a, b)

	// The types differ. That leaves nothing, unless one of them was only implied.
	case b.Implied:
		return a, true
	case a.Implied:
		return b, true
	}
	return nil, false
}

// outranks reports whether a, the later of two alternatives, should lead their
// intersection. A fault comes first, then a declared type, then Unknown, then Any.
func (a *Alt) outranks(earlier *Alt) bool {
	if a.Fault != nil {
		return true
	}
	return earlier.Fault == nil && earlier.Untyped() && a.Type != Any
}

func (a *Alt) allowsEverything() bool {
	return a.Type == Any && a.Limits == (Limits{}) && a.Except == nil
}

// merge is [intersectAlts] for two alternatives whose types agree.
func merge(a, b *Alt) (*Alt, bool) {
	both := a.Copy()
	both.Name = "" // it is no longer the declaration of that name
	if b.Type == Integer {
		both.Type = Integer
	}
	both.Except = slices.Concat(a.Except, b.Except)
	both.Limits = a.Limits.intersect(b.Limits)
	both.Implied = a.Implied && (b.Implied || b.Type == Any)
	both.Closed = a.Closed || b.Closed
	both.Sealed = a.Sealed || b.Sealed
	both.Extensible = a.Extensible && b.Extensible
	both.Open = a.Open || b.Open
	both.Why = cmp.Or(a.Why, b.Why)
	both.Items = Intersection(a.Items, b.Items)
	both.Extra = Intersection(a.Extra, b.Extra)
	both.Patterns = slices.Concat(a.Patterns, b.Patterns)
	both.Slots = mergeSlots(a, b)

	if a.Values != nil || b.Values != nil {
		violates := func(value Value) bool { return both.Violation(value.V) != "" }
		both.Values = slices.DeleteFunc(commonValues(a, b), violates)
		if len(both.Values) == 0 {
			return nil, false
		}
	}

	isPossible := mergeFields(both, a, b)
	if !isPossible {
		return nil, false
	}
	return both, true
}

// mergeSlots gives each element that has a shape of its own in either array what both say of it.
func mergeSlots(a, b *Alt) map[string]*Shape {
	if a.Slots == nil && b.Slots == nil {
		return nil
	}
	slots := map[string]*Shape{}
	for _, array := range []*Alt{a, b} {
		for name := range array.Slots {
			slots[name] = Intersection(cmp.Or(a.Slots[name], a.Items), cmp.Or(b.Slots[name], b.Items))
		}
	}
	return slots
}

// commonValues is a new list of the constants that a and b have in common. One
// that lists none allows all of the other's.
func commonValues(a, b *Alt) []Value {
	switch {
	case a.Values == nil:
		return slices.Clone(b.Values)
	case b.Values == nil:
		return slices.Clone(a.Values)
	}
	var common []Value
	for _, value := range a.Values {
		if _, ok := b.FindValue(value.V); ok {
			common = append(common, value)
		}
	}
	return common
}

// mergeFields adds the fields of b to both, which starts as a copy of a. It
// reports false if no object can have them all.
func mergeFields(both, a, b *Alt) bool {
	for i, field := range a.Fields {
		other, shared := b.Field(field.Name)
		if !shared {
			continue
		}
		merged, ok := mergeField(field, other)
		if !ok {
			return false
		}
		both.Fields[i] = merged
	}
	for _, field := range b.Fields {
		if _, shared := a.Field(field.Name); !shared {
			both.Fields = append(both.Fields, field)
		}
	}
	return true
}

// mergeField combines two declarations of one key. It reports false if the key
// is required and the two allow different constants, as the tags of two variants
// do. Any other conflict shows only when the field's own shape is worked out.
func mergeField(field, other Field) (Field, bool) {
	if field.firmness() < other.firmness() || field.NameOnly {
		field, other = other, field
	}
	field.Required = field.Required || other.Required
	field.ReadOnly = field.ReadOnly || other.ReadOnly
	field.WriteOnly = field.WriteOnly || other.WriteOnly
	field.Deprecated = field.Deprecated || other.Deprecated
	field.Default = cmp.Or(other.Default, field.Default)
	field.Description = cmp.Or(field.Description, other.Description)

	if other.NameOnly || other.firmness() < field.firmness() {
		return field, true
	}
	if field.Tentative {
		field.Shape = Union(field.Shape, other.Shape) // either may be the one that holds
		if field.Branches == nil || other.Branches == nil {
			field.Branches = nil
		} else {
			field.Branches = slices.Concat(field.Branches, other.Branches)
		}
		return field, true
	}
	constants, closed := Of(field.Shape.peekAlts()...).Constants()
	if other.Mapped != nil && closed {
		field.Inherited = cmp.Or(field.Inherited, field.Shape)
		field.Shape = mappedTag(field.Shape, constants, other)
		return field, !field.Required || !field.Shape.Empty()
	}

	if field.Required && disjointEnums(field.Shape.peekAlts(), other.Shape.peekAlts()) {
		return Field{}, false
	}
	field.Shape = Intersection(field.Shape, other.Shape)
	return field, true
}

// firmness ranks how much a field says of its value. Of two declarations, the firmer one counts.
func (f Field) firmness() int {
	switch {
	case f.NameOnly:
		return 0
	case f.Tentative:
		return 1
	}
	return 2
}

// mappedTag is the values that a variant's tag can have, given the constants that
// it declares or inherits, and those that a table maps to it.
//
// The variant loses the constants that the table gives to others. With the table
// {delta: Delta, end: End}, these are the results for Delta:
//
//	has "delta" | "end"           "delta"
//	has "delta" | "end" | "ping"  "delta" | "ping"
//	has "end" | "ping"            "delta", since that list is a parent's, and has forgotten it
//	has "chunk"                   "chunk", since a table that contradicts the variant is the likelier slip
func mappedTag(own *Shape, constants []Value, mapped Field) *Shape {
	given, _ := mapped.Shape.Constants()
	isGiven := func(value Value) bool {
		return slices.ContainsFunc(given, func(g Value) bool { return eventmap.Equal(g.V, value.V) })
	}
	isOthers := func(value Value) bool { return mapped.Mapped[fmt.Sprint(value.V)] && !isGiven(value) }

	switch {
	case !slices.ContainsFunc(constants, isOthers):
		return own
	case given == nil, slices.ContainsFunc(constants, isGiven):
		return Enum(slices.DeleteFunc(constants, isOthers)...)
	case len(constants) > 1:
		return mapped.Shape
	}
	return own
}

// peekBudget is the most shapes that [Shape.peekAlts] looks at.
const peekBudget = 200

// peekAlts is [Shape.Alts] for use while another shape is being worked out. A
// field may lead back to that shape, and working it out now would report a cycle
// where there is only recursion. So the result is nil for a shape that leads back,
// or is too large to tell. A tag, which is what callers look for, is neither.
func (s *Shape) peekAlts() []*Alt {
	budget := peekBudget
	if !s.safeToResolve(&budget) {
		return nil
	}
	return s.Alts()
}

// safeToResolve reports whether s leads to no shape that is being worked out.
// Each shape that it looks at is taken from the budget.
func (s *Shape) safeToResolve(budget *int) bool {
	*budget--
	switch {
	case *budget < 0, s.state == resolving:
		return false
	case s.state == resolved:
		return true
	case s.kind == kindRef:
		return s.referent().safeToResolve(budget)
	case s.kind == kindOutlined:
		return s.outline.safeToResolve(budget)
	}
	for _, member := range s.members {
		if !member.safeToResolve(budget) {
			return false
		}
	}
	return true
}

// disjointEnums reports whether both lists are enums, with no constant in common.
func disjointEnums(a, b []*Alt) bool {
	if !isEnum(a) || !isEnum(b) {
		return false
	}
	for _, value := range a[0].Values {
		if _, ok := b[0].FindValue(value.V); ok {
			return false
		}
	}
	return true
}

// isEnum reports whether the alternatives are constants of a single type.
func isEnum(alts []*Alt) bool {
	return len(alts) == 1 && alts[0].Values != nil
}
