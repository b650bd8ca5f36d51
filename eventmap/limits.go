package eventmap

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits is what a contract asks of its values beyond their types.
type Limits struct {
	Request []Limit            `json:"request,omitempty"`
	Events  map[string][]Limit `json:"events,omitempty"` // by type; each path starts at the event
}

// Limit is what a contract asks of one value. It says nothing of the inside of that value.
type Limit struct {
	Path     Path    `json:"path"`
	Required bool    `json:"required,omitempty"` // wherever the object that would hold it is
	Nullable bool    `json:"nullable,omitempty"` // null meets Required, and a decoder gives that for no value
	AnyOf    []Bound `json:"any_of,omitempty"`   // a value must keep one of those that have its type
}

// Bound narrows the values of one type. Its keys mean what they do in JSON Schema.
type Bound struct {
	Type    string `json:"type"`
	Enum    []any  `json:"enum,omitempty"`
	Pattern string `json:"pattern,omitempty"` // in the syntax of package regexp

	Minimum          json.Number `json:"minimum,omitempty"`
	Maximum          json.Number `json:"maximum,omitempty"`
	ExclusiveMinimum bool        `json:"exclusive_minimum,omitempty"`
	ExclusiveMaximum bool        `json:"exclusive_maximum,omitempty"`

	// The size is the number of a string's characters, an array's elements or an object's keys.
	MinSize int  `json:"min_size,omitempty"`
	MaxSize *int `json:"max_size,omitempty"`
}

// limiter holds values to a contract's limits.
type limiter struct {
	Limits
	patterns map[string]*regexp.Regexp
}

func newLimiter(limits Limits) (limiter, error) {
	l := limiter{Limits: limits, patterns: map[string]*regexp.Regexp{}}
	all := slices.Clone(limits.Request)
	for _, ofEvent := range limits.Events {
		all = append(all, ofEvent...)
	}

	for _, limit := range all {
		if len(limit.Path) == 0 {
			return l, fail(InvalidMap, "a limit has an empty path")
		}
		for _, bound := range limit.AnyOf {
			if l.patterns[bound.Pattern] != nil {
				continue
			}
			pattern, err := regexp.Compile(bound.Pattern)
			if err != nil {
				return l, fail(InvalidMap, "the pattern of %s cannot be read: %v", limit.Path, err)
			}
			l.patterns[bound.Pattern] = pattern
		}
	}
	return l, nil
}

func (l limiter) checkRequest(request map[string]any) error {
	return l.check(l.Request, request, "a request")
}

// checkEvent leaves out the run's id if that is empty.
func (l limiter) checkEvent(event Event) error {
	limits := l.Events[event.Type]
	if limits == nil {
		return nil
	}
	value := map[string]any{"payload": event.Payload}
	if event.Payload == nil {
		value["payload"] = map[string]any{}
	}
	if event.RunID != "" {
		value["run_id"] = event.RunID
	}
	return l.check(limits, value, event.Type)
}

func (l limiter) check(limits []Limit, root map[string]any, subject string) error {
	for _, limit := range limits {
		parent, key := limit.placeIn(root)
		v, isThere := parent[key]
		isMet := v != nil || isThere && limit.Nullable
		if limit.Required && parent != nil && !isMet {
			return fail(InvalidRequest, "the canonical contract requires %s in %s", limit.Path, subject)
		}
		if broken := l.brokenBy(limit.AnyOf, v); broken != "" {
			return fail(InvalidRequest, "by the canonical contract, %s in %s must %s", limit.Path, subject, broken)
		}
	}
	return nil
}

// placeIn returns the object that holds the limit's value, or nil, and the value's key there.
func (l Limit) placeIn(root map[string]any) (parent map[string]any, key string) {
	last := len(l.Path) - 1
	parent, _ = l.Path[:last].first(root).(map[string]any)
	return parent, l.Path[last].Key
}

// addNulls gives a decoded value a null for each key that is required, may be null and is absent.
func addNulls(limits []Limit, root map[string]any) {
	for _, limit := range limits {
		if parent, key := limit.placeIn(root); limit.Nullable && parent != nil && parent[key] == nil {
			parent[key] = nil
		}
	}
}

// brokenBy words what a value must do to keep the bounds of its type. It is empty if the value keeps one.
func (l limiter) brokenBy(bounds []Bound, v any) string {
	var demands []string
	for _, bound := range bounds {
		if !hasType(v, bound.Type) {
			continue
		}
		demand := l.demand(bound, v)
		if demand == "" {
			return ""
		}
		demands = append(demands, demand)
	}
	return strings.Join(demands, ", or ")
}

func (l limiter) demand(b Bound, v any) string {
	if b.Enum != nil && !Contains(b.Enum, v) {
		return "be one of " + shortJSON(b.Enum)
	}
	switch v := v.(type) {
	case json.Number:
		return b.demandOfNumber(v)
	case []any:
		return b.demandOfSize(len(v), "elements")
	case map[string]any:
		return b.demandOfSize(len(v), "keys")
	case string:
		if !l.patterns[b.Pattern].MatchString(v) {
			return "match " + b.Pattern
		}
		return b.demandOfSize(utf8.RuneCountInString(v), "characters")
	}
	return ""
}

func (b Bound) demandOfNumber(n json.Number) string {
	switch {
	case b.Minimum != "" && b.ExclusiveMinimum && CompareNumbers(n, b.Minimum) <= 0:
		return "be above " + b.Minimum.String()
	case b.Minimum != "" && CompareNumbers(n, b.Minimum) < 0:
		return "be at least " + b.Minimum.String()
	case b.Maximum != "" && b.ExclusiveMaximum && CompareNumbers(n, b.Maximum) >= 0:
		return "be below " + b.Maximum.String()
	case b.Maximum != "" && CompareNumbers(n, b.Maximum) > 0:
		return "be at most " + b.Maximum.String()
	}
	return ""
}

func (b Bound) demandOfSize(size int, unit string) string {
	switch {
	case size < b.MinSize:
		return fmt.Sprintf("have %d or more %s", b.MinSize, unit)
	case b.MaxSize != nil && size > *b.MaxSize:
		return fmt.Sprintf("have %d or fewer %s", *b.MaxSize, unit)
	}
	return ""
}

// requiredObjects lists the objects that a canonical request must have, even with nothing in them.
// The outer ones come first.
func (c *Codec) requiredObjects() (limits []Limit) {
	for _, limit := range c.limits.Request {
		name := limit.Path.String()
		isObject := c.contract.Request[name] == "object" || c.isFieldGroup(name)
		if limit.Required && isObject && !c.surface.Request.binds(name) {
			limits = append(limits, limit)
		}
	}
	return limits
}
