package impact

import (
	"slices"

	"evidence/internal/shape"
)

// compareOtherKeys compares what two objects say of the keys that they do not declare, and of their number.
func (d *differ) compareOtherKeys(before, after *shape.Alt, at location) {
	if before.Limits != after.Limits {
		was, now := withSharedFields(before, after)
		was.Limits = before.Limits
		now.Limits = after.Limits
		d.addLimits([]*shape.Alt{was}, []*shape.Alt{now}, at)
	}

	if allowSameOtherKeys(before, after) {
		here := at.child(shape.AnyKey, before.At, after.At)
		d.enqueue(before.Extra, after.Extra, here)
		for _, pattern := range before.Patterns {
			was, _ := patternLike(before, pattern)
			now, _ := patternLike(after, pattern)
			d.enqueue(was.Shape, now.Shape, at.child(shape.AnyKey, was.At, now.At))
		}
		return
	}

	was, now := withSharedFields(before, after)
	was.Closed, now.Closed = before.Closed, after.Closed
	was.Extra, now.Extra = before.Extra, after.Extra
	was.Patterns, now.Patterns = before.Patterns, after.Patterns

	says := "has a changed rule for its other keys"
	switch {
	case after.IsClosed() && !before.IsClosed():
		says = "no longer takes keys of the writer's choosing"
	case before.IsClosed() && !after.IsClosed():
		says = "is no longer limited to the keys that it declares"
	}
	d.addEffect(d.effectOf(shape.Of(was), shape.Of(now)), at, says)
}

// withSharedFields gives two objects that differ in nothing but their place. So the judge
// sees only what the caller adds to them, and its example is still a whole object.
func withSharedFields(before, after *shape.Alt) (was, now *shape.Alt) {
	was = &shape.Alt{Type: shape.Object, At: before.At}
	for _, field := range before.Fields {
		if _, kept := after.Field(field.Name); kept {
			was.Fields = append(was.Fields, field)
		}
	}
	now = was.Copy()
	now.At = after.At
	return was, now
}

// allowSameOtherKeys reports whether two objects allow the same undeclared keys, whatever their values.
func allowSameOtherKeys(before, after *shape.Alt) bool {
	if before.IsClosed() != after.IsClosed() || len(before.Patterns) != len(after.Patterns) {
		return false
	}
	bothAreMaps := isMap(before) && isMap(after)
	if (before.Extra == nil) != (after.Extra == nil) && !bothAreMaps {
		return false
	}
	for i, was := range before.Patterns {
		_, kept := patternLike(after, was)
		_, existed := patternLike(before, after.Patterns[i])
		if !kept || !existed {
			return false
		}
	}
	return true
}

// patternLike finds an object's pattern that matches the same keys as another. Where
// several schemas of an intersection have that pattern, its shape is what they all say.
func patternLike(object *shape.Alt, other shape.KeyPattern) (shape.KeyPattern, bool) {
	i := slices.IndexFunc(object.Patterns, func(own shape.KeyPattern) bool { return own.Pattern == other.Pattern })
	if i < 0 {
		return shape.KeyPattern{}, false
	}
	found := object.Patterns[i]
	for _, later := range object.Patterns[i+1:] {
		if later.Pattern == other.Pattern {
			found.Shape = shape.Intersection(found.Shape, later.Shape)
		}
	}
	return found, true
}

// isMap reports whether an object that is not closed is meant to hold keys of
// the writer's choosing. One that has fields, and says nothing of other keys,
// allows them but is not taken to invite them.
func isMap(object *shape.Alt) bool {
	return len(object.Fields) == 0 || object.Extra != nil
}
