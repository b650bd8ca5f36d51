package eventmap

import (
	"encoding/json"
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
		if !strings.ContainsAny(string(v), ".eE") {
			return "integer"
		}
		if r := exact(v); r != nil && r.IsInt() {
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

// exact is a number's value, or nil when its exponent is too large to write out.
func exact(n json.Number) *big.Rat {
	if i := strings.IndexAny(string(n), "eE"); i >= 0 && len(n)-i > 5 {
		return nil
	}
	r, _ := new(big.Rat).SetString(string(n))
	return r
}

// CompareNumbers orders two numbers by value, without rounding large integers.
func CompareNumbers(a, b json.Number) int {
	if x, y := exact(a), exact(b); x != nil && y != nil {
		return x.Cmp(y)
	}
	x, _ := a.Float64() // out of range gives an infinity, which still orders
	y, _ := b.Float64()
	return big.NewFloat(x).Cmp(big.NewFloat(y))
}

// Equal compares two JSON values, and numbers by value.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, string:
		return a == b
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || CompareNumbers(a, b) == 0)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for key, x := range a {
			if y, ok := b[key]; !ok || !Equal(x, y) {
				return false
			}
		}
		return true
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
// one of its lists is set: "present" is Not with null alone.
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
