package eventmap

import (
	"slices"
	"strings"
)

// This file is about the keys of a request's body that no field carries.

// maxNamedLeftovers is how many of them an error names.
const maxNamedLeftovers = 20

// settleLeftovers drops what the message ignores, and moves the remainder to its Rest in the canonical
// request. If it has no Rest, a remainder is refused.
func (m *Message) settleLeftovers(unread, canonical map[string]any) error {
	for _, path := range m.Ignore {
		path.take(unread)
	}
	if m.Rest != "" {
		if len(unread) == 0 {
			return nil
		}
		_, err := FieldPath(m.Rest).Put(canonical, unread)
		return err
	}

	leftovers := m.leftovers(unread, nil)
	if leftovers == nil {
		return nil
	}
	if len(leftovers) > maxNamedLeftovers {
		leftovers = append(leftovers[:maxNamedLeftovers], "…")
	}
	return fail(CapabilityMismatch, "no canonical field carries %s", strings.Join(leftovers, ", "))
}

// leftovers names the values that say anything, in the object at a path. It goes
// into an object only if the message names something there.
func (m *Message) leftovers(object map[string]any, at Path) (names []string) {
	named := slices.Concat(m.Paths(), m.Ignore)
	for _, key := range sortedKeys(object) {
		path := at.Child(key)
		inner, isObject := object[key].(map[string]any)
		switch {
		case saysNothing(object[key]):
		case isObject && slices.ContainsFunc(named, func(p Path) bool { return p.hasPrefix(path) }):
			names = append(names, m.leftovers(inner, path)...)
		default:
			names = append(names, path.String())
		}
	}
	return names
}

// saysNothing reports whether a value is null, an empty array, or an object with nothing but those in it.
func saysNothing(v any) bool {
	object, isObject := v.(map[string]any)
	if !isObject {
		return v == nil || isEmptyContainer(v)
	}
	for _, inner := range object {
		if !saysNothing(inner) {
			return false
		}
	}
	return true
}

// writeRest puts the keys that a canonical request has under Rest back into a body.
func (m *Message) writeRest(body map[string]any, rest any) error {
	if rest == nil {
		return nil
	}
	object, isObject := rest.(map[string]any)
	if !isObject {
		return fail(InvalidRequest, "%s must be object, not %s", m.Rest, TypeOf(rest))
	}
	for _, key := range sortedKeys(object) {
		if isParameterKey(key) || strings.HasPrefix(key, PathPrefix) {
			return fail(CapabilityMismatch, "%s can only add to the body, and has the key %s", m.Rest, shortJSON(key))
		}
		if _, err := Keys(key).Put(body, object[key]); err != nil {
			return withPrefix(m.Rest, err)
		}
	}
	return nil
}
