package shape

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"

	"evidence/eventmap"
)

// Limits are bounds on a value. An empty one is absent.
type Limits struct {
	Min, Max             json.Number
	AboveMin, BelowMax   bool // the bound itself is excluded
	MinLength, MaxLength json.Number
	MinItems, MaxItems   json.Number
	Pattern, Format      string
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
// pattern and one format, so those of l win.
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
	l.Pattern = cmp.Or(l.Pattern, other.Pattern)
	l.Format = cmp.Or(l.Format, other.Format)
	return l
}

// Violation says which of the alternative's limits or exclusions a value violates,
// in words that follow the value in a message: "is below the minimum of 1". It
// returns "" if the value violates none.
//
// It does not check the value's type, a format, or a pattern that Go cannot compile.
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
		return sizeViolation(len(v), a.Limits.MinItems, a.Limits.MaxItems, "items")
	}
	return ""
}

func (l Limits) numberViolation(n json.Number) string {
	if l.Min != "" {
		order := eventmap.CompareNumbers(n, l.Min)
		onExcludedBound := order == 0 && l.AboveMin
		if order < 0 || onExcludedBound {
			return "is below the minimum of " + string(l.Min)
		}
	}
	if l.Max != "" {
		order := eventmap.CompareNumbers(n, l.Max)
		onExcludedBound := order == 0 && l.BelowMax
		if order > 0 || onExcludedBound {
			return "is above the maximum of " + string(l.Max)
		}
	}
	return ""
}

func (l Limits) stringViolation(text string) string {
	if l.Pattern != "" {
		pattern, ok := compilePattern(l.Pattern)
		if ok && !pattern.MatchString(text) {
			return "does not match the pattern " + l.Pattern
		}
	}
	if l.MinLength == "" && l.MaxLength == "" {
		return "" // most strings have neither, and counting characters takes time
	}
	return sizeViolation(utf8.RuneCountInString(text), l.MinLength, l.MaxLength, "characters")
}

func sizeViolation(size int, least, most json.Number, unit string) string {
	count := json.Number(strconv.Itoa(size))
	switch {
	case Tighter(least, count, LowerBound):
		return fmt.Sprintf("has fewer than %s %s", least, unit)
	case Tighter(most, count, UpperBound):
		return fmt.Sprintf("has more than %s %s", most, unit)
	}
	return ""
}

// compiledPatterns maps a pattern's text to its *regexp.Regexp, which is nil if
// it does not compile.
var compiledPatterns sync.Map

// compilePattern reports false for a pattern that Go cannot compile, such as
// one with a lookahead.
func compilePattern(text string) (*regexp.Regexp, bool) {
	cached, ok := compiledPatterns.Load(text)
	if !ok {
		cached, _ = regexp.Compile(text)
		compiledPatterns.Store(text, cached)
	}
	pattern := cached.(*regexp.Regexp)
	return pattern, pattern != nil
}
