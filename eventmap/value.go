package eventmap

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// TypeOf names the JSON type of a value as encoding/json decodes it with
// UseNumber: null, boolean, integer, number, string, array or object. It is ""
// for any other Go value.
func TypeOf(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case json.Number:
		if isWhole(v) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return ""
}

// isWhole reports whether a number has no fraction, however it is written: 100, 100.0 or 1e2.
func isWhole(n json.Number) bool {
	if !strings.ContainsAny(string(n), ".eE") {
		return true
	}
	value, ok := exactValue(n)
	return ok && value.IsInt()
}

// hasType reports whether v is of a type as a map writes it, such as "any" or "integer|string".
func hasType(v any, types string) bool {
	actual := TypeOf(v)
	switch types {
	case actual, "any", "unknown":
		return true
	}

	allowed := strings.Split(types, "|")
	if actual == "integer" && slices.Contains(allowed, "number") {
		return true
	}
	return slices.Contains(allowed, actual)
}

// maxExponentLength is the most characters that may follow the e of a number whose
// exact value is worked out. Writing out 1e999999999 would take minutes.
const maxExponentLength = 4

// exactValue returns a number's value, unless its exponent is too large to write out.
func exactValue(n json.Number) (value *big.Rat, ok bool) {
	text := string(n)
	if e := strings.IndexAny(text, "eE"); e >= 0 && len(text[e+1:]) > maxExponentLength {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// asInt64 returns the value of a whole number that fits in 64 bits.
func asInt64(v any) (n int64, ok bool) {
	number, ok := v.(json.Number)
	if !ok {
		return 0, false
	}
	if n, err := number.Int64(); err == nil {
		return n, true
	}

	// It may still be whole, and written as 100.0 or 1e2.
	value, ok := exactValue(number)
	if ok && value.IsInt() && value.Num().IsInt64() {
		return value.Num().Int64(), true
	}
	return 0, false
}

// CompareNumbers orders two numbers by value, without rounding large integers.
// It returns -1 if a is less than b, 0 if they are equal, and +1 otherwise.
func CompareNumbers(a, b json.Number) int {
	exactA, aIsExact := exactValue(a)
	exactB, bIsExact := exactValue(b)
	if aIsExact && bIsExact {
		return exactA.Cmp(exactB)
	}

	// A number that is out of range gives an infinity, which still orders.
	roundedA, _ := a.Float64()
	roundedB, _ := b.Float64()
	return big.NewFloat(roundedA).Cmp(big.NewFloat(roundedB))
}

// Equal reports whether two JSON values are the same. Numbers are compared by value, so 1.0 equals 1.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, string:
		return a == b
	case json.Number:
		b, ok := b.(json.Number)
		if !ok {
			return false
		}
		return a == b || CompareNumbers(a, b) == 0
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	return false
}

// isBlank reports whether a value is null or "". Protocols use both for "nothing in this frame".
func isBlank(v any) bool { return v == nil || v == "" }

// isEmptyContainer reports whether v is an object with no keys, or an array with nothing but nulls.
func isEmptyContainer(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return item != nil })
	}
	return false
}

// Contains reports whether one of the values equals v.
func Contains(values []any, v any) bool {
	for _, x := range values {
		if Equal(x, v) {
			return true
		}
	}
	return false
}

// Match is a test on one value, where an absent value counts as null. Exactly
// one of its lists is set. The value must be one of Is, or none of Not. The test
// that a value is present is therefore a Not that holds only null.
type Match struct {
	Is  []any `json:"is,omitempty"`
	Not []any `json:"not,omitempty"`
}

// Holds reports whether v passes the test.
func (m Match) Holds(v any) bool {
	if m.Is != nil {
		return Contains(m.Is, v)
	}
	return !Contains(m.Not, v)
}
