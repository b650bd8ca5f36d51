package typescript

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// boundary says whether a number may equal its bound. A length or a count always may.
type boundary uint8

const (
	inclusive boundary = iota
	exclusive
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

// restrict adds limits to those that a variant has.
func (v *variant) restrict(added shape.Limits) {
	if added == (shape.Limits{}) {
		return
	}
	had := shape.Of(&shape.Alt{Type: v.Type, At: v.At, Limits: v.Limits})
	more := shape.Of(&shape.Alt{Type: v.Type, At: v.At, Limits: added})

	// Two bounds come to one, but two patterns do not.
	if v.Limits.Pattern != "" && added.Pattern != "" {
		v.demand(more)
	}
	for _, both := range shape.Intersection(had, more).Alts() {
		v.Limits = both.Limits
	}
}

// demand holds a variant's values to one more shape.
func (v *variant) demand(s *shape.Shape) {
	v.demands = append(slices.Clip(v.demands), s)
}

// atLeast raises the lower bound of a string's length, of an array's length or
// of a number. It does nothing if n is absent, or no tighter than the present bound.
func (v *variant) atLeast(n json.Number, b boundary) {
	switch {
	case n == "":
	case v.Type == shape.String:
		v.restrict(shape.Limits{MinLength: n})
	case v.Type == shape.Array:
		v.restrict(shape.Limits{MinItems: n})
	default:
		v.restrict(shape.Limits{Min: n, AboveMin: b == exclusive})
	}
}

// atMost is atLeast for the upper bound.
func (v *variant) atMost(n json.Number, b boundary) {
	switch {
	case n == "":
	case v.Type == shape.String:
		v.restrict(shape.Limits{MaxLength: n})
	case v.Type == shape.Array:
		v.restrict(shape.Limits{MaxItems: n})
	default:
		v.restrict(shape.Limits{Max: n, BelowMax: b == exclusive})
	}
}

// patternOf spells a regular expression literal as a pattern, which has its flags inside: /^a/gi is (?i)^a.
func patternOf(body, flags string) string {
	if strings.Contains(flags, "y") {
		body = `\A(?:` + body + ")"
	}
	for _, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			body = "(?" + string(flag) + ")" + body
		}
	}
	return body
}
