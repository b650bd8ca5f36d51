package shape

import (
	"slices"

	"evidence/eventmap"
)

// Mount puts a payload into an envelope, at a path. Many protocols declare the
// two apart, and leave the envelope's field untyped. For example, mounting
// {text: string} at payload in
//
//	{event: string, payload?: any} | {error: string}
//
// gives
//
//	{event: string, payload: {text: string}} | {error: string}
//
// A variant that has no room for the payload stays as it is. The result is nil if
// no variant has room: none declares the path, or what they declare there is
// something else.
func Mount(envelope *Shape, path eventmap.Path, payload *Shape) *Shape {
	if len(path) == 0 {
		if !hasRoomFor(envelope, payload) {
			return nil
		}
		return payload
	}

	alts := slices.Clone(envelope.Alts())
	mounted := false
	for i, alt := range alts {
		child, ok := alt.Child(path[0].Name())
		if !ok {
			continue
		}
		child.Shape = Mount(child.Shape, path[1:], payload)
		if child.Shape == nil {
			continue
		}
		child.Required = true
		alts[i] = alt.withChild(child)
		mounted = true
	}
	if !mounted {
		return nil
	}
	return Of(alts...)
}

// hasRoomFor reports whether each alternative of a payload is a special case of
// something that the envelope declares in its place.
func hasRoomFor(declared, payload *Shape) bool {
	for _, alt := range payload.Alts() {
		if !slices.ContainsFunc(declared.Alts(), alt.specializes) {
			return false
		}
	}
	return true
}

// maxUnsharedFields is how many optional fields an envelope may declare in the
// payload's place that the payload lacks. With more, it describes something else.
const maxUnsharedFields = 1

// specializes reports whether the payload a is a special case of what its envelope
// declares. It is a test of plausibility, and compares only the top level.
func (a *Alt) specializes(declared *Alt) bool {
	switch {
	case a.Untyped(), a.Type == Null:
		return true
	case declared.Type != Object:
		return declared.Takes(a.Type)
	case a.Type != Object:
		return false
	}

	shared := 0
	for _, field := range declared.Fields {
		own, ok := a.Field(field.Name)
		if !ok {
			if field.Required {
				return false
			}
			continue
		}
		if disjointEnums(field.Shape.Alts(), own.Shape.Alts()) {
			return false
		}
		shared++
	}

	addsForbiddenKeys := declared.Closed && shared != len(a.Fields)
	return !addsForbiddenKeys && len(declared.Fields)-shared <= maxUnsharedFields
}
