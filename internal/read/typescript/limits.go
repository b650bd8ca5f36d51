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
	return t.changeVariants(at, (*variant).canHaveLimits, change)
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

	// Two bounds come to one, but two patterns or two divisors do not.
	hasTwoPatterns := v.Limits.Pattern != "" && added.Pattern != ""
	hasTwoDivisors := v.Limits.MultipleOf != "" && added.MultipleOf != ""
	if hasTwoPatterns || hasTwoDivisors {
		v.demand(more)
	}
	for _, both := range shape.Intersection(had, more).Alts() {
		v.Limits = both.Limits
	}
}

func (v *variant) dropLimits() {
	v.Limits = shape.Limits{}
	v.demands = nil
}

// demand holds a variant's values to one more shape.
func (v *variant) demand(s *shape.Shape) {
	v.demands = append(slices.Clip(v.demands), s)
}

// doubt records a limit that cannot be read. The variant declares what it did, but no value is sure to fit it.
func (v *variant) doubt(limit string, at shape.Place) {
	unknown := shape.Unresolved(at, "its "+limit+" cannot be worked out")
	v.demand(shape.Constraint{Keyword: shape.Not, Subject: unknown, At: at}.Shape())
}

// readLimit returns the value of a limit, which is nil if it is not given. It doubts one that is not known.
func (v *variant) readLimit(name string, given *value) *value {
	if given != nil && given.isUnknownData() {
		v.doubt(name, given.at)
	}
	return given
}

// multipleOf asks a number to be a multiple of a divisor, unless that is absent or not above zero.
func (v *variant) multipleOf(divisor json.Number) {
	if v.Takes(shape.Integer) && shape.Tighter(divisor, zero, shape.LowerBound) {
		v.restrict(shape.Limits{MultipleOf: divisor})
	}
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
