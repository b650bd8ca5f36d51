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
	hasRoom := false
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
		hasRoom = true
	}
	if !hasRoom {
		return nil
	}

	// The alternatives alone would lose what else the envelope demands.
	inPlace := Of(alts...)
	exact := Constraint{
		Keyword:    mounted,
		At:         envelope.At(),
		Subject:    envelope,
		Then:       inPlace,
		payloadKey: path[0].Name(),
	}
	return Outlined(inPlace, exact.Shape())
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
// declares. The two often come from different files, and differ in small ways. So it
// refuses only what could never go there.
func (a *Alt) specializes(declared *Alt) bool {
	if a.Untyped() || a.Type == Null {
		return true
	}
	judge := Judge{Described: true}
	if judge.Fits(Plain(a.Type, a.At), Plain(declared.Type, declared.At)).Verdict == No {
		return false
	}
	if declared.Type != Object {
		return true
	}

	unshared := 0
	for _, field := range declared.Fields {
		own, shared := a.Field(field.Name)
		switch {
		case shared && !own.Shape.Empty() && judge.Disjoint(own.Shape, field.Shape):
			return false
		case !shared && field.Required:
			return false
		case !shared:
			unshared++
		}
	}
	isForbidden := func(field Field) bool {
		_, shared := declared.Field(field.Name)
		return !shared && declared.Forbids(field.Name)
	}
	return unshared <= maxUnsharedFields && !slices.ContainsFunc(a.Fields, isForbidden)
}
