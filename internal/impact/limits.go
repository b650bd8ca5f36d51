package impact

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// limit is one of the limits that a value can have, for a message.
type limit struct {
	name string
	of   func(shape.Limits) string // empty where there is no such limit
}

// none stands in a message for a limit that is absent.
const none = "none"

var limits = []limit{
	{name: "minimum", of: func(l shape.Limits) string { return spellBound(l.Min, l.AboveMin) }},
	{name: "maximum", of: func(l shape.Limits) string { return spellBound(l.Max, l.BelowMax) }},
	{name: "multipleOf", of: func(l shape.Limits) string { return string(l.MultipleOf) }},
	{name: "minimum length", of: func(l shape.Limits) string { return string(cmp.Or(l.MinLength, l.MinItems)) }},
	{name: "maximum length", of: func(l shape.Limits) string { return string(cmp.Or(l.MaxLength, l.MaxItems)) }},
	{name: "minimum key count", of: func(l shape.Limits) string { return string(l.MinKeys) }},
	{name: "maximum key count", of: func(l shape.Limits) string { return string(l.MaxKeys) }},
	{name: "pattern", of: func(l shape.Limits) string { return l.Pattern }},
}

func spellBound(bound json.Number, exclusive bool) string {
	if exclusive && bound != "" {
		return string(bound) + " exclusive"
	}
	return string(bound)
}

// compareLimits records what the limits of some alternatives of one type now rule out or
// let in. From "at most 5, or at most 9" to "at most 7", that is "now has maximum 7 (was 5 or 9)".
func (d *differ) compareLimits(before, after []*shape.Alt, at location) {
	was := limitsOnly(before, after)
	now := limitsOnly(after, before)

	// Both get the old elements, so that an example is a real array, and differs in nothing else.
	if len(before) == 1 {
		for _, alt := range slices.Concat(was, now) {
			alt.Items = before[0].Items
			alt.Slots = before[0].Slots
		}
	}
	d.addLimits(was, now, at)
}

// addLimits is [differ.compareLimits] for copies of alternatives that differ only in their limits and constants.
func (d *differ) addLimits(before, after []*shape.Alt, at location) {
	was, now := shape.Of(before...), shape.Of(after...)
	if d.likeness.Same(was, now) {
		return
	}

	e := d.effectOf(was, now)
	if e.narrows.Verdict == shape.CannotTell {
		small := d.effectOf(inMiniature(before, after))
		if small.narrows.Verdict == shape.No {
			e.narrows = shape.Fit{Verdict: shape.No, Example: shape.Placeholder{}}
		}
	}
	d.addValueEffect(e, at, describeLimits(before, after))
}

// largeSize is a length or a count from which the judge may not build an example.
const largeSize = 100

// inMiniature gives two lists of alternatives with small sizes in place of the large ones, in the same
// order. A maximum length that goes from 20,000,000 to 10,000,000 then goes from 101 to 100.
func inMiniature(before, after []*shape.Alt) (was, now *shape.Shape) {
	var alts []*shape.Alt
	var large []*json.Number
	for _, alt := range slices.Concat(before, after) {
		alt = alt.Copy()
		alts = append(alts, alt)
		l := &alt.Limits
		sizes := []*json.Number{&l.MinLength, &l.MaxLength, &l.MinItems, &l.MaxItems, &l.MinKeys, &l.MaxKeys}
		for _, size := range sizes {
			if count, _ := size.Float64(); count >= largeSize {
				large = append(large, size)
			}
		}
	}

	slices.SortFunc(large, func(a, b *json.Number) int { return eventmap.CompareNumbers(*a, *b) })
	var previous json.Number
	small := largeSize - 1
	for _, size := range large {
		if previous == "" || eventmap.CompareNumbers(*size, previous) > 0 {
			small++
		}
		previous = *size
		*size = json.Number(strconv.Itoa(small))
	}
	return shape.Of(alts[:len(before)]...), shape.Of(alts[len(before):]...)
}

// limitsOnly leaves out of some alternatives what is compared elsewhere: what is inside an
// array, and fractions where the other revision has none, since that is a change of type.
func limitsOnly(alts, others []*shape.Alt) []*shape.Alt {
	hasFractions := slices.ContainsFunc(others, func(alt *shape.Alt) bool { return alt.Type == shape.Number })

	var outer []*shape.Alt
	for _, alt := range alts {
		one := &shape.Alt{Type: alt.Type, At: alt.At, Values: alt.Values, Limits: alt.Limits}
		if one.Type == shape.Number && one.Values == nil && !hasFractions {
			one.Type = shape.Integer
		}
		if isPastInt64(one.Limits.Min) {
			one.Limits.Min = ""
		}
		if isPastInt64(one.Limits.Max) {
			one.Limits.Max = ""
		}
		outer = append(outer, one)
	}
	return outer
}

// isPastInt64 reports whether a bound only spells out the range of an int64, as generators do.
func isPastInt64(bound json.Number) bool {
	size, _ := bound.Float64()
	return math.Abs(size) >= math.MaxInt64
}

// excuseInt64 keeps [differ.addUnexplained] from reporting a bound that [isPastInt64], if one has come or gone.
func (d *differ) excuseInt64(before, after []*shape.Alt) {
	spelledOut := func(alts []*shape.Alt) (bounds []json.Number) {
		for _, alt := range alts {
			bounds = append(bounds, alt.Limits.Min, alt.Limits.Max)
		}
		return slices.DeleteFunc(bounds, func(bound json.Number) bool { return !isPastInt64(bound) })
	}
	if !slices.Equal(spelledOut(before), spelledOut(after)) {
		d.current.explain(bothWays)
	}
}

// describeLimits names the limits that differ, as in "now has maximum 5 (was 9)".
func describeLimits(before, after []*shape.Alt) string {
	var parts []string
	for _, l := range limits {
		was, now := l.spell(before), l.spell(after)
		switch now {
		case was:
		case none:
			parts = append(parts, fmt.Sprintf("no %s (was %s)", l.name, was))
		default:
			parts = append(parts, fmt.Sprintf("%s %s (was %s)", l.name, now, was))
		}
	}

	isUnique := func(alt *shape.Alt) bool { return alt.Limits.UniqueItems }
	wasUnique, nowUnique := slices.ContainsFunc(before, isUnique), slices.ContainsFunc(after, isUnique)
	switch {
	case nowUnique && !wasUnique:
		parts = append(parts, "unique items")
	case wasUnique && !nowUnique:
		parts = append(parts, "no need of unique items")
	case parts == nil:
		return "now has other limits"
	}
	return "now has " + strings.Join(parts, " and ")
}

// spell lists the limit's values in some alternatives. One that lists its constants has none.
func (l limit) spell(alts []*shape.Alt) string {
	var values []string
	for _, alt := range alts {
		if alt.Values == nil {
			values = append(values, cmp.Or(l.of(alt.Limits), none))
		}
	}
	slices.Sort(values)
	return cmp.Or(strings.Join(slices.Compact(values), " or "), none)
}

// compareFormats notes a format that a writer may now be held to, or that a reader can
// no longer count on. JSON Schema holds no value to a format, so this breaks nobody for sure.
func (d *differ) compareFormats(before, after []*shape.Alt, at location) {
	format := limit{of: func(l shape.Limits) string { return l.Format }}
	was, now := format.spell(before), format.spell(after)
	relevant := was
	if d.side.Writes {
		relevant = now
	}
	if was != now && relevant != none {
		d.add(remarked, at, "now has the format %s (was %s)", now, was)
	}
}
