package eventmap

import (
	"encoding/json"
	"maps"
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
		if parseDecimal(v).isInteger() {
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

// hasType reports whether v is of a type as a map writes it, such as "any" or "integer|string".
// It is this package's one test of a type, for the wire's side and the canonical side alike.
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
// one of its lists is set. The value must be one of Is, or none of Not, or of one of
// Types. The test that a value is present is therefore a Not that holds only null.
type Match struct {
	Is    []any    `json:"is,omitempty"`
	Not   []any    `json:"not,omitempty"`
	Types []string `json:"types,omitempty"` // as [TypeOf] names them; an integer is a number too
}

// Holds reports whether v passes the test.
func (m Match) Holds(v any) bool {
	if m.Is != nil {
		return Contains(m.Is, v)
	}
	if m.Types != nil {
		return slices.ContainsFunc(m.Types, func(name string) bool { return hasType(v, name) })
	}
	return !Contains(m.Not, v)
}
