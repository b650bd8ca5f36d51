package shape

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"

	"evidence/eventmap"
)

// Breach says how a value of the alternative's type is ruled out, or "" when it is not.
func (a *Alt) Breach(v any) string {
	if eventmap.Contains(a.Except, v) {
		return "is ruled out"
	}
	return a.Limits.breach(v)
}

// breach says how a value is outside the limits, or "" when it is not. A
// pattern that Go cannot compile, and a format, are not checked.
func (l Limits) breach(v any) string {
	switch v := v.(type) {
	case json.Number:
		if l.Min != "" {
			if c := eventmap.CompareNumbers(v, l.Min); c < 0 || c == 0 && l.AboveMin {
				return "is below the minimum of " + string(l.Min)
			}
		}
		if l.Max != "" {
			if c := eventmap.CompareNumbers(v, l.Max); c > 0 || c == 0 && l.BelowMax {
				return "is above the maximum of " + string(l.Max)
			}
		}
	case string:
		if l.Pattern != "" {
			if re := pattern(l.Pattern); re != nil && !re.MatchString(v) {
				return "does not match the pattern " + l.Pattern
			}
		}
		if l.MinLength != "" || l.MaxLength != "" {
			return size(utf8.RuneCountInString(v), l.MinLength, l.MaxLength, "characters")
		}
	case []any:
		return size(len(v), l.MinItems, l.MaxItems, "items")
	}
	return ""
}

func size(n int, least, most json.Number, unit string) string {
	count := json.Number(strconv.Itoa(n))
	switch {
	case Tighter(least, count, 1):
		return fmt.Sprintf("has fewer than %s %s", least, unit)
	case Tighter(most, count, -1):
		return fmt.Sprintf("has more than %s %s", most, unit)
	}
	return ""
}

var patterns sync.Map

func pattern(text string) *regexp.Regexp {
	re, ok := patterns.Load(text)
	if !ok {
		re, _ = regexp.Compile(text)
		patterns.Store(text, re)
	}
	return re.(*regexp.Regexp)
}
