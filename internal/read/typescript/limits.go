package typescript

import (
	"encoding/json"

	"evidence/internal/shape"
)

// boundary says whether a number may equal its bound. A length or a count always may.
type boundary uint8

const (
	inclusive boundary = iota
	exclusive
)

// The directions in which a bound gets tighter, as shape.Tighter takes them.
const (
	upwards   = 1
	downwards = -1
)

// mapLimits returns the term with a changed clone for each variant that can have limits. The others stay.
func (t *term) mapLimits(at shape.Place, change func(*variant)) *term {
	return t.mapVariants(at, func(v *variant) *term {
		if !v.canHaveLimits() {
			return termOf(v)
		}

		limited := v.clone()
		change(limited)
		return termOf(limited)
	}).keepingMarksOf(t)
}

func (v *variant) canHaveLimits() bool {
	switch v.Type {
	case shape.String, shape.Number, shape.Integer, shape.Array:
		return !v.isConstant()
	}
	return false
}

// atLeast raises the lower bound of a string's length, of an array's length or
// of a number. It does nothing if n is absent, or no tighter than the present bound.
func (v *variant) atLeast(n json.Number, b boundary) {
	limits := &v.Limits
	switch v.Type {
	case shape.String:
		if shape.Tighter(n, limits.MinLength, upwards) {
			limits.MinLength = n
		}
	case shape.Array:
		if shape.Tighter(n, limits.MinItems, upwards) {
			limits.MinItems = n
		}
	default:
		if shape.Tighter(n, limits.Min, upwards) {
			limits.Min = n
			limits.AboveMin = b == exclusive
		}
	}
}

// atMost is atLeast for the upper bound.
func (v *variant) atMost(n json.Number, b boundary) {
	limits := &v.Limits
	switch v.Type {
	case shape.String:
		if shape.Tighter(n, limits.MaxLength, downwards) {
			limits.MaxLength = n
		}
	case shape.Array:
		if shape.Tighter(n, limits.MaxItems, downwards) {
			limits.MaxItems = n
		}
	default:
		if shape.Tighter(n, limits.Max, downwards) {
			limits.Max = n
			limits.BelowMax = b == exclusive
		}
	}
}
