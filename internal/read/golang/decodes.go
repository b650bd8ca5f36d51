package golang

import (
	"go/token"
	"maps"
	"slices"
	"strconv"

	"evidence/internal/shape"
)

// maxSlots is the longest array whose elements are told apart.
const maxSlots = 16

// accepted is the JSON that Unmarshal takes into a value without an error.
func (c *codeReader) accepted(v value) *shape.Shape {
	t := v.typ
	underlying := c.underlying(t)
	if fault := c.faultOf(t); fault != nil {
		return shape.Broken(*fault)
	}
	if found, ok := c.calledMethod(t, unmarshalMethods, true); ok && underlying.kind != kindInterface {
		return c.acceptedByMethod(t, found)
	}

	switch {
	case underlying.hasNoJSON:
		return shape.Plain(shape.Null, t.at)
	case underlying.kind == kindUnknown:
		return underlying.shape
	case c.takesAnyValue(t):
		return shape.Plain(shape.Any, t.at)
	}
	return orNull(c.acceptedBesidesNull(v, underlying), t.at)
}

// acceptedBesidesNull is [codeReader.accepted] for a type with no method, but for null, which each of them takes.
func (c *codeReader) acceptedBesidesNull(v value, underlying *goType) *shape.Shape {
	t := v.typ
	switch underlying.kind {
	case kindBasic:
		if t.isJSONNumber() {
			return shape.Union(shape.Plain(shape.Number, t.at), textMatching(t.at, numberText))
		}
		return shape.Of(c.scalar(t, underlying))
	case kindPointer:
		return c.wireShape(underlying.elem, true)
	case kindSlice:
		list := shape.ArrayOf(c.wireShape(underlying.elem, true), t.at)
		if c.underlying(underlying.elem).isByte() {
			return shape.Union(formattedString("byte", t.at), list)
		}
		return list
	case kindArray:
		return c.acceptedArray(underlying)
	case kindMap:
		return c.acceptedMap(underlying)
	case kindStruct:
		return c.acceptedStruct(v, underlying)
	}
	return shape.Of() // there is no telling what to make for an interface with methods
}

// acceptedArray takes a list of any length. Elements past the array's end are skipped, whatever they are.
func (c *codeReader) acceptedArray(array *goType) *shape.Shape {
	elem := c.wireShape(array.elem, true)
	length, ok := c.lengthOf(array)
	if !ok || length > maxSlots {
		return shape.ArrayOf(elem, array.at)
	}

	slots := map[string]*shape.Shape{}
	for i := range length {
		slots[strconv.Itoa(i)] = elem
	}
	return shape.Of(&shape.Alt{Type: shape.Array, Slots: slots, At: array.at})
}

// acceptedMap takes an object whose keys can be turned into those of the map.
func (c *codeReader) acceptedMap(m *goType) *shape.Shape {
	object := shape.Of(&shape.Alt{Type: shape.Object, Extra: c.wireShape(m.elem, true), At: m.at})
	key := c.underlying(m.key)
	_, hasMethod := c.calledMethod(m.key, []string{"UnmarshalText"}, true)

	var keys *shape.Shape
	switch {
	case hasMethod:
		keys = shape.Guarded(shape.Plain(shape.String, m.at), m.at, m.key.subject()+" checks each key with a method")
	case key.isString():
		return object
	case key.isUnsigned():
		keys = withinBounds(textMatching(m.at, unsignedText), key, m.at)
	case key.isInteger():
		keys = withinBounds(textMatching(m.at, `\+[0-9]+`, signedText), key, m.at)
	case key.kind == kindUnknown && !key.hasNoJSON:
		keys = key.shape
	default:
		return shape.Of()
	}
	return shape.Intersection(object, shape.Constraint{Keyword: shape.PropertyNames, At: m.at, Subject: keys}.Shape())
}

// acceptedStruct takes an object with any of the struct's keys, in any letter case, and with any others.
func (c *codeReader) acceptedStruct(v value, underlying *goType) *shape.Shape {
	object, winners, broken := c.flatten(v.typ, underlying)
	if broken != nil {
		return broken.shape
	}
	object.FoldsCase = true
	for _, winner := range winners {
		object.Fields = append(object.Fields, shape.Field{
			Name:       winner.key(),
			Shape:      shape.Ref("", winner.at, func() *shape.Shape { return c.acceptedField(v, winner) }),
			Deprecated: winner.deprecated,
			At:         winner.at,
		})
	}
	return shape.Of(object)
}

// acceptedField is what Unmarshal takes under the key of one of a struct's fields.
func (c *codeReader) acceptedField(owner value, f candidate) *shape.Shape {
	// Unmarshal cannot fill in an embedded pointer that is not exported, so it fails on each key behind a nil one.
	held := owner
	for _, step := range append(slices.Clip(f.owner.way), f.structField) {
		held = held.field(step)
		isHidden := step.typ.kind == kindPointer && !token.IsExported(step.name)
		switch {
		case !isHidden || held.isSet:
		case held.isChanged:
			return shape.Unresolved(f.at, "it depends on whether "+step.name+" is nil")
		default:
			return shape.Of()
		}
	}

	underlying := c.underlying(f.typ.withoutPointer())
	switch {
	case c.mayHoldTarget(held):
		return shape.Unresolved(f.at, "it is decoded into whatever "+f.name+" holds")
	case f.tag.has("string") && underlying.kind == kindBasic:
		return c.acceptedQuoted(f.structField, underlying)
	}
	return c.wireShape(f.typ, true)
}

// mayHoldTarget reports whether a method may have put a pointer in an interface, in a value or inside it.
// Unmarshal then decodes into what that points to, so the value's type does not say what it accepts.
func (c *codeReader) mayHoldTarget(v value) bool {
	switch underlying := c.underlying(v.typ); underlying.kind {
	case kindInterface:
		return v.isSet || v.isChanged
	case kindSlice, kindArray:
		return c.underlying(underlying.elem).kind == kindInterface && (v.isSet || v.isChanged)
	case kindPointer:
		return v.inner != nil && c.mayHoldTarget(*v.inner)
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(v.fields)), c.mayHoldTarget)
}

// acceptedQuoted is what a field with the option string takes: its value or null, inside a string.
func (c *codeReader) acceptedQuoted(f structField, basic *goType) *shape.Shape {
	t := f.typ.withoutPointer()
	if found, ok := c.calledMethod(t, unmarshalMethods, true); ok {
		return c.unreadMethod(t, found)
	}
	if t.isJSONNumber() {
		return orNull(textMatching(f.at, `[-0-9][\s\S]*`, `"`+numberText+`"`, "null"), f.at)
	}
	return orNull(withinBounds(textMatching(f.at, quotedPattern(basic), "null"), basic, f.at), f.at)
}
