package impact

import (
	"fmt"
	"slices"

	"evidence/internal/shape"
)

// compareTypes records the JSON types that were gained or lost, null aside.
func (d *differ) compareTypes(before, after *shape.Shape, at location) {
	const unknown = string(shape.Unknown)
	was := before.TypeName()
	now := after.TypeName()
	constants, onlyConstants := after.Constants()

	switch {
	case was == now:
	case d.side.Writes && (was == unknown || now == unknown):
		d.addEffect(d.effectIn(bothWays, before, after), at, fmt.Sprintf("was %s, is now %s", was, now))
	case now == unknown:
		// What could be read and no longer can is not known to be safe.
		why := altsOfType(after, shape.Unknown)[0].Why
		d.add(retyped, at, "was %s, and can no longer be worked out (%s)", was, why)
	case was == unknown:
		d.add(loosened, at, "is now known to be %s", now)
		d.current.explain(bothWays)
	case before.Empty():
		d.add(loosened, at, "could have no value, and may now be %s", now)
	case isVague(before) && onlyConstants:
		d.add(narrowed, at, "was %s, and now allows only %s", was, listValues(constants))
	default:
		d.addTypeChange(before, after, at)
	}
}

// addTypeChange records that a shape has lost types, gained them, or both.
func (d *differ) addTypeChange(before, after *shape.Shape, at location) {
	lost := !keepsTypes(before, after) && !saysNothing(after)
	gained := !keepsTypes(after, before)
	d.current.explain(direction{narrows: lost, widens: gained})

	if d.side.Request && len(at.path) == 1 && isParameter(at.path) {
		lost = lost && !d.readsParameter(after, before)
		gained = gained && !d.readsParameter(before, after)
	}

	k := remarked
	switch {
	case lost && gained:
		k = retyped
	case lost:
		k = typeRemoved
	case gained:
		k = typeAdded
	}
	c := d.add(k, at, "was %s, and is now %s", before.TypeName(), after.TypeName())
	c.before = before
	c.after = after
}

// saysNothing reports whether a shape only stands in for a schema that is not there, as for a request with no body.
func saysNothing(s *shape.Shape) bool {
	alts := s.Alts()
	if len(alts) != 1 || alts[0].Type != shape.Object {
		return false
	}
	return alts[0].Implied && isBlank(alts[0]) && alts[0].Extra == nil
}

// readsParameter reports whether a parameter takes the values of another type, given that they are
// sent as text. Any of them is a string, and a single value is also a list of one, as in ?tag=a.
func (d *differ) readsParameter(parameter, values *shape.Shape) bool {
	if values.Takes(shape.Object) || values.Takes(shape.Array) {
		return false // it may be sent as several parameters
	}
	text := shape.Plain(shape.String, values.At())
	listOfOne := func(item *shape.Shape) *shape.Shape {
		return shape.Of(&shape.Alt{Type: shape.Array, Items: item, Limits: shape.Limits{MinItems: "1", MaxItems: "1"}})
	}
	readings := []*shape.Shape{text, listOfOne(text), listOfOne(outerValues(values))}
	return slices.ContainsFunc(readings, func(s *shape.Shape) bool { return d.judge.Fits(s, parameter).Holds() })
}

// typesOf is every value that has one of a shape's types, null aside.
func typesOf(s *shape.Shape) *shape.Shape {
	var alts []*shape.Alt
	for _, t := range s.Types() {
		if t != shape.Null {
			alts = append(alts, &shape.Alt{Type: t, At: s.At()})
		}
	}
	return shape.Of(alts...)
}

// outerValues is a shape without null, and without what it says of the inside of arrays and objects.
func outerValues(s *shape.Shape) *shape.Shape {
	var alts []*shape.Alt
	for _, alt := range s.Alts() {
		if !alt.Type.IsContainer() && !alt.Untyped() && alt.Type != shape.Null {
			alts = append(alts, alt)
		}
	}
	for _, alt := range typesOf(s).Alts() {
		if alt.Type.IsContainer() || alt.Untyped() {
			alts = append(alts, alt)
		}
	}
	return shape.Of(alts...)
}

// keepsTypes reports whether every value of a has one of the types of b, null aside.
func keepsTypes(a, b *shape.Shape) bool {
	// Null is added, since a value of any type may be one.
	types := shape.Union(typesOf(b), shape.Plain(shape.Null, b.At()))
	return shape.Judge{}.Fits(outerValues(a), types).Holds()
}
