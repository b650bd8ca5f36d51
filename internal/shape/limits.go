package shape

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"evidence/eventmap"
)

// Limits are bounds on a value. An empty one is absent.
type Limits struct {
	Min, Max             json.Number
	AboveMin, BelowMax   bool // the bound itself is excluded
	MinLength, MaxLength json.Number
	MinItems, MaxItems   json.Number
	MinKeys, MaxKeys     json.Number
	MultipleOf           json.Number
	UniqueItems          bool
	Pattern              string
	Format               string // a hint for samples; see also [Judge.Formats]
}

// The directions in which [Tighter] compares two bounds.
const (
	LowerBound = 1  // the greater number is the tighter bound
	UpperBound = -1 // the smaller number is the tighter bound
)

// Tighter reports whether bound a allows less than bound b. The direction is
// [LowerBound] or [UpperBound]. Any bound is tighter than an absent one.
func Tighter(a, b json.Number, direction int) bool {
	if a == "" {
		return false
	}
	return b == "" || eventmap.CompareNumbers(a, b) == direction
}

// tightest is the tighter of two bounds, or a if they allow the same.
func tightest(a, b json.Number, direction int) json.Number {
	if Tighter(b, a, direction) {
		return b
	}
	return a
}

// intersect is the tighter of each pair of limits. There is room for only one
// pattern, one format and one divisor, so those of l win.
func (l Limits) intersect(other Limits) Limits {
	excludesSameMin := other.Min == l.Min && other.AboveMin
	if excludesSameMin || Tighter(other.Min, l.Min, LowerBound) {
		l.Min = other.Min
		l.AboveMin = other.AboveMin
	}
	excludesSameMax := other.Max == l.Max && other.BelowMax
	if excludesSameMax || Tighter(other.Max, l.Max, UpperBound) {
		l.Max = other.Max
		l.BelowMax = other.BelowMax
	}
	l.MinLength = tightest(l.MinLength, other.MinLength, LowerBound)
	l.MaxLength = tightest(l.MaxLength, other.MaxLength, UpperBound)
	l.MinItems = tightest(l.MinItems, other.MinItems, LowerBound)
	l.MaxItems = tightest(l.MaxItems, other.MaxItems, UpperBound)
	l.MinKeys = tightest(l.MinKeys, other.MinKeys, LowerBound)
	l.MaxKeys = tightest(l.MaxKeys, other.MaxKeys, UpperBound)
	l.MultipleOf = cmp.Or(l.MultipleOf, other.MultipleOf)
	l.UniqueItems = l.UniqueItems || other.UniqueItems
	l.Pattern = cmp.Or(l.Pattern, other.Pattern)
	l.Format = cmp.Or(l.Format, other.Format)
	return l
}

// Violation says which of the alternative's limits or exclusions a value violates,
// in words that follow the value in a message: "is below the minimum of 1". It
// returns "" if the value violates none.
//
// It does not check the value's type, nor what [Limits.unjudged] names.
func (a *Alt) Violation(v any) string {
	if eventmap.Contains(a.Except, v) {
		return "is ruled out"
	}
	switch v := v.(type) {
	case json.Number:
		return a.Limits.numberViolation(v)
	case string:
		return a.Limits.stringViolation(v)
	case []any:
		if a.Limits.UniqueItems && hasRepeat(v) {
			return "has the same item twice"
		}
		return sizeViolation(len(v), a.Limits.MinItems, a.Limits.MaxItems, "items")
	case map[string]any:
		return sizeViolation(len(v), a.Limits.MinKeys, a.Limits.MaxKeys, "keys")
	}
	return ""
}

// unjudged says why a value cannot be held to one of the limits, or is "" if it can be held to all.
func (l Limits) unjudged(v any) string {
	switch v := v.(type) {
	case string:
		if l.Pattern != "" && compilePattern(l.Pattern) == nil {
			return unreadablePattern(l.Pattern)
		}
	case json.Number:
		if l.MultipleOf != "" && isMultiple(v, l.MultipleOf) == CannotTell {
			return "it cannot be divided exactly by " + string(l.MultipleOf)
		}
	}
	return ""
}

// isMultiple answers in exact arithmetic, in which 0.3 is a multiple of 0.1.
func isMultiple(n, divisor json.Number) Verdict {
	top, topIsExact := rational(n)
	bottom, bottomIsExact := rational(divisor)
	if !topIsExact || !bottomIsExact || bottom.Sign() == 0 {
		return CannotTell
	}
	return verdictOf(top.Quo(top, bottom).IsInt())
}

// maxExponentLength is the most characters that may follow the e of a number that is
// worked out exactly. Writing out 1e999999999 would take minutes.
const maxExponentLength = 4

func rational(n json.Number) (*big.Rat, bool) {
	_, exponent, _ := strings.Cut(strings.ToLower(string(n)), "e")
	if len(exponent) > maxExponentLength {
		return nil, false
	}
	return new(big.Rat).SetString(string(n))
}

// hasRepeat reports whether two items are equal. Only those that look alike are compared.
func hasRepeat(items []any) bool {
	seen := map[string][]any{}
	for _, item := range items {
		look := fmt.Sprint(rounded(item))
		if eventmap.Contains(seen[look], item) {
			return true
		}
		seen[look] = append(seen[look], item)
	}
	return false
}

// rounded is a copy of a value with a float64 for each number, so that 1 and 1.0 come out the same.
func rounded(v any) any {
	switch v := v.(type) {
	case json.Number:
		approximate, _ := v.Float64()
		if approximate == 0 {
			return 0.0 // and not -0
		}
		return approximate
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = rounded(item)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, value := range v {
			object[key] = rounded(value)
		}
		return object
	}
	return v
}

func (l Limits) numberViolation(n json.Number) string {
	if l.Min != "" {
		order := eventmap.CompareNumbers(n, l.Min)
		if order == 0 && l.AboveMin {
			return "must be above " + string(l.Min)
		}
		if order < 0 {
			return "is below the minimum of " + string(l.Min)
		}
	}
	if l.Max != "" {
		order := eventmap.CompareNumbers(n, l.Max)
		if order == 0 && l.BelowMax {
			return "must be below " + string(l.Max)
		}
		if order > 0 {
			return "is above the maximum of " + string(l.Max)
		}
	}
	if l.MultipleOf != "" && isMultiple(n, l.MultipleOf) == No {
		return "is no multiple of " + string(l.MultipleOf)
	}
	return ""
}

func (l Limits) stringViolation(text string) string {
	if l.Pattern != "" && matchPattern(l.Pattern, text) == No {
		return "does not match the pattern " + l.Pattern
	}
	if l.MinLength == "" && l.MaxLength == "" {
		return "" // most strings have neither, and counting characters takes time
	}
	return sizeViolation(utf8.RuneCountInString(text), l.MinLength, l.MaxLength, "characters")
}

func sizeViolation(size int, least, most json.Number, unit string) string {
	if least == "" && most == "" {
		return ""
	}
	count := numberOf(size)
	switch {
	case Tighter(least, count, LowerBound):
		return fmt.Sprintf("has fewer than %s %s", least, unit)
	case Tighter(most, count, UpperBound):
		return fmt.Sprintf("has more than %s %s", most, unit)
	}
	return ""
}

func numberOf(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// maxCount is where a limit on a size is cut off, so that sums of them cannot overflow.
const maxCount = 1 << 30

// countOf reads a limit on a size, which may be written as 2.0. An absent one gives the fallback.
func countOf(limit json.Number, fallback int) int {
	if limit == "" {
		return fallback
	}
	size, _ := limit.Float64()
	return int(min(max(size, 0), maxCount))
}
