package adapter

import (
	"cmp"
	"encoding/json"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// Limits is what the contract asks of the values that it declares, and of the inner names
// that a definition binds. The definition may be nil.
func (c *Contract) Limits(d *Definition) eventmap.Limits {
	inner := d.innerFields()
	limits := eventmap.Limits{Request: c.limitsIn(ofRequest, inner[ofRequest])}
	for _, event := range c.Events {
		var ofEvent []eventmap.Limit
		runID := shape.Lookup(c.variants[event], eventmap.Keys(runIDKey))
		if bounds := boundsOf(runID.Shape); runID.Declared() && bounds != nil {
			ofEvent = append(ofEvent, eventmap.Limit{Path: runID.Path, AnyOf: bounds})
		}
		for _, limit := range c.limitsIn(event, inner[event]) {
			limit.Path = slices.Concat(eventmap.Keys(payloadKey), limit.Path)
			ofEvent = append(ofEvent, limit)
		}

		if ofEvent == nil {
			continue
		}
		if limits.Events == nil {
			limits.Events = map[string][]eventmap.Limit{}
		}
		limits.Events[event] = ofEvent
	}
	return limits
}

// limitsIn gives the limits of a payload or the request, with paths that start there.
func (c *Contract) limitsIn(event string, inner []Field) []eventmap.Limit {
	limits := declaredLimits(c.Holder(event), nil, nil)
	for _, field := range inner {
		isListed := func(limit eventmap.Limit) bool { return slices.Equal(limit.Path, field.CanonicalPath) }
		if bounds := boundsOf(field.Canonical); bounds != nil && !slices.ContainsFunc(limits, isListed) {
			limits = append(limits, eventmap.Limit{Path: field.CanonicalPath, AnyOf: bounds})
		}
	}
	return limits
}

// Required lists the places in an event's payload, or in the request if the type is empty, that must
// have a value wherever the object that holds them is, and do not name null as one.
// The outer ones come first.
func (c *Contract) Required(event string) []eventmap.Path {
	var paths []eventmap.Path
	for _, limit := range declaredLimits(c.Holder(event), nil, nil) {
		allowed := shape.Lookup(c.Holder(event), limit.Path).Shape
		isMeantForNull := allowed.Nullable() && !allowed.HasAny()
		if limit.Required && !isMeantForNull {
			paths = append(paths, limit.Path)
		}
	}
	return paths
}

// declaredLimits goes through the fields of an object that is at prefix, inside the enclosing ones. What
// may be one of several objects has no limits on its fields, since each would hold for only some values.
func declaredLimits(holder *shape.Shape, prefix eventmap.Path, enclosing []*shape.Alt) []eventmap.Limit {
	objects := holder.Objects()
	if len(objects) != 1 || slices.Contains(enclosing, objects[0]) {
		return nil
	}
	inside := append(slices.Clip(enclosing), objects[0])

	var limits []eventmap.Limit
	for _, field := range objects[0].Fields {
		limit := eventmap.Limit{Path: prefix.Child(field.Name), Required: field.Required, AnyOf: boundsOf(field.Shape)}
		limit.Nullable = field.Required && (field.Shape.Nullable() || field.Shape.HasAny())
		if limit.Required || limit.AnyOf != nil {
			limits = append(limits, limit)
		}
		limits = append(limits, declaredLimits(field.Shape, limit.Path, inside)...)
	}
	return limits
}

// boundsOf is nil for a shape that asks nothing but a type.
func boundsOf(s *shape.Shape) []eventmap.Bound {
	var bounds []eventmap.Bound
	for _, alt := range typedAlts(s) {
		bounds = append(bounds, boundOf(alt))
	}

	// A bound that asks nothing matters only as a way around one that asks something.
	isIdle := func(bound eventmap.Bound) bool {
		return !slices.ContainsFunc(bounds, func(other eventmap.Bound) bool {
			return asksAnything(other) && family(other.Type) == family(bound.Type)
		})
	}
	needed := slices.DeleteFunc(slices.Clone(bounds), isIdle)
	if len(needed) == 0 {
		return nil
	}
	return needed
}

// typedAlts is a shape's alternatives, with one for each type in place of any that has none.
func typedAlts(s *shape.Shape) (alts []*shape.Alt) {
	for _, alt := range s.Alts() {
		if !alt.Untyped() {
			alts = append(alts, alt)
			continue
		}
		for _, t := range []shape.Type{shape.String, shape.Number, shape.Boolean, shape.Array, shape.Object} {
			alts = append(alts, &shape.Alt{Type: t, Limits: alt.Limits, At: alt.At})
		}
	}
	return alts
}

// IsEnforced reports whether a map's limits say all that a contract asks of a string or a number. The shape may be nil.
func IsEnforced(s *shape.Shape) bool {
	for _, alt := range typedAlts(s) {
		if alt.Type != shape.String && family(string(alt.Type)) != string(shape.Number) {
			continue
		}
		enforced := &shape.Alt{Type: alt.Type, Values: alt.Values, Limits: alt.Limits}
		enforced.Limits.MultipleOf = ""
		losesPattern := alt.Limits.Pattern != "" && shape.GoPattern(alt.Limits.Pattern) == ""
		if losesPattern || !(shape.Judge{}).Fits(shape.Of(enforced), s).Holds() {
			return false
		}
	}
	return true
}

// family is a type's name, with an integer counted as a number.
func family(typeName string) string {
	if typeName == string(shape.Integer) {
		return string(shape.Number)
	}
	return typeName
}

func asksAnything(b eventmap.Bound) bool {
	boundsSize := b.MinSize > 0 || b.MaxSize != nil
	boundsNumber := b.Minimum != "" || b.Maximum != ""
	boundsForm := b.Enum != nil || b.Pattern != ""
	return boundsSize || boundsNumber || boundsForm
}

func boundOf(alt *shape.Alt) eventmap.Bound {
	bound := eventmap.Bound{Type: string(alt.Type)}
	for _, value := range alt.Values {
		bound.Enum = append(bound.Enum, value.V)
	}

	boundSize := func(least, most json.Number) {
		bound.MinSize = *cmp.Or(size(least), new(0))
		bound.MaxSize = size(most)
	}
	limits := alt.Limits
	switch alt.Type {
	case shape.Integer, shape.Number:
		bound.Minimum = limits.Min
		bound.Maximum = limits.Max
		bound.ExclusiveMinimum = limits.AboveMin
		bound.ExclusiveMaximum = limits.BelowMax
	case shape.String:
		bound.Pattern = shape.GoPattern(limits.Pattern)
		boundSize(limits.MinLength, limits.MaxLength)
	case shape.Array:
		boundSize(limits.MinItems, limits.MaxItems)
	case shape.Object:
		boundSize(limits.MinKeys, limits.MaxKeys)
	}
	return bound
}

// size is nil for a bound that is absent, or that no value in memory could reach.
func size(bound json.Number) *int {
	const unreachable = 1 << 31
	n, err := bound.Float64()
	if err != nil || n >= unreachable {
		return nil
	}
	return new(int(n))
}
