package impact

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"evidence/internal/shape"
)

// The directions in which a bound gets tighter, as [shape.Tighter] takes them.
const (
	upward   = 1
	downward = -1
)

// bound is one of the numeric limits that a value can have.
type bound struct {
	name     string
	tightens int
	of       func(shape.Limits) json.Number // empty where there is no such limit
}

var bounds = []bound{
	{
		name:     "minimum",
		tightens: upward,
		of:       func(l shape.Limits) json.Number { return l.Min },
	},
	{
		name:     "maximum",
		tightens: downward,
		of:       func(l shape.Limits) json.Number { return l.Max },
	},
	{
		name:     "minimum length",
		tightens: upward,
		of:       func(l shape.Limits) json.Number { return cmp.Or(l.MinLength, l.MinItems, "0") },
	},
	{
		name:     "maximum length",
		tightens: downward,
		of:       func(l shape.Limits) json.Number { return cmp.Or(l.MaxLength, l.MaxItems) },
	},
}

// compareLimits compares the loosest bounds of the old alternatives with those
// of the new. From "at most 5, or at most 9" to "at most 7", it records "now has
// maximum 7 (was 9)". If anything is tighter, what is looser goes unmentioned.
func (d *differ) compareLimits(before, after []*shape.Alt, at location) {
	oldLimits := limitsOf(before)
	newLimits := limitsOf(after)
	if len(oldLimits) == 0 || len(newLimits) == 0 {
		return
	}

	var tighter, looser []string
	for _, b := range bounds {
		was := b.loosest(oldLimits)
		now := b.loosest(newLimits)
		switch {
		case shape.Tighter(now, was, b.tightens):
			tighter = append(tighter, b.describe(was, now))
		case shape.Tighter(was, now, b.tightens):
			looser = append(looser, b.describe(was, now))
		}
	}
	if len(oldLimits) == 1 && len(newLimits) == 1 {
		tighter = append(tighter, newRestrictions(oldLimits[0], newLimits[0])...)
	}

	switch {
	case len(tighter) > 0:
		d.add(narrowed, at, "now has %s", strings.Join(tighter, " and "))
	case len(looser) > 0:
		d.add(loosened, at, "now has %s", strings.Join(looser, " and "))
	}
}

// loosest is the bound that lets the most through, or empty if there is in effect none.
func (b bound) loosest(all []shape.Limits) json.Number {
	loosest := b.of(all[0])
	for _, limits := range all {
		if shape.Tighter(loosest, b.of(limits), b.tightens) {
			loosest = b.of(limits)
		}
	}

	// A generator that spells out the range of an int64 narrows nothing.
	if size, _ := loosest.Float64(); math.Abs(size) >= math.MaxInt64 {
		return ""
	}
	return loosest
}

func (b bound) describe(was, now json.Number) string {
	return fmt.Sprintf("%s %s (was %s)", b.name, cmp.Or(now, "none"), cmp.Or(was, "none"))
}

// newRestrictions names what got tighter without any number moving. No attempt
// is made to compare two patterns, so any new one counts.
func newRestrictions(was, now shape.Limits) []string {
	var restrictions []string
	if now.Pattern != "" && now.Pattern != was.Pattern {
		restrictions = append(restrictions, "the pattern "+now.Pattern)
	}

	minNowExcluded := now.AboveMin && !was.AboveMin && now.Min == was.Min
	maxNowExcluded := now.BelowMax && !was.BelowMax && now.Max == was.Max
	if minNowExcluded || maxNowExcluded {
		restrictions = append(restrictions, "an exclusive bound")
	}
	return restrictions
}

// limitsOf gives the limits of each alternative. One that lists its constants has none to compare.
func limitsOf(alts []*shape.Alt) []shape.Limits {
	var all []shape.Limits
	for _, alt := range alts {
		if alt.Values != nil {
			continue
		}
		if alt.Type == shape.Integer {
			all = append(all, inclusive(alt.Limits))
		} else {
			all = append(all, alt.Limits)
		}
	}
	return all
}

// inclusive rewrites an integer's exclusive bounds, so that "below 10" and "at most 9" compare as equal.
func inclusive(limits shape.Limits) shape.Limits {
	if n, err := limits.Min.Int64(); err == nil && limits.AboveMin {
		limits.Min = json.Number(strconv.FormatInt(n+1, 10))
		limits.AboveMin = false
	}
	if n, err := limits.Max.Int64(); err == nil && limits.BelowMax {
		limits.Max = json.Number(strconv.FormatInt(n-1, 10))
		limits.BelowMax = false
	}
	return limits
}
